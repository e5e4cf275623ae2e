/* Which lanes of a tile meet a restraint, and so which level each has.
 * Compiled both as C and as OpenCL C, after layout.h. */
#ifndef HALO_DOCK_DISTANCES_H
#define HALO_DOCK_DISTANCES_H

/* From a point of the receptor to one of the turned ligand, at a tile's first lane. */
static inline Position gap_at(Point tile, Position receptor, Position ligand) {
    const int64_t side = (int64_t)4 << POSITION_BITS;
    return (Position){tile.x * side + ligand.x - receptor.x, tile.y * side + ligand.y - receptor.y,
                      tile.z * side + ligand.z - receptor.z};
}

/* The bits of a position that its square has no room for. */
#define LOW_BITS (POSITION_BITS - SQUARE_BITS / 2)

static inline uint64_t distance_at(int64_t gap, int half_voxels) {
    return (uint64_t)llabs(gap + ((int64_t)half_voxels << (POSITION_BITS - 1)));
}

/* It errs by under 2 in its last place. */
static inline uint64_t square(uint64_t length) {
    uint32_t high = (uint32_t)(length >> LOW_BITS), low = (uint32_t)length & ((1U << LOW_BITS) - 1);
    return (uint64_t)high * high + ((uint64_t)high * low >> (LOW_BITS - 1));
}

/* Adds the bounds of one axis's share of the squared distance, over a tile. */
static inline void widen(Shell *bounds, int64_t gap) {
    const uint32_t radius = 3U << (SQUARE_BITS / 2 - 1);
    uint32_t middle = (uint32_t)(distance_at(gap, 3) >> LOW_BITS);
    uint32_t least = (middle > radius ? middle : radius) - radius, most = middle + radius + 1;
    bounds->least += (uint64_t)least * least;
    bounds->most += (uint64_t)most * most;
}

/* The lanes at which the distance is within the shell. */
static inline uint64_t lanes_within(Position gap, Shell shell) {
    Shell bounds = {0, 0};
    widen(&bounds, gap.x);
    widen(&bounds, gap.y);
    widen(&bounds, gap.z);
    if (bounds.least > shell.most || bounds.most < shell.least)
        return 0;
    if (bounds.least >= shell.least && bounds.most <= shell.most)
        return ~(uint64_t)0;
    uint64_t x[4], y[4], z[4], lanes = 0, thickness = shell.most - shell.least;
    UNROLLED
    for (int i = 0; i < 4; i++) {
        x[i] = square(distance_at(gap.x, 2 * i));
        y[i] = square(distance_at(gap.y, 2 * i));
        z[i] = square(distance_at(gap.z, 2 * i)) - shell.least; /* too near wraps to too far */
    }
    UNROLLED
    for (int lane = 63; lane >= 0; lane--)
        lanes += lanes + (x[lane & 3] + y[lane >> 2 & 3] + z[lane >> 4] <= thickness);
    return lanes;
}

static inline void raise_levels(Levels *levels, uint64_t lanes) {
    UNROLLED
    for (int i = 0; i < 8; i++) {
        levels->words[i] ^= lanes;
        lanes &= ~levels->words[i];
    }
}

/* Those of the lanes that have the level of the first. */
static inline Hit first_hit(const Levels *levels, Point tile, uint64_t lanes) {
    Hit hit = {lanes, tile, 0};
    UNROLLED
    for (int i = 0; i < 8; i++) {
        int set = (levels->words[i] & lanes & -lanes) != 0;
        hit.lanes &= set ? levels->words[i] : ~levels->words[i];
        hit.level |= set << i;
    }
    return hit;
}

#endif
