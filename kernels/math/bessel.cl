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

#endif
