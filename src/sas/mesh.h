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

#endif
