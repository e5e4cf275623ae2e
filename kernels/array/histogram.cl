/* A work-item adds its share of the values, of type X, to its own two rows of sums, of type T.
 * With IN_RUNS its share is one run; otherwise the work-items take turns. weights may be NULL. */
#include "halo/array/sum.cl"

/* The guess is right, but for rounding, where the edges are evenly spaced. */
INLINE ulong find_bin(X x, global const X *edges, ulong bins, X guess) {
    ulong low = guess < bins ? (ulong)guess : bins - 1;
    low = min(low, bins - 1);
    if (edges[low] <= x && x < edges[low + 1])
        return low;
    low = 0;
    for (ulong high = bins; high - low > 1;) {
        ulong middle = (low + high) / 2;
        if (edges[middle] <= x)
            low = middle;
        else
            high = middle;
    }
    return low;
}

kernel void histogram(global const X *values, ulong first_value, global const T *weights,
                      ulong first_weight, global const X *edges, ulong first_edge, global T *sums,
                      ulong count, ulong bins, ulong items) {
    ulong item = get_global_id(0), share = (count + items - 1) / items;
    if (item >= items)
        return;
    edges += first_edge;
    sums += item * 2 * bins;
    X least = edges[0], most = edges[bins], scale = bins / (most - least);
    ulong end = IN_RUNS ? min(count, (item + 1) * share) : count;
    for (ulong i = IN_RUNS ? item * share : item; i < end; i += IN_RUNS ? 1 : items) {
        X x = values[first_value + i];
        if (!(x >= least && x <= most))
            continue;
        ulong bin = find_bin(x, edges, bins, (x - least) * scale);
        if (!weights) {
            sums[bin] += 1;
            continue;
        }
        /* low goes back into high each time, so the sum is good for any number of values. */
        T high = sums[bin], low = sums[bins + bin], rest = 0;
        ADD_EXACTLY(T, high, low, weights[first_weight + i]);
        ADD_EXACTLY(T, high, rest, TRUSTED(T, low));
        sums[bin] = high;
        sums[bins + bin] = TRUSTED(T, rest);
    }
}
