/* Baxter's factorisation for a mixture, J. Chem. Phys. 52 (1970) 4559. With his matrix M, the sum
 * over the partial structure factors is that of n_i |w_i|^2, where the transpose of M takes w to
 * the spheres' amplitudes about a point of their surfaces. */
#include "halo/sas/baxter.cl"

bool valid(real radius_lg, real radius_sm, real volfraction_lg, real volfraction_sm) {
    return radius_lg > 0 && radius_sm > 0 && volfraction_lg >= 0 && volfraction_sm >= 0 &&
           volfraction_lg + volfraction_sm < 1;
}

INLINE Complex determinant(Complex a, Complex b, Complex c, Complex d) {
    return minus(times(a, b), times(c, d));
}

realv intensity(realv q, real radius_lg, real radius_sm, real volfraction_lg, real volfraction_sm,
                realv sld_lg, realv sld_sm, realv sld_solvent) {
    real radius[2] = {radius_lg, radius_sm}, eta[2] = {volfraction_lg, volfraction_sm};
    realv contrast[2] = {sld_lg - sld_solvent, sld_sm - sld_solvent};
    real crowding = 1 / (1 - eta[0] - eta[1]);
    real surface = 3 * crowding * (eta[0] / radius[0] + eta[1] / radius[1]);

    Complex m[2][2], f[2]; /* scaled so that they hold no volumes */
#pragma unroll
    for (int j = 0; j < 2; j++) {
        Complex phi[4];
        exponential_remainders(2 * radius[j] * q, phi);
#pragma unroll
        for (int i = 0; i < 2; i++) {
            real density = 12 * eta[i] * crowding;
            real slope = (1 + radius[i] / radius[j] + surface * radius[i]) / 2;
            m[i][j] = baxter_core(phi, 0, density * slope, density * (1 + surface * radius[i]));
            m[i][j].re -= i != j;
        }
        f[j] = scaled(phasor(q * radius[j]), contrast[j] * ball_form(q * radius[j]));
    }
    Complex w[2] = {determinant(f[0], m[1][1], f[1], m[1][0]),
                    determinant(f[1], m[0][0], f[0], m[0][1])};
    realv sum = 0;
    for (int i = 0; i < 2; i++)
        sum += eta[i] * ball_volume(radius[i]) * norm(w[i]);
    return R(1e-4) * sum * baxter_structure(determinant(m[0][0], m[1][1], m[0][1], m[1][0]));
}
