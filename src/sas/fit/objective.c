#include "sas/fit/objective.h"

#include <math.h>
#include <string.h>

#include "core/threads.h"
#include "core/util.h"

size_t halo_objective_rows(const halo_objective *objective) {
    size_t rows = 0;
    for (size_t p = 0; p < objective->part_count; p++)
        rows += objective->parts[p].data->grid->count;
    for (size_t j = 0; j < objective->count; j++)
        rows += isfinite(objective->prior_sigma[j]) != 0;
    return rows;
}

size_t halo_objective_unweight(const halo_objective *objective, double *residuals, double *curves,
                               double *chi2) {
    size_t row = 0;
    for (size_t p = 0; p < objective->part_count; p++, chi2++) {
        const halo_data *data = objective->parts[p].data;
        double root = sqrt(objective->parts[p].weight);
        *chi2 = 0;
        for (size_t i = 0; i < data->grid->count; i++, row++) {
            *chi2 += pow(residuals[row] /= root, 2);
            curves[row] = data->I[i] + residuals[row] * data->dI[i];
        }
    }
    *chi2 = 0;
    for (size_t i = row, end = halo_objective_rows(objective); i < end; i++)
        *chi2 += residuals[i] * residuals[i];
    return row;
}

halo_status halo_bases_new(const halo_objective *objective, halo_base **out, halo_error *err) {
    const halo_fit_part *parts = objective->parts;
    size_t count = objective->part_count, bytes = 0;
    for (size_t p = 0; p < count; p++)
        bytes += halo_pars_bytes(parts[p].model) + parts[p].data->grid->count * sizeof(double);
    halo_base *bases = *out = malloc(count * sizeof *bases + bytes + 1);
    if (!bases)
        return halo_fail_memory(err);
    char *memory = (char *)(bases + count);
    for (size_t p = 0; p < count; p++) {
        bases[p] = (halo_base){.grid = parts[p].data->grid,
                               .pars = halo_pars_init(parts[p].model, memory)};
        bases[p].shape = (double *)(memory + halo_pars_bytes(parts[p].model));
        memory = (char *)(bases[p].shape + bases[p].grid->count);
    }
    return HALO_OK;
}

static bool is_sum(const halo_model *model, const halo_pars *pars, size_t slot) {
    const halo_dispersion *d = &pars->dispersion[slot];
    return d->count > 1 && d->width > 0 && d->type != PD_ARRAY && !model->parameters[slot].whole;
}

/* The far tail of a wide lognormal can cost a thousand curves, so it is cut at twice the sum's
 * reach. What lies beyond matters only if what lies within already does. */
static void integrate(halo_dispersion *d) {
    d->count = PD_UNSET;
    if (d->nsigma == PD_UNSET && halo_pd_is_logarithmic(d->type))
        d->nsigma = 2 * halo_pd_usual_nsigma(d->type);
}

bool halo_bases_have_sums(const halo_objective *objective, const halo_base *bases) {
    for (size_t p = 0; p < objective->part_count; p++)
        for (size_t i = 0; i < objective->parts[p].model->first_magnetic; i++)
            if (is_sum(objective->parts[p].model, &bases[p].pars, i))
                return true;
    return false;
}

/* One part at one point. */
typedef struct {
    const halo_objective *objective;
    const halo_fit_part *part;
    halo_base *base;
    bool nearby, done;
    double scale, *residuals;
    const double *shape; /* that the engine has just given */
} curve;

/* Where a request's curves start, and the memory of their pars. */
typedef struct {
    size_t curve, byte;
} cursor;

/* The first three lists have an entry for each curve. */
typedef struct {
    curve *curves;
    halo_pars *pars;
    halo_job *jobs;
    const halo_request *requests;
    cursor *starts;
    char *pars_memory;
    size_t count;
    double *shapes;
    size_t shape_capacity;
    halo_task task;
    halo_error *refusal;
} answering;

