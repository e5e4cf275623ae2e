/* Resolution for the points that a plan does not serve, each by an adaptive integral of its own. */
#pragma once

#include "sas/engine/converge.h"

/* What the pattern of a lattice settles for, where the tolerance would take too long. */
#define HALO_LATTICE_TOLERANCE 1e-4

/* Says, once for a model, that it has done so. */
void halo_warn_of_lattice(halo_model *model, const halo_task *task);

/* Whether two values of a job's curve, less the background, differ by more than a tolerance leaves
 * room for. Rounding and underflow are no disagreement. */
bool halo_values_differ(const halo_model *model, const halo_job *job, double a, double b,
                        double tolerance);

bool halo_pattern_is_isotropic(const halo_model *model, const halo_job *job);

/* Whether it may have a pole at q = 0, or no limit there. */
bool halo_pattern_is_singular(const halo_model *model, const halo_job *job);

/* Whether the job's plan may leave some points to halo_pointwise_finish. */
bool halo_pointwise_is_wanted(const halo_model *model, const halo_job *job);

/* Whether every point can be left to it, as a particle too large for any plan needs. */
bool halo_pointwise_takes_all(const halo_model *model, const halo_job *job);

/* The points on which two curves of the job differ by more than the tolerance, but for those that
 * no plan is trusted with. */
size_t halo_pointwise_unsettled(const halo_model *model, const halo_job *job, const double *a,
                                const double *b);

/* Whether so many unsettled points cost less one by one than the next refinement of the plan. */
bool halo_pointwise_pays(const halo_job *job, size_t unsettled);

/* Mends the curve that the job's plan gave, or would have given if it were not too large. HALO_OK
 * means that the job has its status, which *refusal explains. */
halo_status halo_pointwise_finish(halo_model *model, halo_job *job,
                                  const halo_eval_options *options, double *curve,
                                  halo_error *refusal, halo_error *err);
