/* Random numbers. kernels/array/random.cl defines the streams. */
#include "array/array.h"
#include "array/kernels.h"
#include "array/small.h"
#include "cl/native.h"
#include "core/text.h"
#include "core/util.h"

const char *halo_array_random_source(halo_dtype type, bool normal, char *text, size_t size) {
    halo_format(text, size,
                "#define STORED %s\n#define HALVES %d\n#define NORMAL %d\n"
                "#include \"halo/array/random.cl\"",
                halo_dtypes[type].stored, type == HALO_F16, normal);
    return text;
}

static halo_status find_kernel(halo_device *dev, const halo_source *source, bool small,
                               halo_kernel **out, halo_error *err) {
    halo_program *program;
    if (!small)
        return halo_array_kernel(dev, source, out, err);
    TRY(halo_program_shared(halo_device_twin(dev), source, NULL, &program, err));
    return halo_program_kernel(program, source->name, out, err);
}

halo_status halo_array_random(halo_device *dev, halo_dtype type, const halo_shape *shape,
                              bool normal, uint64_t seed, halo_buffer **out, halo_error *err) {
    halo_dtype real_type = halo_dtypes[type].real_type;
    if (halo_dtype_kind(real_type) != HALO_REAL)
        return halo_fail(err, HALO_EINVAL, "dtype is %s; expected a float or complex one",
                         halo_dtype_names[real_type]);
    char text[160];
    halo_source source = {.text = halo_array_random_source(real_type, normal, text, sizeof text),
                          .name = "random_numbers",
                          .precision = real_type == HALO_F64 ? HALO_F64 : HALO_F32,
                          .lanes = real_type == HALO_F64 ? 4 : 8};
    halo_kernel *kernel;
    halo_buffer *result;
    halo_storage *storage;
    size_t elements;
    TRY(halo_shape_count(shape, &elements, err));
    bool small = type == HALO_F64 && halo_small_suits(dev, elements);
    TRY(find_kernel(dev, &source, small, &kernel, err));
    TRY((small ? halo_storage_new_staged : halo_storage_new)(dev, elements * halo_dtype_size(type),
                                                             &storage, err));
    halo_status status = halo_buffer_view(storage, 0, type, shape, &result, err);
    halo_storage_release(storage);
    TRY(status);
    size_t count = halo_buffer_bytes(result) / halo_dtype_size(real_type);
    const halo_arg args[] = {ARG_STORAGE(result->storage), ARG_VALUE(count), ARG_VALUE(seed)};
    status = halo_array_launch(kernel, ceil_div(count, 2 * (size_t)source.lanes), 64, args,
                               COUNT_OF(args), err);
    return halo_buffer_deliver(status, result, out);
}
