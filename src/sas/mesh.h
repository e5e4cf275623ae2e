/* A job's dispersion mesh and rotations, as the rows that kernels/sas/layout.h describes. */
#ifndef HALO_SAS_MESH_H
#define HALO_SAS_MESH_H

#include "sas/job.h"
#include "sas/workspace.h"

enum {
    HALO_MOST_MESH = 1 << 24,
    HALO_MESH_STRETCH =
        1 << 19, /* points that one launch prepares; a CPU takes up to 100 ns each */
};

/* Adds a Set for each member, and its rows, to the model's workspace. */
halo_status halo_mesh_add(halo_model *model, const halo_job *job, double cutoff,
                          const halo_progress *progress, halo_error *err);

/* The points of a Set's mesh of sizes. */
size_t halo_mesh_size(const Set *set);

/* Whether two Sets of a member are the same amount of work. */
static inline bool halo_mesh_is_like(const Set *a, const Set *b) {
    bool like = a->outer_count == b->outer_count && a->turn_count == b->turn_count &&
                a->channel_count == b->channel_count;
    for (int f = 0; f < MOST_FACTORS; f++)
        like = like && a->factor_count[f] == b->factor_count[f];
    return like;
}

#endif
