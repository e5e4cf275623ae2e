/* F = core * inner + shell * outer, where core and shell are the discs and inner and outer the
 * lines. The terms are (core + shell) * inner + shell * (outer - inner): what cancels in a thin
 * shell then does so before it is squared. */
#include "halo/sas/cylinder.cl"

real volume(real radius, real thickness, real length) {
    return cylinder_volume(radius + thickness, length + 2 * thickness);
}

real extent(real radius, real thickness, real length) {
    return cylinder_diagonal(radius + thickness, length + 2 * thickness);
}

real effective_radius(int mode, real radius, real thickness, real length) {
    return cylinder_effective_radius(mode, radius + thickness, length + 2 * thickness);
}

void radial(realv qab, real radius, real thickness, realv sld_core, realv sld_shell,
            realv sld_solvent, realv *term) {
    term[1] = (sld_shell - sld_solvent) * disc_amplitude(qab, radius + thickness);
    term[0] = (sld_core - sld_shell) * disc_amplitude(qab, radius) + term[1];
}

void axial(realv qc, real length, real thickness, realv *term) {
    term[0] = line_amplitude(qc, length);
    term[1] = layers_amplitude(qc, length, thickness);
}
