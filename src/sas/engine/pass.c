/* Sorting jobs into batches.
 *
 * The host must know a particle's reach to choose a plan and to size the launches, but only the
 * device can work that out. So a batch is launched within the bounds of the last call, and a set
 * that turns out not to fit them is run again. With no such guess, or when a wrong one would be
 * costly, a survey comes first. Either way a curve depends only on its own job. */
#include "sas/engine/pass.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/util.h"
#include "sas/engine/batch.h"
#include "sas/engine/diagnose.h"
#include "sas/engine/magnetism.h"
#include "sas/engine/pointwise.h"
#include "sas/engine/radial_table.h"
#include "sas/engine/table/sets.h"

enum {
    MOST_SETS = 1 << 15,  /* of a batch: an axis of a launch */
    MOST_REALS = 1 << 22, /* of a batch's table, or of its curves between stages */
    MOST_RADIUS_TURNS = 28,
    SMALL_RESULT = 256 << 10, /* bytes that come back with the summaries, to save a wait */
};

typedef struct {
    enum { FRESH, SURVEYED, DONE } state;
    size_t start;       /* of its curve in the result */
    halo_bounds bounds; /* once surveyed */
} progress;

typedef struct {
    halo_model *model;
    halo_job *jobs;
    progress *of;
    size_t count, *batched; /* the jobs in the batch in hand */
    const halo_eval_options *options;
    halo_storage *result; /* NULL if only a survey is wanted */
    size_t first_failure;
    halo_error *refusal;
    halo_progress progress;
} pass;

static void find_bounds(const halo_model *model, const halo_job *job,
                        const halo_summaries *summaries, halo_bounds *bounds) {
    for (size_t m = 0; m < model->member_count; m++)
        for (size_t k = 0; k < REACH_COUNT; k++)
            bounds->reach[m][k] = halo_power_of_two_above(summaries->of[m][MAX_REACH + k]);
    halo_extents extents = halo_job_extents(model, job);
    bounds->extent = halo_power_of_two_above(extents.most);
    bounds->typical = halo_power_of_two_above(extents.typical);
    bounds->least_extent = halo_power_of_two_above(extents.least);
    bounds->features = job->nodes.features;
}

static void find_features(const halo_model *model, halo_job *job, const halo_summaries *summaries) {
    job->nodes.features.count = 0;
    for (size_t m = 0; m < model->member_count; m++)
        for (size_t k = SUMMARY_FEATURES; k < SUMMARY_SIZE && halo_job_uses(model, job, m); k += 2)
            halo_features_add(&job->nodes.features, m, summaries->of[m][k],
                              summaries->of[m][k + 1]);
}

static halo_fineness fineness_of(const pass *p, const halo_job *job, const halo_bounds *bounds) {
    if (!job->grid->smeared)
        return (halo_fineness){0};
    if (job->rough > 0 && !job->grid->planar && !job->grid->sesans)
        return (halo_fineness){.tolerance = p->model->work->tolerance, .rough = true};
    return (halo_fineness){.extent = bounds->extent,
                           .typical = bounds->typical,
                           .tolerance = p->model->work->tolerance,
                           .refinement = job->nodes.refinement[KNOB_RESOLUTION],
                           .least_extent = job->grid->open_ended ? bounds->least_extent : 0,
                           .singular = halo_pattern_is_singular(p->model, job),
                           .isotropic = halo_pointwise_takes_all(p->model, job),
                           .features = job->grid->planar ? (halo_features){0} : bounds->features};
}

static bool holds(const pass *p, const halo_bounds *bounds, const halo_bounds *other) {
    bool held = true;
    for (size_t m = 0; m < p->model->member_count; m++)
        for (size_t k = 0; k < REACH_COUNT; k++)
            held = held && other->reach[m][k] <= bounds->reach[m][k];
    return held;
}

static void widen(const pass *p, halo_bounds *bounds, const halo_bounds *other) {
    for (size_t m = 0; m < p->model->member_count; m++)
        for (size_t k = 0; k < REACH_COUNT; k++)
            bounds->reach[m][k] = MAX(bounds->reach[m][k], other->reach[m][k]);
    bounds->extent = MAX(bounds->extent, other->extent);
    bounds->typical = MAX(bounds->typical, other->typical);
    bounds->least_extent = MAX(bounds->least_extent, other->least_extent);
    bounds->features = other->features;
}

static void finish(pass *p, size_t j, halo_status status, const halo_error *why) {
    p->jobs[j].status = status;
    p->of[j].state = DONE;
    p->progress.done += (double)p->jobs[j].grid->count;
    if (status != HALO_OK && j < p->first_failure) {
        p->first_failure = j;
        halo_error_set(p->refusal, status, "%s", why->message);
    }
}

