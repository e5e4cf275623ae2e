#include "halo/math/exponentials.cl"

realv intensity(realv q, int level, const real *rg, const real *power, const real *B,
                const real *G) {
    realv sum = 0, cut_off = 1;
    for (int k = level - 1; k >= 0; k--) {
        realv x = q * rg[k], onset = erf(x * R(0.40824829046386302)), guinier = exp(-x * x / 3);
        realv tail = raised(onset * onset * onset / q, power[k]);
        sum += G[k] * guinier + B[k] * cut_off * (q == 0 ? (realv)0 : tail);
        cut_off = guinier;
    }
    return level == 0 ? 1 / q : sum;
}
