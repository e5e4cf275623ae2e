/* An ensemble of Markov chains as a stepper: ask gives the walkers' proposals, and tell takes their
 * costs. It draws from the density exp(-cost / 2) within bounds. */
#pragma once

#include <stdint.h>

#include "optimise/mcmc/chain.h"

typedef struct halo_ensemble_problem {
    size_t n;                        /* unknowns */
    const double *start, *min, *max; /* borrowed; min <= start <= max, and min < max */
    const double *far;               /* may be NULL; a walker above it has run away */
    double cost;                     /* at the start; finite */
    const double *covariance;        /* a guess, n by n, whose diagonal is finite and above 0 */
    size_t walkers, most_steps;      /* at least 2 and 1 */
    bool until_converged;            /* or else it takes every step */
    uint64_t seed;
} halo_ensemble_problem;

typedef struct halo_ensemble_state {
    size_t steps, evaluations;
    size_t runaway; /* the unknown, counted from 1, whose flight ended the run; or 0 */
} halo_ensemble_state;

/* The later half of the run; the earlier is its warm-up. A draw is n values. They go by step and
 * then by walker, and a long run keeps only every so many steps. */
typedef struct halo_ensemble_draws {
    const double *values, *costs; /* until the next ask */
    size_t steps, every;
    double acceptance;
} halo_ensemble_draws;

typedef struct halo_ensemble halo_ensemble;

halo_status halo_ensemble_new(const halo_ensemble_problem *problem, halo_ensemble **out,
                              halo_error *err);
void halo_ensemble_free(halo_ensemble *ensemble); /* accepts NULL */

/* The number of points, at most one for each walker, and 0 at the end. */
size_t halo_ensemble_ask(halo_ensemble *ensemble, const double **points);

/* A cost for each point, or NaN to refuse it. */
halo_status halo_ensemble_tell(halo_ensemble *ensemble, const double *costs, halo_error *err);

const halo_ensemble_state *halo_ensemble_progress(const halo_ensemble *ensemble);

/* At any time. Before the first step, they are the start. */
halo_ensemble_draws halo_ensemble_result(const halo_ensemble *ensemble);
