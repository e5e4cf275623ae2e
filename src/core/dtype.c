#include "core/dtype.h"

#include <string.h>

const char *const halo_dtype_names[] = {"f32", "f64", NULL};

void halo_dtype_convert(halo_dtype to, void *out, halo_dtype from, const void *in, size_t count) {
    if (to == from && count > 0) {
        memcpy(out, in, count * halo_dtype_size(to));
        return;
    }
    for (size_t i = 0; i < count; i++)
        halo_dtype_set(to, out, i, halo_dtype_get(from, in, i));
}
