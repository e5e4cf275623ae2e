/* Bessel functions, in the forms that scattering needs.
 * Each has a near and a far form, and skips one that no lane needs: neighbouring points mostly
 * agree. A lane's value does not depend on the other lanes. */
#ifndef HALO_BESSEL
#define HALO_BESSEL
#include "halo/math/trig.cl"

/* 3 j1(x)/x, the amplitude of a ball. Absolute error: 4e-15 (f64), 1e-6 (f32). */
INLINE realv ball_form(realv x) {
    realv z = x * x, near = 0, far = 0;
    if (any_lane(z < 1)) /* where the closed form cancels */
        near = ball_polynomial(z);
    if (any_lane(!(z < 1))) {
        realv c, s = sin_cos(x, &c);
        far = quotient(s - x * c, x * (R(1) / 3) * z);
    }
    return z < 1 ? near : far;
}

/* 2 J1(x)/x, the amplitude of a disc. Absolute error: 2e-15 (f64), 5e-7 (f32).
 * The far form is an envelope times one sine (Abramowitz and Stegun 9.2.19). */
INLINE realv disc_form(realv x) {
    realv near = 0, far = 0;
    x = fabs(x);
    if (any_lane(x < 8))
        near = disc_polynomial(x * x * R(0.03125) - 1);
    if (any_lane(!(x < 8))) {
        realv root = inverse_root(x), inverse = root * root, t = inverse * inverse;
        far = root * inverse * modulus_polynomial(t) *
              sine(x + (inverse * phase_polynomial(t) - PI / 4));
    }
    return x < 8 ? near : far;
}

/* J0(x), in the same two forms. Absolute error: 4e-15 (f64), 1e-6 (f32). Here and below that is
 * besides what the rounding of x itself brings, which is about sqrt(x) times REAL_EPSILON. */
INLINE realv bessel_j0(realv x) {
    realv near = 0, far = 0;
    x = fabs(x);
    if (any_lane(x < 8))
        near = j0_polynomial(x * x * R(0.03125) - 1);
    if (any_lane(!(x < 8))) {
        realv root = inverse_root(x), inverse = root * root, t = inverse * inverse;
        far =
            root * j0_modulus_polynomial(t) * sine(x + (inverse * j0_phase_polynomial(t) + PI / 4));
    }
    return x < 8 ? near : far;
}

/* J1(x). Absolute error: 8e-15 (f64), 2e-6 (f32). */
INLINE realv bessel_j1(realv x) { return x / 2 * disc_form(x); }

/* The two halves of bessel_orders. The recurrence is stable upwards while the order is below x. */
INLINE void bessel_upwards(realv x, int first, int step, int count, realv *out) {
    realv twice_inverse = 2 / x, now = bessel_j0(x), next = bessel_j1(x);
    for (int n = 0, k = 0; k < count; n++) {
        if (n == first + k * step)
            out[k++] = now;
        realv after = (real)(n + 1) * twice_inverse * next - now;
        now = next;
        next = after;
    }
}

/* Miller's method (DLMF 3.6(iii)): a lane starts at the order where its J is lost in rounding, and
 * is scaled so that J0 + 2 J2 + 2 J4 + ... = 1. It overwrites the lanes where x is up to most. */
INLINE void bessel_downwards(realv x, real most, int first, int step, int count, realv *out) {
    realv held = clamp(x, HALO_F64 ? R(1e-30) : R(1e-9), most), twice_inverse = 2 / held;
    realv start = floor(held + (HALO_F64 ? 11 : 6) * cbrt(held) + 4), now = 0, above = 0, sum = 0;
    int k = count - 1;
    for (int n = max((int)max_lane(start), first + k * step); n >= 0; n--) {
        realv here = start == (real)n ? R(1e-20) : (real)(n + 1) * twice_inverse * now - above;
        above = now;
        now = here;
        sum += n % 2 ? 0 : now;
        if (k >= 0 && n == first + k * step) {
            out[k] = x <= most ? now : out[k];
            k--;
        }
    }
    realv scale = x <= most ? 1 / (2 * sum - now) : 1;
    for (k = 0; k < count; k++)
        out[k] *= scale;
}

/* out[k] = Jn(x) for n = first + k step and k < count, with x >= 0, first >= 0 and step > 0. The
 * time goes as the highest order. Absolute error to order 200: 1e-14 (f64), 3e-6 (f32). */
INLINE void bessel_orders(realv x, int first, int step, int count, realv *out) {
    real most = max(first + (count - 1) * step, 1);
    for (int k = 0; k < count; k++)
        out[k] = 0;
    if (any_lane(!(x <= most)))
        bessel_upwards(x, first, step, count, out);
    if (any_lane(x <= most))
        bessel_downwards(x, most, first, step, count, out);
}

/* Jn(x) for any whole n, with the same error. Near 0 it is the series (DLMF 10.2.2), whose error
 * is relative, so that the result may be divided by a power of x. */
INLINE realv bessel_jn(int n, realv x) {
    int order = abs(n);
    realv j, y = x * x / 4, series = 1;
    bessel_orders(fabs(x), order, 1, 1, &j);
    for (int k = 20; k > 0; k--)
        series = 1 - y / (real)(k * (order + k)) * series;
    for (int k = 1; k <= order; k++)
        series *= fabs(x) / (real)(2 * k);
    j = y < (real)(order + 1) ? series : j;
    return n % 2 ? sign((real)n * x) * j : j;
}

#endif
