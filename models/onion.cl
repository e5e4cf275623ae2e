/* An exponential shell is a run of small steps, so it gives the mean of uniform balls whose radii
 * r = middle + half_width x have the weight exp(a x), with a = A/2 and x from -1 to 1. */
#include "halo/math/complex.cl"
#include "halo/sas/layers.cl"

real effective_radius(real radius_core, int n_shells, const real *thickness) {
    return radius_core + total_of(thickness, n_shells);
}

real volume(real radius_core, int n_shells, const real *thickness) {
    return ball_volume(effective_radius(radius_core, n_shells, thickness));
}

real extent(real radius_core, int n_shells, const real *thickness) {
    return 2 * effective_radius(radius_core, n_shells, thickness);
}

/* S'(w)/w for S = sinh(w)/w, from the square of w, where |w| < 1/2. */
INLINE Complex slope_series(Complex w2) {
    Complex sum = complex_of(1, 0);
#pragma unroll
    for (int k = 6; k > 0; k--)
        sum = plus(complex_of(1, 0), scaled(times(w2, sum), R(1) / (2 * k * (2 * k + 3))));
    return scaled(sum, R(1) / 3);
}

/* A ball gives 4 pi Im[(1 - i q r) exp(i q r)]/q^3. With w = a + i q half_width, the means of
 * exp(i q half_width x) and of x times it are S(w)/S(a) and S'(w)/S(a). */
INLINE realv closed_mean(realv q, real middle, real half_width, real a) {
    real fall = -expm1(-2 * fabs(a)), a_coth = fabs(a) / fall * (2 - fall);
    realv y = q * half_width;
    Complex w = complex_of(a, y), turn = phasor(y), inverse = reciprocal(w);
    Complex cosh_w = complex_of(a_coth * turn.re, a * turn.im); /* over S(a), like the rest */
    Complex mean = times(complex_of(a * turn.re, a_coth * turn.im), inverse);
    Complex moment = times(minus(cosh_w, mean), inverse);
    if (any_lane(norm(w) < R(0.25))) {
        Complex near =
            scaled(times(w, slope_series(times(w, w))), 2 * fabs(a) / fall * sqrt(1 - fall));
        moment = either(norm(w) < R(0.25), near, moment);
        mean = either(norm(w) < R(0.25), minus(cosh_w, times(w, near)), mean);
    }
    Complex sum = plus(times(complex_of(1, -q * middle), mean), times(complex_of(0, -y), moment));
    return 4 * PI * times(sum, phasor(q * middle)).im / (q * q * q);
}

/* The closed form cancels as 1/(q r)^2, so below q r = 0.004 it gives way to a straight line in
 * q^2. Relative error: 1e-10. */
INLINE realv mean_ball(realv q, real middle, real half_width, real a) {
    real least = R(0.004) / (middle + half_width);
    realv mean = closed_mean(fmax(q, least), middle, half_width, a);
    if (any_lane(q < least))
        mean += (closed_mean(2 * least, middle, half_width, a) - mean) *
                (fmin(q * q / square(least) - 1, R(0)) / 3);
    return mean;
}

realv amplitude(realv q, real radius_core, int n_shells, const real *thickness, const real *A,
                realv sld_core, const realv *sld_in, const realv *sld_out, realv sld_solvent) {
    realv sum = 0, inside = sld_core;
    real radius = radius_core;
    for (int k = 0; k < n_shells; radius += thickness[k++]) {
        real half_width = thickness[k] / 2, a = A[k] / 2;
        sum += (inside - sld_in[k]) * uniform_ball(q, radius);
        inside = sld_in[k];
        if (a != 0 && half_width > 0) {
            sum += (inside - sld_out[k]) * mean_ball(q, radius + half_width, half_width, a);
            inside = sld_out[k];
        }
    }
    return sum + (inside - sld_solvent) * uniform_ball(q, radius);
}
