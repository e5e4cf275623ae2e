/* What lua/halo/plugin/physics.lua calls in place of functions of plain C. */
#ifndef HALO_PLAIN
#define HALO_PLAIN

#if HALO_F64
#define REAL_MIN DBL_MIN
#define REAL_MAX DBL_MAX
#else
#define REAL_MIN FLT_MIN
#define REAL_MAX FLT_MAX
#endif

/* OpenCL's abs takes no real, and makes an int unsigned. C's takes an unsigned as an int. */
#define PLAIN_ABS(type, signed_type)                                                               \
    INLINE __attribute__((overloadable)) signed_type plain_abs(type x) {                           \
        return (signed_type)x < 0 ? -(signed_type)x : (signed_type)x;                              \
    }
PLAIN_ABS(int, int)
PLAIN_ABS(uint, int)
PLAIN_ABS(long, long)
PLAIN_ABS(ulong, long)
PLAIN_ABS(real, real)
#if LANES > 1
PLAIN_ABS(realv, realv)
#endif

/* pow(x, n) for a literal n, as a few products. */
INLINE real whole_power(real x, int n) {
    real product = 1;
#pragma unroll
    for (int k = 0; k < n; k++)
        product *= x;
    return product;
}

#endif
