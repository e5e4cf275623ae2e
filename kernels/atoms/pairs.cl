/* The histogram of src/sas/atoms/pairs.c, on a GPU. */
#include "halo/atoms/layout.h"

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

/* Four work-items take a pair, a moment each, so that their additions are one transaction. */
kernel void count_pairs(Counting n, global const double *restrict points, global long *copies) {
    int i = n.row + get_group_id(0), power = get_local_id(0) % 4;
    int first = n.first + get_group_id(1) * PAIR_RUN, end = min(min(first + PAIR_RUN, n.end), i);
    global const double *x = points, *y = x + n.count, *z = y + n.count, *weight = z + n.count;
    global long *moments = copies + get_group_id(0) % n.copies * n.size + power;
    double3 at = (double3)(x[i], y[i], z[i]);
    double own = weight[i] / n.heaviest * (PAIR_UNIT / n.heaviest);
    for (int j = first + get_local_id(0) / 4; j < end; j += get_local_size(0) / 4) {
        double3 gap = (double3)(x[j], y[j], z[j]) - at;
        double r = sqrt(dot(gap, gap)) * n.per_step;
        int bin = (int)r;
        double d = r - bin - 0.5;
        atom_add(moments + 4 * bin,
                 convert_long_rte(own * weight[j] * (power & 1 ? d : 1) * (power & 2 ? d * d : 1)));
    }
}

kernel void drain(Counting n, global long *copies, global double *totals) {
    size_t k = get_global_id(0);
    if (k >= n.size)
        return;
    double sum = 0;
    for (global long *copy = copies + k; copy < copies + (size_t)n.copies * n.size;
         copy += n.size) {
        sum += *copy;
        *copy = 0;
    }
    totals[k] += sum * n.heaviest * (n.heaviest / PAIR_UNIT);
}