/* The engine gives only the shape: every curve is linear in scale and background. */
static void take_shape(curve *c, const halo_pars *pars, const double *shape) {
    const halo_data *data = c->part->data;
    double background = data->grid->no_background ? 0 : pars->value[PARAMETER_BACKGROUND];
    double root = sqrt(c->part->weight);
    for (size_t i = 0; i < data->grid->count; i++)
        c->residuals[i] =
            shape ? root * (c->scale * shape[i] + background - data->I[i]) / data->dI[i] : NAN;
    c->done = true;
}

static bool has_shape_of_base(const curve *c, const halo_pars *pars) {
    const size_t first = PARAMETER_BACKGROUND + 1;
    return c->base && c->base->known &&
           memcmp(pars->value + first, c->base->pars.value + first,
                  halo_pars_bytes(c->part->model) - first * sizeof *pars->value) == 0;
}

static halo_status set_point(const halo_objective *o, const double *x, halo_pars *pars,
                             halo_error *err) {
    for (size_t p = 0; p < o->part_count; p++) {
        const halo_fit_part *part = &o->parts[p];
        for (size_t j = 0; j < o->count; j++)
            if (part->settings[j])
                TRY(halo_pars_set_number(part->model, &pars[p], part->settings[j], x[j], err));
    }
    return o->tie ? o->tie(o->user, x, pars, err) : HALO_OK;
}

/* Lists the point's curves, and answers those that need no launch. */
static halo_status add_point(answering *a, cursor *at, const halo_request *request, const double *x,
                             double *residuals, halo_error *err) {
    const halo_objective *o = request->objective;
    halo_pars *pars = a->pars + at->curve;
    for (size_t p = 0; p < o->part_count; p++) {
        pars[p] = halo_pars_init(o->parts[p].model, a->pars_memory + at->byte);
        halo_pars_copy(o->parts[p].model, &pars[p], &o->parts[p].fixed);
        at->byte += halo_pars_bytes(o->parts[p].model);
    }
    halo_error why;
    halo_status status = set_point(o, x, pars, &why);
    if (status != HALO_OK)
        halo_error_set(status == HALO_EINVAL ? a->refusal : err, status, "%s", why.message);
    if (status != HALO_OK && status != HALO_EINVAL)
        return status;
    for (size_t p = 0; p < o->part_count; residuals += o->parts[p++].data->grid->count) {
        curve *c = &a->curves[at->curve++];
        *c = (curve){.objective = o,
                     .part = &o->parts[p],
                     .base = request->bases ? &request->bases[p] : NULL,
                     .nearby = request->nearby,
                     .scale = pars[p].value[PARAMETER_SCALE],
                     .residuals = residuals};
        pars[p].value[PARAMETER_SCALE] = 1;
        for (size_t i = 0; i < c->part->model->first_magnetic && request->integrated; i++)
            if (is_sum(c->part->model, &pars[p], i))
                integrate(&pars[p].dispersion[i]);
        if (status != HALO_OK || has_shape_of_base(c, &pars[p]))
            take_shape(c, &pars[p], status == HALO_OK ? c->base->shape : NULL);
    }
    for (size_t j = 0; j < o->count; j++)
        if (isfinite(o->prior_sigma[j]))
            *residuals++ = (x[j] - o->prior_mean[j]) / o->prior_sigma[j];
    return HALO_OK;
}

static bool goes_with(const curve *c, const halo_fit_part *part) {
    const halo_multiple *a = &c->part->multiple, *b = &part->multiple;
    return !c->done && c->part->model == part->model && c->part->cutoff == part->cutoff &&
           a->probability == b->probability && a->coverage == b->coverage &&
           a->q_limit == b->q_limit;
}

static void take_job(void *user, size_t j) {
    const answering *a = user;
    const halo_job *job = &a->jobs[j];
    curve *c = &a->curves[job->pars - a->pars];
    const double *shape = c->shape;
    take_shape(c, job->pars, job->status == HALO_OK ? shape : NULL);
    if (!c->base || c->nearby || job->status != HALO_OK)
        return;
    c->base->known = true;
    c->base->nodes = job->nodes;
    halo_pars_copy(c->part->model, &c->base->pars, job->pars);
    memcpy(c->base->shape, shape, job->grid->count * sizeof *shape);
}

