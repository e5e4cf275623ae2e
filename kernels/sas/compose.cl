/* The kernels that know no model: they join the members' curves, and apply resolution.
 * Each work-item, or team, takes launch.span points or rows. */
#include "halo/sas/layout.h"
#include "halo/sas/team.cl"

#define EACH_POINT(point, launch)                                                                  \
    for (uint point = get_global_id(0) * launch.span,                                              \
              end = min(point + launch.span, launch.end_point);                                    \
         point < end; point++)

INLINE real sum_of_parts(global const real *curve, uint parts, uint points) {
    real sum = curve[0];
    for (uint part = 1; part < parts; part++)
        sum += curve[(size_t)part * points];
    return sum;
}

/* scale * P, or with a second member scale * volfraction * (P + beta P (S - 1)). The volume
 * fraction is already part of the value of scale. */
GROUP_KERNEL void compose(global const real *table, global real *summaries,
                          global const real *curves, global real *out, Place form, Place structure,
                          Launch launch) {
    uint index = get_global_id(2), points = launch.points;
    global const Set *set = set_at(table, launch, index);
    global const real *p = curves + curve_start(form, set, index, 0, points);
    global const real *s = curves + curve_start(structure, set, index, 0, points);
    real scale = table[set->values + VALUE_SCALE];
    real background = launch.to.result ? table[set->values + VALUE_BACKGROUND] : 0;
    out += curve_start(launch.to, set, index, 0, points);
    EACH_POINT(point, launch) {
        real value = sum_of_parts(p + point, form.parts, points);
        if (set->beta) {
            real mean = sum_of_parts(p + form.mean + point, form.parts, points);
            value += mean * mean * (s[point] - 1);
        } else if (launch.members > 1) {
            value *= s[point];
        }
        value = scale * value + background;
        if (!isfinite(value))
            summaries[set_index(launch, index) * SUMMARY_SIZE + SUMMARY_FAULT] = FAULT_NOT_FINITE;
        out[point] = value;
    }
}

/* 1D resolution. A row is (first node, count, first weight); launch.points counts the nodes. */
GROUP_KERNEL void smear(global const real *table, global const real *curves, global real *out,
                        global const uint *rows, global const real *weights, Place from,
                        Launch launch) {
    local realv shared[2 * GROUP];
    uint index = get_global_id(2), rank = get_global_id(0) % launch.team;
    global const Set *set = set_at(table, launch, index);
    curves += curve_start(from, set, index, 0, launch.points);
    out += launch.to.start + set->out;
    uint row = get_global_id(0) / launch.team * launch.span;
    for (uint end = row + launch.span; row < end; row++) {
        bool idle = row >= launch.end_point;
        global const uint *about = rows + (idle ? 0 : 3 * row);
        global const real *value = curves + about[0], *weight = weights + about[2];
        uint count = idle ? 0 : about[1], vectors = count / LANES;
        realv sum = 0, unused = 0;
        for (uint v = rank; v < vectors; v += launch.team)
            sum += load_lanes(value + v * LANES) * load_lanes(weight + v * LANES);
        team_sum(&sum, &unused, launch.team, shared);
        real lane[LANES], total = 0;
        store_lanes(sum, lane);
        for (uint k = 0; k < LANES; k++)
            total += lane[k];
        for (uint k = vectors * LANES; k < count; k++)
            total += value[k] * weight[k];
        if (rank == 0 && !idle)
            out[row] = total + table[set->values + VALUE_BACKGROUND];
    }
}

/* 2D resolution. A pixel's row is (first node within its block, count, first entry of its rule).
 * A rule's entry is (weight, along q, across q), in standard deviations. A pixel's shape is
 * (qx, qy), then one standard deviation along q and one across it, each as a vector. */
GROUP_KERNEL void spread(global const uint *rows, global const real *rules,
                         global const real *shapes, global real *qx, global real *qy,
                         Launch launch) {
    EACH_POINT(k, launch) {
        size_t pixel = launch.first_point + k;
        global const uint *about = rows + 3 * pixel;
        global const real *shape = shapes + 6 * pixel, *entry = rules + 3 * (size_t)about[2];
        for (uint node = about[0]; node < about[0] + about[1]; node++, entry += 3) {
            qx[node] = shape[0] + (entry[1] * shape[2] + entry[2] * shape[4]);
            qy[node] = shape[1] + (entry[1] * shape[3] + entry[2] * shape[5]);
        }
    }
}

GROUP_KERNEL void gather(global const real *table, global const real *curves, global real *out,
                         global const uint *rows, global const real *rules, Place from,
                         Launch launch) {
    uint index = get_global_id(2);
    global const Set *set = set_at(table, launch, index);
    curves += curve_start(from, set, index, 0, launch.points);
    EACH_POINT(k, launch) {
        size_t pixel = launch.first_point + k;
        global const uint *about = rows + 3 * pixel;
        real sum = 0;
        for (uint j = 0; j < about[1]; j++)
            sum += curves[about[0] + j] * rules[3 * ((size_t)about[2] + j)];
        out[launch.to.start + set->out + pixel] = sum + table[set->values + VALUE_BACKGROUND];
    }
}
