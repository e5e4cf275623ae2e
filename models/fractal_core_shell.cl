#include "halo/sas/fractal.cl"
#include "halo/sas/vesicle.cl"

real volume(real radius, real thickness) { return ball_volume(radius + thickness); }

void block(realv q, real radius, real thickness, real fractal_dim, real cor_length, realv sld_core,
           realv sld_shell, realv sld_solvent, realv *term) {
    realv f = (sld_core - sld_solvent) * ball_volume(radius) * ball_form(q * radius) +
              (sld_shell - sld_solvent) * walls_amplitude(q, radius, thickness, 0, 1);
    block_terms(f, radius + thickness, fractal_dim, cor_length, term);
}

void cluster(realv q, real volfraction, real fractal_dim, real cor_length, realv *term) {
    cluster_terms(q, volfraction, fractal_dim, cor_length, term);
}
