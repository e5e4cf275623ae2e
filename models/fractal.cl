#include "halo/sas/fractal.cl"

bool valid(real fractal_dim) { return fractal_dim >= 0; }

real volume(real radius) { return ball_volume(radius); }

bool prepare(real radius, real fractal_dim, real cor_length, global real *constants) {
    return prepare_aggregate(radius, fractal_dim, cor_length, constants);
}

realv intensity(realv q, real volfraction, real radius, real cor_length, realv sld_block,
                realv sld_solvent, global const real *constants) {
    realv block = (sld_block - sld_solvent) * ball_volume(radius) * ball_form(q * radius);
    return R(1e-4) * volfraction * block * block *
           (1 + cluster_transform(q * cor_length, constants));
}
