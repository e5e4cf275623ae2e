/* The distribution of distances within a particle. docs/analysis.md has the method. */
#pragma once

#include "sas/analysis/observed.h"

enum { HALO_PAIR_POINTS = 201 };

typedef struct halo_distances {
    /* The caller fills in these. */
    double held_dmax; /* or NaN */
    double *curve;    /* zeros, for every point */

    size_t count; /* of r, p and dp */
    double r[HALO_PAIR_POINTS], p[HALO_PAIR_POINTS], dp[HALO_PAIR_POINTS];
    halo_estimate dmax, rg, I0, background; /* rg is NaN if its square is negative */
    double freedom;
    double surprise; /* -2 log(evidence) of the best Dmax, up to a constant of the data */
} halo_distances;

halo_status halo_distances_find(const halo_observed *data, halo_distances *found, halo_error *err);
