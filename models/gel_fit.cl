#include "halo/math/exponentials.cl"

realv intensity(realv q, real guinier_scale, real lorentz_scale, real rg, real fractal_dim,
                real cor_length) {
    realv mesh = 1 + (fractal_dim + 1) / 3 * square(cor_length) * q * q;
    return lorentz_scale * raised(mesh, -fractal_dim / 2) +
           guinier_scale * exp(-square(rg) / 3 * q * q);
}
