#include "array/buffer.h"

#include <math.h>
#include <stdint.h>

#include "core/util.h"

/* Below this a copy through pageable memory costs no more than one through pinned memory. */
#define WORTH_PINNING ((size_t)128 << 10)

static halo_status count_of(const halo_shape *shape, size_t *count, halo_error *err) {
    *count = 1;
    for (size_t i = 0; i < shape->axes; i++)
        if (__builtin_mul_overflow(*count, shape->size[i], count) || *count > SIZE_MAX / 32)
            return halo_fail(err, HALO_ERANGE, "the shape has more elements than memory can hold");
    return HALO_OK;
}

halo_status halo_buffer_view(halo_storage *storage, size_t offset, halo_dtype type,
                             const halo_shape *shape, halo_buffer **out, halo_error *err) {
    size_t count;
    TRY(count_of(shape, &count, err));
    halo_buffer *buf = malloc(sizeof *buf);
    if (!buf)
        return halo_fail_memory(err);
    *buf = (halo_buffer){halo_storage_retain(storage), offset, count, type, *shape};
    *out = buf;
    return HALO_OK;
}

/* near is the device that a host buffer is about to be filled from, or NULL. */
static halo_status allocate(halo_device *dev, halo_device *near, halo_dtype type,
                            const halo_shape *shape, halo_buffer **out, halo_error *err) {
    size_t count;
    TRY(count_of(shape, &count, err));
    if (dev)
        TRY(halo_device_require(dev, type, err));
    size_t bytes = count * halo_dtype_size(type);
    halo_storage *storage;
    if (!dev && near && bytes >= WORTH_PINNING)
        TRY(halo_storage_new_pinned(near, bytes, &storage, err));
    else
        TRY(halo_storage_new(dev, bytes, &storage, err));
    halo_status status = halo_buffer_view(storage, 0, type, shape, out, err);
    halo_storage_release(storage);
    return status;
}

halo_status halo_buffer_new(halo_device *dev, halo_dtype type, const halo_shape *shape,
                            halo_buffer **out, halo_error *err) {
    return allocate(dev, NULL, type, shape, out, err);
}

halo_status halo_buffer_of(const double *values, size_t count, halo_buffer **out, halo_error *err) {
    TRY(halo_buffer_new(NULL, HALO_F64, HALO_LIST(count), out, err));
    halo_dtype_convert(HALO_F64, halo_buffer_host(*out), HALO_F64, values, count);
    return HALO_OK;
}

void halo_buffer_free(halo_buffer *buf) {
    if (buf)
        halo_storage_release(buf->storage);
    free(buf);
}

halo_device *halo_buffer_device(const halo_buffer *buf) {
    return halo_storage_device(buf->storage);
}

size_t halo_buffer_bytes(const halo_buffer *buf) { return buf->count * halo_dtype_size(buf->type); }

static size_t byte_at(const halo_buffer *buf, size_t i) {
    return (buf->offset + i) * halo_dtype_size(buf->type);
}

void *halo_buffer_host(const halo_buffer *buf) {
    return (char *)halo_storage_host(buf->storage) + byte_at(buf, 0);
}

halo_status halo_buffer_slice(const halo_buffer *buf, size_t first, size_t count, halo_buffer **out,
                              halo_error *err) {
    halo_shape shape = buf->shape;
    size_t stride = shape.size[0] ? buf->count / shape.size[0] : 0;
    shape.size[0] = count;
    return halo_buffer_view(buf->storage, buf->offset + first * stride, buf->type, &shape, out,
                            err);
}

halo_status halo_buffer_reshape(const halo_buffer *buf, const halo_shape *shape, halo_buffer **out,
                                halo_error *err) {
    size_t count;
    TRY(count_of(shape, &count, err));
    if (count != buf->count)
        return halo_fail(err, HALO_EINVAL, "the new shape has %zu elements; expected %zu", count,
                         buf->count);
    return halo_buffer_view(buf->storage, buf->offset, buf->type, shape, out, err);
}

enum { CHUNK = 8192 }; /* elements converted at a time */

