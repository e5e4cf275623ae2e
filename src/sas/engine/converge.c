/* Converging the integrals whose nodes cannot be counted beforehand: a distribution of a size with
 * no known stretch, an average over orientation by a user's extent, and resolution over a curve
 * with no band limit, such as a structure factor.
 *
 * Each such integral has a knob that adds to its nodes. A round computes a job as it stands, and
 * once more for each knob turned; it turns those that changed the curve, until none does. Small
 * jobs go through their rounds side by side, in one pass a round. Once few points still change with
 * the resolution's knob, they are left to pointwise.c. */
#include "sas/engine/converge.h"

#include <math.h>
#include <string.h>

#include "core/util.h"
#include "sas/engine/pass.h"
#include "sas/engine/pointwise.h"
#include "sas/engine/terms.h"
#include "sas/engine/workspace.h"

/* 1.5^26 times the points for a size or an extent, 2^8 times the nodes for resolution, and 2^14
 * times the reach in q for SESANS. */
enum { MOST_SIZE_TURNS = 26, MOST_RESOLUTION_TURNS = 8, MOST_SESANS_TURNS = 14 };

/* An integral that takes so many turns is not smooth. It then converges slowly, and two results may
 * agree by chance, so it takes three. A lattice settles for less instead. */
enum { MANY_TURNS = 5 };

/* If it is still 300 times out after these, the turns that are left will not do. */
enum { HOPELESS_TURNS = 14 };

/* With more points than these, SESANS runs out of weights while a curve may well converge. */
enum { MANY_LENGTHS = 200 };

enum { GROUP_POINTS = 1 << 16 }; /* of the jobs that go side by side */

static size_t find_knobs(const halo_model *model, halo_job *job, uint8_t knobs[KNOB_COUNT]) {
    bool band_limited = !job->grid->open_ended;
    if (job->pinned || (job->rough > 0 && !job->grid->sesans))
        return 0;
    size_t count = job->table ? 0 : halo_job_assign_knobs(model, job, knobs);
    for (size_t m = 0; m < model->member_count; m++)
        band_limited &= model->members[m].def.band_limited || !halo_job_uses(model, job, m);
    if (job->grid->smeared && !band_limited)
        knobs[count++] = KNOB_RESOLUTION;
    return count;
}

/* A job on its way. */
typedef struct {
    halo_job *job;
    uint8_t knobs[KNOB_COUNT];
    size_t count;
    size_t first; /* the trial that the next round starts with: 0, or 1 if the curve is known */
    bool ended;
    double *curve;
    uint64_t agreed;  /* a bit for each knob whose last turn changed nothing */
    size_t unsettled; /* the points that the last turn of the resolution's knob changed */
} climber;

typedef struct {
    halo_model *model;
    halo_subtask
        progress; /* how many rounds a job will take is not known, so it counts whole jobs */
    halo_eval_options options;
    climber *group;
    halo_job *trials;
    double *curves, *tried; /* of the group, and of its trials */
    size_t group_capacity, trial_capacity, curve_capacity, tried_capacity;
    halo_error why; /* of a job that goes alone */
} refiner;

/* The highest q on which any point depends where two curves differ, or -1 if they agree. */
static double highest_unsettled(const refiner *r, const halo_job *job, const double *a,
                                const double *b, double tolerance) {
    const halo_grid *grid = job->grid;
    double highest = -1;
    for (size_t i = 0; i < grid->count; i++) {
        if (!halo_values_differ(r->model, job, a[i], b[i], tolerance))
            continue;
        if (grid->sesans ||
            halo_grid_at(grid, GRID_SLIT_LENGTH, i) + halo_grid_at(grid, GRID_SLIT_WIDTH, i) > 0)
            return INFINITY;
        highest = fmax(highest,
                       halo_grid_length(grid, i) + 3 * fmax(halo_grid_at(grid, GRID_DQ, i),
                                                            halo_grid_at(grid, GRID_DQ_PERP, i)));
    }
    return highest;
}

