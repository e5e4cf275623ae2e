/* Only the device knows volumes and validity, so each point of the distribution is surveyed as a
 * job, with the other sizes dispersed as they are. */
#include "sas/distribution.h"

#include <math.h>
#include <string.h>

#include "core/util.h"
#include "sas/pass.h"
#include "sas/workspace.h"

enum {
    MOST_JOBS = 512, /* of one pass */
    REFINEMENT = 1,  /* "auto" then has 48 nodes, which give the means to 1e-8 */
};

typedef struct {
    halo_model *model;
    size_t place, member;
    halo_job job;
    halo_eval_options options;
    halo_copies copies;
} survey;

static halo_status find_parameter(survey *s, const char *name, halo_error *err) {
    const halo_model *model = s->model;
    const halo_setting *setting;
    TRY(halo_model_setting(model, name, &setting, err));
    s->place = setting->parameter;
    if (setting->what != SET_VALUE || !halo_parameter_disperses(&model->parameters[s->place]))
        return halo_fail(err, HALO_EINVAL, "%s has no distribution; expected a size or an angle",
                         name);
    for (size_t m = 0; m < model->member_count; m++)
        for (size_t i = 0; i < model->members[m].def.parameter_count; i++)
            if (model->members[m].place[i] == s->place)
                s->member = m;
    s->job.omitted = ~(1U << model->members[s->member].component);
    return HALO_OK;
}

static halo_status find_points(const survey *s, halo_distribution *d, halo_error *err) {
    d->parameter = &s->model->parameters[s->place];
    halo_parameter unlimited = *d->parameter;
    unlimited.min = -INFINITY;
    unlimited.max = INFINITY;
    const halo_pars *pars = s->job.pars;
    TRY(halo_dispersion_points(&pars->dispersion[s->place], &unlimited, pars->value[s->place],
                               REFINEMENT, s->model->work->tolerance, &d->points, err));
    double all = d->points.total;
    TRY(halo_job_points(s->model, &s->job, s->place, &d->points, err));
    d->lost = fmax(1 - d->points.total / all, 0);
    return HALO_OK;
}

/* Takes the invalid shapes out of the weights, and sums size times volume into d->volume_mean. */
static halo_status weigh(survey *s, const double *whole, halo_distribution *d, halo_error *err) {
    halo_points *points = &d->points;
    for (size_t first = 0; first < points->count; first += MOST_JOBS) {
        size_t count = MIN(points->count - first, MOST_JOBS);
        for (size_t k = 0; k < count; k++)
            halo_pars_fix(halo_copies_set(&s->copies, k, &s->job), s->place, points->x[first + k]);
        TRY(halo_model_pass(s->model, s->copies.jobs, count, &s->options, NULL, NULL, err));
        for (size_t k = 0; k < count; k++) {
            const double *found = s->copies.summaries[k].of[s->member];
            double *w = &points->w[first + k];
            d->volume_mean += points->x[first + k] * *w * found[SUM_VOLUME] / whole[SUM_VOLUME];
            *w *= found[SUM_WEIGHT];
        }
    }
    return halo_points_normalise(points, d->parameter, err);
}

static halo_status fill(survey *s, const char *name, halo_distribution *d, halo_error *err) {
    TRY(find_parameter(s, name, err));
    TRY(halo_model_pass(s->model, &s->job, 1, &s->options, NULL, err, err));
    TRY(s->job.status);
    TRY(find_points(s, d, err));
    const double *whole = s->job.summaries->of[s->member];
    bool size = d->parameter->kind == KIND_VOLUME;
    TRY(halo_copies_init(&s->copies, s->model, MIN(d->points.count, MOST_JOBS), err));
    if (size)
        TRY(weigh(s, whole, d, err));
    for (size_t k = 0; k < d->points.count; k++)
        d->number_mean += d->points.w[k] * d->points.x[k];
    if (!size || whole[SUM_VOLUME] == 0)
        d->volume_mean = d->number_mean;
    d->mean_volume = whole[SUM_VOLUME] / whole[SUM_WEIGHT];
    if (!s->model->members[s->member].def.functions[FN_VOLUME].present)
        d->volume_mean = d->mean_volume = NAN;
    return HALO_OK;
}

halo_status halo_distribution_new(halo_model *model, const halo_pars *pars, const char *name,
                                  const halo_task *task, halo_distribution **out, halo_error *err) {
    halo_grid origin = {.count = 1};
    halo_summaries summaries;
    survey s = {.model = model,
                .job = {.grid = &origin, .pars = pars, .part = PART_P, .summaries = &summaries},
                .options = {.task = task}};
    memset(s.job.nodes.refinement, REFINEMENT, KNOB_COUNT);
    halo_distribution *d = calloc(1, sizeof *d);
    halo_status status = d ? fill(&s, name, d, err) : halo_fail_memory(err);
    halo_copies_free(&s.copies);
    if (status == HALO_OK)
        *out = d;
    else
        halo_distribution_free(d);
    return status;
}

void halo_distribution_free(halo_distribution *distribution) {
    if (distribution)
        halo_points_free(&distribution->points);
    free(distribution);
}
