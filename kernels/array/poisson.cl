/* Poisson's counts. Try t of element i takes two uniform numbers from Philox's counter (i, t, 1).
 * Small means invert the distribution, and others take the transformed rejection of Hörmann
 * (Insurance: Mathematics and Economics 12, 39, 1993). */
#include "halo/vendor/philox.h"

#pragma OPENCL FP_CONTRACT OFF

/* Neither is 0 or 1. */
INLINE double2 uniform_pair(ulong i, uint try, ulong seed) {
    philox4x32_ctr_t counter = {{(uint)i, (uint)(i >> 32), try, 1}};
    philox4x32_key_t key = {{(uint)seed, (uint)(seed >> 32)}};
    philox4x32_ctr_t block = philox4x32_R(10, counter, key);
    ulong2 bits = (ulong2)(upsample(block.v[1], block.v[0]), upsample(block.v[3], block.v[2]));
    return (convert_double2(bits >> 12) + 0.5) * 0x1p-52;
}

INLINE double inverted(double mean, double u) {
    double k = 0;
    for (double term = exp(-mean); u > term && term > 0x1p-60; term *= mean / ++k)
        u -= term;
    return k;
}

INLINE double rejected(double mean, ulong i, ulong seed) {
    double b = 0.931 + 2.53 * sqrt(mean), a = 0.02483 * b - 0.059;
    for (uint try = 0;; try++) {
        double2 pair = uniform_pair(i, try, seed);
        double u = pair.x - 0.5, v = pair.y, edge = 0.5 - fabs(u);
        double k = floor((2 * a / edge + b) * u + mean + 0.43);
        if (edge >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2))
            return k;
        double height = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (edge * edge) + b);
        if (k >= 0 && log(height) <= k * log(mean) - mean - lgamma(k + 1))
            return k;
    }
}

kernel void poisson(global const double *means, ulong stride, global double *out, ulong n,
                    long seed) {
    ulong i = get_global_id(0);
    if (i >= n)
        return;
    double mean = means[i * stride];
    out[i] = mean < 10 ? inverted(mean, uniform_pair(i, 0, seed).x) : rejected(mean, i, seed);
}
