#include "sas/fit/fitting.h"

#include <math.h>
#include <string.h>

#include "core/threads.h"
#include "core/util.h"
#include "optimise/lm/jacobian.h"
#include "sas/engine/idle_settings.h"
#include "sas/fit/scale_background.h"

typedef struct {
    halo_lm *lm;
    halo_base *bases;
    double *residuals;  /* of as many points as the stepper may ask for */
    double *refused;    /* the last point that had no curve */
    halo_status status; /* of its step on a thread */
} runner;

typedef struct {
    halo_fit *fits;
    runner *runners;
    halo_request *requests; /* one for each fit; its count is 0 once that has ended */
    size_t count;
    halo_grid **grids; /* those that differ */
    size_t grid_count, grid_capacity;
    const halo_task *task;
    bool tied; /* a tie runs only on the caller's thread */
} driver;

static halo_status share_grid(driver *d, halo_grid **grid, halo_error *err) {
    for (size_t k = d->grid_count; k-- > 0;) {
        if (halo_grid_equal(d->grids[k], *grid)) {
            *grid = d->grids[k];
            return HALO_OK;
        }
    }
    TRY(halo_grow((void **)&d->grids, &d->grid_capacity, d->grid_count + 1, sizeof(halo_grid *),
                  err));
    d->grids[d->grid_count++] = *grid;
    return HALO_OK;
}

static halo_status begin(driver *d, const halo_fit *fit, runner *r, halo_error *err) {
    const halo_objective *o = fit->objective;
    size_t n = o->count, m = halo_objective_rows(o);
    TRY(halo_bases_new(o, &r->bases, err));
    d->tied |= o->tie != NULL;
    double squares = 0, epsilon = 1e-15;
    for (size_t p = 0; p < o->part_count; p++) {
        const halo_data *data = o->parts[p].data;
        for (size_t i = 0; i < data->grid->count; i++)
            squares += o->parts[p].weight * pow(data->I[i] / data->dI[i], 2);
        if (o->parts[p].model->options.precision != HALO_F64)
            epsilon = 3e-7;
        TRY(share_grid(d, &r->bases[p].grid, err));
    }
    if (!(r->residuals = malloc((2 * m + 1) * n * sizeof *r->residuals)))
        return halo_fail_memory(err);
    r->refused = memcpy(r->residuals + 2 * m * n, o->start, n * sizeof *o->start);
    halo_lm_problem problem = {.n = n,
                               .m = m,
                               .start = o->start,
                               .min = o->min,
                               .max = o->max,
                               .epsilon = epsilon,
                               .magnitude = sqrt(squares),
                               .most_steps = fit->most_steps,
                               .growth = o->growth,
                               .small = o->small};
    return halo_lm_new(&problem, &r->lm, err);
}

static halo_status tell(const driver *d, runner *r, const halo_request *request, halo_error *err) {
    const halo_objective *o = request->objective;
    if (!request->nearby) {
        TRY(halo_solve_linear(request, halo_lm_trial(r->lm), d->task, err));
        if (!halo_all_finite(r->residuals, halo_objective_rows(o)))
            memcpy(r->refused, request->points, o->count * sizeof *r->refused);
    }
    halo_lm_tell(r->lm, r->residuals);
    return HALO_OK;
}

/* Solving for scale and background needs no new curve, so only memory can fail. */
static void tell_untied(void *user, size_t k) {
    const driver *d = user;
    if (d->requests[k].count > 0)
        d->runners[k].status = tell(d, &d->runners[k], &d->requests[k], NULL);
}

static halo_status tell_all(driver *d, halo_error *err) {
    if (!d->tied)
        halo_threads_for(d->count, tell_untied, d, false);
    for (size_t k = 0; k < d->count; k++) {
        if (d->tied && d->requests[k].count > 0)
            TRY(tell(d, &d->runners[k], &d->requests[k], err));
        if (d->runners[k].status != HALO_OK)
            return halo_fail_memory(err);
    }
    return HALO_OK;
}

static halo_status advance(driver *d, halo_error *err) {
    for (;;) {
        size_t asked = 0;
        double steps = 0, most_steps = 0;
        for (size_t k = 0; k < d->count; k++) {
            const runner *r = &d->runners[k];
            halo_request *request = &d->requests[k];
            *request = (halo_request){
                .objective = d->fits[k].objective, .residuals = r->residuals, .bases = r->bases};
            asked += request->count = halo_lm_ask(r->lm, &request->points, &request->nearby);
            steps += (double)halo_lm_progress(r->lm)->steps;
            most_steps += (double)d->fits[k].most_steps;
        }
        if (asked == 0)
            return HALO_OK;
        TRY(halo_requests_answer(d->requests, d->count, d->task, NULL, err));
        TRY(tell_all(d, err));
        TRY(halo_task_step(d->task, steps, most_steps, err));
    }
}

