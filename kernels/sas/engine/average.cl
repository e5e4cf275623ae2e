/* A member's intensity at bare points: the sum over its mesh and over the directions of q.
 *
 * A point's items are its (outer row, direction) pairs; a direction is a Gauss node if AVERAGED,
 * and a turn of the particle if TURNED. team * parts work-items take them in rotation, in slices. A
 * slice is added to the total in the same order whichever launch it falls in, so the result does
 * not depend on how the work is split.
 *
 * Where the physics has integrals of its own, one direction could take seconds. It is then
 * IN_PIECES: an item is one node round the c axis, or one piece of the model's own average. */

typedef struct {
    uint outer, direction;
} Item;

INLINE Item item_at(ulong index, uint directions) {
    Item item = {0, (uint)index};
    if (index >= directions) {
        ulong outer = directions == 1 ? index : index / directions;
        item.outer = (uint)min(outer, (ulong)INT_MAX);
        item.direction = (uint)(index - outer * directions);
    }
    return item;
}

/* Sets *at to q along a direction. Returns the item's weight, which is 0 if it is cut off. */
INLINE real aim(Vector *at, const Work *work, Rule rule, uint direction, real weight) {
#if TURNED
    global const real *turn = work->table + work->mesh->turns + direction * TURN_SIZE;
    at->qa = turn[1] * at->qx + turn[2] * at->qy;
    at->qb = turn[3] * at->qx + turn[4] * at->qy;
    at->qc = turn[5] * at->qx + turn[6] * at->qy;
    at->qab = sqrt(at->qa * at->qa + at->qb * at->qb);
    weight *= turn[0];
#endif
    if (!(weight > work->cutoff))
        return 0;
#if AVERAGED
    at->qc = at->q * rule.node[direction].x;
    at->qab = at->q * rule.node[direction].y;
    weight *= rule.node[direction].weight;
#elif IN_PIECES
    weight /= work->rules.pieces;
#endif
    return weight;
}

/* What each spin channel sees in place of each SLD. The part of a moment that is normal to q is the
 * sum of its parts along the beam, and across q in the plane of the detector. */
INLINE void project_moments(const Work *work, const Vector *at) {
    global const real *channel = work->table + work->set->spins;
    global const real *moments = channel + work->set->channel_count * CHANNEL_SIZE;
    realv across_x = -at->qy / at->q, across_y = at->qx / at->q;
    for (uint c = 0; c < work->set->channel_count; c++, channel += CHANNEL_SIZE) {
        global const real *axis = channel + CHANNEL_AXIS;
        realv across = axis[0] * across_x + axis[1] * across_y;
        for (int k = 0; k < SLDS; k++) {
            global const real *moment = moments + k * MOMENT_SIZE, *M = moment + MOMENT_VECTOR;
            real fixed = channel[CHANNEL_NUCLEAR] * moment[MOMENT_NUCLEAR] + axis[2] * M[2];
            work->sld[c * SLDS + k] = fixed + across * (M[0] * across_x + M[1] * across_y);
        }
    }
}

/* Takes the mesh that serves up to q. */
INLINE void choose_mesh(Work *work, Launch launch, global const real *summary, realv q) {
    global const Mesh *mesh = &work->set->mesh;
    work->extent = summary[MAX_REACH + REACH_EXTENT];
    work->width = summary[MAX_REACH + REACH_WIDTH];
    if (work->set->tier_count > 0) {
        mesh = tiers_of(work->table, launch, work->set);
        for (uint k = 1; k < work->set->tier_count && max_lane(q) <= mesh[1].q_max; k++)
            mesh++;
        if (AVERAGED) {
            global const real *reach = work->constants + mesh->constants;
            work->extent = min(work->extent, reach[TIER_EXTENT]);
            work->width = min(work->width, reach[TIER_WIDTH]);
        }
    }
    work->mesh = mesh;
    work->one_row = (mesh->factor_count[0] | mesh->factor_count[1] | mesh->factor_count[2]) <= 1;
}

/* Adds the slices of this launch for one vector of points. An idle work-item only keeps step. */
INLINE void sum_slices(realv *square, realv *mean, Work *work, real *p, Launch launch, Vector at,
                       uint rank, bool idle, local realv *shared) {
    if (MAGNETIC)
        project_moments(work, &at);
    Rule rule = {0, TURNED ? work->mesh->turn_count : 1};
    if (AVERAGED)
        rule = gauss_rule(work->rules, max_lane(at.q) * work->extent);
    if (IN_PIECES) {
        real reach = AVERAGED ? work->width : work->inner_extent;
        work->rules.pieces = gauss_rule(work->rules, max_lane(at.q) * reach).count;
    }
    uint directions = rule.count * work->rules.pieces;
    uint stride = launch.team * launch.to.splits, slice = work->set->slice;
    uint outer_count = idle ? 0 : work->mesh->outer_count;
    Item step = item_at(stride, directions);
    Item item = item_at((ulong)launch.first_slice * slice * stride + rank, directions);

    for (uint s = launch.first_slice; s < launch.end_slice; s++) {
        realv slice_square = 0, slice_mean = 0;
        for (uint k = 0; k < slice && item.outer < outer_count; k++) {
            global const real *row = work->table + work->mesh->outer + item.outer * OUTER_SIZE;
            uint piece = work->rules.piece = IN_PIECES ? item.direction / rule.count : 0;
            real weight = aim(&at, work, rule, item.direction - piece * rule.count, row[0]);
            load_outer(p, row);
            if (weight != 0 && (VALID_FACTOR >= 0 || call_valid(p)))
                add_item(&slice_square, &slice_mean, work, p, item.outer, &at, weight);
            item.outer += step.outer;
            item.direction += step.direction;
            if (item.direction >= directions) {
                item.direction -= directions;
                item.outer++;
            }
        }
        team_sum(&slice_square, &slice_mean, launch.team, shared);
        *square += slice_square;
        *mean += slice_mean;
        if (GROUP == 1 && item.outer >= outer_count)
            break;
    }
    if (MAGNETIC) /* where q has no direction */
        *square = at.q > R(1e-8) ? *square : (realv)0;
}

