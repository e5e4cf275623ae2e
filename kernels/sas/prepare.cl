/* What does not depend on q: one work-group walks a set's mesh, from launch.first_point to
 * launch.end_point, and adds that to its summary. The call_ and load_ functions are written by
 * src/sas/source.c from the model's signatures. */

/* A structure factor under a form factor takes that one's mean radius, and the volume fraction of
 * whole particles. Its first two parameters are those. */
INLINE void follow_form_factor(global real *parameters, global const real *form, uint follows) {
    if (follows & FOLLOWS_RADIUS)
        parameters[0] = form[SUM_RADIUS] / form[SUM_WEIGHT];
    if (follows & FOLLOWS_VOLUME && form[SUM_SHELL] > 0)
        parameters[1] *= form[SUM_VOLUME] / form[SUM_SHELL];
}

/* Puts the sizes of a mesh point into p, and returns its weight over all turns. */
INLINE real load_mesh_point(real *p, global const real *table, global const Set *set, uint point) {
    global const real *outer = table + set->outer + point % set->outer_count * OUTER_SIZE;
    real weight = outer[0], cutoff = table[set->values + VALUE_CUTOFF];
    load_outer(p, outer);
#if SEPARABLE
    point /= set->outer_count;
#pragma unroll
    for (int f = 0; f < FACTORS; f++) {
        uint count = set->factor_count[f];
        if (count > 0) {
            weight *= load_factor(f, p, table + set->factor[f], point % count);
            point /= count;
        }
    }
#endif
    if (cutoff == 0 || set->turn_count == 0)
        return weight > cutoff ? weight : 0;
    real kept = 0;
    for (uint t = 0; t < set->turn_count; t++) {
        real product = weight * table[set->turns + t * TURN_SIZE];
        kept += product > cutoff ? product : 0;
    }
    return kept;
}

INLINE void merge(real *into, const real *from) {
#pragma unroll
    for (int k = 0; k < MESH_SUMMARY_SIZE; k++)
        into[k] = k < MAX_REACH ? into[k] + from[k] : from[k] > into[k] ? from[k] : into[k];
}

INLINE void add_mesh_point(real *found, const real *p, real weight, uint radius_mode) {
    real one[MESH_SUMMARY_SIZE] = {weight, weight * call_volume(p), weight * call_shell_volume(p)};
    if (radius_mode > 0)
        one[SUM_RADIUS] = weight * call_effective_radius(p, radius_mode);
    one[MAX_REACH + REACH_EXTENT] = fmin(call_extent(p), (real)INFINITY); /* NaN is refused too */
    one[MAX_REACH + REACH_WIDTH] = call_width(p);
    one[MAX_REACH + REACH_INNER] = call_inner_extent(p);
    one[MAX_REACH + REACH_SHARPNESS] = fmin(call_sharpness(p), R(2048));
    merge(found, one);
}

/* Every GROUP-th mesh point from first. Runs of 256 are summed apart, for the sake of f32. */
INLINE void walk_mesh(real *found, global const real *table, global const Set *set,
                      global real *constants, uint first, uint count) {
    real p[PARAMETERS];
    load_parameters(p, table + set->values + VALUE_PARAMETERS);
    for (uint point = first; point < count;) {
        real run[MESH_SUMMARY_SIZE] = {0};
        for (uint end = min(count, point + 256 * GROUP); point < end; point += GROUP) {
            real weight = load_mesh_point(p, table, set, point);
            if (!(weight > 0) || !call_valid(p))
                continue;
            if (!call_prepare(p, constants + set->constants + point * CONSTANTS))
                run[SUMMARY_FAULT] = FAULT_SOLVER;
            add_mesh_point(run, p, weight, set->radius_mode);
        }
        merge(found, run);
    }
}

INLINE void state_features(global real *features, global const real *parameters) {
    real p[PARAMETERS];
    load_parameters(p, parameters);
    for (int k = 0; k < MOST_FEATURES; k++) {
        features[2 * k] = k < FEATURES ? call_feature_q(p, k + 1) : 0;
        features[2 * k + 1] = k < FEATURES ? call_feature_width(p, k + 1) : 0;
    }
}

GROUP_KERNEL void prepare_sets(global real *table, global real *summaries, global real *constants,
                               Launch launch) {
    uint id = get_local_id(0), index = get_global_id(2);
    global const Set *set = set_at(table, launch, index);
    global real *summary = summaries + set_index(launch, index) * SUMMARY_SIZE;
    uint count = set->outer_count;
    for (int f = 0; f < FACTORS; f++)
        count *= max(set->factor_count[f], 1u);

    real found[MESH_SUMMARY_SIZE] = {0};
    if (set->follows && id == 0) /* a structure factor's mesh is one point */
        follow_form_factor(table + set->values + VALUE_PARAMETERS, summary - SUMMARY_SIZE,
                           set->follows);
    uint first = launch.first_point + id, end = min(count, launch.end_point);
    if (first < end)
        walk_mesh(found, table, set, constants, first, end);
#if GROUP > 1
    local real shared[MESH_SUMMARY_SIZE][GROUP];
    for (uint gap = GROUP / 2; gap > 0; gap /= 2) {
        if (gap >= count)
            continue;
        if (id >= gap && id < 2 * gap)
            for (int k = 0; k < MESH_SUMMARY_SIZE; k++)
                shared[k][id] = found[k];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < gap) {
            real other[MESH_SUMMARY_SIZE];
            for (int k = 0; k < MESH_SUMMARY_SIZE; k++)
                other[k] = shared[k][id + gap];
            merge(found, other);
        }
    }
#endif
    if (id > 0)
        return;
    if (launch.first_point > 0) {
        real earlier[MESH_SUMMARY_SIZE];
        for (int k = 0; k < MESH_SUMMARY_SIZE; k++)
            earlier[k] = summary[k];
        merge(found, earlier);
    }
    if (found[SUMMARY_FAULT] != FAULT_NONE)
        found[SUM_WEIGHT] = 0; /* no later kernel then uses the set */
    if (table[set->values + VALUE_EXTENT] > 0) {
        found[MAX_REACH + REACH_EXTENT] = table[set->values + VALUE_EXTENT];
        found[MAX_REACH + REACH_WIDTH] = table[set->values + VALUE_WIDTH];
    }
    for (int k = 0; k < MESH_SUMMARY_SIZE; k++)
        summary[k] = found[k];
    state_features(summary + SUMMARY_FEATURES, table + set->values + VALUE_PARAMETERS);
}