halo_status halo_buffer_get(const halo_buffer *buf, size_t first, size_t count, double *values,
                            halo_error *err) {
    if (buf->type == HALO_F64)
        return halo_storage_read(buf->storage, byte_at(buf, first), values, count * 8, err);
    for (size_t done = 0; done < count; done += CHUNK) {
        float raw[CHUNK];
        size_t n = MIN(CHUNK, count - done);
        TRY(halo_storage_read(buf->storage, byte_at(buf, first + done), raw, n * sizeof *raw, err));
        halo_dtype_convert(HALO_F64, values + done, HALO_F32, raw, n);
    }
    return HALO_OK;
}

halo_status halo_buffer_set(halo_buffer *buf, size_t first, size_t count, const double *values,
                            halo_error *err) {
    if (buf->type == HALO_F64)
        return halo_storage_write(buf->storage, byte_at(buf, first), values, count * 8, true, err);
    for (size_t done = 0; done < count; done += CHUNK) {
        float raw[CHUNK];
        size_t n = MIN(CHUNK, count - done);
        halo_dtype_convert(HALO_F32, raw, HALO_F64, values + done, n);
        TRY(halo_storage_write(buf->storage, byte_at(buf, first + done), raw, n * sizeof *raw, true,
                               err));
    }
    return HALO_OK;
}

static halo_status copy(halo_buffer *to, const halo_buffer *from, halo_error *err) {
    if (to->type == from->type)
        return halo_storage_copy(to->storage, byte_at(to, 0), from->storage, byte_at(from, 0),
                                 halo_buffer_bytes(from), err);
    for (size_t done = 0; done < from->count; done += CHUNK) {
        double values[CHUNK];
        size_t n = MIN(CHUNK, from->count - done);
        TRY(halo_buffer_get(from, done, n, values, err));
        TRY(halo_buffer_set(to, done, n, values, err));
    }
    return HALO_OK;
}

halo_status halo_buffer_to(const halo_buffer *buf, halo_device *dev, halo_dtype type,
                           halo_buffer **out, halo_error *err) {
    if (dev == halo_buffer_device(buf) && type == buf->type)
        return halo_buffer_view(buf->storage, buf->offset, type, &buf->shape, out, err);
    halo_storage *shared = NULL;
    size_t bytes = halo_buffer_bytes(buf);
    if (!dev && type == buf->type && bytes >= WORTH_PINNING &&
        bytes == halo_storage_bytes(buf->storage))
        TRY(halo_storage_share(buf->storage, &shared, err));
    if (shared) {
        halo_status status = halo_buffer_view(shared, 0, type, &buf->shape, out, err);
        halo_storage_release(shared);
        return status;
    }
    halo_buffer *result;
    TRY(allocate(dev, halo_buffer_device(buf), type, &buf->shape, &result, err));
    halo_status status = copy(result, buf, err);
    if (status == HALO_OK)
        *out = result;
    else
        halo_buffer_free(result);
    return status;
}

halo_status halo_buffer_fill(halo_buffer *buf, double value, halo_error *err) {
    float single = (float)value;
    return halo_storage_fill(buf->storage, byte_at(buf, 0), halo_buffer_bytes(buf),
                             buf->type == HALO_F64 ? (void *)&value : (void *)&single,
                             halo_dtype_size(buf->type), err);
}

static double combine(halo_reduction what, double a, double b) {
    if (what == HALO_SUM || isnan(a) || isnan(b))
        return a + b;
    return what == HALO_MIN ? fmin(a, b) : fmax(a, b);
}

halo_status halo_buffer_reduce(const halo_buffer *buf, halo_reduction what, double *out,
                               halo_error *err) {
    if (buf->count == 0 && what != HALO_SUM)
        return halo_fail(err, HALO_EINVAL, "an empty buffer has no minimum or maximum");
    const double neutral = what == HALO_SUM ? 0 : what == HALO_MIN ? INFINITY : -INFINITY;
    *out = neutral;
    for (size_t done = 0; done < buf->count; done += CHUNK) {
        double values[CHUNK], part = neutral;
        size_t n = MIN(CHUNK, buf->count - done);
        TRY(halo_buffer_get(buf, done, n, values, err));
        for (size_t i = 0; i < n; i++)
            part = combine(what, part, values[i]);
        *out = combine(what, *out, part);
    }
    return HALO_OK;
}
