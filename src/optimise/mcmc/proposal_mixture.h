/* A mixture of Student's t distributions that is fitted to a cloud of points, and proposes moves
 * within it. One part covers the whole cloud, and the others follow the bends that are left in the
 * coordinates of proposal_warp.h. Without those, a funnel takes 5 times the steps, and a fit of
 * charged micelles does not converge. */
#pragma once

#include "core/error.h"
#include "optimise/random.h"

typedef struct halo_mixture halo_mixture;

/* It starts as one part. covariance is n by n, with a diagonal that is finite and above 0. min,
 * the lower bounds, is borrowed. */
halo_status halo_mixture_new(size_t n, const double *centre, const double *covariance,
                             const double *min, halo_mixture **out, halo_error *err);
void halo_mixture_free(halo_mixture *mixture); /* accepts NULL */

/* Fits it to count >= 1 rows of n values, which it overwrites. They are taken from a cloud with
 * that many different points. Where they have no spread, it narrows. */
void halo_mixture_fit(halo_mixture *mixture, double *points, size_t count, size_t different,
                      halo_random *random);

/* Draws a point, in place of x. Returns Hastings's term: the logarithm of the chance of the move
 * back over that of the move. */
double halo_mixture_propose(halo_mixture *mixture, halo_random *random, const double *x,
                            double *out);
