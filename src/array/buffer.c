#include "array/buffer.h"

#include "array/pending.h"
#include "core/util.h"

halo_status halo_buffer_view(halo_storage *storage, size_t offset, halo_dtype type,
                             const halo_shape *shape, halo_buffer **out, halo_error *err) {
    size_t count;
    TRY(halo_shape_count(shape, &count, err));
    halo_buffer *buf = malloc(sizeof *buf);
    if (!buf)
        return halo_fail_memory(err);
    *buf = (halo_buffer){
        halo_storage_retain(storage), offset, count, type, *shape, NULL, false, false};
    *out = buf;
    return HALO_OK;
}

halo_status halo_buffer_new(halo_device *dev, halo_dtype type, const halo_shape *shape,
                            halo_buffer **out, halo_error *err) {
    size_t count;
    TRY(halo_shape_count(shape, &count, err));
    if (dev)
        TRY(halo_device_require(dev, type, err));
    halo_storage *storage;
    TRY(halo_storage_new(dev, count * halo_dtype_size(type), &storage, err));
    halo_status status = halo_buffer_view(storage, 0, type, shape, out, err);
    halo_storage_release(storage);
    return status;
}

halo_status halo_buffer_of(const double *values, size_t count, halo_buffer **out, halo_error *err) {
    TRY(halo_buffer_new(NULL, HALO_F64, HALO_LIST(count), out, err));
    halo_dtype_convert(HALO_F64, halo_buffer_host(*out), HALO_F64, values, count);
    return HALO_OK;
}

void halo_buffer_free(halo_buffer *buf) {
    if (!buf)
        return;
    halo_pending_drop(buf);
    halo_storage_release(buf->storage);
    free(buf);
}

halo_device *halo_buffer_device(const halo_buffer *buf) {
    return buf->pending ? buf->pending->dev : halo_storage_device(buf->storage);
}

size_t halo_buffer_bytes(const halo_buffer *buf) { return buf->count * halo_dtype_size(buf->type); }

void *halo_buffer_host(const halo_buffer *buf) {
    return (char *)halo_storage_host(buf->storage) + halo_buffer_byte(buf, 0);
}

halo_status halo_buffer_check_target(const halo_buffer *buf, halo_error *err) {
    if (!buf->section)
        return HALO_OK;
    return halo_fail(err, HALO_EINVAL,
                     "the buffer is from flip or a slice with options, which is read-only; "
                     "expected its :copy(), or :put to write into the whole");
}

halo_status halo_buffer_acquire(halo_buffer *buf, halo_access access, halo_error *err) {
    if (access != HALO_READ)
        TRY(halo_buffer_check_target(buf, err));
    if (buf->pending)
        return halo_pending_settle(buf, access != HALO_OVERWRITE, err);
    if (access == HALO_READ)
        return HALO_OK;
    if (halo_storage_is_frozen(buf->storage))
        return halo_fail(
            err, HALO_EINVAL,
            "the buffer is a column of a data set, which is read-only; expected its :copy()");
    return halo_expr_shield(buf, access == HALO_OVERWRITE, NULL, err);
}

halo_status halo_buffer_window(halo_buffer *buf, size_t first, const halo_shape *shape,
                               halo_buffer **out, halo_error *err) {
    TRY(halo_buffer_acquire(buf, HALO_READ, err));
    TRY(halo_buffer_view(buf->storage, buf->offset + first, buf->type, shape, out, err));
    (*out)->mask = buf->mask;
    (*out)->section = buf->section;
    return HALO_OK;
}

halo_status halo_buffer_read(halo_buffer *buf, size_t first, size_t count, void *data,
                             halo_error *err) {
    TRY(halo_buffer_acquire(buf, HALO_READ, err));
    return halo_storage_read(buf->storage, halo_buffer_byte(buf, first), data,
                             count * halo_dtype_size(buf->type), err);
}

halo_status halo_buffer_write(halo_buffer *buf, size_t first, size_t count, const void *data,
                              halo_error *err) {
    TRY(halo_buffer_acquire(buf, HALO_READ, err));
    halo_buffer window = *buf;
    window.offset += first;
    window.count = count;
    window.shape = *HALO_LIST(count);
    TRY(halo_buffer_acquire(&window, HALO_OVERWRITE, err));
    return halo_storage_write(window.storage, halo_buffer_byte(&window, 0), data,
                              halo_buffer_bytes(&window), true, err);
}

enum { CHUNK_BYTES = 32 << 10 }; /* converted at a time */

halo_status halo_buffer_get(halo_buffer *buf, size_t first, size_t count, double *values,
                            halo_error *err) {
    if (buf->type == HALO_F64)
        return halo_buffer_read(buf, first, count, values, err);
    size_t chunk = CHUNK_BYTES / halo_dtype_size(buf->type);
    for (size_t done = 0; done < count; done += chunk) {
        _Alignas(double) char raw[CHUNK_BYTES];
        size_t n = MIN(chunk, count - done);
        TRY(halo_buffer_read(buf, first + done, n, raw, err));
        halo_dtype_convert(HALO_F64, values + done, buf->type, raw, n);
    }
    return HALO_OK;
}

halo_status halo_buffer_set(halo_buffer *buf, size_t first, size_t count, const double *values,
                            halo_error *err) {
    if (buf->type == HALO_F64)
        return halo_buffer_write(buf, first, count, values, err);
    size_t chunk = CHUNK_BYTES / halo_dtype_size(buf->type);
    for (size_t done = 0; done < count; done += chunk) {
        _Alignas(double) char raw[CHUNK_BYTES];
        size_t n = MIN(chunk, count - done);
        halo_dtype_convert(buf->type, raw, HALO_F64, values + done, n);
        TRY(halo_buffer_write(buf, first + done, n, raw, err));
    }
    return HALO_OK;
}

halo_status halo_buffer_fill(halo_buffer *buf, halo_number value, halo_error *err) {
    _Alignas(double) char pattern[16];
    halo_dtype_store(buf->type, pattern, 0, value);
    TRY(halo_buffer_acquire(buf, HALO_OVERWRITE, err));
    return halo_storage_fill(buf->storage, halo_buffer_byte(buf, 0), halo_buffer_bytes(buf),
                             pattern, halo_dtype_size(buf->type), err);
}

halo_status halo_buffer_drain(halo_buffer *buf, double *values, halo_error *err) {
    halo_status status = halo_buffer_get(buf, 0, buf->count, values, err);
    halo_buffer_free(buf);
    return status;
}
