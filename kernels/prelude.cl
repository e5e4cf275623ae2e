/* Opens every program: one source then serves every precision and vector width.
 * The host defines HALO_F64, HALO_CPU, HALO_FAST and LANES. */
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define INLINE static inline __attribute__((always_inline))

/* Macros, not typedefs, so that a kernel's signature shows the real type. */
#if HALO_F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define real double
#define real_bits ulong
#define R(x) ((double)(x))
#define REAL_EPSILON DBL_EPSILON
#else
#define real float
#define real_bits uint
#define R(x) ((float)(x))
#define REAL_EPSILON FLT_EPSILON
#endif

#if LANES == 1
#define realv real
#define realv_bits real_bits
#define load_lanes(from) (*(from))
#define store_lanes(value, to) (*(to) = (value))
#define any_lane(test) (test)
#else
#define realv JOIN(real, LANES)
#define realv_bits JOIN(real_bits, LANES)
#define load_lanes(from) JOIN(vload, LANES)(0, from)
#define store_lanes(value, to) JOIN(vstore, LANES)(value, 0, to)
#if __has_builtin(__builtin_reduce_or) /* PoCL's any() branches on each lane */
#define any_lane(test) (__builtin_reduce_or(test) < 0)
#else
#define any_lane(test) any(test)
#endif
#endif

#define PI R(3.14159265358979323846)

INLINE real max_lane(realv x) {
    real lane[LANES];
    store_lanes(x, lane);
    for (int i = 1; i < LANES; i++)
        lane[0] = lane[i] > lane[0] ? lane[i] : lane[0];
    return lane[0];
}
