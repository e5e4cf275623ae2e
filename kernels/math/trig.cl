/* Sine and cosine with one range reduction and no branch.
 * Absolute error: 1e-15 (f64) or 3e-7 (f32), besides what the rounding of x itself brings.
 * |x| must be under 1e15 (f64) or 1e7 (f32). */
#ifndef HALO_TRIG
#define HALO_TRIG
#include "halo/math/polynomials.cl"

/* There are native functions only in f32, and a CPU's are slower than the polynomials. */
#define HALO_NATIVE (HALO_FAST && !HALO_F64 && !HALO_CPU)

#if HALO_NATIVE
#define quotient native_divide
#define inverse_root native_rsqrt
#else
/* On a CPU, the division then runs while the dividend is still being computed. */
#define quotient(a, b) (HALO_CPU ? (a) * (1 / (b)) : (a) / (b))
#define inverse_root rsqrt
#endif

/* x less the nearest multiple of pi; *flip has the sign bit set where that multiple is odd. */
INLINE realv reduce_by_pi(realv x, realv_bits *flip) {
#if HALO_F64
    const real shift = 0x1.8p52, pi_head = 0x1.921fb54p1, pi_tail = 0x1.10b4611a62633p-29;
#else
    const real shift = 0x1.8p23f, pi_head = 0x1.921fb6p1f, pi_tail = -0x1.777a5cp-24f;
#endif
    realv shifted = x * R(0.31830988618379067) + shift; /* rounds to a whole number */
    realv turns = shifted - shift;
    *flip = JOIN(as_, realv_bits)(shifted) << (8 * sizeof(real) - 1);
    return (x - turns * pi_head) - turns * pi_tail;
}

INLINE realv flipped(realv x, realv_bits flip) {
    return JOIN(as_, realv)(JOIN(as_, realv_bits)(x) ^ flip);
}

/* sin x, and cos x in *cosine. */
INLINE realv sin_cos(realv x, realv *cosine) {
#if HALO_NATIVE
    *cosine = native_cos(x);
    return native_sin(x);
#else
    realv_bits flip;
    realv r = reduce_by_pi(x, &flip), z = r * r;
    *cosine = flipped(z * cosine_polynomial(z) + 1, flip);
    return flipped(r * z * sine_polynomial(z) + r, flip);
#endif
}

INLINE realv sine(realv x) {
    realv unused;
    return sin_cos(x, &unused);
}

INLINE realv cosine(realv x) {
    realv c;
    sin_cos(x, &c);
    return c;
}

/* sin(x)/x */
INLINE realv sinc(realv x) {
#if HALO_NATIVE /* the native sine has an absolute error, which dividing by a small x magnifies */
    return fabs(x) < 1 ? x * x * sine_polynomial(x * x) + 1 : quotient(sine(x), x);
#else
    return fabs(x) < R(1e-9) ? (realv)1 : quotient(sine(x), x);
#endif
}

#endif
