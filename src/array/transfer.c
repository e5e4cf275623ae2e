/* Copies between buffers, places and types. */
#include "array/array.h"
#include "core/util.h"

/* Below this a copy through pageable memory costs no more than one through pinned memory, and a
 * conversion on the host no more than a launch. */
#define LARGE ((size_t)128 << 10)

/* A buffer like buf in a storage, whose reference it takes over. */
static halo_status wrap(halo_storage *storage, const halo_buffer *buf, halo_dtype type,
                        halo_buffer **out, halo_error *err) {
    halo_status status = halo_buffer_view(storage, 0, type, &buf->shape, out, err);
    halo_storage_release(storage);
    return status;
}

static halo_status move(halo_buffer *buf, halo_device *dev, halo_buffer **out, halo_error *err) {
    if (dev)
        TRY(halo_device_require(dev, buf->type, err));
    TRY(halo_buffer_acquire(buf, HALO_READ, err));
    size_t bytes = halo_buffer_bytes(buf);
    bool download = !dev && bytes >= LARGE;
    halo_storage *storage = NULL;
    if (download && bytes == halo_storage_bytes(buf->storage))
        TRY(halo_storage_share(buf->storage, &storage, err));
    if (storage)
        return wrap(storage, buf, buf->type, out, err);
    TRY(download ? halo_storage_new_pinned(halo_buffer_device(buf), bytes, &storage, err)
                 : halo_storage_new(dev, bytes, &storage, err));
    halo_status status =
        halo_storage_copy(storage, 0, buf->storage, halo_buffer_byte(buf, 0), bytes, err);
    if (status == HALO_OK)
        return wrap(storage, buf, buf->type, out, err);
    halo_storage_release(storage);
    return status;
}

static halo_status convert(halo_buffer *buf, halo_dtype type, halo_buffer **out, halo_error *err) {
    halo_device *dev = halo_buffer_device(buf);
    if (halo_dtype_kind(buf->type) == HALO_COMPLEX && halo_dtype_kind(type) != HALO_COMPLEX)
        return halo_fail(err, HALO_EINVAL,
                         "%s cannot hold a buffer of %s; take its :real(), :imag() or :abs()",
                         halo_dtype_names[type], halo_dtype_names[buf->type]);
    if (dev && (buf->pending || !halo_storage_host(buf->storage) || halo_buffer_bytes(buf) > LARGE))
        return halo_array_convert(buf, type, out, err);
    size_t bytes = buf->count * halo_dtype_size(type);
    halo_storage *storage;
    if (dev)
        TRY(halo_device_require(dev, type, err));
    TRY((dev ? halo_storage_new_staged : halo_storage_new)(dev, bytes, &storage, err));
    halo_dtype_convert(type, halo_storage_host(storage), buf->type, halo_buffer_host(buf),
                       buf->count);
    return wrap(storage, buf, type, out, err);
}

halo_status halo_buffer_to(halo_buffer *buf, halo_device *dev, halo_dtype type, halo_buffer **out,
                           halo_error *err) {
    if (dev == halo_buffer_device(buf))
        return type == buf->type ? halo_buffer_window(buf, 0, &buf->shape, out, err)
                                 : convert(buf, type, out, err);
    if (type == buf->type)
        return move(buf, dev, out, err);
    /* Doubles stay on the side that is known to have them. */
    halo_buffer *between;
    TRY(halo_dtype_is_double(buf->type) ? convert(buf, type, &between, err)
                                        : move(buf, dev, &between, err));
    halo_status status = halo_buffer_to(between, dev, type, out, err);
    halo_buffer_free(between);
    return status;
}

static halo_status check_block(const halo_buffer *buf, const size_t *corner,
                               const halo_shape *block, const char *which, halo_error *err) {
    if (block->axes != buf->shape.axes)
        return halo_fail(err, HALO_EINVAL, "the block is %s; expected %zu axes, as the %s has",
                         halo_shape_say(block).text, buf->shape.axes, which);
    for (size_t i = 0; i < block->axes; i++)
        if (corner[i] > buf->shape.size[i] || block->size[i] > buf->shape.size[i] - corner[i])
            return halo_fail(err, HALO_EINVAL,
                             "the block runs from %zu to %zu on axis %zu of the %s; expected 1 to "
                             "%zu",
                             corner[i] + 1, corner[i] + block->size[i], i + 1, which,
                             buf->shape.size[i]);
    return HALO_OK;
}

