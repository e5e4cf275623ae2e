#include "sas/engine/idle_settings.h"

#include <math.h>
#include <string.h>

#include "core/text.h"
#include "sas/engine/magnetism.h"

enum { WHY_SIZE = 2 * HALO_NAME_SIZE + 64 };

static bool is_spread(const halo_dispersion *d) { return d->width > 0 || d->type == PD_ARRAY; }

/* Whether the member's parameter i plays no part in this job, whatever its value; and why. */
static bool is_unused(const halo_model *model, const halo_job *job, size_t m, size_t i,
                      char why[WHY_SIZE]) {
    const halo_member *member = &model->members[m];
    const halo_component *c = &model->components[member->component];
    const halo_parameter *p = &member->def.parameters[i];
    if (p->kind == KIND_ORIENTATION && !job->grid->planar) {
        halo_format(why, WHY_SIZE, "only a 2D grid shows orientation");
        return true;
    }
    if (m > c->form && i == STRUCTURE_RADIUS && halo_pars_mode(job->pars, c->radius_mode) > 0) {
        halo_format(why, WHY_SIZE, "it is used only if %s is 0",
                    model->parameters[c->radius_mode].name);
        return true;
    }
    if (!p->control)
        return false;
    size_t count = member->slot[p->control - 1];
    double value = job->pars->value[count];
    double used = floor(model->parameters[count].whole == WHOLE_ROUND ? value + 0.5 : value);
    if (p->entry <= used || is_spread(&job->pars->dispersion[count]))
        return false;
    halo_format(why, WHY_SIZE, "%s is only %g", model->parameters[count].name, value);
    return true;
}

static void warn(halo_model *model, size_t slot, int what, const char *why, const halo_task *task) {
    if (!(model->warned[slot] >> what & 1))
        halo_task_warn(task, "%s%s has no effect: %s", model->parameters[slot].name,
                       halo_setting_suffixes[what], why);
    model->warned[slot] |= (uint8_t)(1U << what);
}

static void check(halo_model *model, const halo_job *job, size_t m, size_t i,
                  const halo_task *task) {
    size_t slot = model->members[m].slot[i];
    const halo_dispersion *d = &job->pars->dispersion[slot];
    bool moved = job->pars->value[slot] != model->initial[slot];
    bool spread = is_spread(d);
    char why[WHY_SIZE];
    if ((moved || spread) && is_unused(model, job, m, i, why)) {
        if (moved)
            warn(model, slot, SET_VALUE, why, task);
        if (spread)
            warn(model, slot, d->type == PD_ARRAY ? SET_VALUES : SET_WIDTH, why, task);
    } else if (!spread) {
        /* Settings that come from sasmodels have 35 points over 3 sigma for every size. */
        if (d->type != PD_GAUSSIAN)
            warn(model, slot, SET_TYPE, "the width is 0", task);
        else if (d->count > 1 && d->count != 35)
            warn(model, slot, SET_COUNT, "the width is 0", task);
        else if (d->nsigma != PD_UNSET && d->nsigma != 3)
            warn(model, slot, SET_NSIGMA, "the width is 0", task);
    } else if (d->width > 0 && d->type == PD_ARRAY) {
        warn(model, slot, SET_WIDTH, "an array has its own points", task);
    } else if (d->width > 0 && (d->count == 0 || d->count == 1)) {
        warn(model, slot, SET_WIDTH, "the distribution has fewer than 2 points", task);
    }
}

static void check_magnetism(halo_model *model, const halo_job *job, const halo_task *task) {
    size_t first = model->first_magnetic, bytes = (model->parameter_count - first) * sizeof(double);
    if (memcmp(job->pars->value + first, model->initial + first, bytes) == 0 ||
        halo_job_is_magnetic(model, job))
        return;
    for (size_t slot = first; slot < model->parameter_count; slot++)
        if (job->pars->value[slot] != model->initial[slot])
            warn(model, slot, SET_VALUE,
                 job->grid->planar ? "every M0 is 0" : "only a 2D grid shows magnetism", task);
}

void halo_warn_of_idle(halo_model *model, const halo_job *job, const halo_task *task) {
    if (!task || !task->warn)
        return;
    check_magnetism(model, job, task);
    for (size_t m = 0; m < model->member_count; m++)
        for (size_t i = 0; i < model->members[m].def.parameter_count; i++)
            check(model, job, m, i, task);
}
