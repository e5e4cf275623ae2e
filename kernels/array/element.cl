/* Defines one dtype for a fused kernel: the type of a run of its elements, and their loads and
 * stores. It is included once for each, after TYPE (its name), STORED and SCALAR (a part's type in
 * memory and in registers), KIND (a halo_kind) and SCALAR_BITS. */
#define OWN(name) JOIN(TYPE, _##name)
#define SCALARS VECTOR(SCALAR)
#define WHOLE (KIND == 0)
#define COMPLEX (KIND == 2)

#if SCALAR_BITS == 16 && !WHOLE
#define READ(p, i) vload_half(i, p)
#define WRITE(x, p, i) vstore_half(x, i, p)
#define READ_RUN(p) VECTOR(vload_half)(0, p)
#define WRITE_RUN(x, p) VECTOR(vstore_half)(x, 0, p)
#else
#define READ(p, i) (p)[i]
#define WRITE(x, p, i) ((p)[i] = (x))
#define READ_RUN load_lanes
#define WRITE_RUN store_lanes
#endif

/* Lanes beyond the run repeat its last value. */
INLINE SCALARS OWN(load_reals)(global const STORED *p, ulong step, uint run) {
    if (LANES == 1 || (step == 1 && run == LANES)) {
        FETCH_AHEAD(p);
        return READ_RUN(p);
    }
    if (step == 0)
        return READ(p, 0);
    SCALAR lane[LANES];
    for (uint k = 0; k < LANES; k++)
        lane[k] = READ(p, (k < run ? k : run - 1) * step);
    return load_lanes(lane);
}

INLINE void OWN(store_reals)(SCALARS x, global STORED *p, ulong step, uint run) {
    if (LANES == 1 || (step == 1 && run == LANES)) {
        WRITE_RUN(x, p);
        return;
    }
    SCALAR lane[LANES];
    store_lanes(x, lane);
    for (uint k = 0; k < run; k++)
        WRITE(lane[k], p, k * step);
}

INLINE SCALARS OWN(decode_real)(ulong word) {
#if WHOLE
    return (SCALAR)word;
#elif SCALAR_BITS == 64
    return as_double(word);
#else
    return as_float((uint)word);
#endif
}

#if COMPLEX
typedef struct {
    SCALARS re, im;
} TYPE;

INLINE TYPE OWN(of)(SCALARS re, SCALARS im) { return (TYPE){re, im}; }

INLINE TYPE OWN(load)(global const STORED *p, ulong at, ulong step, uint run) {
    return OWN(of)(OWN(load_reals)(p + 2 * at, 2 * step, run),
                   OWN(load_reals)(p + 2 * at + 1, 2 * step, run));
}

INLINE void OWN(store)(TYPE x, global STORED *p, ulong at, uint run) {
    OWN(store_reals)(x.re, p + 2 * at, 2, run);
    OWN(store_reals)(x.im, p + 2 * at + 1, 2, run);
}

INLINE TYPE OWN(decode)(const ulong *word) {
    return OWN(of)(OWN(decode_real)(word[0]), OWN(decode_real)(word[1]));
}
#else
typedef SCALARS TYPE;

INLINE TYPE OWN(load)(global const STORED *p, ulong at, ulong step, uint run) {
    return OWN(load_reals)(p + at, step, run);
}

INLINE void OWN(store)(TYPE x, global STORED *p, ulong at, uint run) {
    OWN(store_reals)(x, p + at, 1, run);
}

INLINE TYPE OWN(decode)(const ulong *word) { return OWN(decode_real)(word[0]); }
#endif

#include "halo/array/arithmetic.cl"

#undef TYPE
#undef STORED
#undef SCALAR
#undef KIND
#undef SCALAR_BITS
#undef READ
#undef WRITE
#undef READ_RUN
#undef WRITE_RUN
