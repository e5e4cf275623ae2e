/* Small arithmetic, and growing arrays. */
#pragma once

#include <stdlib.h>
#include <sys/param.h> /* MIN and MAX */

#include "core/error.h"

/* The function is compiled for each width of vector, and the loader chooses. It must be static, or
 * gcc exports it. */
#ifdef __x86_64__
#define HALO_WIDE_VECTORS __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define HALO_WIDE_VECTORS
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline size_t ceil_div(size_t a, size_t b) { return (a + b - 1) / b; }
static inline size_t round_up(size_t a, size_t b) { return ceil_div(a, b) * b; }

/* How many of the sorted values are less than x. */
static inline size_t count_below(const double *values, size_t count, double x) {
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        *(values[middle] < x ? &low : &count) = middle + (values[middle] < x);
    }
    return low;
}

/* Makes *array, which has room for *capacity items of the given size, hold count of them. */
static inline halo_status halo_grow(void **array, size_t *capacity, size_t count, size_t size,
                                    halo_error *err) {
    if (*array && count <= *capacity)
        return HALO_OK;
    size_t wanted = MAX(MAX(count, 2 * *capacity), 16);
    void *grown = reallocarray(*array, wanted, size);
    if (!grown)
        return halo_fail_memory(err);
    *array = grown;
    *capacity = wanted;
    return HALO_OK;
}

#define GROW(array, capacity, count, err)                                                          \
    halo_grow((void **)&(array), &(capacity), count, sizeof *(array), err)
