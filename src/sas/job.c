#include "sas/job.h"

#include <math.h>
#include <stdlib.h>

#include "core/util.h"
#include "sas/resolution.h"
#include "sas/workspace.h"

bool halo_job_uses(const halo_model *model, const halo_job *job, size_t member) {
    size_t c = model->members[member].component;
    return !(job->omitted >> c & 1) &&
           (member == model->components[c].form || job->part == PART_I || job->part == PART_S);
}

bool halo_job_is_local(const halo_model *model, const halo_job *job, size_t component) {
    const halo_component *c = &model->components[component];
    return halo_pars_mode(job->pars, c->structure_mode) == MODE_LOCAL &&
           halo_pars_mode(job->pars, c->radius_mode) > 0 && job->part == PART_I &&
           halo_job_uses(model, job, c->form);
}

double halo_job_background(const halo_job *job) {
    bool none = job->no_background || job->grid->no_background;
    return none ? 0 : job->pars->value[PARAMETER_BACKGROUND];
}

/* The band limit of a product is the sum of its factors', and that of a sum is the largest. A
 * structure factor has none: its extent only says where refinement starts. */
halo_extents halo_job_extents(const halo_model *model, const halo_job *job) {
    double term = 0, most = 0, least = INFINITY;
    for (size_t m = 0; m < model->member_count; m++) {
        const halo_component *c = &model->components[model->members[m].component];
        double extent = job->nodes.extent[m];
        if (m > 0 && m == c->form && c[-1].term != c->term)
            term = 0;
        if (m == c->form && halo_job_uses(model, job, m)) {
            term += extent;
            least = MIN(least, extent > 0 ? extent : HALO_UNKNOWN_EXTENT);
        }
        most = MAX(most, MAX(term, extent));
    }
    return (halo_extents){most, model->term_count > 1 ? least : 0};
}

float halo_power_of_two_above(double x) {
    const uint64_t fraction = BIT(52) - 1;
    union {
        double value;
        uint64_t bits;
    } power = {MAX(x, 0x1p-60)};
    power.bits = (power.bits + fraction) & ~fraction;
    return x > 0 ? (float)power.value : 0;
}

size_t halo_job_knob(const halo_job *job, size_t place) {
    size_t knob = 0;
    for (size_t i = 0; i < place; i++)
        knob += job->pars->dispersion[i].count == PD_AUTO;
    return knob;
}

halo_status halo_job_points(const halo_model *model, const halo_job *job, size_t place,
                            halo_points *points, halo_error *err) {
    const halo_dispersion *d = &job->pars->dispersion[place];
    size_t knob = halo_dispersion_is_auto(d) ? halo_job_knob(job, place) : 0;
    if (knob >= KNOB_RESOLUTION)
        return halo_fail(err, HALO_ERANGE,
                         "%s_pd_n is \"auto\"; expected that for at most %d parameters",
                         model->parameters[place].name, KNOB_RESOLUTION);
    return halo_dispersion_points(d, &model->parameters[place], job->pars->value[place],
                                  job->nodes.refinement[knob], model->work->tolerance, points, err);
}

/* As follow_form_factor in kernels/sas/prepare.cl. */
double halo_job_effective(const halo_model *model, const halo_job *job,
                          const halo_summaries *summaries, size_t component, size_t which) {
    const halo_component *c = &model->components[component];
    const double *form = summaries->of[c->form];
    double given = job->pars->value[model->members[c->form + 1].place[which]];
    if (which == STRUCTURE_VOLFRACTION)
        return form[SUM_SHELL] > 0 ? given * (form[SUM_VOLUME] / form[SUM_SHELL]) : given;
    return halo_pars_mode(job->pars, c->radius_mode) ? form[SUM_RADIUS] / form[SUM_WEIGHT] : given;
}

halo_status halo_copies_init(halo_copies *c, const halo_model *model, size_t count,
                             halo_error *err) {
    *c = (halo_copies){model, malloc(count * sizeof *c->jobs), malloc(count * sizeof *c->summaries),
                       malloc(count * sizeof *c->pars), malloc(count * halo_pars_bytes(model))};
    return c->jobs && c->summaries && c->pars && c->pars_memory ? HALO_OK : halo_fail_memory(err);
}

void halo_copies_free(halo_copies *c) {
    free(c->jobs);
    free(c->summaries);
    free(c->pars);
    free(c->pars_memory);
}

halo_pars *halo_copies_set(halo_copies *c, size_t k, const halo_job *job) {
    c->pars[k] = halo_pars_init(c->model, c->pars_memory + k * halo_pars_bytes(c->model));
    halo_pars_copy(c->model, &c->pars[k], job->pars);
    c->jobs[k] = *job;
    c->jobs[k].pars = &c->pars[k];
    c->jobs[k].summaries = &c->summaries[k];
    return &c->pars[k];
}
