/* A buffer: a contiguous, row-major view of a storage, on the host or a device. */
#ifndef HALO_ARRAY_BUFFER_H
#define HALO_ARRAY_BUFFER_H

#include "cl/storage.h"

enum { HALO_MOST_AXES = 8 };

typedef struct halo_shape {
    size_t axes, size[HALO_MOST_AXES];
} halo_shape;

#define HALO_LIST(n) (&(halo_shape){1, {n}})

typedef struct halo_buffer {
    halo_storage *storage;
    size_t offset, count; /* in elements */
    halo_dtype type;
    halo_shape shape;
} halo_buffer;

/* Whatever has an argument out gives the caller that buffer (halo_buffer_free). dev is NULL for
 * the host. */

/* Undefined contents. */
halo_status halo_buffer_new(halo_device *dev, halo_dtype type, const halo_shape *shape,
                            halo_buffer **out, halo_error *err);

/* A host buffer of f64 with a copy of values. */
halo_status halo_buffer_of(const double *values, size_t count, halo_buffer **out, halo_error *err);

/* A view of a storage, which it retains. */
halo_status halo_buffer_view(halo_storage *storage, size_t offset, halo_dtype type,
                             const halo_shape *shape, halo_buffer **out, halo_error *err);

void halo_buffer_free(halo_buffer *buf); /* accepts NULL */

halo_device *halo_buffer_device(const halo_buffer *buf);
size_t halo_buffer_bytes(const halo_buffer *buf);

/* The first element of a host buffer. */
void *halo_buffer_host(const halo_buffer *buf);

/* A view of count places on the first axis, from first, counted from 0. */
halo_status halo_buffer_slice(const halo_buffer *buf, size_t first, size_t count, halo_buffer **out,
                              halo_error *err);
halo_status halo_buffer_reshape(const halo_buffer *buf, const halo_shape *shape, halo_buffer **out,
                                halo_error *err);

/* The values on dev in that type: a view if they are so already, else a copy. */
halo_status halo_buffer_to(const halo_buffer *buf, halo_device *dev, halo_dtype type,
                           halo_buffer **out, halo_error *err);

/* Copies count elements from first to or from doubles. */
halo_status halo_buffer_get(const halo_buffer *buf, size_t first, size_t count, double *values,
                            halo_error *err);
halo_status halo_buffer_set(halo_buffer *buf, size_t first, size_t count, const double *values,
                            halo_error *err);

halo_status halo_buffer_fill(halo_buffer *buf, double value, halo_error *err);

typedef enum halo_reduction { HALO_SUM, HALO_MIN, HALO_MAX } halo_reduction;

/* Over all elements, in f64 on the host. NaN propagates. */
halo_status halo_buffer_reduce(const halo_buffer *buf, halo_reduction what, double *out,
                               halo_error *err);

#endif
