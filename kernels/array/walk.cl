/* How a fused kernel walks its elements, whatever their types. It takes them in runs: up to LANES
 * neighbours, which lie in one row of the last axis. src/array/recipe.c defines the other macros.
 */
#include "halo/array/layout.h"

#if LANES == 1
#define VECTOR(type) type
#else
#define VECTOR(type) JOIN(type, LANES)
#endif
#define CONVERTED(type, x) JOIN(convert_, VECTOR(type))(x)
/* NVIDIA does not saturate NaN to 0 for every type. */
#define SATURATED(type, x) JOIN(JOIN(convert_, VECTOR(type)), _sat)(isnan(x) ? 0 : (x))
#define TRUTH(test) (CONVERTED(uchar, test) & (uchar)1) /* a true lane is -1 */

/* A processor's own prefetcher stops at the end of each page. This makes a long sum 1.8 times as
 * fast on a Xeon. */
#if LANES > 1 && HALO_CPU && __has_builtin(__builtin_prefetch)
#define FETCH_AHEAD(p) __builtin_prefetch((const void *)((size_t)(p) + 4096))
#else
#define FETCH_AHEAD(p)
#endif

/* The sizes of the axes, then each leaf's offset and strides, and each number's bits. */
typedef struct {
    ulong at[WORDS];
} Words;

INLINE void locate(ulong *position, ulong i, Words words) {
#pragma unroll
    for (int axis = AXES - 1; axis > 0; axis--) {
        ulong rest = i / words.at[axis];
        position[axis] = i - rest * words.at[axis];
        i = rest;
    }
    position[0] = i;
}

INLINE ulong offset_of(const ulong *position, const ulong *leaf) {
    ulong offset = leaf[0];
#pragma unroll
    for (int axis = 0; axis < AXES; axis++)
        offset += position[axis] * leaf[1 + axis];
    return offset;
}

/* The length of the run that starts at element i, if that many are left. */
INLINE uint run_from(ulong i, ulong left, Words words) {
    if (LANES > 1 && AXES > 1)
        left = min(left, words.at[AXES - 1] - i % words.at[AXES - 1]);
    return LANES == 1 || left >= LANES ? LANES : left;
}

INLINE VECTOR(long) lane_positions(ulong i) {
    const long lane[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load_lanes(lane) + (long)i;
}
