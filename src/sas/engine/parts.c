#include "sas/engine/parts.h"

#include <math.h>
#include <stdlib.h>

#include "sas/engine/idle_settings.h"

enum { MOST_JOBS = 1 + 4 * HALO_MOST_MEMBERS / 2 };

typedef struct {
    halo_job jobs[MOST_JOBS]; /* the first is the whole curve */
    size_t count;
    double *memory;
} request;

size_t halo_parts_count(const halo_model *model) {
    return 1 + model->component_count + 3 * (model->member_count - model->component_count);
}

/* Adds a job, and says where its curve will be. */
static double *ask(request *r, size_t component, halo_aspect aspect) {
    r->jobs[r->count] = (halo_job){.grid = r->jobs[0].grid,
                                   .pars = r->jobs[0].pars,
                                   .omitted = ~(1U << component),
                                   .aspect = aspect,
                                   .no_background = true};
    return r->memory + r->count++ * r->jobs[0].grid->count;
}

/* SESANS is a transform of I(q), and a ratio has none. */
static halo_component_parts ask_for_parts(const halo_model *model, request *r, size_t c) {
    const halo_grid *grid = r->jobs[0].grid;
    halo_component_parts parts = {.I = ask(r, c, ASPECT_I)};
    if (!model->components[c].has_structure)
        return parts;
    parts.P = ask(r, c, ASPECT_P);
    if (!grid->sesans)
        parts.S = ask(r, c, ASPECT_S);
    if (!grid->sesans && !grid->planar && model->components[c].structure_mode)
        parts.beta = ask(r, c, ASPECT_MEAN);
    return parts;
}

static void complete(const halo_model *model, const halo_job *whole, size_t c,
                     halo_component_parts *parts) {
    for (size_t i = 0; i < whole->grid->count && parts->beta; i++)
        parts->beta[i] /= parts->P[i];
    for (size_t i = 0; i < whole->grid->count && parts->S && halo_job_is_local(model, whole, c);
         i++)
        parts->S[i] = parts->I[i] / parts->P[i];
    parts->radius = halo_job_effective(model, whole, whole->summaries, c, STRUCTURE_RADIUS);
    parts->volfraction =
        halo_job_effective(model, whole, whole->summaries, c, STRUCTURE_VOLFRACTION);
}

halo_status halo_model_parts(halo_model *model, halo_grid *grid, const halo_pars *pars,
                             const halo_eval_options *options, double *memory, halo_parts *out,
                             halo_error *err) {
    halo_summaries summaries;
    request r = {{{.grid = grid, .pars = pars, .summaries = &summaries}}, 1, memory};
    out->I = memory;
    for (size_t c = 0; c < model->component_count; c++)
        out->of[c] = ask_for_parts(model, &r, c);
    halo_warn_of_idle(model, &r.jobs[0], options->task);
    TRY(halo_converge_values(model, r.jobs, r.count, options, memory, err, err));
    for (size_t j = 0; j < r.count; j++)
        TRY(r.jobs[j].status);
    for (size_t c = 0; c < model->component_count; c++) {
        const double *form = summaries.of[model->components[c].form];
        out->of[c].volume = form[SUM_VOLUME] / form[SUM_WEIGHT];
        out->of[c].shell_volume = form[SUM_SHELL] / form[SUM_WEIGHT];
        if (model->components[c].has_structure)
            complete(model, &r.jobs[0], c, &out->of[c]);
    }
    return HALO_OK;
}

static halo_status moment(halo_model *model, halo_job job, const halo_eval_options *options,
                          double *values, halo_error *err) {
    TRY(halo_converge_values(model, &job, 1, options, values, err, err));
    TRY(job.status);
    double volume = job.summaries->of[0][SUM_SHELL] / job.summaries->of[0][SUM_WEIGHT];
    for (size_t i = 0; i < job.grid->count; i++)
        values[i] *= job.aspect == ASPECT_F ? sqrt(volume) : volume;
    return HALO_OK;
}

halo_status halo_model_moments(halo_model *model, halo_job job, const halo_eval_options *options,
                               double *mean, double *square, halo_volumes *out, halo_error *err) {
    const halo_definition *def = &model->members[0].def;
    if (model->member_count > 1)
        return halo_fail(err, HALO_EINVAL, "the model is %.100s; expected one form factor",
                         model->expression);
    if (job.radius_mode > def->radius_modes)
        return halo_fail(err, HALO_EINVAL, "the radius mode is %u; expected 0 to %u",
                         job.radius_mode, def->radius_modes);
    if (mean && (!halo_definition_has_mean(def) || job.grid->planar || job.grid->sesans))
        return halo_fail(err, HALO_EINVAL,
                         "%s has no mean amplitude on this grid; expected NULL for it", def->name);
    halo_copies copy;
    halo_status status = halo_copies_init(&copy, model, 1, err);
    if (status == HALO_OK) {
        job.no_background = true;
        halo_copies_set(&copy, 0, &job)->value[PARAMETER_SCALE] = 1;
        status = moment(model, copy.jobs[0], options, square, err);
        copy.jobs[0].aspect = ASPECT_F;
    }
    if (status == HALO_OK && mean)
        status = moment(model, copy.jobs[0], options, mean, err);
    if (status == HALO_OK && out) {
        const double *sum = copy.summaries->of[0];
        *out = (halo_volumes){sum[SUM_VOLUME] / sum[SUM_WEIGHT], sum[SUM_SHELL] / sum[SUM_WEIGHT],
                              sum[SUM_RADIUS] / sum[SUM_WEIGHT]};
    }
    halo_copies_free(&copy);
    return status;
}
