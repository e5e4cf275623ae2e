#include "halo/sas/fractal.cl"

bool prepare(real fractal_dim_surf, real cutoff_length, global real *constants) {
    real dimension = 6 - fractal_dim_surf;
    *(global Cluster *)constants =
        cluster_of(dimension, -tgamma(dimension) * pow(cutoff_length, dimension));
    return true;
}

/* The curve is clipped at each zero of the cluster's sine. */
real feature_q(int mode, real fractal_dim_surf, real cutoff_length) {
    real turn = mode / (5 - fractal_dim_surf);
    return turn < R(0.5) ? tanpi(turn) / cutoff_length : 0;
}

realv intensity(realv q, real radius, real cutoff_length, global const real *constants) {
    realv block = ball_form(q * radius);
    realv cluster = cluster_transform(q * cutoff_length, *(global const Cluster *)constants);
    return cluster < 0 ? (realv)0 : block * block * cluster;
}
