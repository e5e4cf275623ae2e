#include "sas/engine/table/sets.h"

#include <assert.h>
#include <math.h>

#include "core/util.h"
#include "sas/engine/magnetism.h"
#include "sas/engine/table/mesh.h"

/* What the Sets of one job are made from. */
typedef struct {
    halo_model *model;
    halo_workspace *work;
    const halo_job *job;
    const halo_set_options *options;
} maker;

static halo_status write_meshes(halo_mesher *mesher, const halo_set_options *options, Set *set,
                                halo_error *err) {
    if (mesher->integrated) {
        TRY(halo_tiers_add(mesher, options->nodes, options->q_min, options->q_max, set, err));
    } else {
        TRY(halo_mesh_write(mesher, MESH_TURNED, &set->mesh, err));
        set->most = set->mesh;
    }
    set->visited = MAX(set->visited, (unsigned)halo_mesh_visited(&set->mesh));
    mesher->work->table.values[set->values + VALUE_CUTOFF] = mesher->cutoff;
    return HALO_OK;
}

static halo_status add_meshes(const maker *from, size_t m, Set *set, halo_error *err) {
    halo_mesher mesher;
    halo_status status = halo_mesher_init(&mesher, from->model, from->job, m, from->options->cutoff,
                                          from->options->progress, err);
    if (status == HALO_OK)
        status = write_meshes(&mesher, from->options, set, err);
    free(mesher.seeds.values);
    return status;
}

/* Each turn of KNOB_EXTENT multiplies a plug-in's extent by 1.5. The slack raises one of 0 too. */
static void widen_extent(const halo_job *job, const halo_definition *def, double *values) {
    unsigned turns = def->own_physics ? job->nodes.refinement[KNOB_EXTENT] : 0;
    values[VALUE_WIDER] = turns > 0 ? pow(1.5, turns) : 1;
    values[VALUE_SLACK] =
        job->grid->q_max > 0 ? (values[VALUE_WIDER] - 1) * 16 / job->grid->q_max : 0;
}

static halo_status add_member(const maker *from, size_t m, Set *set, halo_error *err) {
    const halo_member *member = &from->model->members[m];
    const halo_component *c = &from->model->components[member->component];
    const halo_job *job = from->job;
    double *values;
    *set = (Set){.values = (unsigned)from->work->table.count};
    if (m == c->form && c->has_structure && halo_job_uses(from->model, job, m + 1))
        set->radius_mode = halo_pars_mode(job->pars, c->radius_mode);
    else
        set->radius_mode = job->radius_mode;
    TRY(halo_reals_add(&from->work->table, VALUE_PARAMETERS + member->def.parameter_count, &values,
                       err));
    values[VALUE_BACKGROUND] = halo_job_background(job);
    values[VALUE_EXTENT] = job->pinned ? job->nodes.extent[m] : 0;
    values[VALUE_WIDTH] = job->pinned ? job->nodes.width[m] : 0;
    widen_extent(job, &member->def, values);
    for (size_t i = 0; i < member->def.parameter_count; i++)
        values[VALUE_PARAMETERS + i] = job->pars->value[member->slot[i]];
    if (halo_job_is_magnetic(from->model, job))
        TRY(halo_magnetism_add(from->model, job, m, set, err));
    return halo_job_uses(from->model, job, m) ? add_meshes(from, m, set, err) : HALO_OK;
}

/* The first component of a term takes the term's scale. */
static double scale_of(const maker *from, const halo_component *c) {
    const double *given = from->job->pars->value;
    if (from->job->aspect == ASPECT_S)
        return 1;
    bool first = c == from->model->components || c[-1].term != c->term;
    return (first ? given[PARAMETER_SCALE] : 1) * (c->scale ? given[c->scale] : 1) *
           (c->volfraction ? given[c->volfraction] : 1);
}

/* Sets what a component gives to its term, and what S takes from the form factor. */
static halo_status join_component(const maker *from, size_t component, Set *form, halo_error *err) {
    static const unsigned gives[] = {[ASPECT_I] = GIVES_PRODUCT,
                                     [ASPECT_P] = GIVES_OWN,
                                     [ASPECT_MEAN] = GIVES_MEAN,
                                     [ASPECT_S] = GIVES_STRUCTURE,
                                     [ASPECT_F] = GIVES_AMPLITUDE};
    const halo_component *c = &from->model->components[component];
    const halo_job *job = from->job;
    double *table = from->work->table.values;
    table[form->values + VALUE_SCALE] = scale_of(from, c);
    form->gives = c->has_structure || job->aspect == ASPECT_F ? gives[job->aspect] : GIVES_OWN;
    if (form->gives == GIVES_OWN || form->gives >= GIVES_MEAN)
        return HALO_OK;
    assert(c->form + 1 < from->model->member_count);
    Set *structure = form + 1;
    structure->follows = form->radius_mode > 0 ? FOLLOWS_RADIUS : 0;
    if (job->whole)
        table[structure->values + VALUE_PARAMETERS + STRUCTURE_VOLFRACTION] =
            halo_job_effective(from->model, job, job->whole, component, STRUCTURE_VOLFRACTION);
    else
        structure->follows |= FOLLOWS_VOLUME;
    if (job->aspect != ASPECT_I || halo_pars_mode(job->pars, c->structure_mode) != MODE_BETA)
        return HALO_OK;
    form->gives = GIVES_BETA;
    if (job->grid->planar)
        return halo_fail(
            err, HALO_EINVAL,
            "%s is 1; expected 0 or 2 on a 2D grid, as the beta approximation is for 1D",
            from->model->parameters[c->structure_mode].name);
    return HALO_OK;
}

halo_status halo_sets_add(halo_model *model, const halo_job *job, const halo_set_options *options,
                          halo_error *err) {
    halo_workspace *work = model->work;
    maker from = {model, work, job, options};
    TRY(GROW(work->sets, work->set_capacity, work->set_count + model->member_count, err));
    Set *sets = work->sets + work->set_count;
    for (size_t m = 0; m < model->member_count; m++)
        TRY(add_member(&from, m, &sets[m], err));
    for (size_t c = 0, term = SIZE_MAX; c < model->component_count; c++) {
        const halo_component *component = &model->components[c];
        if (!halo_job_uses(model, job, component->form))
            continue;
        TRY(join_component(&from, c, &sets[component->form], err));
        sets[component->form].starts_term = component->term != term;
        term = component->term;
    }
    if (work->table.count > INT32_MAX)
        return halo_fail(err, HALO_ERANGE, "the meshes of %s hold %zu values; the limit is %d",
                         model->expression, work->table.count, INT32_MAX);
    work->set_count += model->member_count;
    return HALO_OK;
}
