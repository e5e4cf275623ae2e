#include "halo/sas/cylinder.cl"

real volume(real radius, real thickness, real length) {
    return cylinder_volume(radius + thickness, length);
}

real shell_volume(real radius, real thickness, real length) {
    return PI * thickness * (2 * radius + thickness) * length;
}

real extent(real radius, real thickness, real length) {
    return cylinder_diagonal(radius + thickness, length);
}

real effective_radius(int mode, real radius, real thickness, real length) {
    return cylinder_effective_radius(mode, radius + thickness, length);
}

/* The integral of 2 pi r J0(qab r) across the wall, by the Gauss rule of three nodes. Its relative
 * error is 5e-7 (qab thickness)^6. */
INLINE realv thin_wall(realv qab, real radius, real thickness) {
    realv sum = 0;
    for (int k = -1; k <= 1; k++) {
        real r = radius + thickness * (R(0.5) + k * sqrt(R(0.15)));
        sum += (k == 0 ? 8 : 5) * r * bessel_j0(qab * r);
    }
    return PI / 9 * thickness * sum;
}

/* The difference of two discs loses radius/thickness of its accuracy: at most 3 digits in f64. */
realv radial(realv qab, real radius, real thickness, realv sld, realv sld_solvent) {
    realv wall = disc_amplitude(qab, radius + thickness) - disc_amplitude(qab, radius);
    if (radius > (HALO_F64 ? 1000 : 10) * thickness)
        wall = qab * thickness < R(HALO_F64 ? 0.1 : 1) ? thin_wall(qab, radius, thickness) : wall;
    return (sld - sld_solvent) * wall;
}

realv axial(realv qc, real length) { return line_amplitude(qc, length); }
