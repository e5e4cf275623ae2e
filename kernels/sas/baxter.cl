/* Structure factors from Baxter's factorisation, Aust. J. Phys. 21 (1968) 563:
 * 1/S = |1 - 12 eta T|^2, where T is the integral of exp(i k r) Q(r) over r > 0, in diameters.
 * Integrating by parts leaves the values of Q and its derivatives at contact, times the functions
 * phi_n(x) = (exp(x) - its first n terms)/x^n, which do not cancel as k goes to 0. */
#ifndef HALO_BAXTER
#define HALO_BAXTER
#include "halo/math/complex.cl"

/* phi[n] = phi_n(i k), for n = 0 to 3. */
INLINE void exponential_remainders(realv k, Complex phi[4]) {
    const real leading[3] = {1, 1, R(0.5)};
    realv inverse = 1 / k;
    phi[0] = phasor(k);
#pragma unroll
    for (int n = 0; n < 3; n++) {
        phi[n + 1].re = phi[n].im * inverse;
        phi[n + 1].im = (leading[n] - phi[n].re) * inverse;
    }
    if (!any_lane(k < 2))
        return;
    Complex series = {1, 0}; /* 6 phi_3 */
#pragma unroll
    for (int j = HALO_F64 ? 24 : 16; j > 3; j--) {
        realv step = k * (R(1) / j), re = 1 - step * series.im;
        series.im = step * series.re;
        series.re = re;
    }
    series.re *= R(1) / 6;
    series.im *= R(1) / 6;
#pragma unroll
    for (int n = 3; n > 0; n--) {
        phi[n].re = k < 2 ? series.re : phi[n].re;
        phi[n].im = k < 2 ? series.im : phi[n].im;
        realv re = leading[n - 1] - k * series.im;
        series.im = k * series.re;
        series.re = re;
    }
}

/* Q' and Q'' at contact for hard spheres, in the Percus-Yevick closure. */
INLINE real hard_slope(real eta) { return (1 + eta / 2) / square(1 - eta); }
INLINE real hard_curvature(real eta) { return (1 + 2 * eta) / square(1 - eta); }

/* 1 - 12 eta T for a Q that is quadratic in the core and 0 outside; the three numbers are Q, Q' and
 * Q'' at contact, each times 12 eta. */
INLINE Complex baxter_core(const Complex phi[4], real value, real slope, real curvature) {
    Complex factor = {1 - value * phi[1].re + slope * phi[2].re - curvature * phi[3].re,
                      -value * phi[1].im + slope * phi[2].im - curvature * phi[3].im};
    return factor;
}

INLINE realv baxter_structure(Complex factor) { return 1 / norm(factor); }

#endif
