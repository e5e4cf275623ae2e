/* Element types, how they combine, and single elements in host memory. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum halo_dtype {
    HALO_F32,
    HALO_F64,
    HALO_F16,
    HALO_C64,
    HALO_C128,
    HALO_I32,
    HALO_U32,
    HALO_I64,
    HALO_U8,
    HALO_I8,
    HALO_U16,
    HALO_I16
} halo_dtype;

enum { HALO_DTYPES = HALO_I16 + 1 };

/* Each kind holds the values of those before it. */
typedef enum halo_kind { HALO_WHOLE, HALO_REAL, HALO_COMPLEX } halo_kind;

typedef struct halo_dtype_info {
    size_t size;
    halo_kind kind;
    halo_dtype real_type; /* of a complex type; otherwise the type itself */
    const char *stored;   /* a part's type in OpenCL C */
    const char *computed; /* the same, but float for half */
    int64_t least, most;  /* of a whole type */
} halo_dtype_info;

extern const char *const halo_dtype_names[]; /* ends with NULL */
extern const halo_dtype_info halo_dtypes[HALO_DTYPES];

static inline size_t halo_dtype_size(halo_dtype type) { return halo_dtypes[type].size; }
static inline halo_kind halo_dtype_kind(halo_dtype type) { return halo_dtypes[type].kind; }
static inline bool halo_dtype_is_double(halo_dtype type) {
    return halo_dtypes[type].real_type == HALO_F64;
}

/* The smallest type that holds both, as NumPy has it. */
halo_dtype halo_dtype_promote(halo_dtype a, halo_dtype b);

/* An element of any type. re is set for every kind. */
typedef struct halo_number {
    halo_kind kind;
    int64_t whole;
    double re, im;
} halo_number;

static inline halo_number halo_whole(int64_t value) {
    return (halo_number){HALO_WHOLE, value, (double)value, 0};
}
static inline halo_number halo_real(double value) { return (halo_number){HALO_REAL, 0, value, 0}; }

halo_number halo_dtype_load(halo_dtype type, const void *array, size_t i);

/* Converts as a kernel does. Floats round to nearest. Into a whole type, a whole number wraps, and
 * a float is cut towards 0 and saturates, with NaN as 0. A real type drops the imaginary part. */
void halo_dtype_store(halo_dtype type, void *array, size_t i, halo_number value);

/* False if storing it would do more than round a float. */
bool halo_dtype_holds(halo_dtype type, halo_number value);

void halo_dtype_convert(halo_dtype to, void *out, halo_dtype from, const void *in, size_t count);

typedef struct halo_list {
    const double *values;
    size_t count;
} halo_list;
