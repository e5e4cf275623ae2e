#include "halo/math/exponentials.cl"

/* 2 (w - log(1 + w))/w^2 for |w| < 1/2, from log(1 + w) = 2 atanh(w/(2 + w)) */
INLINE realv log_remainder(realv w) {
    realv inverse = 1 / (2 + w), s = w * inverse, sum = 0;
#pragma unroll
    for (int j = HALO_F64 ? 23 : 11; j >= 3; j -= 2)
        sum = R(1) / j + s * s * sum;
    return 2 * inverse * (1 - 2 * s * inverse * sum);
}

/* With (1 + u z)^(-1/u) = exp(-y), the help's formula is a sum of two positive terms: Debye's
 * function of y, and z - y. Neither cancels as q or u goes to 0. */
realv intensity(realv q, real i_zero, real rg, real polydispersity) {
    real u = polydispersity - 1;
    realv z = square(rg) / (1 + 2 * u) * q * q, w = u * z, near = log_remainder(w), unused;
    realv ratio = fabs(w) < R(0.5) ? 1 - w / 2 * near : log(1 + w) / w; /* y/z */
    realv remainder = fabs(w) < R(0.5) ? near : 2 * (1 - ratio) / w;
    return i_zero / polydispersity * (ratio * ratio * debye(ratio * z, &unused) + u * remainder);
}
