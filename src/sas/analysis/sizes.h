/* A distribution of sizes that is free of form. docs/analysis.md has the method. */
#pragma once

#include "sas/analysis/observed.h"

enum { HALO_SIZE_BINS = 80 };

typedef struct halo_sizes {
    /* The caller fills in these. */
    const double *curves; /* one for each bin, at a volume fraction of 1, smeared */
    const double *sizes;  /* the mean of each bin */
    double *curve;        /* zeros, for every point */

    double volume[HALO_SIZE_BINS], dvolume[HALO_SIZE_BINS];
    halo_estimate volfraction, volume_mean, background;
    double freedom;
} halo_sizes;

halo_status halo_sizes_find(const halo_observed *data, halo_sizes *found, halo_error *err);