static halo_status give_up(refiner *r, const climber *c, uint8_t knob) {
    const halo_model *model = r->model;
    const halo_job *job = c->job;
    if (knob == KNOB_RESOLUTION && job->grid->sesans && job->status == HALO_ERANGE &&
        job->grid->count > MANY_LENGTHS)
        return halo_fail(
            &r->why, HALO_ERANGE,
            "the SESANS integral of %s at %zu points reaches the limit of %d nodes x points "
            "before it converges; expected fewer points in a grid, or a larger tolerance",
            model->expression, job->grid->count, HALO_SESANS_WEIGHTS);
    if (knob == KNOB_RESOLUTION && job->grid->open_ended)
        return halo_fail(&r->why, HALO_ENUMERIC,
                         "the SESANS integral of %s does not converge to %g; expected a finite "
                         "q_range, a larger tolerance, or a curve that falls faster than q^-2",
                         model->expression, model->work->tolerance);
    if (knob == KNOB_RESOLUTION)
        return halo_fail(&r->why, HALO_ENUMERIC,
                         "the resolution integral of %s does not converge to %g", model->expression,
                         model->work->tolerance);
    if (knob == KNOB_EXTENT)
        return halo_fail(&r->why, HALO_ENUMERIC,
                         "the average of %s over orientation does not converge to %g; expected "
                         "physics that is smooth in the direction of q, and a true extent",
                         model->expression, model->work->tolerance);
    const char *name = model->parameters[job->nodes.refined[knob]].name;
    return halo_fail(
        &r->why, HALO_ENUMERIC,
        "the integral over the distribution of %s does not converge to %g; expected "
        "one that stops short of where the model is infinite or too sharp, as %s_pd_nsigma or "
        "another %s_pd_type may, or a number of points",
        name, model->work->tolerance, name, name);
}

/* r->why explains the first that fails. A job of several passes goes alone. */
static halo_status run_trials(refiner *r, size_t count, halo_error *err) {
    if (!halo_job_goes_by_terms(r->model, &r->trials[0]))
        return halo_model_pass_values(r->model, r->trials, count, &r->options, r->tried, &r->why,
                                      err);
    halo_error *why = &r->why;
    for (size_t t = 0; t < count; t++) {
        TRY(halo_terms_pass(r->model, &r->trials[t], &r->options,
                            r->tried + t * r->trials[t].grid->count, why, err));
        why = r->trials[t].status == HALO_OK ? why : NULL;
    }
    return HALO_OK;
}

static void adopt(climber *c, const halo_job *trial, const double *curve) {
    *c->job = *trial;
    memcpy(c->curve, curve, trial->grid->count * sizeof *curve);
}

/* Returns true if the knob is turned. */
static bool turn_resolution(refiner *r, climber *c, const halo_job *trial, const double *curve) {
    halo_job *job = c->job;
    uint8_t *turns = &job->nodes.refinement[KNOB_RESOLUTION];
    if (trial->status == HALO_ERANGE && *turns >= 2) {
        job->nodes.pointwise = true;
        return false;
    }
    if ((job->status = trial->status) != HALO_OK) {
        ++*turns; /* so that a job which is pinned to these nodes fares the same */
        return false;
    }
    size_t before = c->unsettled;
    c->unsettled = halo_pointwise_unsettled(r->model, job, c->curve, curve);
    if (c->unsettled == 0)
        return false;
    ++*turns;
    job->nodes.pointwise = halo_pointwise_pays(job, MAX(before, c->unsettled));
    return true;
}

static bool is_lattice_jitter(const halo_model *model, const halo_job *job, size_t knob) {
    for (const halo_member *m = model->members;
         m < model->members + model->member_count && knob < KNOB_RADIUS; m++)
        for (size_t a = 0; a < 3 && m->def.own_average; a++)
            if (m->def.angles[a] >= 0 && m->slot[m->def.angles[a]] == job->nodes.refined[knob])
                return true;
    return false;
}

/* What one knob may leave undone. In f32 the tolerance is already near to rounding. */
static double knob_tolerance(const refiner *r, const climber *c, bool slow) {
    const halo_workspace *work = r->model->work;
    return work->type == HALO_F64 ? work->tolerance / (double)c->count / (slow ? 3 : 1)
                                  : work->tolerance;
}

