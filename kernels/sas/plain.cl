/* What lua/halo/model/plugin/physics.lua calls in place of functions of plain C. */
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

/* A variable with no start is filled with this word, which is NaN as a float and twice over as a
 * double. lua/halo/model/plugin/unset.lua writes the calls. */
#define PLAIN_MARK 0xFFFDA5A5u

INLINE void *plain_unset(void *variable, size_t size) {
    typedef uint __attribute__((may_alias)) word;
    for (size_t k = 0; k < size / 4; k++)
        ((word *)variable)[k] = PLAIN_MARK;
    return 0;
}

/* Both raise the flag if a value is the mark, and go on with 0, on which no loop or index runs
 * wild. */
#define PLAIN_READ(type, is_mark)                                                                  \
    INLINE __attribute__((overloadable)) type plain_read(int *flag, type x) {                      \
        bool unset = is_mark;                                                                      \
        *flag |= unset;                                                                            \
        return unset ? (type)0 : x;                                                                \
    }                                                                                              \
    INLINE __attribute__((overloadable)) type *plain_update(int *flag, type *x) {                  \
        *x = plain_read(flag, *x);                                                                 \
        return x;                                                                                  \
    }
#define PLAIN_WIDE_MARK (PLAIN_MARK * 0x100000001ul)
PLAIN_READ(int, as_uint(x) == PLAIN_MARK)
PLAIN_READ(uint, x == PLAIN_MARK)
PLAIN_READ(long, as_ulong(x) == PLAIN_WIDE_MARK)
PLAIN_READ(ulong, x == PLAIN_WIDE_MARK)
PLAIN_READ(real, JOIN(as_, real_bits)(x) == (real_bits)PLAIN_WIDE_MARK)
#if LANES > 1
PLAIN_READ(realv, JOIN(as_, real_bits)(x.s0) == (real_bits)PLAIN_WIDE_MARK)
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
