/* What does not depend on q: one work-group walks each of a set's meshes, from launch.first_point
 * to launch.end_point, and adds that to its summary. The call_ and load_ functions are written by
 * src/sas/model/codegen.c from the model's signatures. */

/* A structure factor under a form factor takes that one's mean radius, and the volume fraction of
 * whole particles. Its first two parameters are those. */
INLINE void follow_form_factor(global real *parameters, global const real *form, uint follows) {
    if (follows & FOLLOWS_RADIUS)
        parameters[0] = form[SUM_RADIUS] / form[SUM_WEIGHT];
    if (follows & FOLLOWS_VOLUME && form[SUM_SHELL] > 0)
        parameters[1] *= form[SUM_VOLUME] / form[SUM_SHELL];
}

/* Puts the sizes of a mesh point into p, and returns its weight over all turns. */
INLINE real load_mesh_point(real *p, global const real *table, global const Mesh *mesh, real cutoff,
                            uint point) {
    global const real *outer = table + mesh->outer + point % mesh->outer_count * OUTER_SIZE;
    real weight = outer[0];
    load_outer(p, outer);
#if SEPARABLE
    point /= mesh->outer_count;
#pragma unroll
    for (int f = 0; f < FACTORS; f++) {
        uint count = mesh->factor_count[f], visited = rows_to_visit(count, mesh->ascending, f);
        if (count > 0) {
            uint row = point % visited * (visited < count ? count - 1 : 1);
            weight *= load_factor(f, p, table + mesh->factor[f], row);
            point /= visited;
        }
    }
#endif
    if (cutoff == 0 || mesh->turn_count == 0)
        return weight > cutoff ? weight : 0;
    real kept = 0;
    for (uint t = 0; t < mesh->turn_count; t++) {
        real product = weight * table[mesh->turns + t * TURN_SIZE];
        kept += product > cutoff ? product : 0;
    }
    return kept;
}

INLINE void merge(real *into, const real *from) {
#pragma unroll
    for (int k = 0; k < MESH_SUMMARY_SIZE; k++)
        into[k] = k < MAX_REACH ? into[k] + from[k] : from[k] > into[k] ? from[k] : into[k];
}

INLINE void add_mesh_point(real *found, const real *p, global const real *values, real weight,
                           uint radius_mode) {
    real one[MESH_SUMMARY_SIZE] = {weight, weight * call_volume(p), weight * call_shell_volume(p)};
    if (radius_mode > 0)
        one[SUM_RADIUS] = weight * call_effective_radius(p, radius_mode);
    real extent = call_extent(p) * values[VALUE_WIDER] + values[VALUE_SLACK];
    one[SUM_EXTENT] = weight * extent;
    one[MAX_REACH + REACH_EXTENT] = fmin(extent, (real)INFINITY); /* NaN is refused too */
    one[MAX_REACH + REACH_WIDTH] = call_width(p) * values[VALUE_WIDER] + values[VALUE_SLACK];
    one[MAX_REACH + REACH_INNER] = call_inner_extent(p);
    one[MAX_REACH + REACH_SHARPNESS] = fmin(call_sharpness(p), R(2048));
    merge(found, one);
}

/* Every GROUP-th mesh point from first. Runs of 256 are summed apart, for the sake of f32. A point
 * with no weight still counts for the reach, unless a cutoff has dropped it. */
INLINE void walk_mesh(real *found, global const real *table, global const real *values,
                      global const Mesh *mesh, global real *constants, uint radius_mode, uint first,
                      uint count) {
    real p[PARAMETERS], cutoff = values[VALUE_CUTOFF];
    load_parameters(p, values + VALUE_PARAMETERS);
    for (uint point = first; point < count;) {
        real run[MESH_SUMMARY_SIZE] = {0};
        for (uint end = min(count, point + 256 * GROUP); point < end; point += GROUP) {
            real weight = load_mesh_point(p, table, mesh, cutoff, point);
            if ((cutoff > 0 && !(weight > 0)) || !call_valid(p))
                continue;
            if (!call_prepare(p, constants + mesh->constants + point * CONSTANTS))
                run[SUMMARY_FAULT] = FAULT_SOLVER;
            add_mesh_point(run, p, values, weight, radius_mode);
        }
        merge(found, run);
    }
}

/* Merges what the first count work-items found into the first one's. */
INLINE void merge_group(real *found, uint count, local real (*shared)[GROUP]) {
#if GROUP > 1
    uint id = get_local_id(0);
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
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

/* Keeps of a tier, or of the finer mesh, only what it is walked for. The extent that chooses a plan
 * must not come from a tier, since the plan chooses the tiers. */
INLINE void keep_reach(real *found, bool is_tier, global real *reach, bool first_launch) {
    if (is_tier) {
        reach[TIER_EXTENT] =
            fmax(found[MAX_REACH + REACH_EXTENT], first_launch ? 0 : reach[TIER_EXTENT]);
        reach[TIER_WIDTH] =
            fmax(found[MAX_REACH + REACH_WIDTH], first_launch ? 0 : reach[TIER_WIDTH]);
    } else {
        found[SUM_FINER_WEIGHT] = found[SUM_WEIGHT];
        found[SUM_FINER_RADIUS] = found[SUM_RADIUS];
    }
    for (int k = 0; k < SUM_FINER_WEIGHT; k++)
        found[k] = 0;
    found[MAX_REACH + REACH_EXTENT] = found[MAX_REACH + REACH_WIDTH] = 0;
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
    global const real *values = table + set->values;
    local real shared[MESH_SUMMARY_SIZE][GROUP];
    real found[MESH_SUMMARY_SIZE] = {0};
    if (set->follows && id == 0) /* a structure factor's mesh is one point */
        follow_form_factor(table + set->values + VALUE_PARAMETERS, summary - SUMMARY_SIZE,
                           set->follows);
    /* Tiers matter here only to orientation, and to what the physics prepares or integrates. */
    for (uint k = 0; k <= set->tier_count + set->has_finer; k++) {
        bool is_tier = k > 0 && k <= set->tier_count;
        if (is_tier && !AVERAGED && !INTEGRATES && CONSTANTS == 0)
            continue;
        global const Mesh *mesh = k == 0 ? &set->mesh : tiers_of(table, launch, set) + (k - 1);
        uint count = mesh->outer_count;
        for (int f = 0; f < FACTORS; f++)
            count *= rows_to_visit(mesh->factor_count[f], mesh->ascending, f);
        real own[MESH_SUMMARY_SIZE] = {0};
        uint first = launch.first_point + id, end = min(count, launch.end_point);
        if (first < end)
            walk_mesh(own, table, values, mesh, constants, is_tier ? 0 : set->radius_mode, first,
                      end);
        merge_group(own, count, shared);
        if (k > 0 && id == 0)
            keep_reach(own, is_tier, constants + mesh->constants, launch.first_point == 0);
        merge(found, own);
    }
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
    if (values[VALUE_EXTENT] > 0) {
        found[MAX_REACH + REACH_EXTENT] = values[VALUE_EXTENT];
        found[MAX_REACH + REACH_WIDTH] = values[VALUE_WIDTH];
    }
    for (int k = 0; k < MESH_SUMMARY_SIZE; k++)
        summary[k] = found[k];
    state_features(summary + SUMMARY_FEATURES, values + VALUE_PARAMETERS);
}
