/* A buffer: a contiguous, row-major view of a storage on the host or a device, or an expression on
 * a device that is yet to be computed.
 *
 * Whatever has an argument out gives the caller that buffer (halo_buffer_free). dev is NULL for the
 * host. */
#pragma once

#include "array/shape.h"
#include "cl/storage.h"

typedef struct halo_buffer {
    halo_storage *storage; /* it and offset hold only after halo_buffer_acquire */
    size_t offset, count;  /* in elements */
    halo_dtype type;
    halo_shape shape;
    struct halo_pending *pending;
    bool mask;    /* u8 that stands for truth, as NumPy's bool does */
    bool section; /* a copy where NumPy has a view, so that a write to it would be lost */
} halo_buffer;

/* Undefined contents. */
halo_status halo_buffer_new(halo_device *dev, halo_dtype type, const halo_shape *shape,
                            halo_buffer **out, halo_error *err);

/* A host buffer of f64 with a copy of values. */
halo_status halo_buffer_of(const double *values, size_t count, halo_buffer **out, halo_error *err);

/* A view of a storage, which it retains. */
halo_status halo_buffer_view(halo_storage *storage, size_t offset, halo_dtype type,
                             const halo_shape *shape, halo_buffer **out, halo_error *err);

void halo_buffer_free(halo_buffer *buf); /* accepts NULL */

/* Ends a function that fills a new buffer: hands it over if status is HALO_OK, else frees it. */
static inline halo_status halo_buffer_deliver(halo_status status, halo_buffer *buf,
                                              halo_buffer **out) {
    if (status == HALO_OK)
        *out = buf;
    else
        halo_buffer_free(buf);
    return status;
}

halo_device *halo_buffer_device(const halo_buffer *buf);
size_t halo_buffer_bytes(const halo_buffer *buf);

/* HALO_OVERWRITE is a write of every element, and so may lose what they held. */
typedef enum halo_access { HALO_READ, HALO_WRITE, HALO_OVERWRITE } halo_access;

/* Fails for a section. */
halo_status halo_buffer_check_target(const halo_buffer *buf, halo_error *err);

/* Comes before every use of the storage. It computes the buffer if that is pending, and before a
 * write it gives the old values to the expressions that have yet to read them. */
halo_status halo_buffer_acquire(halo_buffer *buf, halo_access access, halo_error *err);

/* Where element i lies in the storage. */
static inline size_t halo_buffer_byte(const halo_buffer *buf, size_t i) {
    return (buf->offset + i) * halo_dtype_size(buf->type);
}

/* The first element of a host buffer. Write there only into a new buffer. */
void *halo_buffer_host(const halo_buffer *buf);

/* A view of that shape, from element first. */
halo_status halo_buffer_window(halo_buffer *buf, size_t first, const halo_shape *shape,
                               halo_buffer **out, halo_error *err);

/* Copies count elements from first, as they are, to or from host memory. */
halo_status halo_buffer_read(halo_buffer *buf, size_t first, size_t count, void *data,
                             halo_error *err);
halo_status halo_buffer_write(halo_buffer *buf, size_t first, size_t count, const void *data,
                              halo_error *err);

/* The same, to or from doubles. */
halo_status halo_buffer_get(halo_buffer *buf, size_t first, size_t count, double *values,
                            halo_error *err);
halo_status halo_buffer_set(halo_buffer *buf, size_t first, size_t count, const double *values,
                            halo_error *err);

/* Gets all of its values, and frees it, also on failure. */
halo_status halo_buffer_drain(halo_buffer *buf, double *values, halo_error *err);

halo_status halo_buffer_fill(halo_buffer *buf, halo_number value, halo_error *err);

/* The values on dev in that type: a view if they are so already, else a copy. */
halo_status halo_buffer_to(halo_buffer *buf, halo_device *dev, halo_dtype type, halo_buffer **out,
                           halo_error *err);

/* A block of elements, by its first corner in each of two buffers, counted from 0. */
typedef struct halo_block_copy {
    size_t to[HALO_MOST_AXES], from[HALO_MOST_AXES];
    halo_shape shape;
} halo_block_copy;

/* Between any two places, which may overlap. The types must be the same, and if block is NULL so
 * must the shapes. */
halo_status halo_buffer_copy(halo_buffer *to, halo_buffer *from, const halo_block_copy *block,
                             halo_error *err);