/* Lanes that lie too far apart for one tier take their turns, from the highest q down. */
INLINE void sum_tiers(realv *square, realv *mean, Work *work, real *p, Launch launch,
                      global const real *summary, realv qx, realv qy, uint rank, bool idle,
                      local realv *shared) {
    realv square_before = *square, mean_before = *mean, left = 1; /* 0 in the lanes that are done */
    for (;;) {
        realv q = PLANAR ? sqrt(qx * qx + qy * qy) : qx;
        Vector at = {.q = q, .qx = qx, .qy = qy, .qc = q};
        choose_mesh(work, launch, summary, q);
        realv own_square = square_before, own_mean = mean_before;
        sum_slices(&own_square, &own_mean, work, p, launch, at, rank, idle, shared);
        *square = left > 0 ? own_square : *square;
        *mean = left > 0 ? own_mean : *mean;
        if (LANES == 1 || work->mesh->q_min == 0)
            return;
        left = q < work->mesh->q_min ? left : (realv)0;
        if (!any_lane(left > 0))
            return;
        qx *= left;
        qy *= left;
    }
}

INLINE bool within_bounds(global const real *summary, Launch launch) {
    bool within = summary[SUM_WEIGHT] > 0;
    for (int k = 0; k < REACH_COUNT; k++)
        within = within && summary[MAX_REACH + k] <= launch.bound[k];
    return within;
}

/* Writes 1e-4 <F^2>/<Vs>, and if asked the mean amplitude, whose square is 1e-4 <F>^2/<Vs>. */
GROUP_KERNEL void average(global const real *table, global real *summaries,
                          global const real *constants, global const Node *nodes,
                          global const real *qx, global const real *qy, global real *out,
                          Launch launch) {
    local realv shared[2 * GROUP];
    uint split = get_global_id(1), index = launch.first_set + get_global_id(2);
    global const Set *set = set_at(table, launch, index);
    global const real *values = table + set->values;
    global real *summary = summaries + set_index(launch, index) * SUMMARY_SIZE;
    if (!within_bounds(summary, launch))
        return;
    realv sld[MAGNETIC ? CHANNELS * SLDS : 1];
    Work work = {.table = table,
                 .constants = constants,
                 .set = set,
                 .rules = {nodes, launch.rule_limit, launch.margin, 0, 1},
                 .cutoff = values[VALUE_CUTOFF],
                 .inner_extent = summary[MAX_REACH + REACH_INNER],
                 .sharpness = summary[MAX_REACH + REACH_SHARPNESS],
                 .sld = sld};
    real p[PARAMETERS];
    load_parameters(p, values + VALUE_PARAMETERS);

    real per_volume = summary[SUM_SHELL] == 0 ? 0 : 1 / summary[SUM_SHELL];
    real gain = (HAS_AMPLITUDE ? R(1e-4) : 1) * per_volume;
    real scale = launch.to.scaled ? values[VALUE_SCALE] : 1;
    real background = launch.to.result ? values[VALUE_BACKGROUND] : 0;
    out += curve_start(launch.to, set, index, split, launch.points);

    uint team = GROUP == 1 ? 1 : launch.team, span = GROUP == 1 ? launch.span : 1;
    uint rank = get_global_id(0) & (team - 1);
    uint point = launch.first_point + (get_global_id(0) >> (31 - clz(team))) * span * LANES;
    for (uint v = 0; v < span; v++, point += LANES) {
        bool idle = point >= launch.end_point, leads = rank == 0 && !idle;
        if (GROUP == 1 && idle)
            break;
        uint first = idle ? 0 : point, count = launch.points - first;
        realv square = 0, mean = 0;
        if (launch.first_slice > 0 && leads) {
            square = load_some(out + first, count);
            if (!PLANAR && launch.to.mean)
                mean = load_some(out + launch.to.mean + first, count);
        }
        sum_tiers(&square, &mean, &work, p, launch, summary, load_some(qx + first, count),
                  PLANAR ? load_some(qy + first, count) : (realv)0, split * team + rank, idle,
                  shared);
        if (!leads)
            continue;
        if (launch.last) {
            if (STRUCTURE_FACTOR && any_lane(square < 0))
                summary[SUMMARY_FAULT] = FAULT_NEGATIVE;
            square = square * (scale * gain) + background;
            if (any_lane(!(fabs(square) < (real)INFINITY)))
                summary[SUMMARY_FAULT] = FAULT_NOT_FINITE;
        }
        store_some(square, out + first, count);
        if (!PLANAR && launch.to.mean)
            store_some(launch.last ? mean * sqrt(gain / summary[SUM_WEIGHT]) : mean,
                       out + launch.to.mean + first, count);
    }
}
