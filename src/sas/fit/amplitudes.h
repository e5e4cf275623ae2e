/* The unknowns in which a curve is linear, such as the scales of a sum's terms. They span too many
 * decades to be drawn, so a search for a start solves for them. */
#pragma once

#include "sas/fit/objective.h"

/* Moves the unknowns of x for which amplitudes is not 0 to about their least chi2, within their
 * bounds. None is left at 0, where its term's other values would have no gradient. A point that is
 * refused stays as it is. */
halo_status halo_solve_amplitudes(const halo_objective *o, const double *amplitudes, double *x,
                                  const halo_task *task, halo_error *err);
