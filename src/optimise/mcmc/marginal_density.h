/* The density of one or two values, from their finite draws, for a corner plot. */
#pragma once

#include <stddef.h>

/* Counts the draws in each of bins equal parts of min to max, over the greatest count. */
void halo_marginal_histogram(const double *x, size_t count, double min, double max, double *heights,
                             size_t bins);

enum { MARGINAL_SIDE = 48 };

/* A smoothed density on a grid that is sheared to lie along the draws, so that it resolves even a
 * very thin ridge. The cell in row v and column u is at
 *     x = x0 + dx u,  y = y0 + shear u + dy v. */
typedef struct halo_marginal {
    double x0, dx, y0, dy, shear;
    double density[MARGINAL_SIDE][MARGINAL_SIDE];
    double counts[MARGINAL_SIDE][MARGINAL_SIDE], total; /* total includes draws off the grid */
} halo_marginal;

void halo_marginal_of(const double *x, const double *y, size_t count, halo_marginal *out);

/* The density whose contour encloses that share of the draws. */
double halo_marginal_level(const halo_marginal *marginal, double share);
