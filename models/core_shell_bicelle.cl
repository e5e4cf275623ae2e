/* The terms are the slices through the core, and those through the faces. */
#include "halo/sas/cylinder.cl"

real volume(real radius, real thick_rim, real thick_face, real length) {
    return cylinder_volume(radius + thick_rim, length + 2 * thick_face);
}

real extent(real radius, real thick_rim, real thick_face, real length) {
    return cylinder_diagonal(radius + thick_rim, length + 2 * thick_face);
}

/* The modes are a cylinder's, without its fifth and sixth. */
real effective_radius(int mode, real radius, real thick_rim, real thick_face, real length) {
    return cylinder_effective_radius(mode < 5 ? mode : 7, radius + thick_rim,
                                     length + 2 * thick_face);
}

void radial(realv qab, real radius, real thick_rim, realv sld_core, realv sld_face, realv sld_rim,
            realv sld_solvent, realv *term) {
    realv core = disc_amplitude(qab, radius);
    realv rim = (sld_rim - sld_solvent) * (disc_amplitude(qab, radius + thick_rim) - core);
    term[0] = (sld_core - sld_solvent) * core + rim;
    term[1] = (sld_face - sld_solvent) * core + rim;
}

void axial(realv qc, real length, real thick_face, realv *term) {
    term[0] = line_amplitude(qc, length);
    term[1] = layers_amplitude(qc, length, thick_face);
}
