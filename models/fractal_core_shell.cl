#include "halo/sas/fractal.cl"
#include "halo/sas/vesicle.cl"

real volume(real radius, real thickness) { return ball_volume(radius + thickness); }

bool prepare(real radius, real thickness, real fractal_dim, real cor_length,
             global real *constants) {
    return prepare_aggregate(radius + thickness, fractal_dim, cor_length, constants);
}

realv intensity(realv q, real radius, real thickness, realv sld_core, realv sld_shell,
                realv sld_solvent, real volfraction, real cor_length,
                global const real *constants) {
    realv block = (sld_core - sld_solvent) * ball_volume(radius) * ball_form(q * radius) +
                  (sld_shell - sld_solvent) * walls_amplitude(q, radius, thickness, 0, 1);
    return R(1e-4) * volfraction * block * block *
           (1 + cluster_transform(q * cor_length, constants));
}
