/* What an OpenCL driver would give a program, for clang to compile it for the processor: the
 * built-in functions that halo's own kernels use, and a work-item's id. The build defines LANES,
 * and WIDTH, the doubles in a register. Scalars go to libm, and vectors to libmvec or to one
 * instruction. */
#include <opencl-c-base.h>

#define HALO_F64 1
#define HALO_CPU 1
#define HALO_FAST 0
#define BUILT_IN static inline __attribute__((always_inline, overloadable))

#define LOAD(n, space, type)                                                                       \
    BUILT_IN type##n vload##n(int zero, space const type *from) {                                  \
        return *(space const loose_##type##n *)from;                                               \
    }
#define STORE(n, space, type)                                                                      \
    BUILT_IN void vstore##n(type##n value, int zero, space type *to) {                             \
        *(space loose_##type##n *)to = value;                                                      \
    }
#define MOVES(n, type)                                                                             \
    typedef type##n __attribute__((aligned(8))) loose_##type##n;                                   \
    LOAD(n, global, type)                                                                          \
    LOAD(n, private, type) LOAD(n, constant, type) STORE(n, global, type) STORE(n, private, type)

// clang-format off
MOVES(4, double) MOVES(8, double) MOVES(16, double) MOVES(4, ulong)
// clang-format on

#include "halo/prelude.cl"

#define PURE __attribute__((const))
#define TEXT_NOW(x) #x
#define TEXT(x) TEXT_NOW(x)

/* A kernel is a plain function of its work-item, which entries.cl calls. A group is one work-item.
 */
#define kernel INLINE
#define local
#define reqd_work_group_size(x, y, z)
#define get_global_id(axis) ((size_t)work_item[axis])
#define get_local_id(axis) ((size_t)0)
#define prepare_sets(...) prepare_sets(const uint *work_item, __VA_ARGS__)
#define average(...) average(const uint *work_item, __VA_ARGS__)
#define find_cuts(...) find_cuts(const uint *work_item, __VA_ARGS__)
#define compose(...) compose(const uint *work_item, __VA_ARGS__)
#define smear(...) smear(const uint *work_item, __VA_ARGS__)
#define spread(...) spread(const uint *work_item, __VA_ARGS__)
#define interpolate(...) interpolate(const uint *work_item, __VA_ARGS__)
#define gather(...) gather(const uint *work_item, __VA_ARGS__)
#define random_numbers(...) random_numbers(const uint *work_item, __VA_ARGS__)

#define REGISTER JOIN(double, WIDTH)
#if WIDTH == 8
#define MVEC(arguments, name) "_ZGVeN8" arguments "_" name
#else
#define MVEC(arguments, name) "_ZGVdN4" arguments "_" name
#endif
#define LLVM(name) "llvm." name ".v" TEXT(WIDTH) "f64"

