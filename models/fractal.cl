#include "halo/sas/fractal.cl"

bool valid(real fractal_dim) { return fractal_dim >= 0; }

real volume(real radius) { return ball_volume(radius); }

void block(realv q, real radius, real fractal_dim, real cor_length, realv sld_block,
           realv sld_solvent, realv *term) {
    realv f = (sld_block - sld_solvent) * ball_volume(radius) * ball_form(q * radius);
    block_terms(f, radius, fractal_dim, cor_length, term);
}

void cluster(realv q, real volfraction, real fractal_dim, real cor_length, realv *term) {
    cluster_terms(q, volfraction, fractal_dim, cor_length, term);
}
