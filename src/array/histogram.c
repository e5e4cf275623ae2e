/* Each work-item fills a histogram of its own, and a reduction adds them up. With no atomics the
 * sums are compensated, and the same from run to run. */
#include "array/array.h"
#include "array/kernels.h"
#include "core/text.h"
#include "core/util.h"

static size_t count_copies(const halo_device *dev, size_t values, size_t bins) {
    size_t fill = (size_t)halo_device_about(dev)->units * (halo_array_by_vectors(dev) ? 2 : 1024);
    size_t affordable = MAX(values, (size_t)1 << 22) / bins;
    return MAX(MIN(MIN(fill, affordable), values / 64), 1);
}

static halo_status fill(halo_buffer *copies, halo_buffer *values, halo_buffer *weights,
                        halo_buffer *edges, halo_error *err) {
    halo_device *dev = halo_buffer_device(values);
    bool by_vectors = halo_array_by_vectors(dev);
    char text[160];
    halo_format(text, sizeof text,
                "#define X %s\n#define T %s\n#define IN_RUNS %d\n"
                "#include \"halo/array/histogram.cl\"",
                halo_dtypes[values->type].stored, halo_dtypes[copies->type].stored, by_vectors);
    bool doubles = values->type == HALO_F64 || copies->type == HALO_F64;
    halo_source source = {
        .text = text, .name = "histogram", .precision = doubles ? HALO_F64 : HALO_F32};
    halo_kernel *kernel;
    TRY(halo_array_kernel(dev, &source, &kernel, err));
    TRY(halo_buffer_fill(copies, halo_whole(0), err));
    size_t items = copies->shape.size[0] / 2, weights_offset = weights ? weights->offset : 0;
    const halo_arg args[] = {ARG_STORAGE(values->storage),
                             ARG_VALUE(values->offset),
                             ARG_STORAGE(weights ? weights->storage : NULL),
                             ARG_VALUE(weights_offset),
                             ARG_STORAGE(edges->storage),
                             ARG_VALUE(edges->offset),
                             ARG_STORAGE(copies->storage),
                             ARG_VALUE(values->count),
                             ARG_VALUE(copies->shape.size[1]),
                             ARG_VALUE(items)};
    return halo_array_launch(kernel, items, by_vectors ? 1 : 32, args, COUNT_OF(args), err);
}

halo_status halo_array_histogram(halo_buffer *values, halo_buffer *weights, halo_buffer *edges,
                                 halo_buffer **out, halo_error *err) {
    halo_device *dev = halo_buffer_device(values);
    if (edges->count < 2 || (weights && weights->count != values->count))
        return halo_fail(err, HALO_EINVAL,
                         "a histogram needs two edges, and a weight for each value");
    TRY(halo_buffer_acquire(values, HALO_READ, err));
    TRY(halo_buffer_acquire(edges, HALO_READ, err));
    if (weights)
        TRY(halo_buffer_acquire(weights, HALO_READ, err));
    size_t bins = edges->count - 1;
    halo_shape shape = {2, {2 * count_copies(dev, values->count, bins), bins}};
    halo_buffer *copies;
    TRY(halo_buffer_new(dev, weights ? weights->type : HALO_I64, &shape, &copies, err));

    halo_status status = fill(copies, values, weights, edges, err);
    if (status == HALO_OK)
        status = halo_array_reduce(copies, halo_op_named("add"), halo_whole(0), 0, out, NULL, err);
    halo_buffer_free(copies);

    return status;
}