static void take_result(void *user, size_t index) {
    const driver *d = user;
    halo_fit *fit = &d->fits[index];
    const runner *r = &d->runners[index];
    const halo_lm_state *state = halo_lm_progress(r->lm);
    size_t n = fit->objective->count;
    fit->outcome = state->started ? state->outcome : LM_NO_START;
    fit->steps = state->steps;
    fit->evaluations = state->evaluations;
    memcpy(fit->best, state->x, n * sizeof *state->x);
    memcpy(fit->residuals, state->residuals,
           halo_objective_rows(fit->objective) * sizeof *state->residuals);
    for (size_t k = 0; k < n * n; k++)
        fit->covariance[k] = NAN;
    if (fit->outcome != LM_RUNNING && fit->outcome != LM_NO_START)
        halo_lm_covariance(r->lm, fit->covariance, fit->idle);
}

/* Idle settings only now, as a free width may start at 0. The engine explains one refusal in a
 * call, so a refused point is computed again, alone. */
static halo_status explain(halo_fit *fit, const runner *r, const halo_task *task, halo_error *err) {
    const halo_objective *o = fit->objective;
    if (o->rough > 0)
        return HALO_OK;
    for (size_t p = 0; p < o->part_count && fit->outcome != LM_NO_START; p++) {
        halo_job job = {.grid = r->bases[p].grid, .pars = &r->bases[p].pars};
        halo_warn_of_idle(o->parts[p].model, &job, task);
    }
    if (fit->outcome != LM_BLOCKED && fit->outcome != LM_NO_START)
        return HALO_OK;
    halo_error_set(&fit->refusal, HALO_ENUMERIC, "chi2 is not finite");
    halo_request request = {
        .objective = o, .points = r->refused, .count = 1, .residuals = r->residuals};
    return halo_requests_answer(&request, 1, task, &fit->refusal, err);
}

static void compare(halo_fit *fit, const runner *r) {
    halo_integrated *found = &fit->integrated;
    *found = (halo_integrated){.tried = true};
    for (size_t i = 0, rows = halo_objective_rows(fit->objective); i < rows; i++) {
        found->chi2 += r->residuals[i] * r->residuals[i];
        found->distance += pow(r->residuals[i] - fit->residuals[i], 2);
    }
    found->shift = halo_lm_shift(r->lm, r->residuals, &found->unknown);
    fit->evaluations++;
}

/* One more point for each fit that has sums, all in one launch. */
static halo_status check_sums(driver *d, halo_error *err) {
    for (size_t k = 0; k < d->count; k++) {
        const halo_fit *fit = &d->fits[k];
        halo_base *bases = d->runners[k].bases;
        d->requests[k] =
            (halo_request){.objective = fit->objective,
                           .points = fit->best,
                           .count = fit->outcome != LM_NO_START && fit->objective->rough == 0 &&
                                    halo_bases_have_sums(fit->objective, bases),
                           .residuals = d->runners[k].residuals,
                           .bases = bases,
                           .integrated = true};
    }
    TRY(halo_requests_answer(d->requests, d->count, d->task, NULL, err));
    for (size_t k = 0; k < d->count; k++)
        if (d->requests[k].count > 0)
            compare(&d->fits[k], &d->runners[k]);
    return HALO_OK;
}

static halo_status drive(driver *d, halo_error *err) {
    for (size_t k = 0; k < d->count; k++)
        TRY(begin(d, &d->fits[k], &d->runners[k], err));
    halo_status status = advance(d, err);
    halo_threads_for(d->count, take_result, d, false);
    for (size_t k = 0; k < d->count && status == HALO_OK; k++)
        status = explain(&d->fits[k], &d->runners[k], d->task, err);
    return status == HALO_OK ? check_sums(d, err) : status;
}

halo_status halo_fits_run(halo_fit *fits, size_t count, const halo_task *task, halo_error *err) {
    driver d = {.fits = fits,
                .runners = calloc(count + 1, sizeof *d.runners),
                .requests = calloc(count + 1, sizeof *d.requests),
                .count = count,
                .task = task};
    halo_status status = d.runners && d.requests ? drive(&d, err) : halo_fail_memory(err);
    for (size_t k = 0; k < count && d.runners; k++) {
        halo_lm_free(d.runners[k].lm);
        free(d.runners[k].bases);
        free(d.runners[k].residuals);
    }
    free(d.runners);
    free(d.requests);
    free((void *)d.grids);
    return status;
}
