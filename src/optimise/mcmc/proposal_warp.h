/* Coordinates u in which a curved cloud of points x is straighter.
 *
 * The values that cannot be negative may be taken by their logarithms, which straightens a ridge
 * along which a product of their powers is constant. Then one coordinate may be bent: it is counted
 * from the curve that the other values predict for it, as contrast and size do for a scale. Unlike
 * the parts of a mixture, that curve leads on past the end of the points that it was fitted to.
 *
 * Without logarithms a ridge of products, and without the bend a banana, does not converge in 10000
 * steps; with them they take 1700 and 300. */
#pragma once

#include <stdbool.h>

#include "core/error.h"

typedef struct halo_warp halo_warp;

/* It starts as u = x. min, the lower bounds, is borrowed. The caller frees *out with free. */
halo_status halo_warp_new(size_t n, const double *min, halo_warp **out, halo_error *err);

void halo_warp_reset(halo_warp *warp); /* to u = x */

/* Takes note of count rows of n values, for the next choices. */
void halo_warp_survey(halo_warp *warp, const double *points, size_t count);

/* Takes logarithms or not, and bends the coordinate that gains the most by it, if any does. */
void halo_warp_choose(halo_warp *warp, bool logarithmic);

/* To u, which may be x, and back in place. Both return log |dx / du|. A value of 0 or less that has
 * a logarithm taken gives a u that is not finite. */
double halo_warp_enter(const halo_warp *warp, const double *x, double *u);
double halo_warp_leave(const halo_warp *warp, double *u);
