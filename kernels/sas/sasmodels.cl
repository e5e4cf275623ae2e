/* What sasmodels offers a plug-in's C, under its names and on halo's own mathematics. Such physics
 * is scalar. lua/halo/model/sasmodels/library.lua adds the macros and the Gauss rules. */
#ifndef HALO_SASMODELS
#define HALO_SASMODELS
#include "halo/math/sine_integral.cl"
#include "halo/sas/fractal.cl"
#include "halo/sas/wormlike.cl"

#define FLOAT_SIZE (HALO_F64 ? 8 : 4)
#define M_PI_180 (PI / 180)
#define M_4PI_3 (4 * PI / 3)

typedef int int32_t;

INLINE real cube(real x) { return x * x * x; }
INLINE real clip(real x, real low, real high) { return x < low ? low : x > high ? high : x; }
INLINE int whole_abs(int n) { return n < 0 ? -n : n; }

INLINE real sas_sinx_x(real x) { return sinc(x); }
INLINE real sas_3j1x_x(real x) { return ball_form(fabs(x)); }
INLINE real sas_2J1x_x(real x) { return disc_form(fabs(x)); }
INLINE real sas_J0(real x) { return bessel_j0(fabs(x)); }
INLINE real sas_J1(real x) { return x / 2 * disc_form(fabs(x)); }
INLINE real sas_JN(int n, real x) { return bessel_jn(n, x); }
INLINE real sas_Si(real x) { return x * mean_sinc(fabs(x)); }
INLINE real sas_gamma(real x) { return tgamma(x); }
INLINE real sas_gammaln(real x) { return lgamma(x); }
INLINE real sas_erf(real x) { return erf(x); }
INLINE real sas_erfc(real x) { return erfc(x); }

/* The regularised incomplete gamma function P, or Q: by its series below a + 1 (DLMF 8.7.1), and
 * above by the continued fraction (DLMF 8.9.2) in Lentz's form. */
INLINE real incomplete_gamma(real a, real x, bool upper) {
    if (!(a > 0 && x > 0))
        return upper;
    real front = exp(a * log(x) - x - lgamma(a)), value;
    if (x < a + 1) {
        real term = value = 1 / a;
        for (int n = 1; n < 100000 && term > REAL_EPSILON * value; n++)
            value += term *= x / (a + n);
    } else {
        real b = x + 1 - a, c = REAL_MAX, d = value = 1 / b;
        for (int n = 1; n < 100000 && fabs(c * d - 1) > 2 * REAL_EPSILON; n++) {
            b += 2;
            d = 1 / (b + n * (a - n) * d);
            c = b + n * (a - n) / c;
            value *= c * d;
        }
    }
    return upper == (x < a + 1) ? 1 - front * value : front * value;
}

INLINE real sas_gammainc(real a, real x) { return incomplete_gamma(a, x, false); }
INLINE real sas_gammaincc(real a, real x) { return incomplete_gamma(a, x, true); }

/* Of degree n, the highest power first. p1evl's list leaves out a leading 1. */
#define POLYNOMIALS(space)                                                                         \
    INLINE __attribute__((overloadable)) real polevl(real x, space const real *c, int n) {         \
        real sum = c[0];                                                                           \
        for (int k = 1; k <= n; k++)                                                               \
            sum = sum * x + c[k];                                                                  \
        return sum;                                                                                \
    }                                                                                              \
    INLINE __attribute__((overloadable)) real p1evl(real x, space const real *c, int n) {          \
        return pown(x, n) + polevl(x, c, n - 1);                                                   \
    }
POLYNOMIALS(constant)
POLYNOMIALS(private)

INLINE void SET_VEC(real *out, real x, real y, real z) {
    out[0] = x;
    out[1] = y;
    out[2] = z;
}

INLINE void SCALE_VEC(real *v, real by) { SET_VEC(v, by * v[0], by * v[1], by * v[2]); }

INLINE void ADD_VEC(real *out, const real *a, const real *b) {
    SET_VEC(out, a[0] + b[0], a[1] + b[1], a[2] + b[2]);
}