/* Computes that curve, and the later ones that go with it. */
static halo_status compute_from(answering *a, size_t first, halo_error *err) {
    const halo_fit_part *part = a->curves[first].part;
    size_t jobs = 0, points = 0;
    for (size_t k = first; k < a->count; k++) {
        const curve *c = &a->curves[k];
        if (!goes_with(c, part))
            continue;
        a->jobs[jobs] = (halo_job){.grid = c->base ? c->base->grid : c->part->data->grid,
                                   .pars = &a->pars[k],
                                   .pinned = c->nearby,
                                   .rough = c->objective->rough,
                                   .no_background = true};
        if (c->base && c->nearby)
            a->jobs[jobs].nodes = c->base->nodes;
        points += a->jobs[jobs++].grid->count;
    }
    TRY(GROW(a->shapes, a->shape_capacity, points, err));
    halo_eval_options options = {part->cutoff, &a->task};
    halo_buffer *shapes;
    TRY(halo_model_compute(part->model, a->jobs, jobs, &options, &part->multiple, &shapes,
                           a->refusal, err));
    TRY(halo_buffer_drain(shapes, a->shapes, err));
    for (size_t j = 0, start = 0; j < jobs; start += a->jobs[j++].grid->count) {
        curve *c = &a->curves[a->jobs[j].pars - a->pars];
        c->shape = a->shapes + start;
        if (c->objective->work)
            *c->objective->work += a->jobs[j].work;
    }
    halo_threads_for(jobs, take_job, a, false);
    return HALO_OK;
}

static halo_status add_request(answering *a, size_t k, halo_error *err) {
    const halo_request *r = &a->requests[k];
    size_t n = r->objective->count, rows = r->count ? halo_objective_rows(r->objective) : 0;
    for (size_t i = 0; i < r->count; i++)
        TRY(add_point(a, &a->starts[k], r, r->points + i * n, r->residuals + i * rows, err));
    return HALO_OK;
}

/* Only a tie can fail, or needs the caller's thread. */
static void add_untied(void *a, size_t k) { add_request(a, k, NULL); }

static halo_status answer(answering *a, size_t count, halo_error *err) {
    bool in_turn = a->refusal;
    for (size_t k = 0; k < count; k++)
        in_turn |= a->requests[k].objective->tie != NULL;
    if (!in_turn)
        halo_threads_for(count, add_untied, a, false);
    for (size_t k = 0; k < count && in_turn; k++)
        TRY(add_request(a, k, err));
    for (size_t k = 0; k < a->count; k++)
        if (!a->curves[k].done)
            TRY(compute_from(a, k, err));
    return HALO_OK;
}

halo_status halo_requests_answer(const halo_request *requests, size_t count, const halo_task *task,
                                 halo_error *refusal, halo_error *err) {
    answering a = {.requests = requests,
                   .starts = malloc(count * sizeof *a.starts + 1),
                   .task = task ? *task : (halo_task){0},
                   .refusal = refusal};
    size_t bytes = 0;
    for (size_t k = 0; k < count && a.starts; k++) {
        const halo_request *r = &requests[k];
        a.starts[k] = (cursor){a.count, bytes};
        for (size_t p = 0; r->count > 0 && p < r->objective->part_count; p++, a.count += r->count)
            bytes += r->count * halo_pars_bytes(r->objective->parts[p].model);
    }
    a.task.progress = NULL;
    a.curves = malloc(a.count * sizeof *a.curves + 1);
    a.jobs = malloc(a.count * sizeof *a.jobs + 1);
    a.pars = malloc(a.count * sizeof *a.pars + bytes + 1);
    a.pars_memory = a.pars ? (char *)(a.pars + a.count) : NULL;
    halo_status status =
        a.starts && a.curves && a.jobs && a.pars ? answer(&a, count, err) : halo_fail_memory(err);
    free(a.starts);
    free(a.curves);
    free(a.jobs);
    free(a.pars);
    free(a.shapes);
    return status;
}
