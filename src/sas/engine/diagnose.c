#include "sas/engine/diagnose.h"

#include <math.h>
#include <string.h>

#include "core/text.h"

enum { LIST_SIZE = 1024 };

/* "radius = 40, radius_cap = 20", for the parameters whose bits are set. */
static const char *list_values(const halo_model *model, size_t m, const halo_job *job,
                               const halo_summaries *summaries, uint64_t which,
                               char list[LIST_SIZE]) {
    const halo_member *member = &model->members[m];
    list[0] = '\0';
    for (size_t i = 0, used = 0; i < member->def.parameter_count; i++, used = strlen(list)) {
        double value = job->pars->value[member->slot[i]];
        if (i == STRUCTURE_RADIUS && m > model->components[member->component].form)
            value = halo_job_effective(model, job, summaries, member->component, i);
        if (which & BIT(i))
            halo_format(list + used, LIST_SIZE - used, "%s%s = %.10g", used ? ", " : "",
                        model->parameters[member->slot[i]].name, value);
    }
    return list;
}

static bool is_dispersed(const halo_model *model, size_t m, const halo_job *job) {
    const halo_member *member = &model->members[m];
    for (size_t i = 0; i < member->def.parameter_count; i++) {
        const halo_dispersion *d = &job->pars->dispersion[member->slot[i]];
        if (member->def.functions[FN_VALID].parameters & BIT(i) &&
            (d->width > 0 || d->type == PD_ARRAY))
            return true;
    }
    return false;
}

/* Past the first a Gauss rule would not fit in memory; past the others a sine has no digits. */
static double phase_limit(const halo_model *model, bool integrated) {
    return integrated ? 1e6 : model->options.precision == HALO_F64 ? 1e12 : 1e7;
}

bool halo_within_limit(const halo_model *model, size_t member, bool planar, double q_max,
                       double extent, double inner_extent) {
    bool averaged = halo_definition_is_averaged(&model->members[member].def, planar);
    return q_max * extent <= phase_limit(model, averaged) && extent < 1e30 &&
           q_max * inner_extent <= phase_limit(model, true);
}

static halo_status judge_member(const halo_model *model, size_t m, const halo_job *job,
                                double cutoff, const halo_summaries *summaries, halo_error *err) {
    const halo_definition *def = &model->members[m].def;
    const double *summary = summaries->of[m], *reach = summary + MAX_REACH;
    const halo_grid *grid = job->grid;
    char list[LIST_SIZE];
    if (summary[SUMMARY_FAULT] == FAULT_SOLVER)
        return halo_fail(
            err, HALO_ENUMERIC, "%s finds no solution with %s", def->name,
            list_values(model, m, job, summaries, def->functions[FN_PREPARE].parameters, list));
    if (!(summary[SUM_WEIGHT] > 0) && cutoff > 0 && !def->structure_factor)
        return halo_fail(
            err, HALO_EINVAL,
            "cutoff is %g, which leaves %s no valid mesh point; expected a smaller one%s%s", cutoff,
            def->name, *def->requires ? ", and " : "", def->requires);
    if (!(summary[SUM_WEIGHT] > 0))
        return halo_fail(
            err, HALO_EINVAL, "%s is not valid %s %s; expected %s", def->name,
            is_dispersed(model, m, job) ? "at any point of the mesh about" : "with",
            list_values(model, m, job, summaries, def->functions[FN_VALID].parameters, list),
            *def->requires ? def->requires : "values that pass its function valid");
    if (!halo_within_limit(model, m, grid->planar, grid->q_max, reach[REACH_EXTENT],
                           reach[REACH_INNER]))
        return halo_fail(
            err, HALO_ERANGE,
            "%s is %.3g Ang across and q reaches %.3g; expected a product of at most %g", def->name,
            reach[REACH_EXTENT], grid->q_max,
            phase_limit(model,
                        halo_definition_is_averaged(def, grid->planar) || reach[REACH_INNER] > 0));
    return HALO_OK;
}

static const char *tell_of_zero(const halo_grid *grid, char text[LIST_SIZE]) {
    size_t i = 0;
    char name[128];
    if (grid->q_min > 0 || grid->sesans)
        return "";
    while (halo_grid_length(grid, i) > 0)
        i++;
    halo_grid_name_point(grid, i, name, sizeof name);
    halo_format(text, LIST_SIZE, " on a grid that includes q = 0, at %s, which a qmin leaves out,",
                name);
    return text;
}

static halo_status judge_values(const halo_model *model, size_t m, const halo_job *job,
                                const halo_summaries *summaries, bool computed, halo_error *err) {
    const double *summary = summaries->of[m];
    char list[LIST_SIZE];
    if (computed && summary[SUMMARY_FAULT] == FAULT_NEGATIVE)
        return halo_fail(err, HALO_EINVAL,
                         "the structure factor %s is negative with %s; expected values at which "
                         "the fluid is stable",
                         model->members[m].def.name,
                         list_values(model, m, job, summaries, ~(uint64_t)0, list));
    if ((computed && summary[SUMMARY_FAULT] == FAULT_NOT_FINITE) ||
        !isfinite(summary[SUM_VOLUME] + summary[SUM_SHELL])) {
        char where[LIST_SIZE];
        halo_error_set(err, HALO_ENUMERIC, "%s is not finite in %s%s with scale = %g, %s",
                       model->members[m].def.name, halo_dtype_names[model->options.precision],
                       tell_of_zero(job->grid, where), job->pars->value[PARAMETER_SCALE],
                       list_values(model, m, job, summaries, ~(uint64_t)0, list));
        return halo_definition_blame(&model->members[m].def, model->members[m].physics,
                                     HALO_ENUMERIC, err);
    }
    return HALO_OK;
}

/* A member with no curve, or one that is not finite, spoils the model's, whose fault is recorded
 * with the first. */
halo_status halo_verdict(const halo_model *model, const halo_job *job, double cutoff,
                         const halo_summaries *summaries, bool computed, halo_error *err) {
    for (size_t c = 0; c < model->component_count && job->whole; c++) {
        const double *form = summaries->of[model->components[c].form];
        if (halo_job_is_local(model, job, c) && form[SUM_WEIGHT] == 0)
            return HALO_OK; /* a point that its mesh drops */
    }
    for (size_t m = 0; m < model->member_count; m++)
        if (halo_job_uses(model, job, m))
            TRY(judge_member(model, m, job, cutoff, summaries, err));
    for (size_t m = model->member_count; m-- > 0;)
        TRY(judge_values(model, m, job, summaries, computed, err));
    return HALO_OK;
}
