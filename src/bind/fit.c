/* core.fit: the numbers of a fit. lua/halo/fit.lua checks the user's table and names the results.
 */
#include <math.h>

#include "bind/multiple.h"
#include "sas/fitting.h"

enum { SPEC = 1, MODEL, GRID, TIE };

static void release(void *object) { halo_measurement_free(object); }

static const bind_class measurement_class = {"halo.Measurement", release, NULL, NULL};

static double number_field(lua_State *L, const char *name, double otherwise) {
    double value = bind_option(L, SPEC, name) ? bind_number(L, -1, name) : otherwise;
    lua_pop(L, 1);
    return value;
}

/* Leaves the memory on the stack. */
static const double *list_field(lua_State *L, const char *name, size_t count) {
    if (!bind_option(L, SPEC, name))
        return NULL;
    halo_list list = bind_list(L, -1, name);
    if (list.count != count)
        bind_raise(L, "%s has %zu values; expected %zu", name, list.count, count);
    return list.values;
}

static const halo_measurement *push_measurement(lua_State *L) {
    halo_selection s = {.grid = bind_check(L, GRID, &bind_grid_class)};
    s.I = list_field(L, "I", s.grid->count);
    s.dI = list_field(L, "dI", s.grid->count);
    s.shadow = list_field(L, "shadow", s.grid->count);
    s.qmin = number_field(L, "qmin", 0);
    s.qmax = number_field(L, "qmax", INFINITY);
    s.relative_error = number_field(L, "relative_error", 0);
    s.dq_over_q = number_field(L, "dq_over_q", -1);
    halo_measurement **box = (halo_measurement **)bind_new(L, &measurement_class);
    CHECKED(L, halo_measurement_new(&s, box, &err));
    return *box;
}

