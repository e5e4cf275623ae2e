#include "halo/math/exponentials.cl"

real feature_q(real rg, real s, real porod_exp) {
    return rg > 0 && porod_exp > s && s < 3 ? sqrt((porod_exp - s) * (3 - s) / 2) / rg : 0;
}

realv intensity(realv q, real rg, real s, real porod_exp) {
    real steepening = porod_exp - s;
    if (rg <= 0 || steepening <= 0)
        return raised(q, -s);
    if (s >= 3)
        return 0;
    realv z = 2 * square(rg) / (steepening * (3 - s)) * q * q; /* 1 at the crossover */
    return raised(q, -s) * exp(-steepening / 2 * (z < 1 ? z : 1 + log(z)));
}
