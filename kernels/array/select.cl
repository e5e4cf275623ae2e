/* Selection by a mask. A group takes a span of whole tiles: it counts what that keeps, and then
 * copies it to behind that of the spans before. */
#include "halo/array/team.cl"

/* How many of its bytes are not 0. */
INLINE uint kept_in(ulong word) {
    const ulong low = 0x7f7f7f7f7f7f7f7f;
    return (((((word & low) + low) | word) >> 7 & 0x0101010101010101) * 0x0101010101010101) >> 56;
}

TEAM_KERNEL void tally(global const uchar *mask, ulong n, ulong span, global long *counts) {
    SHARED uint sums[TEAM];
    uint size = min(span, n - get_group_id(0) * span), kept = 0;
    mask += get_group_id(0) * span;
#pragma unroll 4
    for (size_t i = RANK; i < size / 8; i += TEAM)
        kept += kept_in(((global const ulong *)mask)[i]);
    for (uint i = size / 8 * 8 + RANK; i < size; i += TEAM)
        kept += mask[i] != 0;
    sum_before(kept, sums);
    if (RANK == 0)
        counts[get_group_id(0)] = sums[TEAM - 1];
}

/* With INDICES, it is their positions that are kept, from 1. */
#define VALUE(i) (INDICES ? (T)(first + (i) + 1) : ((global const T *)in + first)[i])

TEAM_KERNEL void keep(global const uchar *mask, ulong n, ulong span, global const long *counts,
                      global const void *in, global void *out) {
    SHARED uint sums[TEAM];
    ulong first = get_group_id(0) * span;
    uint before = 0;
    for (uint k = RANK; k < get_group_id(0); k += TEAM)
        before += counts[k];
    sum_before(before, sums);
    global T *to = (global T *)out + sums[TEAM - 1];
#if TEAM == 1
    for (size_t i = 0, at = 0, count = counts[get_group_id(0)]; at < count; i++) {
        to[at] = VALUE(i); /* with no branch to mispredict */
        at += mask[first + i] != 0;
    }
#else
    local ushort place[TILE];
    for (ulong end = min(first + span, n); first < end; first += TILE) {
        uint own = RANK * RUN, size = min((ulong)TILE, end - first), bits = 0;
        if (own + RUN <= size) {
            uchar16 bytes = *(global const uchar16 *)(mask + first + own);
#pragma unroll
            for (uint k = 0; k < RUN; k++)
                bits |= (uint)(((uchar *)&bytes)[k] != 0) << k;
        } else {
            for (uint k = 0; own + k < size; k++)
                bits |= (uint)(mask[first + own + k] != 0) << k;
        }
        WAIT();
        uint at = sum_before(popcount(bits), sums), count = sums[TEAM - 1];
        for (uint k = 0; k < RUN; k++)
            if (bits >> k & 1)
                place[at++] = own + k;
        WAIT();
#pragma unroll 4
        for (uint k = RANK; k < count; k += TEAM)
            to[k] = VALUE(place[k]);
        to += count;
    }
#endif
}
