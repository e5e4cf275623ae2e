/* A measured 1D curve as the model-free methods take it, with its resolution on the host. */
#pragma once

#include "numeric/panel.h"
#include "sas/grid/resolution.h"

/* q ascends and is above 0, as is dI. A background that is held has been subtracted. */
typedef struct halo_observed {
    const halo_grid *grid;
    const double *q, *I, *dI;
    size_t count;
    bool fits_background;
    const halo_task *task;
} halo_observed;

typedef struct halo_estimate {
    double value, sigma;
} halo_estimate;

/* The first point whose q is no less, or the count. */
size_t halo_observed_at(const halo_observed *data, double q);

/* Zeroed but for its nodes, it changes nothing. */
typedef struct halo_smearing {
    const double *nodes;
    size_t node_count;
    halo_map map;
} halo_smearing;

/* For curves with no frequency above the extent, in Å. The caller frees it, also on failure. */
halo_status halo_smearing_init(halo_smearing *s, const halo_observed *data, double extent,
                               halo_error *err);
void halo_smearing_free(halo_smearing *s);

/* Point i of a curve that is given at the nodes. */
static inline double halo_smeared(const halo_smearing *s, size_t i, const double *values) {
    if (!s->map.rows)
        return values[i];
    const unsigned *row = s->map.rows + 3 * i;
    return halo_dot(values + row[0], s->map.weights.values + row[2], row[1]);
}

/* Whether chi2 is within three sigma of what so many degrees of freedom give. */
static inline bool halo_chi2_is_usual(double chi2, double freedom) {
    return chi2 <= freedom + 3 * sqrt(2 * freedom);
}

/* How many times dI^2 the points from first to end scatter about their neighbours; at least 1. */
double halo_observed_scatter(const halo_observed *data, size_t first, size_t end);
