/* Minimising a smooth function of many unknowns from its gradient, by libLBFGS. It knows no
 * physics. */
#pragma once

#include "core/task.h"

typedef struct halo_lbfgs_problem {
    size_t n; /* unknowns, best in units where the curvatures are alike; the first step is 1 */
    /* HALO_ERANGE refuses a point other than the start. Any other failure ends the search. */
    halo_status (*evaluate)(void *user, const double *x, double *value, double *gradient,
                            halo_error *err);
    void *user;
    size_t most_steps;
    double relative, absolute; /* it has converged once ten steps gain less than their sum */
} halo_lbfgs_problem;

typedef struct halo_lbfgs_result {
    double value;
    size_t steps, evaluations;
    bool converged;
    bool blocked; /* the better points nearby were refused */
} halo_lbfgs_result;

/* Moves x from the start to the best point that it has seen, also if it fails or is cancelled. The
 * start is evaluated whatever the task says. */
halo_status halo_lbfgs_minimise(const halo_lbfgs_problem *problem, const halo_task *task, double *x,
                                halo_lbfgs_result *out, halo_error *err);
