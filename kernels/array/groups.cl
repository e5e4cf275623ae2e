/* out[outer][g][inner] is the sum of in[outer][order[k] - 1][inner] from k = starts[g] - 1 to
 * before the next start. A team shares a sum, in an order that never changes. */
#include "halo/array/sum.cl"

kernel void sum_groups(global const V *in, global const uint *order, global const long *starts,
                       global T *out, ulong count, ulong groups, ulong length, ulong inner) {
    ulong item = get_global_id(0) / TEAM, row = item / inner, group = row % groups;
    uint rank = get_global_id(0) % TEAM;
    T high = 0, low = 0;
    if (item < count) {
        in += row / groups * length * inner + item % inner;
        for (ulong k = starts[group] - 1 + rank, end = starts[group + 1] - 1; k < end; k += TEAM)
            ADD_EXACTLY(T, high, low, (T)in[(order[k] - 1) * inner]);
    }
#if TEAM > 1
    local T highs[TEAM], lows[TEAM];
    for (uint gap = TEAM / 2; gap > 0; gap /= 2) {
        if (rank >= gap && rank < 2 * gap)
            highs[rank] = high, lows[rank] = low;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (rank < gap) {
            ADD_EXACTLY(T, high, low, highs[rank + gap]);
            low += lows[rank + gap];
        }
    }
#endif
    if (item < count && rank == 0)
        out[item] = high + TRUSTED(T, low);
}
