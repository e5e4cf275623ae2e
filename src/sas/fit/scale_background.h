/* A curve is linear in scale and background, so their best values for a shape cost no launch.
 * Taking them at every trial straightens the valleys along which a size trades against scale. */
#pragma once

#include "sas/fit/objective.h"

/* The request has been answered, and has bases and the one point x. Moves the linear unknowns of x
 * to their best values within the bounds, and answers it again. Nothing moves if x was refused, or
 * if a scale would end on a bound, where the other unknowns might have no gradient. */
halo_status halo_solve_linear(const halo_request *request, double *x, const halo_task *task,
                              halo_error *err);
