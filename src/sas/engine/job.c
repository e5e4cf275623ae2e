#include "sas/engine/job.h"

#include <math.h>
#include <stdlib.h>

#include "core/util.h"
#include "sas/engine/workspace.h"
#include "sas/grid/resolution.h"

bool halo_job_uses(const halo_model *model, const halo_job *job, size_t member) {
    size_t c = model->members[member].component;
    return !(job->omitted >> c & 1) && (member == model->components[c].form ||
                                        job->aspect == ASPECT_I || job->aspect == ASPECT_S);
}

bool halo_job_is_local(const halo_model *model, const halo_job *job, size_t component) {
    const halo_component *c = &model->components[component];
    return halo_pars_mode(job->pars, c->structure_mode) == MODE_LOCAL &&
           halo_pars_mode(job->pars, c->radius_mode) > 0 && job->aspect == ASPECT_I &&
           halo_job_uses(model, job, c->form);
}

double halo_job_background(const halo_job *job) {
    bool none = job->no_background || job->grid->no_background;
    return none ? 0 : job->pars->value[PARAMETER_BACKGROUND];
}

/* The band limit of a product is the sum of its factors', and that of a sum is the largest. A
 * structure factor has none: its extent only says where refinement starts. */
static double band_limit(const halo_model *model, const halo_job *job, const double *extents) {
    double term = 0, most = 0;
    for (size_t m = 0; m < model->member_count; m++) {
        const halo_component *c = &model->components[model->members[m].component];
        if (m > 0 && m == c->form && c[-1].term != c->term)
            term = 0;
        if (m == c->form && halo_job_uses(model, job, m))
            term += extents[m];
        most = MAX(most, MAX(term, extents[m]));
    }
    return most;
}

halo_extents halo_job_extents(const halo_model *model, const halo_job *job) {
    const double *typical = job->nodes.typical;
    double least = INFINITY;
    for (const halo_component *c = model->components;
         c < model->components + model->component_count; c++)
        if (halo_job_uses(model, job, c->form))
            least = MIN(least, typical[c->form] > 0 ? typical[c->form] : HALO_UNKNOWN_EXTENT);
    return (halo_extents){band_limit(model, job, job->nodes.extent),
                          band_limit(model, job, typical), model->term_count > 1 ? least : 0};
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

/* A vector's entry beyond its count changes nothing. */
static bool is_beyond_count(const halo_member *member, const halo_pars *pars, size_t i) {
    const halo_parameter *p = &member->def.parameters[i];
    if (!p->control)
        return false;
    size_t count = member->slot[p->control - 1];
    return p->entry > pars->value[count] + 0.5 && pars->dispersion[count].width == 0 &&
           pars->dispersion[count].type != PD_ARRAY;
}

bool halo_job_integrates(const halo_model *model, const halo_job *job, size_t m, size_t i) {
    const halo_member *member = &model->members[m];
    const halo_parameter *p = &member->def.parameters[i];
    size_t slot = member->slot[i];
    return halo_dispersion_is_integral(&job->pars->dispersion[slot], p, job->pars->value[slot]) &&
           (p->kind == KIND_VOLUME ? !is_beyond_count(member, job->pars, i)
                                   : halo_definition_is_turned(&member->def, job->grid->planar));
}

/* Near a cut a stretch need not hold: a cap's height has a square root there. */
bool halo_job_is_bounded(const halo_model *model, const halo_job *job, size_t m, size_t i) {
    const halo_definition *def = &model->members[m].def;
    if (!(def->sizes & BIT(i)))
        return def->band_limited;
    return halo_definition_is_count(def, i) ||
           (def->stretches[i].kind == STRETCH_BOUND && !def->own_physics &&
            !(halo_definition_cut_sizes(def, 0) & BIT(i)) &&
            !halo_job_is_local(model, job, model->members[m].component));
}

bool halo_job_needs_extents(const halo_model *model, const halo_job *job) {
    for (size_t m = 0; m < model->member_count && job->grid->planar && !job->pinned; m++)
        for (size_t a = 0; a < 3 && halo_job_uses(model, job, m); a++)
            if (model->members[m].def.angles[a] >= 0 &&
                halo_job_integrates(model, job, m, (size_t)model->members[m].def.angles[a]))
                return true;
    return false;
}

/* So many distributions that the knobs run out would make too large a mesh long before. */
size_t halo_job_assign_knobs(const halo_model *model, halo_job *job, uint8_t knobs[KNOB_COUNT]) {
    size_t count = 0;
    bool doubts_extent = false;
    for (size_t m = 0; m < model->member_count; m++) {
        const halo_definition *def = &model->members[m].def;
        if (!halo_job_uses(model, job, m))
            continue;
        doubts_extent |= def->own_physics && halo_definition_is_averaged(def, job->grid->planar);
        for (size_t i = 0; i < def->parameter_count && count < KNOB_RADIUS; i++) {
            if (!halo_job_integrates(model, job, m, i) || halo_job_is_bounded(model, job, m, i))
                continue;
            job->nodes.refined[count] = model->members[m].slot[i];
            knobs[count] = (uint8_t)count;
            count++;
        }
    }
    if (doubts_extent)
        knobs[count++] = KNOB_EXTENT;
    return count;
}

static double octave_start(size_t octave) {
    return octave > 0 ? ldexp(1, (int)octave + LEAST_OCTAVE) : 0;
}

unsigned halo_job_refinement(const halo_job *job, size_t slot, double q, double *floor) {
    size_t k = 0, octave = KNOB_OCTAVES - 1;
    while (k < KNOB_RADIUS && job->nodes.refined[k] && job->nodes.refined[k] != slot)
        k++;
    if (k == KNOB_RADIUS || !job->nodes.refined[k])
        return 0;
    const uint8_t *spared = job->nodes.spared[k];
    while (octave > 0 && (octave_start(octave) >= q || spared[octave - 1] == spared[octave]))
        octave--;
    *floor = MAX(*floor, octave_start(octave));
    return job->nodes.refinement[k] - spared[octave];
}

bool halo_job_refine_below(halo_job *job, size_t knob, double q) {
    job->nodes.refinement[knob]++;
    for (size_t octave = 1; octave < KNOB_OCTAVES; octave++)
        job->nodes.spared[knob][octave] += octave_start(octave) > q;
    return q < INFINITY && (job->grid->smeared || exp2(floor(log2(q)) + 1) <= job->grid->q_max);
}

/* As follow_form_factor in kernels/sas/engine/prepare.cl. */
double halo_job_effective(const halo_model *model, const halo_job *job,
                          const halo_summaries *summaries, size_t component, size_t which) {
    const halo_component *c = &model->components[component];
    const double *form = summaries->of[c->form];
    double given = job->pars->value[model->members[c->form + 1].slot[which]];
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
