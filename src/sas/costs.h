/* An objective at a whole population of points. A cost is the sum of the squared residuals, or NaN
 * where the point is refused. */
#ifndef HALO_SAS_COSTS_H
#define HALO_SAS_COSTS_H

#include "sas/objective.h"

halo_status halo_costs_at(const halo_objective *objective, const double *points, size_t count,
                          double *costs, const halo_task *task, halo_error *err);

/* The same, after each point has been moved to its best scales and backgrounds (linear.h). */
halo_status halo_costs_least(const halo_objective *objective, double *points, size_t count,
                             double *costs, const halo_task *task, halo_error *err);

#endif