static bool within_limits(const pass *p, const halo_batch *batch, double slack) {
    for (size_t m = 0; m < p->model->member_count; m++) {
        const float *reach = batch->bounds.reach[m];
        if (!halo_within_limit(p->model, m, batch->grid->planar, batch->plan->q_max / slack,
                               reach[REACH_EXTENT], reach[REACH_INNER]))
            return false;
    }
    return true;
}

/* Whether a job's curve must wait for a survey. */
static bool is_unripe(const pass *p, size_t j) {
    const halo_job *job = &p->jobs[j];
    return p->of[j].state == FRESH && (job->rough > 0 || halo_job_needs_extents(p->model, job) ||
                                       (!job->pinned && job->nodes.refinement[KNOB_RADIUS] > 0));
}

/* Gives the batch its first job's bounds and plan; a survey gets no plan. */
static halo_status choose_plan(pass *p, size_t first, halo_batch *batch, halo_error *err) {
    const halo_workspace *work = p->model->work;
    const halo_job *job = &p->jobs[first];
    bool known = p->of[first].state == SURVEYED;
    if (!p->result || (!known && !work->has_guess) || is_unripe(p, first))
        return HALO_OK;
    batch->bounds = known ? p->of[first].bounds : work->guess;
    halo_plan *plan;
    TRY(halo_plan_get(job->grid, work->dev, work->type, fineness_of(p, job, &batch->bounds),
                      known || !job->grid->smeared, p->options->task, &plan, err));
    batch->plan = plan;
    /* diagnose.c checked the true q and extent, but the nodes and bounds are a little larger. */
    if (plan && !within_limits(p, batch, known ? 4 : 1)) {
        batch->plan = NULL;
        if (known)
            return halo_fail(err, HALO_ERANGE,
                             "the resolution reaches q = %g, too high for %s of this size",
                             plan->q_max, p->model->expression);
    }
    return HALO_OK;
}

static bool may_join(const pass *p, const halo_batch *batch, size_t first, size_t j) {
    const halo_job *job = &p->jobs[j];
    if ((batch->table && j != first) || p->of[j].state != p->of[first].state ||
        job->grid != batch->grid || halo_job_is_magnetic(p->model, job) != batch->magnetic ||
        (batch->plan && is_unripe(p, j)))
        return false;
    const halo_bounds *bounds = p->of[j].state == FRESH ? &batch->bounds : &p->of[j].bounds;
    return !batch->plan || halo_fineness_equal(fineness_of(p, job, bounds), batch->plan->fineness);
}

/* Whether the Sets of a job are shared out as the batch's are. The first job decides how. */
static bool shares_alike(halo_batch *batch, Set *sets) {
    bool alike = true;
    for (size_t m = 0; m < batch->model->member_count && batch->plan && !batch->table; m++) {
        const Set *first = &batch->model->work->sets[m];
        if (batch->count > 0 && halo_set_is_like(&sets[m], first)) {
            sets[m].slice = first->slice;
            continue;
        }
        halo_sharing *kept = &batch->sharing[m];
        halo_sharing own =
            halo_batch_share(batch->model, m, &sets[m], batch->plan->nodes, batch->grid->planar);
        if (batch->count == 0)
            *kept = own;
        alike = alike && own.team == kept->team && own.splits == kept->splits;
    }
    return alike;
}

static halo_status weigh(const pass *p, const halo_batch *batch, size_t j, const Set *sets,
                         halo_error *err) {
    halo_job *job = &p->jobs[j];
    job->work = halo_batch_work_of(batch, sets, &p->of[j].bounds);
    if (job->work <= job->rough)
        return HALO_OK;
    job->work = 0;
    return halo_fail(err, HALO_ERANGE, "a curve of %s of this size is too costly for a search",
                     p->model->expression);
}

