/* The magnetisation is linear in three amplitudes: Z along the field, and the anisotropy field H
 * in each direction across it. So I is a sum over N^2, N Z, Z^2 and H^2, where N is the nuclear
 * amplitude, and only their coefficients depend on the direction of q. */
#include "halo/math/complex.cl"
#include "halo/sas/layers.cl"

enum { NN, NZ, ZZ, HH };

bool valid(real up_i, real up_f) { return fmin(up_i, up_f) >= 0 && fmax(up_i, up_f) <= 1; }

real volume(real radius, real thickness) { return ball_volume(radius + thickness); }

void particle(realv q, real radius, real thickness, real nuc_sld_core, real nuc_sld_shell,
              real nuc_sld_solvent, real mag_sld_core, real mag_sld_shell, real mag_sld_solvent,
              real hk_sld_core, realv *term) {
    realv core = R(0.01) * uniform_ball(q, radius);
    realv whole = R(0.01) * uniform_ball(q, radius + thickness);
    realv N = (nuc_sld_core - nuc_sld_shell) * core + (nuc_sld_shell - nuc_sld_solvent) * whole;
    realv Z = (mag_sld_core - mag_sld_shell) * core + (mag_sld_shell - mag_sld_solvent) * whole;
    term[NN] = N * N;
    term[NZ] = N * Z;
    term[ZZ] = Z * Z;
    term[HH] = square(hk_sld_core) * core * core;
}

typedef struct {
    realv p, chiral; /* the susceptibility, and p q times the chiral length 8 pi D/Ms^2 */
    real Ms;
    real down_down, up_up, down_up, up_down; /* the weights of the spin channels */
    real first[3], second[3];                /* the detector's axes in the frame of the field */
} Sample;

/* The intensity in all channels from the part of M that is normal to the unit vector u. */
INLINE realv magnetic(const Sample *s, const realv *u, Complex Mx, Complex My, realv Mz,
                      realv *real_Qz) {
    Complex along = plus(plus(scaled(Mx, u[0]), scaled(My, u[1])), complex_of(Mz * u[2], 0));
    Complex Qx = minus(Mx, scaled(along, u[0])), Qy = minus(My, scaled(along, u[1]));
    Complex Qz = minus(complex_of(Mz, 0), scaled(along, u[2])), iQx = complex_of(-Qx.im, Qx.re);
    *real_Qz = Qz.re;
    return (s->down_down + s->up_up) * norm(Qz) + s->down_up * norm(minus(Qy, iQx)) +
           s->up_down * norm(plus(Qy, iQx));
}

/* Adds the coefficients at one azimuth, times weight and the square of their denominator d, which
 * it returns. That product is a polynomial of degree 8 in the cosine and sine. */
INLINE realv add_azimuth(realv *term, realv weight, const Sample *s, realv cosine, realv sine) {
    realv u[3], p = s->p, e = s->chiral, Qz;
    for (int k = 0; k < 3; k++)
        u[k] = s->first[k] * cosine + s->second[k] * sine;
    realv x = u[0], y = u[1], z = u[2], d = 1 + p * (x * x + y * y) - e * e * z * z;
    realv tilt = -s->Ms * z * (p + e * e), twist = s->Ms * e * (1 + p);
    term[ZZ] += weight * magnetic(s, u, complex_of(tilt * x, -twist * y),
                                  complex_of(tilt * y, twist * x), d, &Qz);
    term[NZ] += weight * 2 * (s->up_up - s->down_down) * Qz * d;
    Complex cross = complex_of(-p * p * x * y, -e * p * z);
    term[HH] += weight / 2 *
                (magnetic(s, u, complex_of(p * (1 + p * y * y), 0), cross, 0, &Qz) +
                 magnetic(s, u, cross, complex_of(p * (1 + p * x * x), 0), 0, &Qz));
    return d;
}

/* At an angle chi from where z is largest, d = (1 + p) (k^2 cos^2 chi + sin^2 chi). Weights made
 * from the harmonics of 1/d^2 give the exact mean from 17 azimuths. If d has zeros, k is NaN. */
INLINE void average_azimuths(realv *term, const Sample *s) {
    real z2 = square(s->first[2]) + square(s->second[2]);
    realv k = sqrt((1 + s->p * (1 - z2) - s->chiral * s->chiral * z2) / (1 + s->p));
    realv ratio = (1 - k) / (1 + k), base = (1 + k * k) / (2 * k), size = k * (1 + s->p);
    Complex turn = phasor(2 * PI / 17), chi = complex_of(1, 0);
    Complex start = z2 > 0 ? scaled(complex_of(s->first[2], s->second[2]), rsqrt(z2)) : chi;
    for (int j = 0; j < 17; j++, chi = times(chi, turn)) {
        Complex step = scaled(times(chi, chi), ratio), harmonic = step, azimuth = times(start, chi);
        realv weight = base;
        for (int n = 1; n <= 4; n++, harmonic = times(harmonic, step))
            weight += 2 * (n + base) * harmonic.re;
        add_azimuth(term, weight / (17 * size * size), s, azimuth.re, azimuth.im);
    }
}

void response(realv q, realv qx, realv qy, real Hi, real Ms, real A, real D, real up_i, real up_f,
              real alpha, real beta, realv *term) {
    real cos_a = cospi(alpha / 180), sin_a = sinpi(alpha / 180);
    real cos_b = cospi(beta / 180), sin_b = sinpi(beta / 180), most = fmax(up_f, 1 - up_f);
    realv stiffness = fmax(Hi, R(1e-6)) * Ms + 80 * PI * A * q * q;
    Sample s = {
        .p = square(Ms) / stiffness,
        .chiral = 8 * PI * D * q / stiffness,
        .Ms = Ms,
        .down_down = (1 - up_i) * (1 - up_f) / most,
        .up_up = up_i * up_f / most,
        .down_up = (1 - up_i) * up_f / most,
        .up_down = up_i * (1 - up_f) / most,
        .first = {cos_a, sin_a * sin_b, -sin_a * cos_b},
        .second = {0, cos_b, sin_b},
    };
    term[NN] = s.down_down + s.up_up;
    term[NZ] = term[ZZ] = term[HH] = 0;
#if PLANAR
    realv d = add_azimuth(term, 1, &s, q > 0 ? qx / q : (realv)1, q > 0 ? qy / q : (realv)0);
    for (int k = NZ; k <= HH; k++)
        term[k] /= d * d;
#else
    average_azimuths(term, &s);
#endif
}
