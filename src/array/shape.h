/* The sizes of a row-major array. */
#pragma once

#include <stdbool.h>

#include "core/error.h"

enum { HALO_MOST_AXES = 8 };

typedef struct halo_shape {
    size_t axes, size[HALO_MOST_AXES];
} halo_shape;

#define HALO_LIST(n) (&(halo_shape){1, {n}})

/* Fails if the elements could not be addressed. */
halo_status halo_shape_count(const halo_shape *shape, size_t *count, halo_error *err);

bool halo_shape_equal(const halo_shape *a, const halo_shape *b);

/* Widens *shape by NumPy's rule, so that other broadcasts to it too. */
halo_status halo_shape_broadcast(halo_shape *shape, const halo_shape *other, halo_error *err);

/* How many elements apart the neighbours along each axis are. */
void halo_shape_strides(const halo_shape *shape, size_t stride[HALO_MOST_AXES]);

/* An array as three axes: those before one axis, that one, and those after it. */
typedef struct halo_lines {
    size_t outer, length, inner;
} halo_lines;

/* Axes count from 0. With this one, the whole array is one line. */
enum { HALO_ALL_AXES = -1 };

halo_lines halo_shape_lines(const halo_shape *shape, int axis);

/* For a message: "3 x 4". */
typedef struct halo_shape_words {
    char text[HALO_MOST_AXES * 24];
} halo_shape_words;

halo_shape_words halo_shape_say(const halo_shape *shape);
