/* The inside of a search: the tables that every engine reads, and the sums that it adds to. */
#pragma once

#include <math.h>

#include "dock/search.h"
#include "kernels/dock/layout.h"

_Static_assert(HALO_DOCK_MOST_RESTRAINTS == MOST_RESTRAINTS, "a level has 8 bits");

/* At tile T, the ligand's brick b meets the receptor's cell T + b, and adds to lane i the bits that
 * it shares with window i. */
typedef struct halo_dock_cell {
    uint64_t windows[64];
    uint64_t any; /* of their bits */
    int position; /* in the lattice */
    int bits;     /* that are set in all of them */
} halo_dock_cell;

/* Those of a volume that are not empty, roughly the densest first. */
typedef struct halo_dock_cells {
    halo_dock_cell *at;
    size_t count, capacity;
} halo_dock_cells;

struct halo_dock {
    halo_dock_info info;
    Plan plan;
    halo_dock_cells core, surface;
    uint8_t *ligand; /* a cube round its centre, out to LIGAND_MARGIN beyond the reach */

    /* The points of the restraints, then of the residues. The ligand's are from its centre. */
    Position *receptor_points;
    double (*ligand_points)[3];
    Shell shells[HALO_DOCK_MOST_RESTRAINTS];

    halo_dock_rotation *rotations;
    double unit; /* of weight in the sums: a power of two at which none can overflow */

    /* One array holds the counts; then for each level from min_level the contacts, the receptor's
     * first; then for each the occupancy, tile by tile. Each is of that level alone. */
    uint64_t *sums, *contacts, *occupancy;
    size_t sum_count;
    uint8_t *map, *done; /* one array too */

    bool keeps_poses;
    halo_dock_pose *poses;
    size_t pose_count, pose_capacity;
};

static inline size_t voxel_count(const Plan *plan) {
    return (size_t)plan->shape.x * (size_t)plan->shape.y * (size_t)plan->shape.z;
}

/* Of the grid of halo_dock_occupancy. */
static inline Point widened_shape(const Plan *plan) {
    return plus(plan->shape, times((Point){2, 2, 2}, plan->reach));
}

static inline size_t ligand_side(const Plan *plan) {
    return 2 * (size_t)(plan->reach + LIGAND_MARGIN) + 1;
}

static inline size_t analysed_levels(const Plan *plan) {
    return (size_t)plan->restraints + 1 - (size_t)plan->min_level;
}

static inline uint64_t rotation_weight(const halo_dock *dock, size_t rotation) {
    return (uint64_t)round(dock->rotations[rotation].weight / dock->unit);
}

static inline halo_status check_stop(const halo_task *task, halo_error *err) {
    return halo_task_step(&(halo_task){.cancel = task ? task->cancel : NULL}, 0, 0, err);
}

/* Checks a problem, and fills in all of a zeroed search but its volumes and its sums. */
halo_status halo_dock_plan(halo_dock *dock, const halo_dock_problem *problem, halo_error *err);

halo_status halo_dock_volumes(halo_dock *dock, const halo_dock_problem *problem,
                              const halo_task *task, halo_error *err);

/* One of the rotations, and the ligand's points under it. */
void halo_dock_turn(const halo_dock *dock, size_t rotation, Turn *turn, Position *points);

/* The part of a search that one call does. */
typedef struct halo_dock_range {
    size_t first, count;
    const halo_task *task;
} halo_dock_range;

/* Weighs the counts of a rotation into the sums. One thread at a time. */
void halo_dock_add_counts(halo_dock *dock, size_t rotation, const uint32_t *counts);

/* Likewise keeps its complexes, if the problem asks for them. */
halo_status halo_dock_add_poses(halo_dock *dock, size_t rotation, const Hit *hits, size_t count,
                                halo_error *err);

typedef struct halo_vectors halo_vectors; /* dock/counters.h */

halo_status halo_dock_on_threads(halo_dock *dock, const halo_vectors *vectors, size_t threads,
                                 const halo_dock_range *range, halo_error *err);
halo_status halo_dock_on_device(halo_dock *dock, halo_device *dev, const halo_dock_range *range,
                                halo_error *err);

/* The most bytes that one thread needs, and that the machine has. */
size_t halo_dock_thread_bytes(const Plan *plan);
size_t halo_dock_host_bytes(void);
