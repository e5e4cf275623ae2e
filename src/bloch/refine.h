/* Refinement: the search for an objective's minimum under constraints, and how well the data hold
 * each parameter. */
#pragma once

#include "bloch/objective.h"
#include "optimise/lbfgs.h"

/* u(-g) is free; is conj u(g); is u(g), and real. All but the first need the objective's mates. */
typedef enum { CONSTRAIN_NONE, CONSTRAIN_HERMITIAN, CONSTRAIN_REAL } halo_constraint;

typedef struct halo_refinement {
    halo_bloch_objective objective;
    halo_constraint constraint;
    bool fixed[BLOCKS]; /* not all of those that it has */
    size_t most_steps;
} halo_refinement;

static inline halo_wanted halo_refinement_wants(const halo_refinement *r) {
    return r->fixed[BLOCK_UG]                ? WANT_NO_UG
           : r->constraint == CONSTRAIN_REAL ? WANT_REAL_UG
                                             : WANT_COMPLEX_UG;
}

/* Moves p onto the constraint, and then to the best point that it finds, also if it is cancelled.
 * out->evaluations is then 0 if it had yet to start. */
halo_status halo_refine(const halo_refinement *refinement, const halo_task *task, double *p,
                        halo_lbfgs_result *out, halo_error *err);

typedef struct halo_evidence {
    size_t unknowns, observations; /* the second are those with a weight */
} halo_evidence;

/* For each parameter, the sum of the squared derivatives of the misfits e, as it moves together
 * with any that is tied to it; 0 if it is fixed. These are estimates, good to about a half. */
halo_status halo_sensitivity(const halo_refinement *refinement, const halo_task *task,
                             const double *p, double *out, halo_evidence *evidence,
                             halo_error *err);
