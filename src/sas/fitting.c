#include "sas/fitting.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sas/idle.h"

typedef struct {
    const halo_fit_problem *problem;
    halo_fit_result *result;
    halo_lm *lm;
    halo_nodes nodes; /* of the last point that was not for a difference */
    /* For as many points as the stepper may ask for. */
    halo_job *jobs;
    size_t *point_of; /* a job's place among the points */
    halo_pars *pars;
    char *pars_memory;
    double *residuals;
} driver;

static halo_status set_point(const halo_fit_problem *p, const double *x, halo_pars *pars,
                             halo_error *err) {
    halo_pars_copy(p->model, pars, p->fixed);
    for (size_t j = 0; j < p->count; j++)
        if (p->settings[j])
            TRY(halo_pars_set_number(p->model, pars, p->settings[j], x[j], err));
    return p->tie ? p->tie(p->user, x, pars, err) : HALO_OK;
}

/* Reads the curves into place from the last, since a point's place is never before its job's. */
static halo_status take_curves(driver *d, halo_buffer *curves, size_t jobs, size_t points,
                               halo_error *err) {
    const halo_measurement *data = d->problem->measurement;
    size_t m = data->grid->count;
    TRY(halo_buffer_get(curves, 0, curves->count, d->residuals, err));
    for (size_t point = points; point-- > 0;) {
        bool has_job = jobs > 0 && d->point_of[jobs - 1] == point;
        jobs -= has_job;
        bool computed = has_job && d->jobs[jobs].status == HALO_OK;
        for (size_t i = 0; i < m; i++)
            d->residuals[point * m + i] =
                computed ? (d->residuals[jobs * m + i] - data->I[i]) / data->dI[i] : NAN;
    }
    return HALO_OK;
}

static halo_status evaluate(driver *d, const double *points, size_t count, bool nearby,
                            halo_error *err) {
    const halo_fit_problem *p = d->problem;
    halo_error *refusal = &d->result->refusal;
    size_t jobs = 0;
    for (size_t k = 0; k < count; k++) {
        halo_status status = set_point(p, points + k * p->count, &d->pars[jobs], refusal);
        if (status == HALO_EINVAL)
            continue;
        if (status != HALO_OK)
            return halo_fail(err, status, "%s", refusal->message);
        d->jobs[jobs] = (halo_job){.grid = p->measurement->grid,
                                   .pars = &d->pars[jobs],
                                   .nodes = d->nodes,
                                   .pinned = nearby};
        d->point_of[jobs++] = k;
    }
    halo_task quiet = p->task ? *p->task : (halo_task){0};
    quiet.progress = NULL; /* a fit's progress is in steps */
    halo_buffer *curves;
    halo_eval_options options = {p->cutoff, &quiet, p->multiple};
    TRY(halo_model_compute(p->model, d->jobs, jobs, &options, &curves, refusal, err));
    if (!nearby && jobs > 0)
        d->nodes = d->jobs[0].nodes;
    halo_status status = take_curves(d, curves, jobs, count, err);
    halo_buffer_free(curves);
    return status;
}

static halo_status drive(driver *d, halo_error *err) {
    const halo_fit_problem *p = d->problem;
    const halo_measurement *data = p->measurement;
    size_t m = data->grid->count;
    for (size_t k = 0; k < 2 * p->count; k++)
        d->pars[k] = halo_pars_init(p->model, d->pars_memory + k * halo_pars_bytes(p->model));
    double squares = 0;
    for (size_t i = 0; i < m; i++)
        squares += pow(data->I[i] / data->dI[i], 2);
    double epsilon = p->model->options.precision == HALO_F64 ? 1e-15 : 3e-7;
    halo_lm_problem stepping = {p->count, m,       p->start,      p->min,
                                p->max,   epsilon, sqrt(squares), p->most_steps};
    TRY(halo_lm_new(&stepping, &d->lm, err));

    const halo_lm_state *state = halo_lm_progress(d->lm);
    const double *points;
    bool nearby;
    for (size_t count; (count = halo_lm_ask(d->lm, &points, &nearby)) > 0;) {
        TRY(halo_task_step(p->task, (double)state->steps, (double)p->most_steps, err));
        TRY(evaluate(d, points, count, nearby, err));
        halo_lm_tell(d->lm, d->residuals);
    }
    halo_fit_result *result = d->result;
    if (state->outcome == LM_NO_START)
        return halo_fail(err, HALO_EINVAL, "the fit cannot start: %s",
                         result->refusal.status ? result->refusal.message : "chi2 is not finite");
    result->outcome = state->outcome;
    result->chi2 = state->chi2;
    result->evaluations = state->evaluations;
    memcpy(result->best, state->x, p->count * sizeof *state->x);
    for (size_t i = 0; i < m; i++) {
        result->residuals[i] = state->residuals[i];
        result->curve[i] = data->I[i] + state->residuals[i] * data->dI[i];
    }
    halo_lm_covariance(d->lm, result->covariance);
    /* Only now, as a free width may start at 0. */
    TRY(set_point(p, result->best, &d->pars[0], err));
    halo_warn_of_idle(p->model, &(halo_job){.grid = data->grid, .pars = &d->pars[0]}, p->task);
    return HALO_OK;
}

static halo_status check(const halo_fit_problem *problem, halo_error *err) {
    const halo_model *model = problem->model;
    size_t m = problem->measurement->grid->count;
    if (model->result_type == HALO_F16)
        return halo_fail(
            err, HALO_EINVAL,
            "precision is \"f16\", which is too coarse for a fit; expected \"f32\" or \"f64\"");
    for (size_t j = 0; j < problem->count; j++) {
        const halo_setting *setting = problem->settings[j];
        if (setting && model->parameters[setting->parameter].whole)
            return halo_fail(
                err, HALO_EINVAL,
                "%s is free, but %s is a whole number, which a fit cannot vary; expected it fixed",
                setting->name, model->parameters[setting->parameter].name);
    }
    if (problem->count == 0 || m < problem->count)
        return halo_fail(err, HALO_EINVAL,
                         "the fit has %zu free values and %zu rows; expected at least one value, "
                         "and a row for each",
                         problem->count, m);
    if (m * problem->count > (size_t)1 << 29)
        return halo_fail(err, HALO_ERANGE,
                         "the fit has %zu free values and %zu rows; expected a product under 2^29",
                         problem->count, m);
    return HALO_OK;
}

halo_status halo_fit_run(const halo_fit_problem *problem, halo_fit_result *result,
                         halo_error *err) {
    TRY(check(problem, err));
    size_t m = problem->measurement->grid->count, most = 2 * problem->count;
    result->refusal.status = HALO_OK;
    driver d = {.problem = problem,
                .result = result,
                .jobs = calloc(most, sizeof *d.jobs),
                .point_of = calloc(most, sizeof *d.point_of),
                .pars = calloc(most, sizeof *d.pars),
                .pars_memory = calloc(most, halo_pars_bytes(problem->model)),
                .residuals = calloc(most * m, sizeof *d.residuals)};
    halo_status status = d.jobs && d.point_of && d.pars && d.pars_memory && d.residuals
                             ? drive(&d, err)
                             : halo_fail_memory(err);
    halo_lm_free(d.lm);
    free(d.jobs);
    free(d.point_of);
    free(d.pars);
    free(d.pars_memory);
    free(d.residuals);
    return status;
}
