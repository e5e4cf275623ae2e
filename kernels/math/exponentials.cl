/* Powers, and the remainders of exp(-x) that cancel as x goes to 0. */
#ifndef HALO_EXPONENTIALS
#define HALO_EXPONENTIALS

/* x^p for x >= 0, several times faster than pow on a CPU. 0^0 is 1.
 * Relative error: 4 + 4 |p log x| times the precision's epsilon. */
INLINE realv raised(realv x, real p) { return p == 0 ? (realv)1 : exp(p * log(x)); }

/* (exp(-x) less its first n terms) over the next term, for |x| <= 1 and n >= 2. */
INLINE realv decay_series(realv x, int n) {
    realv sum = 1;
#pragma unroll
    for (int j = HALO_F64 ? 16 : 9; j > 0; j--)
        sum = 1 - x * (R(1) / (n + j)) * sum;
    return sum;
}

/* Debye's function 2 (exp(-x) - 1 + x)/x^2, and (1 - exp(-x))/x in *mean, for x >= 0.
 * Relative error: 1e-15 (f64), 6e-7 (f32). */
INLINE realv debye(realv x, realv *mean) {
    realv near = 0, far = 0, inverse = 1 / x;
    if (any_lane(x < 1))
        near = decay_series(x, 2);
    if (any_lane(!(x < 1)))
        far = (1 - exp(-x)) * inverse;
    *mean = x < 1 ? 1 - x / 2 * near : far;
    return x < 1 ? near : 2 * (1 - far) * inverse;
}

#endif
