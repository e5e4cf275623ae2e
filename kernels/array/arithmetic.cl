/* The operations of src/array/ops.c that take more than an expression, for the dtype that
 * element.cl is defining. They give what NumPy gives. */
#if SCALAR_BITS == 64
#define BITS ulong
#elif SCALAR_BITS == 8
#define BITS uchar
#elif SCALAR_BITS == 16 && WHOLE && LANES > 1 /* a lone ushort would be multiplied as an int */
#define BITS ushort
#else
#define BITS uint
#endif
#define ZERO ((SCALARS)0)
#define ONE ((SCALARS)1)

/* PoCL's sin, cos and tan of a vector of floats are wrong in its small lanes if another lane is
 * 2^23 or more (0.008 for sin 0.001, in 3.1 and 5.0). So the two kinds go apart. */
#undef CIRCULAR
#if LANES > 1 && SCALAR_BITS < 64
#define IS_SMALL(x) (fabs(x) < 0x1p23f)
#define CIRCULAR(function, x)                                                                      \
    (IS_SMALL(x) ? function(IS_SMALL(x) ? (x) : ZERO)                                              \
                 : (any_lane(!IS_SMALL(x)) ? function(x) : ZERO))
#else
#define CIRCULAR(function, x) function(x)
#endif

#if WHOLE
#define SIGNED ((SCALAR)-1 < 0)

/* Sums and products wrap round, which OpenCL promises only without a sign. */
INLINE VECTOR(BITS) OWN(bits)(TYPE a) { return CONVERTED(BITS, a); }

INLINE TYPE OWN(times)(TYPE a, TYPE b) { return CONVERTED(SCALAR, OWN(bits)(a) * OWN(bits)(b)); }

/* A divisor of 0 gives 0, and one of -1 cannot overflow: neither reaches the processor. */
INLINE TYPE OWN(safe_divisor)(TYPE b) {
    return b == ZERO || (SIGNED ? b == -ONE : b != b) ? ONE : b;
}

INLINE TYPE OWN(mod)(TYPE a, TYPE b) {
    TYPE rest = a % OWN(safe_divisor)(b);
    return rest != ZERO && (rest < ZERO) != (b < ZERO) ? rest + b : rest;
}

INLINE TYPE OWN(floor_divide)(TYPE a, TYPE b) {
    TYPE safe = OWN(safe_divisor)(b), whole = a / safe;
    whole = whole * safe != a && (a < ZERO) != (b < ZERO) ? whole - ONE : whole;
    return safe == b ? whole : OWN(times)(a, b);
}

/* A negative power is cut towards 0. */
INLINE TYPE OWN(power)(TYPE a, TYPE b) {
    TYPE result = b < ZERO && a != ONE && a != -ONE ? ZERO : ONE;
    for (TYPE rest = b < ZERO ? b & ONE : b; any_lane(rest != ZERO); rest >>= ONE) {
        result = (rest & ONE) != ZERO ? OWN(times)(result, a) : result;
        a = OWN(times)(a, a);
    }
    return result;
}

INLINE TYPE OWN(left_shift)(TYPE a, TYPE b) {
    return b < ZERO || b >= (TYPE)SCALAR_BITS ? ZERO
                                              : CONVERTED(SCALAR, OWN(bits)(a) << OWN(bits)(b));
}

INLINE TYPE OWN(right_shift)(TYPE a, TYPE b) {
    return b < ZERO || b >= (TYPE)SCALAR_BITS ? (a < ZERO ? -ONE : ZERO) : a >> b;
}

#elif !COMPLEX

/* The nearest value that a half can hold: adding a large power of two rounds away the other bits.
 */
INLINE TYPE OWN(as_half)(TYPE a) {
    const BITS exponent = JOIN(as_, BITS)((SCALAR)INFINITY);
    TYPE size = fabs(a), within = clamp(size, (TYPE)0x1p-14f, (TYPE)0x1p16f);
    TYPE large = JOIN(as_, SCALARS)(JOIN(as_, VECTOR(BITS))(within) & exponent) *
                 (SCALAR)(SCALAR_BITS == 64 ? 0x1p42f : 0x1p13f);
    size = (size + large) - large;
    return copysign(size > (TYPE)65504 ? (TYPE)INFINITY : size, a);
}

INLINE TYPE OWN(sin)(TYPE a) { return CIRCULAR(sin, a); }
INLINE TYPE OWN(cos)(TYPE a) { return CIRCULAR(cos, a); }
INLINE TYPE OWN(tan)(TYPE a) { return CIRCULAR(tan, a); }

/* Exact, by long division with 20 bits to a digit. PoCL 5.0's own is wrong for vectors of doubles.
 */
INLINE TYPE OWN(fmod)(TYPE a, TYPE b) {
    TYPE divisor = fabs(b), rest = isfinite(a) && divisor > ZERO ? fabs(a) : (TYPE)NAN;
    while (any_lane(rest >= divisor)) {
        TYPE step = divisor, enough = rest * (TYPE)0x1p-20f;
        while (any_lane(step < enough))
            step = step < enough ? step * (TYPE)0x1p20f : step;
        TYPE left = fma(-fmax(trunc(rest / step), ONE), step, rest);
        rest = rest >= divisor ? (left < ZERO ? left + step : left) : rest;
    }
    return copysign(rest, a);
}

