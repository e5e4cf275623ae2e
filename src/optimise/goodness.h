/* Whether residuals look like noise. Each test gives the chance that noise alone does as badly. */
#pragma once

#include <stddef.h>

/* Of a chi2 at least so high, with freedom >= 1 degrees of freedom. */
double halo_chi2_chance(double chi2, double freedom);

/* The stretches of residuals that have one sign. A curve that misses the data's shape has few. */
typedef struct halo_runs {
    size_t count;
    double expected, chance; /* of as few */
} halo_runs;

halo_runs halo_runs_of(const double *residuals, size_t count);
