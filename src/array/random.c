/* Random numbers. kernels/array/random.cl defines the streams. */
#include "array/array.h"
#include "array/kernels.h"
#include "core/text.h"
#include "core/util.h"

halo_status halo_array_random(halo_buffer *buf, bool normal, uint64_t seed, halo_error *err) {
    halo_dtype part = halo_dtypes[buf->type].part;
    if (halo_dtype_kind(part) != HALO_REAL)
        return halo_fail(err, HALO_EINVAL, "dtype is %s; expected a float or complex one",
                         halo_dtype_names[part]);
    char text[160];
    halo_format(text, sizeof text,
                "#define STORED %s\n#define HALVES %d\n#define NORMAL %d\n"
                "#include \"halo/array/random.cl\"",
                halo_dtypes[part].stored, part == HALO_F16, normal);
    halo_source source = {.text = text,
                          .name = "random_numbers",
                          .precision = part == HALO_F64 ? HALO_F64 : HALO_F32,
                          .lanes = part == HALO_F64 ? 4 : 8};
    halo_kernel *kernel;
    TRY(halo_array_kernel(halo_buffer_device(buf), &source, &kernel, err));
    TRY(halo_buffer_acquire(buf, HALO_OVERWRITE, err));
    size_t parts = halo_dtype_size(buf->type) / halo_dtype_size(part);
    size_t first = buf->offset * parts, count = buf->count * parts;
    const halo_arg args[] = {ARG_STORAGE(buf->storage), ARG_VALUE(first), ARG_VALUE(count),
                             ARG_VALUE(seed)};
    return halo_array_launch(kernel, ceil_div(count, 2 * (size_t)source.lanes), 64, args,
                             COUNT_OF(args), err);
}