/* For any other knob. Returns 0 if it is left, 1 if the job is now as its trial, and else 2. */
static size_t turn_knob(refiner *r, climber *c, uint8_t knob, const halo_job *trial,
                        const double *curve) {
    halo_job *job = c->job;
    uint8_t *turns = &job->nodes.refinement[knob];
    bool slow = knob < KNOB_RADIUS && *turns >= MANY_TURNS, agreed = c->agreed & BIT(knob);
    bool loose = slow && is_lattice_jitter(r->model, job, knob),
         computed = trial->status == HALO_OK;
    double tolerance = knob_tolerance(r, c, slow && !loose);
    double highest = computed ? highest_unsettled(r, job, c->curve, curve, tolerance) : INFINITY;
    if (loose && highest >= 0 && computed) {
        halo_warn_of_lattice(r->model, r->options.task);
        tolerance = fmax(tolerance, HALO_LATTICE_TOLERANCE);
        highest = highest_unsettled(r, job, c->curve, curve, tolerance);
    }
    bool hopeless = slow && computed && *turns >= HOPELESS_TURNS &&
                    highest_unsettled(r, job, c->curve, curve, 300 * tolerance) >= 0;
    if (highest < 0 ? !slow || loose || agreed : agreed && trial->status == HALO_ERANGE)
        return 0;
    c->agreed = (c->agreed & ~BIT(knob)) | (highest < 0 ? BIT(knob) : 0);
    unsigned most = knob != KNOB_RESOLUTION ? MOST_SIZE_TURNS
                    : job->grid->open_ended ? MOST_SESANS_TURNS
                                            : MOST_RESOLUTION_TURNS;
    bool spares = false;
    if (knob < KNOB_RADIUS)
        spares = halo_job_refine_below(job, knob, highest < 0 ? INFINITY : highest);
    else
        ++*turns;
    job->status = trial->status;
    if (job->status == HALO_ERANGE || *turns == most || hopeless)
        job->status = give_up(r, c, knob);
    return 1 + spares;
}

/* Turns the knobs that changed the curve. If there was one, its trial is the next round's base. */
static void judge(refiner *r, climber *c, const halo_job *trials, const double *curves) {
    halo_job *job = c->job;
    size_t points = job->grid->count, turned = 0, last = 0;
    if (c->first == 0) {
        adopt(c, trials++, curves);
        curves += points;
    }
    for (size_t t = 0; t < c->count && job->status == HALO_OK; t++) {
        uint8_t knob = c->knobs[t];
        size_t steps = knob == KNOB_RESOLUTION && !job->grid->sesans
                           ? turn_resolution(r, c, &trials[t], curves + t * points)
                           : turn_knob(r, c, knob, &trials[t], curves + t * points);
        turned += steps;
        last = steps > 0 ? t : last;
    }
    c->ended = turned == 0 || job->status != HALO_OK;
    c->first = turned == 1;
    bool pointwise = job->nodes.pointwise;
    if (!c->ended && turned == 1)
        adopt(c, &trials[last], curves + last * points);
    job->nodes.pointwise = pointwise;
    c->count -= pointwise && c->count > 0 && c->knobs[c->count - 1] == KNOB_RESOLUTION;
}

/* One round for the group. *count is the number of its trials, and 0 at the end. */
static halo_status climb(refiner *r, size_t members, size_t *count, halo_error *err) {
    size_t points = *count = 0;
    for (const climber *c = r->group; c < r->group + members; c++) {
        for (size_t t = c->first; t <= c->count && !c->ended; t++) {
            TRY(GROW(r->trials, r->trial_capacity, *count + 1, err));
            halo_job *trial = &r->trials[(*count)++];
            *trial = *c->job;
            if (t > 0)
                trial->nodes.refinement[c->knobs[t - 1]]++;
            points += trial->grid->count;
        }
    }
    if (*count == 0)
        return HALO_OK;
    TRY(GROW(r->tried, r->tried_capacity, points, err));
    TRY(run_trials(r, *count, err));
    const halo_job *trials = r->trials;
    const double *curves = r->tried;
    for (climber *c = r->group; c < r->group + members; c++) {
        size_t own = c->ended ? 0 : c->count + 1 - c->first;
        if (own > 0)
            judge(r, c, trials, curves);
        trials += own;
        curves += own * c->job->grid->count;
    }
    return HALO_OK;
}

/* Leaves the jobs' curves in r->curves, and their statuses. */
static halo_status converge(refiner *r, halo_job *jobs, size_t count, size_t points,
                            halo_error *err) {
    TRY(GROW(r->group, r->group_capacity, count, err));
    TRY(GROW(r->curves, r->curve_capacity, points, err));
    for (size_t j = 0, start = 0; j < count; start += jobs[j++].grid->count) {
        climber *c = &r->group[j];
        *c = (climber){.job = &jobs[j], .curve = r->curves + start};
        if (!jobs[j].pinned && !jobs[j].table)
            jobs[j].nodes = (halo_nodes){0};
        c->count = find_knobs(r->model, &jobs[j], c->knobs);
    }
    for (size_t trials = 1; trials > 0;)
        TRY(climb(r, count, &trials, err));
    for (climber *c = r->group; c < r->group + count; c++)
        if (c->job->status == HALO_OK || c->count == 0 || c->knobs[0] == KNOB_RESOLUTION)
            TRY(halo_pointwise_finish(r->model, c->job, &r->options, c->curve, &r->why, err));
    return HALO_OK;
}

