/* Gathering entries by their indices. */
#include "array/array.h"
#include "array/kernels.h"
#include "core/text.h"
#include "core/util.h"
#include "kernels/array/layout.h"

static halo_status shape_of(const halo_shape *from, const halo_shape *indices, size_t axis,
                            halo_shape *out, halo_error *err) {
    *out = (halo_shape){from->axes - 1 + indices->axes, {0}};
    if (out->axes > HALO_MOST_AXES)
        return halo_fail(err, HALO_ERANGE, "the result would have %zu axes; expected at most %d",
                         out->axes, HALO_MOST_AXES);
    for (size_t i = 0; i < out->axes; i++)
        out->size[i] = i < axis                   ? from->size[i]
                       : i < axis + indices->axes ? indices->size[i - axis]
                                                  : from->size[i + 1 - indices->axes];
    return HALO_OK;
}

static halo_status check_indices(halo_buffer *indices, size_t length, halo_error *err) {
    halo_buffer *none;
    halo_number least, most;
    TRY(halo_array_reduce(indices, halo_op_named("minimum"), halo_whole(1), HALO_ALL_AXES, &none,
                          &least, err));
    TRY(halo_array_reduce(indices, halo_op_named("maximum"), halo_whole(0), HALO_ALL_AXES, &none,
                          &most, err));
    if (least.whole < 1 || (size_t)most.whole > length)
        return halo_fail(err, HALO_EINVAL, "an index is %lld; expected 1 to %zu",
                         (long long)(least.whole < 1 ? least.whole : most.whole), length);
    return HALO_OK;
}

halo_status halo_array_take(halo_buffer *buf, halo_buffer *indices, size_t axis, halo_buffer **out,
                            halo_error *err) {
    halo_device *dev = halo_buffer_device(buf);
    halo_shape shape;
    TRY(shape_of(&buf->shape, &indices->shape, axis, &shape, err));
    TRY(halo_buffer_acquire(buf, HALO_READ, err));
    TRY(halo_buffer_acquire(indices, HALO_READ, err));
    halo_lines lines = halo_shape_lines(&buf->shape, (int)axis);
    TRY(check_indices(indices, lines.length, err));
    char text[128];
    halo_format(text, sizeof text, "#define T %s\n#include \"halo/array/take.cl\"",
                halo_array_bits(buf->type));
    halo_kernel *kernel;
    halo_buffer *result;
    TRY(halo_array_kernel(dev, &(halo_source){.text = text, .name = "take"}, &kernel, err));
    TRY(halo_buffer_new(dev, buf->type, &shape, &result, err));

    Range range = {.count = result->count,
                   .length = lines.length,
                   .inner = lines.inner,
                   .chunks = indices->count};
    const halo_arg args[] = {ARG_STORAGE(buf->storage),     ARG_VALUE(buf->offset),
                             ARG_STORAGE(indices->storage), ARG_VALUE(indices->offset),
                             ARG_STORAGE(result->storage),  ARG_VALUE(range)};
    halo_status status = halo_array_launch(kernel, result->count, 256, args, COUNT_OF(args), err);
    return halo_buffer_deliver(status, result, out);
}
