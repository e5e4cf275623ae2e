/* Element types, and their conversion to and from double in host memory. */
#ifndef HALO_CORE_DTYPE_H
#define HALO_CORE_DTYPE_H

#include <stddef.h>

typedef enum halo_dtype { HALO_F32, HALO_F64 } halo_dtype;

extern const char *const halo_dtype_names[]; /* ends with NULL */

static inline size_t halo_dtype_size(halo_dtype type) { return type == HALO_F64 ? 8 : 4; }

static inline double halo_dtype_get(halo_dtype type, const void *array, size_t i) {
    return type == HALO_F64 ? ((const double *)array)[i] : ((const float *)array)[i];
}

static inline void halo_dtype_set(halo_dtype type, void *array, size_t i, double value) {
    if (type == HALO_F64)
        ((double *)array)[i] = value;
    else
        ((float *)array)[i] = (float)value;
}

typedef struct halo_list {
    const double *values;
    size_t count;
} halo_list;

void halo_dtype_convert(halo_dtype to, void *out, halo_dtype from, const void *in, size_t count);

#endif
