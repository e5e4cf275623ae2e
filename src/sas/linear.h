/* A curve is linear in scale and background, so their best values for a shape cost no launch.
 * Taking them at every trial straightens the valleys along which a size trades against scale. */
#ifndef HALO_SAS_LINEAR_H
#define HALO_SAS_LINEAR_H

#include "sas/objective.h"

/* Moves those unknowns of x to their best values within the bounds. The bases and the residuals
 * must be those of x. Nothing moves if there are ties, which may read them, or if a scale would
 * end on a bound, where the other unknowns might have no gradient. */
halo_status halo_solve_linear(const halo_objective *objective, const halo_base *bases, double *x,
                              const double *residuals, halo_error *err);

#endif