INLINE TYPE OWN(mod)(TYPE a, TYPE b) {
    TYPE rest = OWN(fmod)(a, b);
    return rest == ZERO ? copysign(ZERO, b) : (rest < ZERO) != (b < ZERO) ? rest + b : rest;
}

/* Not floor(a / b), which is one too many where the quotient rounds up to a whole number. */
INLINE TYPE OWN(floor_divide)(TYPE a, TYPE b) {
    TYPE rest = OWN(fmod)(a, b), near = (a - rest) / b;
    near = rest != ZERO && (rest < ZERO) != (b < ZERO) ? near - ONE : near;
    TYPE whole = near - floor(near) > (TYPE)0.5f ? floor(near) + ONE : floor(near);
    return b == ZERO ? a / b : whole == ZERO ? copysign(ZERO, a / b) : whole;
}

#else
#if SCALAR_BITS == 64
#define c128_real(x) CONVERTED(double, x)
#else
#define c64_real(x) CONVERTED(float, x)
#endif

INLINE TYPE OWN(multiply)(TYPE a, TYPE b) {
    return OWN(of)(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

/* The divisor is scaled first, so that its square cannot overflow. */
INLINE TYPE OWN(divide)(TYPE a, TYPE b) {
    SCALARS scale = isnan(b.re) || isnan(b.im) ? (SCALARS)NAN : fmax(fabs(b.re), fabs(b.im));
    SCALARS re = b.re / scale, im = b.im / scale;
    re = isinf(b.re) ? sign(b.re) : re;
    im = isinf(b.im) ? sign(b.im) : im;
    SCALARS norm = b.re * re + b.im * im;
    return OWN(of)(scale == ZERO ? a.re / scale : (a.re * re + a.im * im) / norm,
                   scale == ZERO ? a.im / scale : (a.im * re - a.re * im) / norm);
}

INLINE TYPE OWN(sqrt)(TYPE a) {
    SCALARS large = sqrt(hypot(a.re, a.im) / 2 + fabs(a.re) / 2);
    SCALARS small = large == ZERO ? ZERO : isinf(a.im) ? large : fabs(a.im) / (2 * large);
    return OWN(of)(a.re < ZERO ? small : large, copysign(a.re < ZERO ? large : small, a.im));
}

/* A factor of 0 stays 0, even beside an infinite one. */
INLINE SCALARS OWN(scaled)(SCALARS size, SCALARS factor) {
    return factor == ZERO ? factor : size * factor;
}

INLINE TYPE OWN(exp)(TYPE a) {
    SCALARS size = exp(a.re);
    return OWN(of)(size * CIRCULAR(cos, a.im), OWN(scaled)(size, CIRCULAR(sin, a.im)));
}

INLINE TYPE OWN(log)(TYPE a) { return OWN(of)(log(hypot(a.re, a.im)), atan2(a.im, a.re)); }

INLINE TYPE OWN(power)(TYPE a, TYPE b) {
    TYPE any = OWN(exp)(OWN(multiply)(b, OWN(log)(a)));
    SCALARS of_zero = b.re > ZERO ? ZERO : (SCALARS)NAN;
    any = OWN(of)(a.re == ZERO && a.im == ZERO ? of_zero : any.re,
                  a.re == ZERO && a.im == ZERO ? of_zero : any.im);
    return OWN(of)(b.re == ZERO && b.im == ZERO ? ONE : any.re,
                   b.re == ZERO && b.im == ZERO ? ZERO : any.im);
}

INLINE TYPE OWN(sinh)(TYPE a) {
    return OWN(of)(sinh(a.re) * CIRCULAR(cos, a.im), OWN(scaled)(cosh(a.re), CIRCULAR(sin, a.im)));
}

INLINE TYPE OWN(cosh)(TYPE a) {
    return OWN(of)(cosh(a.re) * CIRCULAR(cos, a.im), OWN(scaled)(sinh(a.re), CIRCULAR(sin, a.im)));
}

/* By the sum rule for tanh(x + iy), whose terms stay finite for any x. */
INLINE TYPE OWN(tanh)(TYPE a) {
    SCALARS t = tanh(a.re), u = CIRCULAR(tan, a.im), sech = 1 / cosh(a.re),
            norm = 1 + t * t * u * u;
    return OWN(of)(t * (1 + u * u) / norm, u * sech * sech / norm);
}

INLINE TYPE OWN(times_i)(TYPE a) { return OWN(of)(-a.im, a.re); }
INLINE TYPE OWN(over_i)(TYPE a) { return OWN(of)(a.im, -a.re); }
INLINE TYPE OWN(sin)(TYPE a) { return OWN(over_i)(OWN(sinh)(OWN(times_i)(a))); }
INLINE TYPE OWN(cos)(TYPE a) { return OWN(cosh)(OWN(times_i)(a)); }
INLINE TYPE OWN(tan)(TYPE a) { return OWN(over_i)(OWN(tanh)(OWN(times_i)(a))); }
#endif

#undef BITS
