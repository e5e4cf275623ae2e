/* A job as the Sets that kernels/sas/layout.h describes. */
#pragma once

#include "sas/engine/job.h"
#include "sas/engine/workspace.h"

/* The points that one launch prepares; a CPU takes up to 100 ns each. */
enum { HALO_MESH_STRETCH = 1 << 19 };

typedef struct halo_set_options {
    double cutoff;
    size_t nodes;        /* 0 if only the summaries are wanted */
    double q_min, q_max; /* of the nodes */
    const halo_progress *progress;
} halo_set_options;

/* Adds a Set for each member, with its rows and tiers, to the model's workspace. */
halo_status halo_sets_add(halo_model *model, const halo_job *job, const halo_set_options *options,
                          halo_error *err);

/* Whether two Sets of a member are the same amount of work. */
static inline bool halo_set_is_like(const Set *a, const Set *b) {
    bool like = a->most.outer_count == b->most.outer_count &&
                a->most.turn_count == b->most.turn_count && a->channel_count == b->channel_count;
    for (int f = 0; f < MOST_FACTORS; f++)
        like = like && a->most.factor_count[f] == b->most.factor_count[f];
    return like;
}
