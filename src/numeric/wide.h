/* For loops that the compiler turns into vectors. The Makefile lets it fuse and reorder those of
 * the files that include this. */
#pragma once

#include <math.h>
#include <stddef.h>

/* As HALO_WIDE_VECTORS, with fused multiply-adds. */
#ifdef __x86_64__
#define HALO_FUSED __attribute__((target_clones("avx512f", "fma", "default")))
#else
#define HALO_FUSED
#endif

#define HALO_INLINE static inline __attribute__((always_inline))

typedef double halo_four __attribute__((vector_size(32), aligned(8), may_alias));

HALO_INLINE double halo_nearest_whole(double x) { return x + 0x1.8p52 - 0x1.8p52; }

/* x less the nearest multiple of pi, and whether the sine and cosine then change sign. */
HALO_INLINE double halo_reduced(double x, double *sign) {
    double turns = halo_nearest_whole(x * M_1_PI);
    *sign = 1 - 2 * fabs(turns - 2 * halo_nearest_whole(turns / 2));
    return x - turns * M_PI;
}

/* The sum of (-z)^k/(2k + odd)! up to k = last. */
HALO_INLINE double halo_taylor(double z, int odd, int last) {
    double sum = 0, terms[12] = {1};
    _Pragma("GCC unroll 12") for (int k = 1; k <= last; k++) terms[k] =
        -terms[k - 1] / ((2 * k + odd) * (2 * k + odd - 1));
    _Pragma("GCC unroll 12") for (int k = last; k >= 0; k--) sum = sum * z + terms[k];
    return sum;
}

/* sin(x)/x, to the rounding of x. */
HALO_INLINE double halo_sinc(double x) {
    double sign, r = halo_reduced(x, &sign), near = halo_taylor(r * r, 1, 10);
    return r == x ? near : sign * r * near / x;
}

/* To 1e-10. */
HALO_INLINE double halo_rough_cos(double x) {
    double sign, r = halo_reduced(x, &sign);
    return sign * halo_taylor(r * r, 0, 7);
}
