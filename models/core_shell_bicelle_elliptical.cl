/* The terms are the slices through the core, and those through the faces. */
#include "halo/sas/elliptical_bicelle.cl"

real volume(real radius, real x_core, real thick_rim, real thick_face, real length) {
    return outer_area(radius, x_core, thick_rim) * (length + 2 * thick_face);
}

real width(real radius, real x_core, real thick_rim) {
    return 2 * outer_major(radius, x_core, thick_rim);
}

real sharpness(real x_core, real thick_rim) { return bicelle_sharpness(x_core, thick_rim); }

real extent(real radius, real x_core, real thick_rim, real thick_face, real length) {
    return cylinder_diagonal(outer_major(radius, x_core, thick_rim), length + 2 * thick_face);
}

real effective_radius(int mode, real radius, real x_core, real thick_rim, real thick_face,
                      real length) {
    return bicelle_effective_radius(mode, radius, x_core, thick_rim, length + 2 * thick_face,
                                    volume(radius, x_core, thick_rim, thick_face, length));
}

void radial(realv qa, realv qb, realv qab, real radius, real x_core, real thick_rim, realv sld_core,
            realv sld_face, realv sld_rim, realv sld_solvent, realv *term) {
    realv core, rim = rim_amplitude(qa, qb, qab, radius, x_core, thick_rim, &core);
    term[0] = (sld_core - sld_solvent) * core + (sld_rim - sld_solvent) * rim;
    term[1] = (sld_face - sld_solvent) * core + (sld_rim - sld_solvent) * rim;
}

void axial(realv qc, real length, real thick_face, realv *term) {
    term[0] = line_amplitude(qc, length);
    term[1] = layers_amplitude(qc, length, thick_face);
}
