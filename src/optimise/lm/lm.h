/* Bounded Levenberg-Marquardt as a stepper: ask gives points, and tell takes their residuals.
 * It knows no physics. */
#pragma once

#include <stdbool.h>

#include "core/error.h"

typedef struct halo_lm_problem {
    size_t n, m;                     /* unknowns and residuals; 1 <= n <= m */
    const double *start, *min, *max; /* borrowed; min <= start <= max, and min < max */
    double epsilon;                  /* the relative rounding error of a computed value */
    double magnitude;                /* the norm of the residuals' terms, which that error scales */
    size_t most_steps;
    /* May be NULL. Unless its growth is 0, a step changes an unknown by at most that factor. One
     * that is below small may grow as if it were that, and fall freely. */
    const double *growth, *small;
} halo_lm_problem;

typedef enum {
    LM_RUNNING,
    LM_CONVERGED,
    LM_OUT_OF_STEPS,
    LM_STALLED, /* rounding hides a gain that is still to be had */
    LM_BLOCKED, /* every better point nearby was refused */
    LM_NO_START /* the start was refused */
} halo_lm_outcome;

typedef struct halo_lm_state {
    halo_lm_outcome outcome;
    bool started;                /* there is a best point */
    double *x, *residuals, chi2; /* at the best point so far */
    size_t steps, evaluations;
} halo_lm_state;

typedef struct halo_lm halo_lm;

halo_status halo_lm_new(const halo_lm_problem *problem, halo_lm **out, halo_error *err);
void halo_lm_free(halo_lm *lm); /* accepts NULL */

/* The number of points, at most 2n, and 0 at the end. *nearby says that they are for differences
 * about the last point that was not. */
size_t halo_lm_ask(halo_lm *lm, const double **points, bool *nearby);

/* The point that was asked for, if it is not for a difference. A caller that knows a better one
 * within the bounds may write it here, and tell its residuals. */
double *halo_lm_trial(halo_lm *lm);

/* m residuals for each point. A point is refused by making one of them NaN. */
void halo_lm_tell(halo_lm *lm, const double *residuals);

const halo_lm_state *halo_lm_progress(const halo_lm *lm);

/* At the end: the inverse of J'J, n by n. An unknown that the residuals do not determine has an
 * infinite variance, and NaN in the rest of its row and column; it is idle if it moves none. */
void halo_lm_covariance(halo_lm *lm, double *covariance, bool *idle);

/* After that: how far the minimum would move, to first order, were these its residuals. It is the
 * most for any unknown that is determined and off its bounds, in its sigma; *which is that one. */
double halo_lm_shift(halo_lm *lm, const double *residuals, size_t *which);
