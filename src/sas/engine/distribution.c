/* Only the device knows volumes and validity, so each point of the distribution is surveyed as a
 * job, with the other sizes dispersed as they are. */
#include "sas/engine/distribution.h"

#include <math.h>

#include "core/util.h"
#include "sas/engine/pass.h"
#include "sas/engine/table/mesh.h"

enum {
    MOST_JOBS = 512, /* of one pass */
    REFINEMENT = 2,  /* of an integral, which then has enough points to draw */
};

typedef struct {
    halo_model *model;
    size_t slot, member, index; /* among the model's parameters, and the member's */
    halo_job job;
    halo_eval_options options;
    halo_copies copies;
} survey;

static halo_status find_parameter(survey *s, const char *name, halo_error *err) {
    const halo_model *model = s->model;
    const halo_setting *setting;
    TRY(halo_model_setting(model, name, &setting, err));
    s->slot = setting->parameter;
    if (setting->what != SET_VALUE || !halo_parameter_disperses(&model->parameters[s->slot]))
        return halo_fail(err, HALO_EINVAL, "%s has no distribution; expected a size or an angle",
                         name);
    for (size_t m = 0; m < model->member_count; m++)
        for (size_t i = 0; i < model->members[m].def.parameter_count; i++)
            if (model->members[m].slot[i] == s->slot)
                s->member = m, s->index = i;
    s->job.omitted = ~(1U << model->members[s->member].component);
    return HALO_OK;
}

/* The points of the parameter under those limits, with no regard to cuts. An angle's weights are
 * its own, without the factor that theta gives to a mesh point. */
static halo_status plain_points(const survey *s, const halo_parameter *p, halo_points *points,
                                halo_error *err) {
    const halo_dispersion *d = &s->job.pars->dispersion[s->slot];
    double value = s->job.pars->value[s->slot];
    if (!halo_dispersion_is_integral(d, p, value))
        return halo_dispersion_points(d, p, value, points, err);
    halo_axis axis;
    TRY(halo_axis_init(&axis, d, p, value, REFINEMENT, err));
    halo_axis_set_depth(&axis, halo_axis_depth(s->model->work->tolerance / 10, REFINEMENT));
    if (halo_definition_is_count(&s->model->members[s->member].def, s->index))
        return halo_axis_steps(&axis, p->whole == WHOLE_FLOOR ? 0 : 0.5, points, err);
    return halo_axis_rule(&axis, &(halo_demand){.settled = INFINITY}, NULL, 0, points, err);
}

/* If the integral over the parameter meets a cut, takes the points that it has as the outermost. */
static halo_status split_at_cuts(survey *s, halo_mesher *mesher, halo_points *points,
                                 halo_error *err) {
    TRY(halo_cuts_couple(mesher, 0, (int)s->index, err));
    if (!(mesher->coupled & mesher->integrated & BIT(s->index)))
        return HALO_OK;
    EACH_BIT(i, mesher->integrated) { mesher->demands[i] = (halo_demand){.settled = INFINITY}; }
    TRY(halo_cuts_seed(mesher, 1, err));
    halo_points spare = *points;
    *points = mesher->work->points[s->index];
    mesher->work->points[s->index] = spare;
    return HALO_OK;
}

static halo_status find_points(survey *s, halo_distribution *d, halo_error *err) {
    d->parameter = &s->model->parameters[s->slot];
    halo_parameter unlimited = *d->parameter;
    unlimited.min = -INFINITY;
    unlimited.max = INFINITY;
    TRY(plain_points(s, &unlimited, &d->points, err));
    double all = d->points.total;
    TRY(plain_points(s, d->parameter, &d->points, err));
    d->lost = fmax(1 - d->points.total / all, 0);

    halo_mesher mesher;
    halo_progress progress = {s->options.task, 0, 1};
    halo_status status = halo_mesher_init(&mesher, s->model, &s->job, s->member, 0, &progress, err);
    if (status == HALO_OK)
        status = split_at_cuts(s, &mesher, &d->points, err);
    free(mesher.seeds.values);
    return status;
}

/* Takes the invalid shapes out of the weights, and sums size times volume into d->volume_mean. */
static halo_status weigh(survey *s, const double *whole, halo_distribution *d, halo_error *err) {
    halo_points *points = &d->points;
    for (size_t first = 0; first < points->count; first += MOST_JOBS) {
        size_t count = MIN(points->count - first, MOST_JOBS);
        for (size_t k = 0; k < count; k++)
            halo_pars_fix(halo_copies_set(&s->copies, k, &s->job), s->slot,
                          points->at[first + k].x);
        TRY(halo_model_pass(s->model, s->copies.jobs, count, &s->options, NULL, NULL, err));
        for (size_t k = 0; k < count; k++) {
            const double *found = s->copies.summaries[k].of[s->member];
            double *w = &points->at[first + k].weight;
            d->volume_mean += points->at[first + k].x * *w * found[SUM_VOLUME] / whole[SUM_VOLUME];
            *w *= found[SUM_WEIGHT];
        }
    }
    return halo_points_normalise(points, d->parameter, err);
}

static halo_status fill(survey *s, const char *name, halo_distribution *d, halo_error *err) {
    TRY(find_parameter(s, name, err));
    uint8_t knobs[KNOB_COUNT];
    for (size_t k = halo_job_assign_knobs(s->model, &s->job, knobs); k-- > 0;)
        s->job.nodes.refinement[knobs[k]] = REFINEMENT;
    TRY(halo_model_pass(s->model, &s->job, 1, &s->options, NULL, err, err));
    TRY(s->job.status);
    TRY(find_points(s, d, err));
    const double *whole = s->job.summaries->of[s->member];
    bool size = d->parameter->kind == KIND_VOLUME;
    TRY(halo_copies_init(&s->copies, s->model, MIN(d->points.count, MOST_JOBS), err));
    if (size)
        TRY(weigh(s, whole, d, err));
    for (size_t k = 0; k < d->points.count; k++)
        d->number_mean += d->points.at[k].weight * d->points.at[k].x;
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
                .job = {.grid = &origin, .pars = pars, .aspect = ASPECT_P, .summaries = &summaries},
                .options = {.task = task}};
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