static halo_status converge_all(refiner *r, halo_job *jobs, size_t count, halo_buffer *out,
                                halo_error *refusal, halo_error *err) {
    for (size_t first = 0, end = 0, start = 0; first < count; first = end) {
        size_t points = jobs[end++].grid->count;
        while (end < count && points + jobs[end].grid->count <= GROUP_POINTS &&
               !halo_job_goes_by_terms(r->model, &jobs[first]) &&
               !halo_job_goes_by_terms(r->model, &jobs[end]))
            points += jobs[end++].grid->count;
        TRY(converge(r, jobs + first, end - first, points, err));
        TRY(halo_buffer_set(out, start, points, r->curves, err));
        for (size_t j = first; j < end && refusal; j++) {
            if (jobs[j].status == HALO_OK)
                continue;
            if (end - first > 1) /* for its own reason */
                TRY(converge(r, &jobs[j], 1, jobs[j].grid->count, err));
            halo_error_set(refusal, jobs[j].status, "%s", r->why.message);
            refusal = NULL;
        }
        start += points;
        TRY(halo_subtask_advance(&r->progress, (double)points, err));
    }
    return HALO_OK;
}

halo_status halo_jobs_buffer(const halo_model *model, const halo_job *jobs, size_t count,
                             halo_buffer **out, halo_error *err) {
    size_t points = 0;
    for (size_t j = 0; j < count; j++)
        points += jobs[j].grid->count;
    halo_dtype type = model->options.precision;
    halo_storage *storage;
    TRY(halo_storage_new_staged(model->dev, points * halo_dtype_size(type), &storage, err));
    halo_status status = halo_buffer_view(storage, 0, type, HALO_LIST(points), out, err);
    halo_storage_release(storage);
    return status;
}

static halo_status converge_once(halo_model *model, halo_job *jobs, size_t count,
                                 const halo_eval_options *options, halo_buffer **out,
                                 halo_error *refusal, halo_error *err) {
    uint8_t knobs[KNOB_COUNT];
    bool one_pass = true;
    for (size_t j = 0; j < count; j++) {
        if (!jobs[j].pinned && !jobs[j].table)
            jobs[j].nodes = (halo_nodes){0};
        one_pass = one_pass && find_knobs(model, &jobs[j], knobs) == 0 &&
                   !halo_job_goes_by_terms(model, &jobs[j]) &&
                   !halo_pointwise_is_wanted(model, &jobs[j]);
    }
    if (one_pass) {
        TRY(halo_model_pass(model, jobs, count, options, out, refusal, err));
        for (size_t j = 0; j < count && one_pass; j++)
            one_pass = jobs[j].status != HALO_ERANGE || !halo_pointwise_takes_all(model, &jobs[j]);
        if (one_pass)
            return HALO_OK;
        halo_buffer_free(*out);
        *out = NULL;
    }

    halo_buffer *result;
    TRY(halo_jobs_buffer(model, jobs, count, &result, err));
    refiner r = {.model = model, .options = *options};
    r.options.task = halo_subtask_begin(&r.progress, options->task, (double)result->count);
    halo_status status = converge_all(&r, jobs, count, result, refusal, err);
    free(r.group);
    free(r.trials);
    free(r.tried);
    free(r.curves);
    if (status == HALO_OK)
        *out = result;
    else
        halo_buffer_free(result);
    return status;
}

halo_status halo_converge(halo_model *model, halo_job *jobs, size_t count,
                          const halo_eval_options *options, halo_buffer **out, halo_error *refusal,
                          halo_error *err) {
    halo_status status;
    do
        status = converge_once(model, jobs, count, options, out, refusal, err);
    while (status != HALO_OK && halo_workspace_narrow(model->work));
    return status;
}

halo_status halo_converge_values(halo_model *model, halo_job *jobs, size_t count,
                                 const halo_eval_options *options, double *curves,
                                 halo_error *refusal, halo_error *err) {
    halo_buffer *result;
    TRY(halo_converge(model, jobs, count, options, &result, refusal, err));
    return halo_buffer_drain(result, curves, err);
}
