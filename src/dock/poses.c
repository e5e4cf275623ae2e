/* The complexes themselves, for a caller that has more to ask of them than their number. */
#include "core/util.h"
#include "dock/tables.h"

/* A pose has its rotation, its voxel and its level, from the highest bits down. */
enum { VOXEL_SHIFT = 8, ROTATION_SHIFT = VOXEL_SHIFT + 32 };

static halo_status check_count(size_t count, halo_error *err) {
    if (count > HALO_DOCK_MOST_POSES)
        return halo_fail(
            err, HALO_ERANGE,
            "there are over %d poses to score; expected a higher min_level, or a coarser search",
            HALO_DOCK_MOST_POSES);
    return HALO_OK;
}

halo_status halo_dock_add_poses(halo_dock *dock, size_t rotation, const Hit *hits, size_t count,
                                halo_error *err) {
    for (size_t k = 0; k < count && dock->keeps_poses; k++) {
        TRY(check_count(dock->pose_count + (size_t)count_bits(hits[k].lanes), err));
        TRY(GROW(dock->poses, dock->pose_capacity, dock->pose_count + 64, err));
        for (uint64_t lanes = hits[k].lanes; lanes; lanes &= lanes - 1)
            dock->poses[dock->pose_count++] =
                (uint64_t)rotation << ROTATION_SHIFT |
                (uint64_t)voxel_index(&dock->plan, hits[k].tile, lowest_bit(lanes)) << VOXEL_SHIFT |
                (uint64_t)hits[k].level;
    }
    return HALO_OK;
}

const halo_dock_pose *halo_dock_poses(const halo_dock *dock, size_t *count) {
    *count = dock->pose_count;
    return dock->poses;
}

static int ascending(const void *first, const void *second) {
    halo_dock_pose a = *(const halo_dock_pose *)first, b = *(const halo_dock_pose *)second;
    return (a > b) - (a < b);
}

halo_status halo_dock_place_poses(const halo_dock *dock, halo_dock_pose *poses, size_t count,
                                  double (*out)[8], halo_error *err) {
    TRY(check_count(count, err));
    qsort(poses, count, sizeof *poses, ascending);
    for (size_t i = 0; i < count; i++) {
        size_t rotation = poses[i] >> ROTATION_SHIFT, voxel = (uint32_t)(poses[i] >> VOXEL_SHIFT);
        if (rotation >= dock->info.rotations || voxel >= voxel_count(&dock->plan))
            return halo_fail(err, HALO_EINVAL, "a pose is not of this search");
        const double *q = dock->rotations[rotation].q;
        for (int k = 0; k < 4; k++)
            out[i][k] = q[k] / hypot(hypot(q[0], q[1]), hypot(q[2], q[3]));
        for (int a = 0; a < 3; voxel /= dock->info.shape[a++])
            out[i][4 + a] =
                dock->info.origin[a] + dock->info.voxel * (double)(voxel % dock->info.shape[a]);
        out[i][7] = (uint8_t)poses[i];
    }
    return HALO_OK;
}