/* A vector is one register or two. */
#if LANES == 1
#define VECTOR_1(name, symbol)
#define VECTOR_2(name, symbol)
#else
#if LANES == WIDTH
#define BY_REGISTER_1(f, a) f(a)
#define BY_REGISTER_2(f, a, b) f(a, b)
#else
#define BY_REGISTER_1(f, a) (realv)(f(a.lo), f(a.hi))
#define BY_REGISTER_2(f, a, b) (realv)(f(a.lo, b.lo), f(a.hi, b.hi))
#endif
#define VECTOR_1(name, symbol)                                                                     \
    PURE REGISTER vector_##name(REGISTER) __asm(symbol);                                           \
    BUILT_IN realv name(realv a) { return BY_REGISTER_1(vector_##name, a); }
#define VECTOR_2(name, symbol)                                                                     \
    PURE REGISTER vector_##name(REGISTER, REGISTER) __asm(symbol);                                 \
    BUILT_IN realv name(realv a, realv b) { return BY_REGISTER_2(vector_##name, a, b); }
#endif

#define SCALAR_1(name, symbol)                                                                     \
    PURE double scalar_##name(double) __asm(symbol);                                               \
    BUILT_IN double name(double a) { return scalar_##name(a); }
#define SCALAR_2(name, symbol)                                                                     \
    PURE double scalar_##name(double, double) __asm(symbol);                                       \
    BUILT_IN double name(double a, double b) { return scalar_##name(a, b); }

#define PAIR_1(name)                                                                               \
    BUILT_IN double2 name(double2 a) { return (double2)(name(a.x), name(a.y)); }

#define INSTRUCTION_1(name, op) SCALAR_1(name, "llvm." op ".f64") VECTOR_1(name, LLVM(op))
#define INSTRUCTION_2(name, op) SCALAR_2(name, "llvm." op ".f64") VECTOR_2(name, LLVM(op))
#define LIBRARY_1(name) SCALAR_1(name, #name) VECTOR_1(name, MVEC("v", #name))
#define LIBRARY_2(name) SCALAR_2(name, #name) VECTOR_2(name, MVEC("vv", #name))

    // clang-format off
SCALAR_1(sqrt, "llvm.sqrt.f64") INSTRUCTION_1(fabs, "fabs") INSTRUCTION_1(floor, "floor")
INSTRUCTION_1(ceil, "ceil") INSTRUCTION_1(trunc, "trunc") INSTRUCTION_1(rint, "rint")
INSTRUCTION_2(fmin, "minnum") INSTRUCTION_2(fmax, "maxnum") INSTRUCTION_2(copysign, "copysign")
LIBRARY_1(exp) LIBRARY_1(expm1) LIBRARY_1(log) LIBRARY_1(log1p) LIBRARY_1(log2) LIBRARY_1(log10)
LIBRARY_1(sin) LIBRARY_1(cos) LIBRARY_1(tan) LIBRARY_1(asin) LIBRARY_1(acos) LIBRARY_1(atan)
LIBRARY_1(sinh) LIBRARY_1(cosh) LIBRARY_1(tanh) LIBRARY_1(asinh) LIBRARY_1(acosh) LIBRARY_1(atanh)
LIBRARY_1(cbrt) LIBRARY_1(erf) LIBRARY_1(erfc) LIBRARY_2(pow) LIBRARY_2(atan2) LIBRARY_2(hypot)
SCALAR_1(tgamma, "tgamma")
PAIR_1(exp) PAIR_1(fabs)
    // clang-format on

    BUILT_IN double rsqrt(double x) {
    return 1 / sqrt(x);
}

#if LANES > 1 && WIDTH == 8
/* A root occupies the divider for 31 cycles, and its inverse for 47. From the estimate, which has
 * 14 bits, each takes 5, and is good to an ulp. Zero and infinity are their own doubles. */
INLINE double8 root(double8 x) {
    double8 r = __builtin_ia32_rsqrt14pd512_mask(x, x, 0xff), g = x * r, h = 0.5 * r;
    double8 e = 0.5 - g * h;
    g += g * e;
    h += h * e;
    return x == x + x ? x : g + (x - g * g) * h;
}

INLINE double8 root_inverse(double8 x) {
    double8 r = __builtin_ia32_rsqrt14pd512_mask(x, x, 0xff), e = 1 - x * r * r;
    return e == e ? r + r * e * (0.5 + e * (0.375 + e * 0.3125)) : r;
}

BUILT_IN realv sqrt(realv x) { return BY_REGISTER_1(root, x); }
BUILT_IN realv rsqrt(realv x) { return BY_REGISTER_1(root_inverse, x); }
#elif LANES > 1
VECTOR_1(sqrt, LLVM("sqrt"))
BUILT_IN realv rsqrt(realv x) { return 1 / sqrt(x); }
#endif

BUILT_IN double2 fmax(double2 a, double2 b) { return (double2)(fmax(a.x, b.x), fmax(a.y, b.y)); }

double lgamma_r(double, int *);

INLINE double lgamma(double x) {
    int sign;
    return lgamma_r(x, &sign);
}

/* Exact at the whole numbers. */
INLINE double sinpi(double x) {
    double turns = rint(x);
    return (rint(turns / 2) * 2 == turns ? 1 : -1) * sin(PI * (x - turns));
}

INLINE double cospi(double x) { return sinpi(0.5 - fabs(x - 2 * rint(x / 2))); }
INLINE double tanpi(double x) { return sinpi(x) / cospi(x); }
INLINE double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
INLINE double fdim(double a, double b) { return fmax(a - b, 0.0); }
BUILT_IN double dot(double2 a, double2 b) { return a.x * b.x + a.y * b.y; }
BUILT_IN double dot(double3 a, double3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
INLINE uint clz(uint x) { return x ? __builtin_clz(x) : 32; }
INLINE ulong upsample(uint high, uint low) { return (ulong)high << 32 | low; }

#define ORDERED(type)                                                                              \
    BUILT_IN type min(type a, type b) { return b < a ? b : a; }                                    \
    BUILT_IN type max(type a, type b) { return a < b ? b : a; }
#define FLOATING(type)                                                                             \
    ORDERED(type)                                                                                  \
    BUILT_IN type clamp(type x, type low, type high) { return fmin(fmax(x, low), high); }          \
    BUILT_IN type sign(type x) { return x > 0 ? (type)1 : x < 0 ? (type)-1 : x == 0 ? x : (type)0; }

// clang-format off
ORDERED(uchar) ORDERED(int) ORDERED(uint) ORDERED(long) ORDERED(ulong) FLOATING(double)
#if LANES > 1
FLOATING(realv)
#endif
// clang-format on

#define isnan(x) ((x) != (x))
#define isinf(x) (fabs(x) == (double)INFINITY)
#define isfinite(x) (fabs(x) < (double)INFINITY)
#define abs(x) ((x) < 0 ? -(ulong)(x) : (ulong)(x))

#define convert_double(x) ((double)(x))
#define convert_long(x) ((long)(x))
#define convert_ulong(x) ((ulong)(x))
#define convert_uchar(x) ((uchar)(x))
#define convert_double4(x) __builtin_convertvector(x, double4)

        INLINE uchar convert_uchar_sat(double x) {
    return (uchar)clamp(x, 0.0, 255.0);
}
INLINE long convert_long_sat(double x) { return x >= 0x1p63 ? LONG_MAX : (long)fmax(x, -0x1p63); }

/* Only the entries are seen outside, so the compiler spends no time on what they have inlined. */
#pragma clang attribute push(__attribute__((internal_linkage)),                                    \
                             apply_to = any(function, variable(is_global)))
