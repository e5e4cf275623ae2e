#include "halo/sas/fractal.cl"

bool valid(real fractal_dim_mass) { return fractal_dim_mass >= 1; }

bool prepare(real fractal_dim_mass, real cutoff_length, global real *constants) {
    real forward = tgamma(fractal_dim_mass) * pow(cutoff_length, fractal_dim_mass);
    *(global Cluster *)constants = cluster_of(fractal_dim_mass, forward);
    return true;
}

realv intensity(realv q, real radius, real cutoff_length, global const real *constants) {
    realv block = ball_form(q * radius);
    return block * block * cluster_transform(q * cutoff_length, *(global const Cluster *)constants);
}
