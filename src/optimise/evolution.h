/* Differential evolution as a stepper: ask gives a generation of points, and tell takes their
 * costs. It finds the basin of the least cost within a box, and leaves the last digits to lm.h. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/error.h"

typedef struct halo_evolution_problem {
    size_t n;                        /* unknowns */
    const double *start, *min, *max; /* borrowed and finite; min <= start <= max, and min < max */
    size_t population, most_generations; /* at least 4 and 1 */
    uint64_t seed;
} halo_evolution_problem;

typedef struct halo_evolution_state {
    double *x, cost; /* the best so far; the start and infinity until a point has a cost */
    size_t generations, evaluations;
    bool settled; /* it ended because it had no more to gain */
} halo_evolution_state;

typedef struct halo_evolution halo_evolution;

halo_status halo_evolution_new(const halo_evolution_problem *problem, halo_evolution **out,
                               halo_error *err);
void halo_evolution_free(halo_evolution *search); /* accepts NULL */

/* The number of points, at most the population, and 0 at the end. A caller that knows a better
 * point for one, within the bounds, may write it there and tell its cost. The best point is then
 * that one, but the population breeds from its own. */
size_t halo_evolution_ask(halo_evolution *search, double **points);

/* A cost >= 0 for each point, or NaN to refuse it. */
void halo_evolution_tell(halo_evolution *search, const double *costs);

const halo_evolution_state *halo_evolution_progress(const halo_evolution *search);