/* One end of a block copy: its strides and its first corner, in bytes. */
typedef struct {
    halo_storage *storage;
    size_t offset, pitch[HALO_MOST_AXES];
} side;

static side side_of(const halo_buffer *buf, const size_t *corner) {
    side s = {buf->storage, halo_buffer_byte(buf, 0), {0}};
    halo_shape_strides(&buf->shape, s.pitch);
    for (size_t i = 0; i < buf->shape.axes; i++) {
        s.pitch[i] *= halo_dtype_size(buf->type);
        s.offset += corner[i] * s.pitch[i];
    }
    return s;
}

/* The last axes make a row for as long as they are contiguous on both sides, and those before them
 * make the rows of one copy for as long as they are evenly spaced. The rest are a loop. */
static halo_status copy_sides(side to, side from, const halo_shape *block, size_t element,
                              halo_error *err) {
    size_t axis = block->axes, bytes = element, rows = 1, loops = 1;
    for (; axis > 0 && to.pitch[axis - 1] == bytes && from.pitch[axis - 1] == bytes; axis--)
        bytes *= block->size[axis - 1];
    size_t to_pitch = axis ? to.pitch[axis - 1] : 0, from_pitch = axis ? from.pitch[axis - 1] : 0;
    for (; axis > 0 && to.pitch[axis - 1] == rows * to_pitch &&
           from.pitch[axis - 1] == rows * from_pitch;
         axis--)
        rows *= block->size[axis - 1];
    for (size_t i = 0; i < axis; i++)
        loops *= block->size[i];
    for (size_t k = 0; k < loops; k++) {
        halo_rows into = {to.storage, to.offset, to_pitch};
        halo_rows out_of = {from.storage, from.offset, from_pitch};
        for (size_t i = axis, rest = k; i-- > 0; rest /= block->size[i]) {
            into.offset += rest % block->size[i] * to.pitch[i];
            out_of.offset += rest % block->size[i] * from.pitch[i];
        }
        TRY(halo_storage_copy_rows(into, out_of, bytes, rows, err));
    }
    return HALO_OK;
}

/* The source goes through a buffer of its own. */
static halo_status copy_within(halo_buffer *to, halo_buffer *from, const halo_block_copy *block,
                               halo_error *err) {
    halo_buffer *between;
    TRY(halo_buffer_new(halo_buffer_device(from), from->type, &block->shape, &between, err));
    halo_block_copy there = *block, back = *block;
    for (size_t i = 0; i < block->shape.axes; i++)
        there.to[i] = back.from[i] = 0;
    halo_status status = halo_buffer_copy(between, from, &there, err);
    if (status == HALO_OK)
        status = halo_buffer_copy(to, between, &back, err);
    halo_buffer_free(between);
    return status;
}

halo_status halo_buffer_copy(halo_buffer *to, halo_buffer *from, const halo_block_copy *block,
                             halo_error *err) {
    if (to->type != from->type)
        return halo_fail(err, HALO_EINVAL,
                         "the source is %s; expected %s, so convert it by :astype",
                         halo_dtype_names[from->type], halo_dtype_names[to->type]);
    if (!block && !halo_shape_equal(&to->shape, &from->shape))
        return halo_fail(err, HALO_EINVAL, "the source's shape is %s; expected %s",
                         halo_shape_say(&from->shape).text, halo_shape_say(&to->shape).text);
    const halo_block_copy whole = {.shape = to->shape};
    block = block ? block : &whole;
    TRY(check_block(from, block->from, &block->shape, "source", err));
    TRY(check_block(to, block->to, &block->shape, "target", err));
    if (halo_shape_lines(&block->shape, HALO_ALL_AXES).length == 0)
        return HALO_OK;
    bool all = halo_shape_equal(&block->shape, &to->shape);
    if (from->pending && from != to && halo_buffer_device(from) == halo_buffer_device(to) && all &&
        halo_shape_equal(&from->shape, &to->shape))
        return halo_array_assign(to, from, err);
    TRY(halo_buffer_acquire(from, HALO_READ, err));
    if (from->storage == to->storage)
        return copy_within(to, from, block, err);
    TRY(halo_buffer_acquire(to, all ? HALO_OVERWRITE : HALO_WRITE, err));
    return copy_sides(side_of(to, block->to), side_of(from, block->from), &block->shape,
                      halo_dtype_size(to->type), err);
}
