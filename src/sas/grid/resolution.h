/* Resolution as nodes and a linear map: the model is computed at bare nodes, and each point of the
 * grid is a weighted sum of them. */
#pragma once

#include <math.h>

#include "core/task.h"
#include "sas/grid/feature.h"
#include "sas/grid/grid.h"

/* All that the nodes depend on, besides the grid. */
typedef struct halo_fineness {
    double extent;  /* the highest frequency in I(q), in Å: a power of two, or 0 */
    double typical; /* likewise, that of a typical particle (halo_nodes); 0 stands for extent */
    double tolerance;
    unsigned refinement; /* each step doubles the nodes */
    /* On an open-ended grid, for a sum: the extent of its smallest term, which may hide under the
     * others' tails until q is high. A power of two, or 0 if the model is no sum. */
    double least_extent;
    unsigned wider;         /* for SESANS: more steps of refinement, which only widen the range */
    double longest;         /* for SESANS: the nodes are the same for every xi up to this; or 0 */
    bool singular;          /* the pattern may be, at q = 0 */
    bool isotropic;         /* so pointwise.c does better where a 2D rule would be large */
    bool rough;             /* in 1D, a fixed number of panels to an octave (halo_job.rough) */
    halo_features features; /* but in 2D, where pointwise.c takes the points that they touch */
} halo_fineness;

/* pointwise.c takes a pixel that may be singular if its rim is at least this share of q. */
#define HALO_NEAR_ZERO 0.7

/* The least_extent of a sum with a term that has no extent. */
#define HALO_UNKNOWN_EXTENT 32.0

static inline bool halo_fineness_equal(halo_fineness a, halo_fineness b) {
    return a.extent == b.extent && a.typical == b.typical && a.tolerance == b.tolerance &&
           a.refinement == b.refinement && a.least_extent == b.least_extent && a.wider == b.wider &&
           a.longest == b.longest && a.singular == b.singular && a.isotropic == b.isotropic &&
           a.rough == b.rough && halo_features_equal(&a.features, &b.features);
}

static inline double halo_fineness_typical(const halo_fineness *f) {
    return f->typical > 0 ? f->typical : f->extent;
}

/* The highest frequency in an isotropic I above q. A distribution of width w damps the fringes that
 * it moves by exp(-(q w)^2/2), so what is left of them to 1e-10 lies within 24/q of the typical. */
static inline double halo_fineness_band(const halo_fineness *f, double q) {
    return q > 0 ? fmin(f->extent, halo_fineness_typical(f) + 24 / q) : f->extent;
}

enum { HALO_SESANS_WEIGHTS = 1 << 24 }; /* the most nodes x points */

/* A run of 2D points whose nodes are on the device at one time. */
typedef struct halo_pixel_run {
    size_t first, count, nodes;
} halo_pixel_run;

typedef struct halo_reals {
    double *values;
    size_t count, capacity;
} halo_reals;

/* Starts zeroed but for task, and the caller frees each array, also on failure.
 * kernels/sas/engine/compose.cl says what they hold. */
typedef struct halo_map {
    halo_task task;   /* only cancels */
    unsigned *rows;   /* three for each point */
    halo_reals nodes; /* the values of q; in 2D, each point's shape */
    halo_reals weights;
    halo_pixel_run *stretches; /* 2D */
    size_t stretch_count, stretch_capacity;
    double q_max; /* of the nodes */
} halo_map;

halo_status halo_resolution_1d(const halo_grid *grid, const halo_fineness *fineness, halo_map *map,
                               halo_error *err);
halo_status halo_resolution_2d(const halo_grid *grid, const halo_fineness *fineness, halo_map *map,
                               halo_error *err);
halo_status halo_sector_map(const halo_grid *grid, const halo_fineness *fineness, halo_map *map,
                            halo_error *err);
halo_status halo_sesans_map(const halo_grid *grid, const halo_fineness *fineness, halo_map *map,
                            halo_error *err);

/* Gives point i of a 2D map the count entries of the weights from first on. */
halo_status halo_map_add_row(halo_map *map, size_t i, unsigned first, unsigned count,
                             halo_error *err);

/* Adds count zeros at the end, and points *added at them until the next call. */
halo_status halo_reals_add(halo_reals *reals, size_t count, double **added, halo_error *err);
