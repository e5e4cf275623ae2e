/* The kernels that know no model: they join the members' curves, and apply resolution.
 * Each work-item, or team, takes launch.span points or rows. */
#include "halo/sas/layout.h"

#include "halo/sas/engine/team.cl"

#define EACH_POINT(point, launch)                                                                  \
    for (uint point = get_global_id(0) * launch.span,                                              \
              end = min(point + launch.span, launch.end_point);                                    \
         point < end; point++)

/* The host leaves room to read a whole vector at the end of the last curve. */
INLINE realv member_at(global const real *curves, Output from, uint index, uint points) {
    curves += from.start + (size_t)index * from.splits * points;
    realv sum = load_lanes(curves);
    for (uint split = 1; split < from.splits; split++)
        sum += load_lanes(curves + (size_t)split * points);
    return sum;
}

/* What the member at from[0] gives to its term, without its scale. */
INLINE realv component_at(global const real *curves, uint gives, const Output *from, uint index,
                          uint points) {
    realv form = member_at(curves, from[0], index, points);
    if (gives == GIVES_OWN)
        return form;
    realv mean = from[0].mean ? member_at(curves + from[0].mean, from[0], index, points) : (realv)0;
    if (gives >= GIVES_MEAN)
        return gives == GIVES_MEAN ? mean * mean : mean;
    realv structure = member_at(curves, from[1], index, points);
    if (gives == GIVES_BETA)
        return form + mean * mean * (structure - 1);
    return gives == GIVES_PRODUCT ? form * structure : structure;
}

/* The sum of products of components, for vectors of points. A component's scale includes its
 * volume fraction. */
GROUP_KERNEL void compose(global const real *table, global real *summaries,
                          global const real *curves, global real *out, Outputs from,
                          Launch launch) {
    uint index = get_global_id(2), points = launch.points;
    global const Set *sets = set_at(table, launch, index);
    real background = launch.to.result ? table[sets->values + VALUE_BACKGROUND] : 0;
    out += curve_start(launch.to, sets, index, 0, points);
    EACH_POINT(vector, launch) {
        uint point = vector * LANES;
        realv sum = background, term = 0;
        for (uint m = 0; m < launch.members; m++) {
            if (sets[m].gives == GIVES_NOTHING)
                continue;
            if (sets[m].starts_term) {
                sum += term;
                term = 1;
            }
            term *= table[sets[m].values + VALUE_SCALE] *
                    component_at(curves + point, sets[m].gives, from.of + m, index, points);
        }
        real lane[LANES];
        store_lanes(sum + term, lane);
        for (uint k = 0; k < LANES && point + k < points; k++) {
            out[point + k] = lane[k];
            if (!isfinite(lane[k]))
                summaries[set_index(launch, index) * SUMMARY_SIZE + SUMMARY_FAULT] =
                    FAULT_NOT_FINITE;
        }
    }
}

/* 1D resolution. A row is (first node, count, first weight); launch.points counts the nodes. */
GROUP_KERNEL void smear(global const real *table, global const real *curves, global real *out,
                        global const uint *rows, global const real *weights, Output from,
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
                         global const uint *rows, global const real *rules, Output from,
                         Launch launch) {
    uint index = get_global_id(2);
    global const Set *set = set_at(table, launch, index);
    curves += curve_start(from, set, index, 0, launch.points);
    EACH_POINT(k, launch) {
        size_t pixel = launch.first_point + k;
        global const uint *about = rows + 3 * pixel;
        real sum = 0;
        for (uint j = 0; j < about[1];) { /* runs are summed apart, for the sake of f32 */
            real run = 0;
            for (uint last = min(j + 1024, about[1]); j < last; j++)
                run += curves[about[0] + j] * rules[3 * ((size_t)about[2] + j)];
            sum += run;
        }
        out[launch.to.start + set->out + pixel] = sum + table[set->values + VALUE_BACKGROUND];
    }
}

#if HALO_F64
/* Neighbouring points mostly share a cell. The lanes take their turns, from the highest q down. */
INLINE realv read_off(global const real *radial, realv u) {
    realv I = radial[RADIAL_BELOW];
    for (realv left = u; any_lane(left >= radial[RADIAL_LEAST]);) {
        ulong bits = as_ulong(max_lane(left));
        global const real *row = radial + RADIAL_HEAD + RADIAL_ROW * (1022 - (bits >> 52));
        uint shift = 52 - (uint)row[RADIAL_LEVEL];
        global const real *cell =
            radial + (uint)row[RADIAL_FIRST] + (bits << 12 >> 12 >> shift) * RADIAL_ORDER;
        real from = as_double(bits >> shift << shift);
        realv t = (u - from) * row[RADIAL_STRETCH] - 1, square = t * t, even = 0, odd = 0;
#pragma unroll
        for (int k = RADIAL_ORDER - 2; k >= 0; k -= 2) {
            even = even * square + cell[k];
            odd = odd * square + cell[k + 1];
        }
        I = left >= from ? even + odd * t : I;
        left = left >= from ? (realv)0 : left;
    }
    return I;
}

/* The pattern of one set, from its radial table. */
GROUP_KERNEL void interpolate(global const real *table, global const real *radial,
                              global const real *qx, global const real *qy, global real *out,
                              Launch launch) {
    global const Set *set = set_at(table, launch, 0);
    real background = launch.to.result ? table[set->values + VALUE_BACKGROUND] : 0;
    out += curve_start(launch.to, set, 0, 0, launch.points);
    EACH_POINT(vector, launch) {
        uint point = vector * LANES, count = launch.points - point;
        realv x = load_some(qx + point, count), y = load_some(qy + point, count);
        realv u = sqrt(x * x + y * y) * radial[RADIAL_SCALE];
        store_some(read_off(radial, u < 1 ? u : (realv)0.5) + background, out + point, count);
    }
}
#endif