/* Adds a job and its Sets to the batch, unless it fails or shares its sums in another way. */
static halo_status join(pass *p, halo_batch *batch, size_t j, halo_error *err) {
    halo_workspace *work = p->model->work;
    size_t reals = work->table.count, sets = work->set_count, constants = work->constant_count;
    size_t tiers = work->tier_count;
    const halo_plan *plan = batch->table ? NULL : batch->plan; /* of the meshes */
    halo_set_options options = {p->options->cutoff, plan ? plan->nodes : 0,
                                batch->grid->smeared ? 0 : batch->grid->q_min,
                                plan ? plan->q_max : 0, &p->progress};
    halo_error why;
    halo_status status = halo_sets_add(p->model, &p->jobs[j], &options, &why);
    if (status == HALO_ECANCELLED || halo_is_fault(status))
        return halo_fail(err, status, "%s", why.message);
    if (status == HALO_OK && plan && p->jobs[j].rough > 0)
        status = weigh(p, batch, j, &work->sets[sets], &why);
    if (status == HALO_OK && shares_alike(batch, &work->sets[sets])) {
        work->sets[sets].out =
            (unsigned)(batch->result ? p->of[j].start : batch->count * batch->grid->count);
        p->batched[batch->count++] = j;
        if (p->of[j].state == SURVEYED)
            widen(p, &batch->bounds, &p->of[j].bounds);
        return HALO_OK;
    }
    if (status != HALO_OK)
        finish(p, j, status, &why);
    work->table.count = reals;
    work->set_count = sets;
    work->tier_count = tiers;
    work->constant_count = constants;
    return HALO_OK;
}

static halo_status gather(pass *p, size_t first, halo_batch *batch, halo_error *err) {
    halo_workspace *work = p->model->work;
    work->table.count = work->set_count = work->tier_count = work->constant_count = 0;
    size_t mesh = 0, curves = 0, nodes = batch->plan ? batch->plan->nodes : 0;
    for (size_t j = first; j < p->count && batch->count < MOST_SETS; j++) {
        size_t sets = work->set_count;
        if (may_join(p, batch, first, j))
            TRY(join(p, batch, j, err));
        for (size_t s = sets; s < work->set_count; s++) {
            mesh += work->sets[s].visited;
            curves += nodes * batch->sharing[s - sets].splits;
        }
        if (batch->count == 0 || mesh > HALO_MESH_STRETCH || work->table.count > MOST_REALS ||
            curves * (batch->count + 1) > MOST_REALS * batch->count)
            break;
    }
    return HALO_OK;
}

/* Whether the finer mesh of each of a job's Sets, where it has one, gave the same mean radius. */
static bool radii_agree(const halo_model *model, const Set *sets, const halo_summaries *summaries) {
    const halo_workspace *work = model->work;
    double limit =
        fmax(work->tolerance / 8, 100 * (work->type == HALO_F64 ? DBL_EPSILON : FLT_EPSILON));
    for (size_t m = 0; m < model->member_count; m++) {
        const double *of = summaries->of[m];
        double finer = of[SUM_FINER_RADIUS] / of[SUM_FINER_WEIGHT];
        if (sets[m].has_finer &&
            fabs(of[SUM_RADIUS] / of[SUM_WEIGHT] - finer) > limit * fabs(finer))
            return false;
    }
    return true;
}

/* Sends a job back for a better mean radius. */
static void refine_radius(pass *p, size_t j) {
    halo_error why;
    p->of[j].state = FRESH;
    if (++p->jobs[j].nodes.refinement[KNOB_RADIUS] == MOST_RADIUS_TURNS)
        finish(p, j,
               halo_fail(&why, HALO_ENUMERIC,
                         "the mean effective radius of %s does not converge to %g; expected a "
                         "function which_formula that tells where it jumps, or numbers of points",
                         p->model->expression, p->model->work->tolerance),
               &why);
}

/* Reads the summaries of the batch's set s. Its job is then done, or at least surveyed. */
static void settle(pass *p, const halo_batch *batch, size_t s) {
    halo_workspace *work = p->model->work;
    size_t j = p->batched[s], members = p->model->member_count, size = halo_dtype_size(work->type);
    halo_job *job = &p->jobs[j];
    const char *back = halo_storage_host(work->download);
    halo_summaries summaries;
    halo_dtype_convert(HALO_F64, summaries.of, work->type, back + s * members * SUMMARY_SIZE * size,
                       members * SUMMARY_SIZE);
    const Set *sets = work->sets + s * members;
    if (!job->pinned && job->rough == 0 && !radii_agree(p->model, sets, &summaries)) {
        refine_radius(p, j);
        return;
    }
    for (size_t m = 0; m < members; m++) {
        const double *of = summaries.of[m];
        job->nodes.extent[m] = of[MAX_REACH + REACH_EXTENT];
        job->nodes.width[m] = of[MAX_REACH + REACH_WIDTH];
        if (!job->pinned)
            job->nodes.typical[m] = fmin(
                sets[m].smooth ? of[SUM_EXTENT] / of[SUM_WEIGHT] : INFINITY, job->nodes.extent[m]);
    }
    if (!job->pinned)
        find_features(p->model, job, &summaries);
    halo_bounds *own = &p->of[j].bounds;
    find_bounds(p->model, job, &summaries, own);
    if (job->summaries)
        memcpy(job->summaries->of, summaries.of, members * sizeof *summaries.of);
    bool computed = batch->plan && holds(p, &batch->bounds, own) &&
                    halo_fineness_equal(fineness_of(p, job, own), batch->plan->fineness);
    halo_error why;
    halo_status status =
        halo_verdict(p->model, job, p->options->cutoff, &summaries, computed, &why);
    p->of[j].state = SURVEYED;
    if (status != HALO_OK || !p->result)
        finish(p, j, status, &why);
    if (status != HALO_OK || !computed)
        return;
    if (!batch->result)
        memcpy((char *)halo_storage_host(p->result) + p->of[j].start * size,
               back + (work->set_count * SUMMARY_SIZE + s * job->grid->count) * size,
               job->grid->count * size);
    finish(p, j, HALO_OK, NULL);
}