INLINE real SCALAR_VEC(const real *a, const real *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

INLINE real MAG_VEC(const real *v) { return sqrt(SCALAR_VEC(v, v)); }

INLINE void ORTH_VEC(real *out, const real *v, const real *axis) {
    real along = SCALAR_VEC(v, axis) / SCALAR_VEC(axis, axis);
    SET_VEC(out, v[0] - along * axis[0], v[1] - along * axis[1], v[2] - along * axis[2]);
}

/* Component k of q's direction in the frame Rz(phi) Ry(theta) Rz(psi). Angles are in degrees. */
INLINE real turned_direction(int k, real qx, real qy, real theta, real phi, real psi) {
    real ct, st = sin_cos(theta * M_PI_180, &ct), cf, sf = sin_cos(phi * M_PI_180, &cf);
    real cs, ss = sin_cos(psi * M_PI_180, &cs), q = sqrt(qx * qx + qy * qy);
    real along = (qx * cf + qy * sf) / q, across = (qy * cf - qx * sf) / q;
    return k == 2   ? st * along
           : k == 0 ? cs * ct * along + ss * across
                    : cs * across - ss * ct * along;
}

INLINE real sphere_volume(real radius) { return ball_volume(radius); }

INLINE real sphere_form(real q, real radius, real sld, real solvent) {
    return R(1e-4) * square((sld - solvent) * ball_volume(radius) * ball_form(q * radius));
}

INLINE real core_shell_fq(real q, real radius, real thickness, real core, real shell,
                          real solvent) {
    real outer = radius + thickness;
    return (core - shell) * ball_volume(radius) * ball_form(q * radius) +
           (shell - solvent) * ball_volume(outer) * ball_form(q * outer);
}

INLINE real core_shell_kernel(real q, real radius, real thickness, real core, real shell,
                              real solvent) {
    return R(1e-4) * square(core_shell_fq(q, radius, thickness, core, shell, solvent));
}

INLINE real spheroid_amplitude(real q, real cosine, real equatorial, real polar) {
    real radius = sqrt(square(polar * cosine) + square(equatorial) * (1 - square(cosine)));
    return M_4PI_3 * square(equatorial) * polar * ball_form(q * radius);
}

/* F^2 of a spheroid within another, at that cosine to their axis. */
INLINE real gfn4(real cosine, real equatorial, real polar, real outer_equatorial, real outer_polar,
                 real inner_step, real outer_step, real q) {
    return square(inner_step * spheroid_amplitude(q, cosine, equatorial, polar) +
                  outer_step * spheroid_amplitude(q, cosine, outer_equatorial, outer_polar));
}

INLINE real fractal_sq(real q, real radius, real dimension, real length) {
    Cluster cluster = cluster_of(dimension, tgamma(dimension + 1));
    return 1 + pow(length / radius, dimension) * cluster_transform(q * length, cluster);
}

INLINE real Sk_WR(real q, real length, real kuhn_length) {
    return chain_form(q, chain_of(length, kuhn_length));
}

/* Of the real and imaginary parts of the channels down-down, up-up, down-up and up-down. */
INLINE void set_weights(real in, real out, real *weight) {
    in = clip(in, 0, 1);
    out = clip(out, 0, 1);
    for (int k = 0; k < 8; k++)
        weight[k] = (k / 2 % 2 ? in : 1 - in) * (k / 2 == 1 || k / 2 == 2 ? out : 1 - out) /
                    fmax(out, 1 - out);
}

/* What those channels see, for spins along z, of a complex moment (Halpern and Johnson). */
INLINE void mag_sld(real qx, real qy, real qz, real x_re, real x_im, real y_re, real y_im,
                    real z_re, real z_im, real nuclear, real *sld) {
    real q[3] = {qx, qy, qz}, re[3] = {x_re, y_re, z_re}, im[3] = {x_im, y_im, z_im};
    ORTH_VEC(re, re, q);
    ORTH_VEC(im, im, q);
    for (int up = 0; up < 2; up++) {
        real sign = 2 * up - 1;
        sld[2 * up] = nuclear + sign * re[2];
        sld[2 * up + 1] = -sign * im[2];
        sld[2 * up + 4] = re[1] - sign * im[0];
        sld[2 * up + 5] = im[1] + sign * re[0];
    }
}

#endif
