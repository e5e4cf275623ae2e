#include "halo/math/exponentials.cl"

/* A curve that starts with Guinier's law for rg, and ends as q^-exponent. */
INLINE realv level(realv q, real rg, real exponent) {
    return raised(1 + 2 * square(rg) / (3 * exponent) * q * q, -exponent / 2);
}

bool valid(real fractal_dim_mass, real fractal_dim_surf) {
    return fractal_dim_mass + fractal_dim_surf <= 6;
}

realv intensity(realv q, real fractal_dim_mass, real fractal_dim_surf, real rg_cluster,
                real rg_primary) {
    return level(q, rg_cluster, fractal_dim_mass) *
           level(q, rg_primary, 6 - (fractal_dim_mass + fractal_dim_surf));
}
