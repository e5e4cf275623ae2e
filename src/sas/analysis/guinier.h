/* Guinier's law, with the range that it holds over. docs/analysis.md has the method. */
#pragma once

#include "sas/analysis/observed.h"

typedef struct halo_guinier {
    /* The caller fills in these. */
    int dimensions;               /* in which the particle is endless: 0, 1 or 2 */
    bool curvature;               /* false fits the textbook line */
    bool keeps_first, keeps_last; /* that line runs from the first point; to the last */
    double *curve;                /* room for every point; filled from first to end */

    halo_estimate rg, I0;
    halo_estimate volume; /* of correlation, for a globule */
    size_t first, end;
    double freedom;
    bool aggregated, repelled;
} halo_guinier;

halo_status halo_guinier_fit(const halo_observed *data, halo_guinier *found, halo_error *err);
