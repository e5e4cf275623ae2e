/* Random numbers. kernels/array/random.cl defines the streams. */
#include "array/array.h"
#include "array/kernels.h"
#include "core/text.h"
#include "core/util.h"

halo_status halo_array_random(halo_device *dev, halo_dtype type, const halo_shape *shape,
                              bool normal, uint64_t seed, halo_buffer **out, halo_error *err) {
    halo_dtype real_type = halo_dtypes[type].real_type;
    if (halo_dtype_kind(real_type) != HALO_REAL)
        return halo_fail(err, HALO_EINVAL, "dtype is %s; expected a float or complex one",
                         halo_dtype_names[real_type]);
    char text[160];
    halo_format(text, sizeof text,
                "#define STORED %s\n#define HALVES %d\n#define NORMAL %d\n"
                "#include \"halo/array/random.cl\"",
                halo_dtypes[real_type].stored, real_type == HALO_F16, normal);
    halo_source source = {.text = text,
                          .name = "random_numbers",
                          .precision = real_type == HALO_F64 ? HALO_F64 : HALO_F32,
                          .lanes = real_type == HALO_F64 ? 4 : 8};
    halo_kernel *kernel;
    halo_buffer *result;
    TRY(halo_array_kernel(dev, &source, &kernel, err));
    TRY(halo_buffer_new(dev, type, shape, &result, err));
    size_t count = halo_buffer_bytes(result) / halo_dtype_size(real_type);
    const halo_arg args[] = {ARG_STORAGE(result->storage), ARG_VALUE(count), ARG_VALUE(seed)};
    halo_status status = halo_array_launch(kernel, ceil_div(count, 2 * (size_t)source.lanes), 64,
                                           args, COUNT_OF(args), err);
    return halo_buffer_deliver(status, result, out);
}
