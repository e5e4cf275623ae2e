/* A work-item sums one part of one line, from the carry of the parts before it, and stores either
 * the part's total or every running sum. Each pointer but in and out may be NULL. */
#include "halo/array/layout.h"
#include "halo/array/sum.cl"

INLINE void store(global T *out, global T *out_low, ulong at, T high, T low) {
    low = TRUSTED(T, low);
    out[at] = out_low ? high : high + low;
    if (out_low)
        out_low[at] = low;
}

kernel void cumsum(global const T *in, global const T *in_low, ulong offset, global const T *carry,
                   global const T *carry_low, global T *out, global T *out_low, Range range,
                   int totals) {
    ulong item = get_global_id(0), row = item / range.inner, line = row / range.chunks;
    if (item >= range.count)
        return;
    ulong start = (row - line * range.chunks) * range.chunk;
    ulong at = (line * range.length + start) * range.inner + (item - row * range.inner);
    T high = 0, low = 0;
    if (carry && start > 0) {
        high = carry[item - range.inner];
        low = carry_low[item - range.inner];
    }
    for (uint left = min(range.chunk, range.length - start); left > 0; left--, at += range.inner) {
        ADD_EXACTLY(T, high, low, in[offset + at]);
        if (in_low)
            low += in_low[at];
        if (!totals)
            store(out, out_low, at, high, low);
    }
    if (totals)
        store(out, out_low, item, high, low);
}
