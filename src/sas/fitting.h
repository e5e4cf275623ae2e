/* Fitting a model to a measurement: the driver between the stepper and the engine. */
#ifndef HALO_SAS_FITTING_H
#define HALO_SAS_FITTING_H

#include "fit/lm.h"
#include "sas/engine.h"
#include "sas/measurement.h"

typedef struct halo_fit_problem {
    halo_model *model;
    const halo_measurement *measurement;
    const halo_pars *fixed;
    size_t count;                        /* of unknowns */
    const halo_setting *const *settings; /* that each unknown is, or NULL for a variable */
    const double *start, *min, *max;
    /* May be NULL. Sets the tied values from the unknowns. HALO_EINVAL refuses the point, and any
     * other failure ends the fit. */
    halo_status (*tie)(void *user, const double *x, halo_pars *pars, halo_error *err);
    void *user;
    double cutoff;
    halo_multiple multiple;
    size_t most_steps;
    const halo_task *task;
} halo_fit_problem;

/* The caller provides the arrays. */
typedef struct halo_fit_result {
    double *best, *covariance; /* count, and count by count */
    double *curve, *residuals; /* at each row; a residual is (curve - I)/dI */
    double chi2;
    halo_lm_outcome outcome;
    size_t evaluations;
    halo_error refusal; /* the last point that had no curve */
} halo_fit_result;

halo_status halo_fit_run(const halo_fit_problem *problem, halo_fit_result *result, halo_error *err);

#endif
