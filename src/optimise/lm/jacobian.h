/* A Jacobian by differences, with all its columns asked for at once. */
#pragma once

#include "optimise/lm/lm.h"

typedef struct halo_difference {
    double floor;    /* the least step that has moved the residuals clear of their noise */
    double up, down; /* the steps in hand; one may be 0 */
    bool wanted, no_up, no_down;
    int tries;
} halo_difference;

typedef struct halo_jacobian {
    const halo_lm_problem *problem;
    halo_difference *columns;
    double *matrix; /* by columns */
} halo_jacobian;

/* True for residuals in f32. A forward difference then has three digits, too few for the
 * uncertainties, so differences are central. */
static inline bool halo_is_coarse(const halo_lm_problem *problem) {
    return problem->epsilon > 1e-10;
}

/* False for the residuals of a point that was refused. */
bool halo_all_finite(const double *values, size_t count);

/* The size of an unknown, for steps and distances. */
double halo_typical_size(const halo_lm_problem *problem, const double *x, size_t j);

void halo_jacobian_begin(halo_jacobian *jac);
size_t halo_jacobian_ask(halo_jacobian *jac, const double *x, double *points);

/* True when every column is there; otherwise ask again. */
bool halo_jacobian_tell(halo_jacobian *jac, const double *base, const double *residuals);
