/* The sine integral, in the form that a thin rod needs. */
#ifndef HALO_SINE_INTEGRAL
#define HALO_SINE_INTEGRAL
#include "halo/math/trig.cl"

/* Si(x)/x, the mean of sinc over [0, x], for x >= 0. Absolute error: 1e-15 (f64), 3e-7 (f32).
 * The far form is Abramowitz and Stegun 5.2.8. */
INLINE realv mean_sinc(realv x) {
    realv near = 0, far = 0;
    if (any_lane(x < 8))
        near = integral_polynomial(x * x * R(0.03125) - 1);
    if (any_lane(!(x < 8))) {
        realv inverse = 1 / x, t = 16 * inverse - 1, c, s = sin_cos(x, &c);
        realv wave = c * integral_cosine_polynomial(t) + s * inverse * integral_sine_polynomial(t);
        far = (PI / 2 - wave * inverse) * inverse;
    }
    return x < 8 ? near : far;
}

#endif
