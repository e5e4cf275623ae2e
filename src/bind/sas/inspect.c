/* What a model tells besides its curve: the curve's parts, and a parameter's distribution. */
#include <math.h>

#include "bind/sas/sas.h"
#include "sas/engine/distribution.h"
#include "sas/engine/parts.h"

static void release(void *object) { halo_distribution_free(object); }

static const bind_class distribution_class = {.name = "halo.Distribution", .release = release};

static void set_number(lua_State *L, const char *name, double value) {
    if (!isnan(value))
        bind_set_number(L, name, value);
}

static void set_parts(lua_State *L, const halo_component_parts *parts, size_t count) {
    set_number(L, "volume", parts->volume);
    set_number(L, "shell_volume", parts->shell_volume);
    if (!parts->P)
        return;
    bind_set_doubles(L, "P", parts->P, count);
    bind_set_doubles(L, "S", parts->S, count);
    bind_set_doubles(L, "beta", parts->beta, count);
    set_number(L, "radius_effective", parts->radius);
    set_number(L, "volfraction_effective", parts->volfraction);
}

static void push_parts(lua_State *L, const halo_model *model, const halo_parts *parts,
                       size_t count) {
    lua_newtable(L);
    bind_set_doubles(L, "I", parts->I, count);
    if (model->component_count == 1) {
        set_parts(L, &parts->of[0], count);
        return;
    }
    lua_newtable(L);
    for (size_t c = 0; c < model->component_count; c++) {
        lua_newtable(L);
        bind_set_doubles(L, "I", parts->of[c].I, count);
        set_parts(L, &parts->of[c], count);
        lua_setfield(L, -2, model->components[c].name);
    }
    lua_setfield(L, -2, "members");
}

/* (model, grid, parameters, options) */
int bind_model_parts(lua_State *L) {
    enum { PARS = 3, OPTIONS, GRID };
    lua_settop(L, OPTIONS);
    halo_model *model = bind_check(L, 1, &bind_model_class);
    halo_grid *grid = bind_push_grid(L, 2);
    halo_pars pars = bind_push_pars(L, PARS, model);
    double *memory = bind_scratch(L, halo_parts_count(model) * grid->count, sizeof *memory);
    bind_task task;
    halo_eval_options options = bind_begin_evaluation(L, OPTIONS, &task);
    halo_parts parts;
    halo_error why;
    bind_hold(L, 1, GRID, true);
    halo_status status = halo_model_parts(model, grid, &pars, &options, memory, &parts, &why);
    bind_hold(L, 1, GRID, false);
    bind_task_end(&task, status, &why);
    push_parts(L, model, &parts, grid->count);
    return 1;
}

/* (model, name, parameters) */
int bind_model_distribution(lua_State *L) {
    enum { NAME = 2, PARS, NO_OPTIONS };
    lua_settop(L, PARS);
    lua_pushnil(L);
    halo_model *model = bind_check(L, 1, &bind_model_class);
    const char *name = bind_string(L, NAME, "the parameter's name");
    halo_pars pars = bind_push_pars(L, PARS, model);
    bind_task task;
    bind_begin_evaluation(L, NO_OPTIONS, &task);
    halo_distribution **box = (halo_distribution **)bind_new(L, &distribution_class);
    halo_error why;
    bind_hold(L, 1, 1, true);
    halo_status status = halo_distribution_new(model, &pars, name, &task.task, box, &why);
    bind_hold(L, 1, 1, false);
    bind_task_end(&task, status, &why);

    const halo_distribution *d = *box;
    size_t count = d->points.count;
    double *points = bind_scratch(L, 2 * count, sizeof *points), *weights = points + count;
    for (size_t k = 0; k < count; k++) {
        points[k] = d->points.at[k].x;
        weights[k] = d->points.at[k].weight;
    }
    lua_newtable(L);
    bind_set_doubles(L, "points", points, count);
    bind_set_doubles(L, "weights", weights, count);
    bind_set_string(L, "name", d->parameter->name);
    bind_set_string(L, "units", d->parameter->units);
    set_number(L, "number_mean", d->number_mean);
    set_number(L, "volume_mean", d->volume_mean);
    set_number(L, "mean_volume", d->mean_volume);
    set_number(L, "lost", d->lost);
    return 1;
}

void bind_register_distributions(lua_State *L) { bind_register(L, &distribution_class); }
