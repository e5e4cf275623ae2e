/* Running differential evolution and MCMC on an objective, a whole population of points at a time.
 * A point's cost is the sum of its squared residuals, or NaN where it is refused. */
#pragma once

#include "optimise/evolution.h"
#include "optimise/mcmc/ensemble.h"
#include "sas/fit/objective.h"

typedef struct halo_population {
    const halo_objective *objective;
    const halo_task *task; /* hears of steps, and of no warning */
    double *costs;         /* room for one of each point */
    char warning[1024];    /* the first that the engine gave; it starts empty */
} halo_population;

/* Moves each point to its best scales and backgrounds, and fills in the costs. Unless amplitudes is
 * NULL, those unknowns for which it is not 0 are solved for first (amplitudes.h). */
halo_status halo_population_judge(halo_population *p, double *points, size_t count,
                                  const double *amplitudes, halo_error *err);

/* Each point is moved to its best scales and backgrounds before it is judged. */
halo_status halo_population_evolve(halo_population *p, halo_evolution *evolution, size_t most_steps,
                                   halo_error *err);

/* Fills in the problem's cost, and runs a new ensemble. The caller frees that, also on failure. */
halo_status halo_population_sample(halo_population *p, halo_ensemble_problem *problem,
                                   halo_ensemble **out, halo_error *err);
