/* The terms that empirical models add up. */
#ifndef HALO_EMPIRICAL
#define HALO_EMPIRICAL
#include "halo/math/exponentials.cl"

/* A term that is switched off is 0 at q = 0 too. */
INLINE realv power_term(realv q, real scale, real exponent) {
    return scale == 0 ? (realv)0 : scale * raised(q, -exponent);
}

INLINE realv lorentz_term(realv x, real scale, real exponent) {
    return scale / (1 + (exponent == 2 ? x * x : raised(fabs(x), exponent)));
}

#endif
