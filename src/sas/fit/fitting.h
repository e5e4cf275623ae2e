/* Least squares for any number of objectives, which advance together and so share launches. */
#pragma once

#include "optimise/lm/lm.h"
#include "sas/fit/objective.h"

/* What integrals would change at the best point, in place of sums over a number of points. */
typedef struct halo_integrated {
    bool tried;
    double chi2,
        distance; /* with the priors, or NaN if it is refused; the residuals' squared change */
    double shift; /* in sigma, of the unknown that would move most */
    size_t unknown;
} halo_integrated;

/* The caller fills in the first two, and provides the arrays. */
typedef struct halo_fit {
    const halo_objective *objective;
    size_t most_steps;
    double *best, *covariance, *residuals;
    bool *idle; /* for each unknown: it moves no residual */
    halo_lm_outcome outcome;
    size_t steps, evaluations;
    halo_error refusal; /* for LM_BLOCKED and LM_NO_START */
    halo_integrated integrated;
} halo_fit;

/* A result does not depend on the other fits. With HALO_ECANCELLED, a fit that was cut short is
 * LM_RUNNING, with its best point and a covariance of NaN; or LM_NO_START, if it had no point. */
halo_status halo_fits_run(halo_fit *fits, size_t count, const halo_task *task, halo_error *err);
