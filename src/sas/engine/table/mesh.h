/* Writing one member's meshes into the workspace's table. mesh.c writes the rows, cuts.c finds
 * where the physics is not smooth, and tiers.c decides how many points each q takes. */
#pragma once

#include "sas/engine/job.h"
#include "sas/engine/workspace.h"

enum { HALO_MOST_MESH = 1 << 24 };

/* The masks have a bit for each of the member's parameters, and the arrays an entry. The points of
 * each are those of the workspace. */
typedef struct halo_mesher {
    halo_model *model;
    halo_workspace *work;
    const halo_job *job;
    const halo_progress *progress;
    size_t m;
    const halo_definition *def;
    double cutoff;

    uint64_t dispersed;  /* the sizes, and in 2D the angles */
    uint64_t integrated; /* those that have an axis and a demand, and whose points follow these */
    halo_axis axes[HALO_MOST_PARAMETERS];
    halo_demand demands[HALO_MOST_PARAMETERS];

    /* The sizes along which the physics has a cut, from the outermost integral in. Their points
     * depend on one another, so they are in seeds: a weight, all the sizes, and a share each. */
    uint64_t coupled;
    uint8_t order[HALO_MOST_PARAMETERS];
    unsigned radius_mode; /* or 0, if the cuts of the effective radius do not matter */
    halo_reals seeds;
} halo_mesher;

/* Fills in all but the demands, and finds the points of each parameter that is no axis. The caller
 * frees from->seeds.values, also on failure. */
halo_status halo_mesher_init(halo_mesher *from, halo_model *model, const halo_job *job, size_t m,
                             double cutoff, const halo_progress *progress, halo_error *err);

static inline double halo_mesher_value(const halo_mesher *from, size_t i) {
    return from->job->pars->value[from->model->members[from->m].slot[i]];
}

/* Where size i stands in a row that has these sizes. */
static inline size_t halo_column_of(uint64_t sizes, size_t i) {
    return 1 + (size_t)__builtin_popcountll(sizes & (BIT(i) - 1));
}

/* How a mesh is laid out, as bits. */
enum {
    MESH_FLAT = 1,   /* every size is in the outer rows */
    MESH_PRUNED = 2, /* rows too light to count are left out */
    MESH_TURNED = 4, /* it has the turns, if the member takes them */
};

/* Writes the product of the points and the seeds. */
halo_status halo_mesh_write(const halo_mesher *from, unsigned how, Mesh *mesh, halo_error *err);

/* The points that prepare visits. */
size_t halo_mesh_visited(const Mesh *mesh);

/* Decides which sizes are coupled, and their order, which starts with first if that is one. */
halo_status halo_cuts_couple(halo_mesher *from, unsigned radius_mode, int first, halo_error *err);

/* Makes the seeds for the demands as they stand, as far as that many of the coupled sizes. The last
 * of these is left with its points at the last seed before. */
halo_status halo_cuts_seed(halo_mesher *from, size_t depth, halo_error *err);

/* Gives a Set whose member integrates a distribution its own mesh, and the tiers for so many nodes
 * from q_min to q_max, if there are any. */
halo_status halo_tiers_add(halo_mesher *from, size_t nodes, double q_min, double q_max, Set *set,
                           halo_error *err);

/* One flat mesh of the sizes, which serves from q_min to q_max and for the effective radius. */
halo_status halo_tiers_flat(halo_mesher *from, unsigned radius_mode, double q_min, double q_max,
                            Mesh *mesh, halo_error *err);
