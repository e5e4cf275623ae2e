/* What every scattering kernel needs: its Set, its position in a curve, and sums across work-items.
 * The host defines GROUP, the size of a work-group, which is 1 on a CPU. */
#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))

INLINE uint set_index(Launch launch, uint set) { return set * launch.members + launch.member; }

INLINE global const Set *set_at(global const real *table, Launch launch, uint set) {
    return (global const Set *)(table + launch.sets) + set_index(launch, set);
}

INLINE global const Mesh *tiers_of(global const real *table, Launch launch, global const Set *set) {
    return (global const Mesh *)((global const Set *)(table + launch.sets) + launch.tiers) +
           set->tiers;
}

INLINE size_t curve_start(Output output, global const Set *set, uint index, uint split,
                          uint points) {
    return output.start +
           (output.result ? set->out : ((size_t)index * output.splits + split) * points);
}

/* Sums a and b over each run of team work-items, in a fixed order, into the first of the run.
 * The whole group must call it. shared holds 2 * GROUP values. */
INLINE void team_sum(realv *a, realv *b, uint team, local realv *shared) {
#if GROUP > 1
    if (team == 1)
        return;
    uint id = get_local_id(0), rank = id & (team - 1);
    for (uint gap = team / 2; gap > 0; gap /= 2) {
        if (rank >= gap && rank < 2 * gap) {
            shared[id] = *a;
            shared[GROUP + id] = *b;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (rank < gap) {
            *a += shared[id + gap];
            *b += shared[GROUP + id + gap];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

/* The last vector of a curve may be short. Missing lanes repeat its last value. */
INLINE realv load_some(global const real *from, uint count) {
    if (LANES == 1 || count >= LANES)
        return load_lanes(from);
    real lane[LANES];
    for (uint i = 0; i < LANES; i++)
        lane[i] = from[min(i, count - 1)];
    return load_lanes(lane);
}

INLINE void store_some(realv value, global real *to, uint count) {
    if (LANES == 1 || count >= LANES) {
        store_lanes(value, to);
        return;
    }
    real lane[LANES];
    store_lanes(value, lane);
    for (uint i = 0; i < count; i++)
        to[i] = lane[i];
}
