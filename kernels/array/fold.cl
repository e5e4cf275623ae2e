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
    RESULT_SCALAR lane[2 * LANES];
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

/* What one team folds. */
typedef struct {
    ulong first, length; /* its first element in column 0, and how many it takes along the line */
    ulong column, to;    /* its first column, and where column 0 goes */
} Chunk;

INLINE Chunk piece_at(ulong item, Range range) {
    ulong columns = (range.inner + LANES - 1) / LANES, row = columns == 1 ? item : item / columns;
    ulong line = row < range.chunks ? 0 : range.chunks == 1 ? row : row / range.chunks;
    ulong start = (row - line * range.chunks) * range.chunk;
    return (Chunk){(line * range.length + start) * range.inner,
                   item < range.count ? min(range.chunk, range.length - start) : 0,
                   (item - row * columns) * LANES, row * range.halves * range.inner};
}

#if GROUP == 1
INLINE void fold(Chunk own, RESULT neutral, global RESULT_STORED *out, Range range,
                 Words words LEAF_PARAMETERS) {
    bool along = range.inner == 1;
    for (ulong column = own.column, end = min(column + LANES, range.inner); column < end;) {
        uint width = along ? 1 : run_from(own.first + column, end - column, words);
        Total total = {neutral, 0};
        for (ulong i = own.first + column, stop = i + own.length * range.inner; i < stop;) {
            uint run = along ? run_from(i, stop - i, words) : width;
            RESULT x = value(i, run, words LEAVES);
            add(&total, along && run < LANES ? shifted(neutral, x, run) : x);
            i += along ? run : range.inner;
        }
        for (uint gap = LANES / 2; along && gap > 0; gap /= 2)
            merge(&total, (Total){shifted(total.high, neutral, gap), shifted(total.low, 0, gap)});
        store(total, out, range, own.to + column, width);
        column += width;
    }
}

/* Computes up to LANES lines as they lie, and folds each in a lane. */
INLINE void fold_short(ulong line, uint lines, RESULT neutral, global RESULT_STORED *out,
                       Range range, Words words LEAF_PARAMETERS) {
    RESULT_SCALAR held[LANES * (SHORT_LINE + 1)], lane[LANES];
    uint length = range.length, count = lines * length;
    for (uint k = 0, run; k < count; k += run) {
        run = run_from(line * length + k, count - k, words);
        store_lanes(value(line * length + k, run, words LEAVES), held + k);
    }
    Total total = {neutral, 0};
    for (uint k = 0; k < length; k++) {
#pragma unroll
        for (uint j = 0; j < LANES; j++)
            lane[j] = held[min(j, lines - 1) * length + k];
        add(&total, load_lanes(lane));
    }
    store(total, out, range, line, lines);
}
#endif

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
NAME(global RESULT_STORED *out, Range range, Words words LEAF_PARAMETERS) {
    const RESULT neutral = JOIN(RESULT, _decode)(&range.neutral);
#if GROUP == 1
    ulong item = get_global_id(0) * range.span;
    ulong end = min(item + range.span, range.count);
    for (; range.team == 0 && item < end; item += LANES)
        fold_short(item, min(end - item, (ulong)LANES), neutral, out, range, words LEAVES);
    for (; item < end; item++)
        fold(piece_at(item, range), neutral, out, range, words LEAVES);
#else
    uint team = range.team, shift = 31 - clz(team), rank = get_local_id(0) & (team - 1);
    Chunk own = piece_at(get_global_id(0) >> shift, range);
    Total total = {neutral, 0};
    ulong i = own.first + own.column + rank, step = team * range.inner;
    uint steps = (own.length + team - 1 - rank) >> shift;
    /* A step that the compiler knows saves an H100 3 % of a long sum. */
    for (; step == GROUP && steps >= FOLDED_RUN; steps -= FOLDED_RUN, i += FOLDED_RUN * GROUP) {
        RESULT x[FOLDED_RUN];
#pragma unroll
        for (int k = 0; k < FOLDED_RUN; k++)
            x[k] = value(i + k * GROUP, 1, words LEAVES);
#pragma unroll
        for (int k = 0; k < FOLDED_RUN; k++)
            add(&total, x[k]);
    }
#pragma unroll 4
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
    if (rank == 0 && own.length > 0)
        store(total, out, range, own.to + own.column, 1);
#endif
}
