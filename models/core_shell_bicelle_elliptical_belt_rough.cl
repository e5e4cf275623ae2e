/* The terms are the slices through the core and its belt, and those through the faces. */
#include "halo/sas/elliptical_bicelle.cl"

real volume(real radius, real x_core, real thick_rim, real thick_face, real length) {
    return outer_area(radius, x_core, thick_rim) * length +
           x_core * cylinder_volume(radius, 2 * thick_face);
}

real width(real radius, real x_core, real thick_rim) {
    return 2 * outer_major(radius, x_core, thick_rim);
}

real sharpness(real x_core, real thick_rim) { return bicelle_sharpness(x_core, thick_rim); }

/* Roughness blurs the particle: its correlations fall to 2e-8 within 6 sigma. */
real extent(real radius, real x_core, real thick_rim, real thick_face, real length, real sigma) {
    return cylinder_diagonal(outer_major(radius, x_core, thick_rim), length + 2 * thick_face) +
           6 * fabs(sigma);
}

real effective_radius(int mode, real radius, real x_core, real thick_rim, real thick_face,
                      real length) {
    return bicelle_effective_radius(mode, radius, x_core, thick_rim, length + 2 * thick_face,
                                    volume(radius, x_core, thick_rim, thick_face, length));
}

void radial(realv qa, realv qb, realv qab, real radius, real x_core, real thick_rim, realv sld_core,
            realv sld_face, realv sld_rim, realv sld_solvent, realv *term) {
    realv core, belt = rim_amplitude(qa, qb, qab, radius, x_core, thick_rim, &core);
    term[0] = (sld_core - sld_solvent) * core + (sld_rim - sld_solvent) * belt;
    term[1] = (sld_face - sld_solvent) * core;
}

void axial(realv q, realv qc, real length, real thick_face, real sigma, realv *term) {
    realv blur = exp(-square(sigma / 2) * q * q);
    term[0] = blur * line_amplitude(qc, length);
    term[1] = blur * layers_amplitude(qc, length, thick_face);
}
