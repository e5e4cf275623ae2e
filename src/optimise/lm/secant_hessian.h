/* The part of the Hessian that Gauss-Newton leaves out, S = sum of r_i r_i'', learnt from the steps
 * (Dennis, Gay and Welsch, ACM TOMS 7, 348). Measured data leave residuals large enough that,
 * without it, each step near the minimum gains only a constant share. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Starts zeroed but for n, with zeroed arrays of n by n for the first two and of n for the rest. */
typedef struct halo_secant {
    size_t n;
    double *matrix, *work;
    double *step;            /* the last one */
    double *before, *across; /* the old Jacobian's transpose times the old residuals, and the new */
    bool trusted;            /* it foretold the last step better than Gauss-Newton did */
} halo_secant;

double halo_secant_along(const halo_secant *s, const double *step); /* step' S step */

/* Takes in the last step, now that the gradient J'r after it is known. */
void halo_secant_update(halo_secant *s, const double *gradient);

/* The upper triangle r, with columns a stride apart, and projected stand for J'J = R'R and
 * J'r = R' projected in the listed unknowns. Makes them stand for J'J + S, unless that is not
 * safely positive definite. */
bool halo_secant_augment(halo_secant *s, const int *unknowns, size_t count, double *r,
                         size_t stride, double *projected);
