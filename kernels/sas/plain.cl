/* What lua/halo/plugin/physics.lua calls in place of a slow function of plain C. */
#ifndef HALO_PLAIN
#define HALO_PLAIN

/* pow(x, n) for a literal n, as a few products. */
INLINE real whole_power(real x, int n) {
    real product = 1;
#pragma unroll
    for (int k = 0; k < n; k++)
        product *= x;
    return product;
}

#endif
