#include "halo/math/exponentials.cl"

/* The mean of exp(-u x^(1/a)) over [0, 1], which is a gamma(a, u)/u^a. Past the series, the
 * incomplete gamma function is within rounding of the whole one. log_factorial is log a!. */
INLINE realv mean_decay(realv u, real a, real log_factorial) {
    real complete = a + (HALO_F64 ? 37 + 9 * sqrt(a) : 17 + 6 * sqrt(a));
    realv x = u < complete ? u : (realv)0, term = 1, sum = 1;
    for (real k = a + 1; any_lane(term > REAL_EPSILON / 4 * sum); k++) {
        term *= x * (1 / k);
        sum += term;
    }
    return sum * exp(u < complete ? -u : log_factorial - a * log(u));
}

bool valid(real porod_exp) { return porod_exp > 0 && porod_exp <= 20; }

bool prepare(real porod_exp, global real *constants) {
    constants[0] = log(tgamma(porod_exp / 2 + 1));
    constants[1] = log(tgamma(porod_exp + 1));
    return true;
}

realv intensity(realv q, real rg, real porod_exp, global const real *constants) {
    realv u = square(rg) * (2 / porod_exp + 1) * (2 / porod_exp + 2) / 6 * q * q;
    return 2 * mean_decay(u, porod_exp / 2, constants[0]) - mean_decay(u, porod_exp, constants[1]);
}
