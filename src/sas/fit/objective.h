/* What a fit minimises: the residuals of its parts, then those of its priors. */
#pragma once

#include "sas/eval.h"
#include "sas/fit/measurement.h"

/* A model and the rows that it is fitted to. A residual is sqrt(weight) (curve - I)/dI. */
typedef struct halo_fit_part {
    halo_model *model;
    const halo_data *data;
    halo_pars fixed;
    const halo_setting *const *settings; /* what each unknown is in this part, or NULL */
    double weight, cutoff;
    halo_multiple multiple;
} halo_fit_part;

/* Everything is borrowed. */
typedef struct halo_objective {
    size_t count; /* of unknowns */
    const double *start, *min, *max;
    const double *prior_mean, *prior_sigma; /* an infinite sigma is no prior */
    /* May be NULL. Not 0 for a scale or background to solve for (scale_background.h). */
    const double *linear;
    const double *growth, *small; /* may be NULL; as in lm.h */
    const halo_fit_part *parts;
    size_t part_count;
    double rough; /* as in a job */
    double *work; /* may be NULL; that of rough curves is added to it */
    /* May be NULL. Sets the tied values in each part's pars. HALO_EINVAL refuses the point, and any
     * other failure ends the work. */
    halo_status (*tie)(void *user, const double *x, halo_pars *pars, halo_error *err);
    void *user;
} halo_objective;

size_t halo_objective_rows(const halo_objective *objective); /* the number of residuals */

/* Takes the weights out of the parts' residuals, and gives their curves end to end. chi2 has a
 * place for each part, and then one for the priors. Returns the rows of the parts. */
size_t halo_objective_unweight(const halo_objective *objective, double *residuals, double *curves,
                               double *chi2);

/* A part at the point about which differences are taken. They keep to its nodes, and those that
 * change only scale, background or another part need no new curve. */
typedef struct halo_base {
    halo_grid *grid; /* the part's, or an equal one, so that many fits can share a launch */
    bool known;
    halo_pars pars;
    halo_nodes nodes;
    double *shape; /* the curve at scale 1, with no background */
} halo_base;

/* One for each part, in one block that the caller frees. */
halo_status halo_bases_new(const halo_objective *objective, halo_base **out, halo_error *err);

/* Whether a part's dispersion at its base is a sum over a number of points. */
bool halo_bases_have_sums(const halo_objective *objective, const halo_base *bases);

typedef struct halo_request {
    const halo_objective *objective;
    const double *points;
    size_t count;
    double *residuals; /* for each point; NaN among them if it is refused */
    halo_base *bases;  /* may be NULL. Unless nearby, the one point becomes the base. */
    bool nearby;
    bool integrated; /* integrals take the place of the sums over a number of points */
} halo_request;

/* Answers the requests with one call of the engine for each model. The task only warns and
 * cancels. *refusal, which may be NULL, explains a point that was refused. */
halo_status halo_requests_answer(const halo_request *requests, size_t count, const halo_task *task,
                                 halo_error *refusal, halo_error *err);
