#include "halo/sas/fractal.cl"

bool prepare(real fractal_dim_surf, real cutoff_length, global real *constants) {
    real dimension = 6 - fractal_dim_surf;
    return prepare_cluster(dimension, -tgamma(dimension) * pow(cutoff_length, dimension),
                           constants);
}

realv intensity(realv q, real radius, real cutoff_length, global const real *constants) {
    realv block = ball_form(q * radius), cluster = cluster_transform(q * cutoff_length, constants);
    return cluster < 0 ? (realv)0 : block * block * cluster;
}