static halo_status run_batch(pass *p, size_t first, halo_error *err) {
    halo_batch batch = {.model = p->model,
                        .grid = p->jobs[first].grid,
                        .magnetic = halo_job_is_magnetic(p->model, &p->jobs[first]),
                        .table = p->jobs[first].table ? p->jobs[first].table->reals : NULL,
                        .result =
                            !p->result || (halo_storage_host(p->result) && !p->model->work->native)
                                ? NULL
                                : p->result};
    halo_error why;
    halo_status status = choose_plan(p, first, &batch, &why);
    if (status == HALO_ERANGE) {
        finish(p, first, status, &why);
        return HALO_OK;
    }
    if (status != HALO_OK)
        return halo_fail(err, status, "%s", why.message);
    TRY(gather(p, first, &batch, err));
    batch.progress = p->progress;
    if (batch.count == 0)
        return HALO_OK;
    if (batch.plan && p->of[first].state == FRESH && !halo_batch_is_short(&batch))
        batch.plan = NULL;
    TRY(halo_batch_run(&batch, err));
    for (size_t s = 0; s < batch.count; s++)
        settle(p, &batch, s);
    return HALO_OK;
}

static halo_status run(pass *p, bool curves, halo_error *err) {
    halo_workspace *work = p->model->work;
    size_t points = 0;
    for (size_t j = 0; j < p->count; j++) {
        p->of[j].state = FRESH;
        p->of[j].start = points;
        points += p->jobs[j].grid->count;
    }
    if (points > INT32_MAX)
        return halo_fail(err, HALO_ERANGE, "the curves have %zu values; the limit is %d", points,
                         INT32_MAX);
    size_t bytes = points * halo_dtype_size(work->type);
    if (curves)
        TRY((bytes <= SMALL_RESULT || work->native ? halo_storage_new_staged : halo_storage_new)(
            p->model->dev, bytes, &p->result, err));
    p->progress = (halo_progress){p->options->task, 0, (double)points};
    halo_bounds all = {0};
    for (size_t j = 0; j < p->count; j++) {
        while (p->of[j].state != DONE) {
            TRY(run_batch(p, j, err));
            TRY(halo_progress_step(&p->progress, 0, err));
        }
        if (p->jobs[j].status == HALO_OK) {
            widen(p, &all, &p->of[j].bounds);
            work->guess = all;
            work->has_guess = true;
        }
    }
    return HALO_OK;
}

halo_status halo_model_pass(halo_model *model, halo_job *jobs, size_t count,
                            const halo_eval_options *options, halo_buffer **out,
                            halo_error *refusal, halo_error *err) {
    pass p = {.model = model,
              .jobs = jobs,
              .count = count,
              .options = options,
              .first_failure = count,
              .refusal = refusal};
    p.of = malloc((count + 1) * sizeof *p.of);
    p.batched = calloc(count + 1, sizeof *p.batched);
    halo_status status = p.of && p.batched ? run(&p, out, err) : halo_fail_memory(err);
    if (status != HALO_OK) /* the next call writes where an upload may still read */
        halo_device_finish(model->work->dev, NULL);
    else if (out)
        status = halo_buffer_view(p.result, 0, model->work->type,
                                  HALO_LIST((size_t)p.progress.total), out, err);
    halo_storage_release(p.result);
    free(p.of);
    free(p.batched);
    return status;
}

halo_status halo_model_pass_values(halo_model *model, halo_job *jobs, size_t count,
                                   const halo_eval_options *options, double *curves,
                                   halo_error *refusal, halo_error *err) {
    halo_buffer *buffer;
    TRY(halo_model_pass(model, jobs, count, options, &buffer, refusal, err));
    return halo_buffer_drain(buffer, curves, err);
}
