#include "array/pending.h"

#include "array/array.h"
#include "array/fused.h"
#include "array/small.h"
#include "core/util.h"

static void mark_used(halo_pending *pending) {
    if (!pending->link)
        return;
    *pending->link = pending->next;
    if (pending->next)
        pending->next->pending->link = pending->link;
    pending->link = NULL;
}

static halo_status begin(halo_device *dev, halo_expr *expr, const halo_shape *shape,
                         halo_buffer **out, halo_error *err) {
    size_t count;
    halo_arrays *arrays;
    if (!expr)
        return halo_fail_memory(err);
    TRY(halo_shape_count(shape, &count, err));
    TRY(halo_device_require(dev, expr->type, err));
    TRY(halo_storage_check_size(dev, count * halo_dtype_size(expr->type), err));
    TRY(halo_arrays_of(dev, &arrays, err));
    halo_buffer *buf = malloc(sizeof *buf);
    halo_pending *pending = malloc(sizeof *pending);
    if (!buf || !pending) {
        free(buf);
        free(pending);
        return halo_fail_memory(err);
    }
    *pending = (halo_pending){halo_device_retain(dev), expr, arrays->unused, &arrays->unused};
    *buf = (halo_buffer){NULL, 0, count, expr->type, *shape, pending, false, false};
    if (pending->next)
        pending->next->pending->link = &pending->next;
    *out = arrays->unused = buf;
    return HALO_OK;
}

halo_status halo_pending_new(halo_device *dev, halo_expr *expr, const halo_shape *shape,
                             halo_buffer **out, halo_error *err) {
    halo_status status = begin(dev, expr, shape, out, err);
    if (status != HALO_OK)
        halo_expr_release(expr);
    return status;
}

void halo_pending_drop(halo_buffer *buf) {
    halo_pending *pending = buf->pending;
    if (!pending)
        return;
    mark_used(pending);
    halo_expr_release(pending->expr);
    halo_device_release(pending->dev);
    free(pending);
    buf->pending = NULL;
}

/* The values are whole before the target is touched. */
static halo_status write_small(halo_buffer *target, halo_expr *expr, halo_error *err) {
    void *values;
    TRY(halo_small_values(expr, &target->shape, &values, err));
    halo_status status = target->pending ? halo_pending_settle(target, false, err)
                                         : halo_expr_shield(target, true, expr, err);
    if (status == HALO_OK)
        status = halo_storage_write(target->storage, halo_buffer_byte(target, 0), values,
                                    halo_buffer_bytes(target), true, err);
    free(values);
    return status;
}

/* The kernel is built before the target is touched, so that a failure leaves its values. */
halo_status halo_pending_write(halo_buffer *target, halo_expr *expr, halo_error *err) {
    if (target->count == 0)
        return halo_buffer_acquire(target, HALO_OVERWRITE, err);
    if (halo_small_takes(halo_buffer_device(target), expr, target->count))
        return write_small(target, expr, err);
    TRY(halo_array_pace(halo_buffer_device(target), target->count, err));
    halo_fused fused;
    TRY(halo_fused_plan(&fused, halo_buffer_device(target), expr, &target->shape, NULL, false,
                        err));
    TRY(target->pending ? halo_pending_settle(target, false, err)
                        : halo_expr_shield(target, true, expr, err));
    Range range = {.count = target->count, .out = target->offset};
    return halo_fused_launch(&fused, range, ceil_div(target->count, fused.tile) * fused.group,
                             target->storage, err);
}

halo_status halo_pending_settle(halo_buffer *buf, bool compute, halo_error *err) {
    halo_buffer values = *buf;
    values.pending = NULL;
    values.section = false;
    mark_used(buf->pending); /* if this fails, a flush is not to fail for it ever after */
    bool small = compute && halo_small_takes(buf->pending->dev, buf->pending->expr, buf->count);
    TRY((small ? halo_storage_new_staged : halo_storage_new)(
        buf->pending->dev, halo_buffer_bytes(buf), &values.storage, err));
    halo_status status = compute ? halo_pending_write(&values, buf->pending->expr, err) : HALO_OK;
    if (status != HALO_OK) {
        halo_storage_release(values.storage);
        return status;
    }
    halo_pending_drop(buf);
    buf->storage = values.storage;
    return HALO_OK;
}

halo_status halo_pending_prepare(halo_buffer *buf, size_t count, halo_error *err) {
    if (buf->pending && (buf->pending->expr->computed || buf->count != count))
        return halo_pending_settle(buf, true, err);
    return HALO_OK;
}

halo_expr *halo_pending_use(halo_buffer *buf) {
    if (!buf->pending)
        return halo_expr_leaf(buf);
    mark_used(buf->pending);
    buf->pending->expr->refs++;
    return buf->pending->expr;
}

halo_status halo_array_flush(halo_device *dev, halo_error *err) {
    halo_arrays *arrays;
    TRY(halo_arrays_of(dev, &arrays, err));
    while (arrays->unused && arrays->unused->pending)
        TRY(halo_pending_settle(arrays->unused, true, err));
    return HALO_OK;
}
