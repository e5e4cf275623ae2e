/* Running sums: total each part of a line, scan the totals, and scan each part from its carry. */
#include "array/array.h"
#include "array/kernels.h"
#include "core/text.h"
#include "core/util.h"
#include "kernels/array/layout.h"

/* Sums, and what their rounding dropped, which may be NULL. */
typedef struct {
    halo_storage *high, *low;
    unsigned long offset;
} sums;

static halo_device *device_of(const halo_kernel *kernel) {
    return halo_kernel_about(kernel)->program->dev;
}

static halo_status launch(halo_kernel *kernel, Range range, sums in, sums carry, sums out,
                          int totals, halo_error *err) {
    const halo_arg args[] = {ARG_STORAGE(in.high),    ARG_STORAGE(in.low),    ARG_VALUE(in.offset),
                             ARG_STORAGE(carry.high), ARG_STORAGE(carry.low), ARG_STORAGE(out.high),
                             ARG_STORAGE(out.low),    ARG_VALUE(range),       ARG_VALUE(totals)};
    size_t group = halo_array_by_vectors(device_of(kernel)) ? 1 : 128;
    return halo_array_launch(kernel, range.count, group, args, COUNT_OF(args), err);
}

/* in may be out. */
static halo_status scan(halo_kernel *kernel, halo_lines lines, size_t size, sums in, sums out,
                        halo_error *err) {
    halo_device *dev = device_of(kernel);
    Range range = {.length = lines.length, .inner = lines.inner};
    range.chunk = halo_array_by_vectors(dev) && lines.inner == 1 ? 2048 : 16;
    lines.length = range.chunks = ceil_div(lines.length, range.chunk);
    range.count = lines.outer * range.chunks * lines.inner;
    sums none = {0}, carry = {0};
    halo_status status = HALO_OK;
    if (range.chunks > 1) {
        status = halo_storage_new(dev, range.count * size, &carry.high, err);
        if (status == HALO_OK)
            status = halo_storage_new(dev, range.count * size, &carry.low, err);
        if (status == HALO_OK)
            status = launch(kernel, range, in, none, carry, true, err);
        if (status == HALO_OK)
            status = scan(kernel, lines, size, carry, carry, err);
    }
    if (status == HALO_OK)
        status = launch(kernel, range, in, carry, out, false, err);
    halo_storage_release(carry.high);
    halo_storage_release(carry.low);
    return status;
}

halo_status halo_array_scan(halo_buffer *buf, int axis, halo_buffer **out, halo_error *err) {
    halo_device *dev = halo_buffer_device(buf);
    char text[128];
    halo_format(text, sizeof text, "#define T %s\n#include \"halo/array/scan.cl\"",
                buf->type == HALO_I64 ? "ulong" : halo_dtypes[buf->type].stored);
    halo_source source = {
        .text = text, .name = "cumsum", .precision = buf->type == HALO_F64 ? HALO_F64 : HALO_F32};
    halo_kernel *kernel;
    halo_buffer *result;
    TRY(halo_buffer_acquire(buf, HALO_READ, err));
    TRY(halo_array_kernel(dev, &source, &kernel, err));
    TRY(halo_buffer_new(dev, buf->type, &buf->shape, &result, err));
    halo_status status =
        scan(kernel, halo_shape_lines(&buf->shape, axis), halo_dtype_size(buf->type),
             (sums){buf->storage, NULL, buf->offset}, (sums){result->storage, NULL, 0}, err);
    return halo_buffer_deliver(status, result, out);
}
