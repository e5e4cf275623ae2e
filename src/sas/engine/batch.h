/* A batch: the Sets in a model's workspace, run with one upload and, if it is short, one wait. */
#pragma once

#include "sas/engine/workspace.h"
#include "sas/grid/plan.h"

/* How the sum for one point is shared out: among team work-items of a group, in parts groups. */
typedef struct halo_sharing {
    unsigned team, splits;
} halo_sharing;

typedef struct halo_batch {
    halo_model *model;
    const halo_grid *grid;
    const halo_plan *plan; /* NULL for a survey, which only fills the summaries */
    size_t count;          /* of parameter sets */
    bool magnetic;         /* they all are, or none is */
    halo_bounds bounds;
    halo_sharing sharing[HALO_MOST_MEMBERS];
    halo_storage *table;  /* the radial table of its one set, or NULL */
    halo_storage *result; /* NULL: the curves come back with the summaries */
    halo_progress progress;
} halo_batch;

/* The program that a member runs in this batch. */
static inline halo_variant halo_batch_variant(const halo_batch *batch, size_t member) {
    bool magnetic = batch->model->work->sets[member].channel_count > 0;
    return magnetic ? VARIANT_MAGNETIC : batch->grid->planar ? VARIANT_2D : VARIANT_1D;
}

/* Sets the slice of a member's Set, and returns its sharing. Both decide the order of its
 * sums, so they depend on nothing but the Set, the device and the number of nodes. */
halo_sharing halo_batch_share(const halo_model *model, size_t member, Set *set, size_t nodes,
                              bool planar);

/* The evaluations of factors that the Sets of one job take on the batch's plan, or more. */
double halo_batch_work_of(const halo_batch *batch, const Set *sets, const halo_bounds *bounds);

/* The most that a member's rule round the c axis is asked for. */
double halo_batch_ring_degree(const halo_batch *batch, size_t member);

/* True if all the members together need no more work than one launch may do. */
bool halo_batch_is_short(const halo_batch *batch);

/* Leaves the summaries in the workspace's download and, if result is NULL, then the curves. */
halo_status halo_batch_run(const halo_batch *batch, halo_error *err);

/* Queues a member's average kernel over the points, sets and outputs that launch names, in as many
 * launches as keeps each one short. progress is the share of the batch that this is, from and to.
 */
halo_status halo_batch_average(const halo_batch *batch, Launch launch, halo_storage *qx,
                               halo_storage *qy, halo_storage *out, const double progress[2],
                               halo_error *err);
