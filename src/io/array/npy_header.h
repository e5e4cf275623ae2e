/* The header of a .npy file, as NumPy's manual describes it under numpy.lib.format. */
#pragma once

#include <stdio.h>

#include "array/shape.h"
#include "core/dtype.h"

typedef struct halo_npy_header {
    char kind;       /* NumPy's letter: b, i, u, f or c */
    size_t width;    /* of an element in the file, in bytes */
    halo_dtype type; /* that holds such elements */
    bool swapped;    /* the byte order is not this machine's */
    bool fortran;    /* the first axis is the contiguous one */
    halo_shape shape;
} halo_npy_header;

/* Leaves the file at the first element. A message does not name the file. */
halo_status halo_npy_header_read(FILE *file, halo_npy_header *header, halo_error *err);

enum { HALO_NPY_HEADER_ROOM = 320 };

/* Writes a header of version 1.0 for a buffer, and returns its length. */
size_t halo_npy_header_write(char out[HALO_NPY_HEADER_ROOM], halo_dtype type,
                             const halo_shape *shape);
