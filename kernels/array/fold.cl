/* Folds an expression's values over each part of each line, into out[outer][part][half][inner].
 * Where the inner size is 1, lanes or a team's work-items lie along the line; otherwise, across. */
#include "halo/array/sum.cl"

typedef struct {
    RESULT high, low;
} Total;

INLINE void add(Total *total, RESULT x) {
#if COMPENSATED
    ADD_EXACTLY(RESULT, total->high, total->low, x);
#else
    total->high = combine(total->high, x);
#endif
}

INLINE void merge(Total *total, Total other) {
    add(total, other.high);
    total->low += other.low;
}

/* The lanes of x from `from`, and then those of rest. */
INLINE RESULT shifted(RESULT x, RESULT rest, uint from) {
    RESULT_PART lane[2 * LANES];
    store_lanes(x, lane);
    store_lanes(rest, lane + LANES);
    return load_lanes(lane + from);
}

INLINE void store(Total total, global RESULT_STORED *out, Range range, ulong at, uint run) {
    RESULT low = TRUSTED(RESULT, total.low);
    if (range.halves == 2)
        JOIN(RESULT, _store)(low, out, at + range.inner, run);
    else if (COMPENSATED)
        total.high += low;
    JOIN(RESULT, _store)(total.high, out, at, run);
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
NAME(global RESULT_STORED *out, Range range, Words words LEAF_PARAMETERS) {
    const RESULT neutral = JOIN(RESULT, _decode)(&range.neutral);
    uint team = GROUP == 1 ? 1 : range.team, rank = get_local_id(0) & (team - 1);
    ulong item = get_global_id(0) >> (31 - clz(team)), columns = (range.inner + LANES - 1) / LANES;
    ulong row = item / columns, column = (item - row * columns) * LANES;
    ulong line = row / range.parts, start = (row - line * range.parts) * range.chunk;
    ulong length = item < range.count ? min(range.chunk, range.length - start) : 0;
    ulong first = (line * range.length + start) * range.inner;
    ulong to = row * range.halves * range.inner;
#if GROUP == 1
    bool along = range.inner == 1;
    for (ulong end = min(column + LANES, range.inner); column < end;) {
        uint width = along ? 1 : run_from(first + column, end - column, words);
        Total total = {neutral, 0};
        for (ulong i = first + column, stop = i + length * range.inner; i < stop;) {
            uint run = along ? run_from(i, stop - i, words) : width;
            RESULT x = value(i, run, words LEAVES);
            add(&total, along && run < LANES ? shifted(neutral, x, run) : x);
            i += along ? run : range.inner;
        }
        for (uint gap = LANES / 2; along && gap > 0; gap /= 2)
            merge(&total, (Total){shifted(total.high, neutral, gap), shifted(total.low, 0, gap)});
        store(total, out, range, to + column, width);
        column += width;
    }
#else
    Total total = {neutral, 0};
    ulong i = first + column + rank, step = team * range.inner;
    uint steps = (length + team - 1 - rank) >> (31 - clz(team));
#pragma unroll 8
    for (uint k = 0; k < steps; k++, i += step)
        add(&total, value(i, 1, words LEAVES));

    local Total shared[GROUP];
    for (uint gap = team / 2; gap > 0; gap /= 2) {
        if (rank >= gap && rank < 2 * gap)
            shared[get_local_id(0)] = total;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (rank < gap)
            merge(&total, shared[get_local_id(0) + gap]);
    }
    if (rank == 0 && length > 0)
        store(total, out, range, to + column, 1);
#endif
}
