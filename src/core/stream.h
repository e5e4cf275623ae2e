/* Text that is printed into memory. glibc's open_memstream drops what it has no room for, and does
 * not say so, which would leave a hole in a kernel's source. */
#pragma once

#include <stdio.h>

#include "core/error.h"

typedef struct halo_stream {
    FILE *file;
    char *text;
    size_t size, capacity;
} halo_stream;

halo_status halo_stream_open(halo_stream *stream, halo_error *err);

/* On success the caller frees *out, which ends with a NUL. */
halo_status halo_stream_close(halo_stream *stream, char **out, halo_error *err);