static void push_numbers(lua_State *L, const double *values, size_t count) {
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushnumber(L, values[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

typedef struct {
    bind_task task;
    const halo_fit_problem *problem;
    const double *x;
    halo_pars *pars;
    halo_status status;
    halo_error *err;
} tying;

/* (tie, tying): tie maps the list of unknowns to a table of numbers by name. */
static int apply_ties(lua_State *L) {
    tying *t = lua_touserdata(L, 2);
    lua_settop(L, 1);
    push_numbers(L, t->x, t->problem->count);
    lua_call(L, 1, 1);
    t->status = HALO_OK;
    for (lua_pushnil(L); t->status == HALO_OK && lua_next(L, 1); lua_pop(L, 1)) {
        const halo_setting *setting;
        CHECKED(L, halo_model_setting(t->problem->model, lua_tostring(L, -2), &setting, &err));
        t->status =
            halo_pars_set_number(t->problem->model, t->pars, setting, lua_tonumber(L, -1), t->err);
    }
    return 0;
}

static halo_status tie(void *user, const double *x, halo_pars *pars, halo_error *err) {
    tying *t = user;
    t->x = x;
    t->pars = pars;
    t->err = err;
    lua_pushcfunction(t->task.L, apply_ties);
    lua_pushvalue(t->task.L, TIE);
    lua_pushlightuserdata(t->task.L, t);
    t->task.raised = lua_pcall(t->task.L, 2, 0, 0) != LUA_OK;
    return t->task.raised ? halo_fail(err, HALO_ESCRIPT, "a tie raised an error") : t->status;
}

/* The field settings has, for each unknown, its name or false for a variable. */
static void read_unknowns(lua_State *L, halo_fit_problem *problem) {
    lua_getfield(L, SPEC, "settings");
    int names = lua_gettop(L);
    problem->count = lua_rawlen(L, names);
    const halo_setting **settings = bind_scratch(L, problem->count, sizeof(const halo_setting *));
    for (size_t j = 0; j < problem->count; j++, lua_pop(L, 1))
        if (lua_rawgeti(L, names, (lua_Integer)j + 1) == LUA_TSTRING)
            CHECKED(L, halo_model_setting(problem->model, lua_tostring(L, -1), &settings[j], &err));
    problem->settings = settings;
    problem->start = list_field(L, "start", problem->count);
    problem->min = list_field(L, "min", problem->count);
    problem->max = list_field(L, "max", problem->count);
}

static void set_buffer(lua_State *L, const char *name, const double *values, size_t count) {
    bind_push_doubles(L, values, count);
    lua_setfield(L, -2, name);
}

static void set_count(lua_State *L, const char *name, size_t count) {
    lua_pushinteger(L, (lua_Integer)count);
    lua_setfield(L, -2, name);
}

static void push_result(lua_State *L, const halo_fit_problem *problem,
                        const halo_fit_result *result) {
    const halo_measurement *data = problem->measurement;
    size_t m = data->grid->count;
    lua_newtable(L);
    push_numbers(L, result->best, problem->count);
    lua_setfield(L, -2, "best");
    push_numbers(L, result->covariance, problem->count * problem->count);
    lua_setfield(L, -2, "covariance");
    set_buffer(L, "curve", result->curve, m);
    set_buffer(L, "residuals", result->residuals, m);
    set_count(L, "evaluations", result->evaluations);
    set_count(L, "unweighted", data->unweighted);
    set_count(L, "shadowed", data->shadowed);
    lua_pushnumber(L, result->chi2);
    lua_setfield(L, -2, "chi2");
    lua_pushboolean(L, result->outcome == LM_CONVERGED);
    lua_setfield(L, -2, "converged");
    lua_pushstring(L, result->outcome == LM_BLOCKED ? result->refusal.message : NULL);
    lua_setfield(L, -2, "obstacle");
    lua_newtable(L);
    set_buffer(L, "I", data->I, m);
    set_buffer(L, "dI", data->dI, m);
    for (int k = 0; k < GRID_FIELDS; k++)
        if (data->grid->field[k])
            set_buffer(L, halo_grid_field_names[k], data->grid->field[k], m);
    if (data->grid->planar && !data->grid->field[GRID_DQ_PERP])
        set_count(L, "dq_perp", 0);
    if (data->grid->sesans)
        set_buffer(L, "q_range", data->grid->q_range, 2);
    lua_setfield(L, -2, "rows");
}

static int fit(lua_State *L) {
    lua_settop(L, SPEC);
    luaL_checkstack(L, 40, NULL);
    lua_getfield(L, SPEC, "model");
    lua_getfield(L, SPEC, "data");
    bind_push_grid(L, -1);
    lua_remove(L, -2);
    bool tied = bind_option(L, SPEC, "tie");
    halo_model *model = bind_check(L, MODEL, &bind_model_class);
    lua_getfield(L, SPEC, "fixed");
    halo_pars fixed = bind_push_pars(L, lua_gettop(L), model);
    tying t = {0};
    halo_fit_problem problem = {.model = model,
                                .fixed = &fixed,
                                .tie = tied ? tie : NULL,
                                .user = &t,
                                .task = &t.task.task};
    t.problem = &problem;
    problem.cutoff = number_field(L, "cutoff", 0);
    problem.multiple = bind_multiple(L, SPEC);
    problem.most_steps = (size_t)number_field(L, "max_steps", 0);
    problem.measurement = push_measurement(L);
    read_unknowns(L, &problem);

    size_t n = problem.count, m = problem.measurement->grid->count;
    halo_fit_result result = {.best = bind_scratch(L, n * (n + 1) + 2 * m, sizeof(double))};
    result.covariance = result.best + n;
    result.curve = result.covariance + n * n;
    result.residuals = result.curve + m;
    bind_placed_model(L, MODEL);
    bind_task_begin(L, SPEC, &t.task);
    halo_error why;
    bind_hold(L, MODEL, GRID, true);
    halo_status status = halo_fit_run(&problem, &result, &why);
    bind_hold(L, MODEL, GRID, false);
    bind_task_end(&t.task, status, &why);
    push_result(L, &problem, &result);
    return 1;
}

void bind_open_fit(lua_State *L) {
    bind_register(L, &measurement_class);
    lua_pushcfunction(L, fit);
    lua_setfield(L, -2, "fit");
}
