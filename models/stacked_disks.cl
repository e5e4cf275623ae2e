#include "halo/sas/cylinder.cl"
#include "halo/sas/rows.cl"

bool valid(real n_stacking) { return n_stacking <= R(1e9); }

real volume(real thick_core, real thick_layer, real radius, real n_stacking) {
    return n_stacking * cylinder_volume(radius, thick_core + 2 * thick_layer);
}

/* The ends of the stack wander as a random walk, which falls to 2e-8 within 6 deviations. */
real extent(real thick_core, real thick_layer, real radius, real n_stacking, real sigma_d) {
    real spacings = n_stacking + 6 * fabs(sigma_d) * sqrt(fdim(n_stacking, 1));
    return cylinder_diagonal(radius, spacings * (thick_core + 2 * thick_layer));
}

realv radial(realv qab, real radius) {
    realv disc = disc_amplitude(qab, radius);
    return disc * disc;
}

realv axial(realv qc, real thick_core, real thick_layer, real n_stacking, real sigma_d,
            realv sld_core, realv sld_layer, realv sld_solvent) {
    realv one = (sld_core - sld_solvent) * line_amplitude(qc, thick_core) +
                (sld_layer - sld_solvent) * layers_amplitude(qc, thick_core, thick_layer);
    realv phase = qc * (thick_core + 2 * thick_layer);
    realv damping = sigma_d == 0 ? (realv)1 : exp(-square(sigma_d) / 2 * phase * phase);
    Row stack = row_of((uint)n_stacking, scaled(phasor(phase), damping));
    return R(1e-4) * one * one * (2 * stack.pairs.re - n_stacking);
}
