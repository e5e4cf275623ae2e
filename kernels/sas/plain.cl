/* What lua/halo/plugin/physics.lua calls in place of functions of plain C. */
#ifndef HALO_PLAIN
#define HALO_PLAIN

/* OpenCL's abs takes no real, and makes an int unsigned. */
#define plain_abs(x) ((x) < 0 ? -(x) : (x))

/* pow(x, n) for a literal n, as a few products. */
INLINE real whole_power(real x, int n) {
    real product = 1;
#pragma unroll
    for (int k = 0; k < n; k++)
        product *= x;
    return product;
}

#endif
