/* Measurements and objectives. lua/halo/fit has checked the user's table. */
#include "bind/fit/objective.h"

#include <math.h>

#include "bind/sas/sas.h"

const double *bind_numbers(lua_State *L, int index, const char *name, size_t count) {
    if (!bind_option(L, index, name))
        return NULL;
    halo_list list = bind_list(L, -1, name);
    if (list.count != count)
        bind_raise(L, "%s has %zu values; expected %zu", name, list.count, count);
    return list.values;
}

void bind_push_numbers(lua_State *L, const double *values, size_t count) {
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushnumber(L, values[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

/* core.measure(data, selection) */
static int measure(lua_State *L) {
    enum { DATA = 1, SELECTION };
    lua_settop(L, SELECTION);
    halo_sector sector;
    halo_selection s = {.data = bind_push_data(L, DATA),
                        .sector = bind_sector(L, SELECTION, &sector) ? &sector : NULL};
    s.qmin = bind_number_or(L, SELECTION, "qmin", 0);
    s.qmax = bind_number_or(L, SELECTION, "qmax", INFINITY);
    s.relative_error = bind_number_or(L, SELECTION, "relative", 0);
    s.absolute_error = bind_number_or(L, SELECTION, "absolute", 0);
    s.counting_error = bind_number_or(L, SELECTION, "counting", 0);
    s.replaces_resolution = bind_flag(L, SELECTION, "replaces_resolution");
    s.dq_over_q = bind_number_or(L, SELECTION, "dq_over_q", 0);
    s.dq = bind_number_or(L, SELECTION, "dq", 0);
    s.slit_length = bind_number_or(L, SELECTION, "slit_length", 0);
    s.slit_width = bind_number_or(L, SELECTION, "slit_width", 0);
    lua_createtable(L, 0, 7);
    halo_measurement m;
    halo_data **box = bind_new_data(L, 0);
    CHECKED(L, halo_measure(&s, &m, box, &err));
    if (*box) {
        bind_charge(L, 4 * (*box)->grid->count * sizeof(double));
        lua_setfield(L, -2, "object");
    } else {
        lua_pop(L, 1);
    }
    bind_set_number(L, "relative", m.relative_error);
    bind_set_number(L, "absolute", m.absolute_error);
    bind_set_integer(L, "unweighted", m.unweighted);
    bind_set_integer(L, "shadowed", m.shadowed);
    bind_set_number(L, "q_least", m.q_least);
    bind_set_number(L, "q_most", m.q_most);
    return 1;
}

typedef struct {
    halo_objective objective;
    double work;
    bind_objectives *call;
    lua_Integer function; /* its position among what is kept */
    const double *x;      /* these four are of the point in hand */
    halo_pars *pars;
    halo_status status;
    halo_error *err;
} tying;

/* (tie, tying): tie maps the list of unknowns to a table of numbers by name for each part. */
static int apply_ties(lua_State *L) {
    tying *t = lua_touserdata(L, 2);
    lua_settop(L, 1);
    bind_push_numbers(L, t->x, t->objective.count);
    lua_call(L, 1, 1);
    t->status = HALO_OK;
    for (size_t p = 0; p < t->objective.part_count && t->status == HALO_OK; p++) {
        const halo_model *model = t->objective.parts[p].model;
        const halo_setting *setting;
        lua_settop(L, 1);
        lua_geti(L, 1, (lua_Integer)p + 1);
        for (lua_pushnil(L); t->status == HALO_OK && lua_next(L, 2); lua_pop(L, 1)) {
            CHECKED(L, halo_model_setting(model, lua_tostring(L, -2), &setting, &err));
            t->status =
                halo_pars_set_number(model, &t->pars[p], setting, lua_tonumber(L, -1), t->err);
        }
    }
    return 0;
}

static halo_status tie(void *user, const double *x, halo_pars *pars, halo_error *err) {
    tying *t = user;
    bind_task *task = &t->call->task;
    t->x = x;
    t->pars = pars;
    t->err = err;
    lua_pushcfunction(task->L, apply_ties);
    lua_rawgeti(task->L, t->call->kept, t->function);
    lua_pushlightuserdata(task->L, t);
    task->raised = lua_pcall(task->L, 2, 0, 0) != LUA_OK;
    return task->raised ? halo_fail(err, HALO_ECANCELLED, "a tie raised an error") : t->status;
}

void bind_push_objectives(lua_State *L, bind_objectives *call) {
    luaL_checkstack(L, 40, NULL);
    lua_newtable(L);
    lua_newtable(L);
    *call = (bind_objectives){.kept = lua_gettop(L) - 1, .used = lua_gettop(L)};
}

/* Moves the value on top of the stack to the end of a list. */
static void append(lua_State *L, int list) {
    lua_rawseti(L, list, (lua_Integer)lua_rawlen(L, list) + 1);
}

static void keep_above(lua_State *L, int top, const bind_objectives *call) {
    while (lua_gettop(L) > top)
        append(L, call->kept);
}

static halo_fit_part read_part(lua_State *L, size_t count, const bind_objectives *call) {
    int given = lua_gettop(L);
    halo_fit_part part = {.weight = bind_number_or(L, given, "weight", 1),
                          .cutoff = bind_number_or(L, given, "cutoff", 0),
                          .multiple = bind_multiple(L, given)};
    lua_getfield(L, given, "model");
    part.model = bind_placed_model(L, given + 1);
    append(L, call->used);
    lua_getfield(L, given, "data");
    bind_push_grid(L, -1);
    append(L, call->used);
    lua_getfield(L, given, "fitted");
    part.data = bind_push_data(L, -1);
    append(L, call->used);
    lua_getfield(L, given, "fixed");
    part.fixed = bind_push_pars(L, lua_gettop(L), part.model);
    const halo_setting **settings = bind_scratch(L, count, sizeof(const halo_setting *));
    lua_getfield(L, given, "settings");
    for (size_t j = 0; j < count; j++, lua_pop(L, 1))
        if (lua_geti(L, -1, (lua_Integer)j + 1) == LUA_TSTRING)
            CHECKED(L, halo_model_setting(part.model, lua_tostring(L, -1), &settings[j], &err));
    part.settings = settings;
    keep_above(L, given - 1, call);
    return part;
}

const halo_objective *bind_objective(lua_State *L, int index, bind_objectives *call) {
    int top = lua_gettop(L);
    index = lua_absindex(L, index);
    tying *t = bind_scratch(L, 1, sizeof *t);
    halo_objective *o = &t->objective;
    o->count = (size_t)bind_number_or(L, index, "count", 0);
    o->start = bind_numbers(L, index, "start", o->count);
    o->min = bind_numbers(L, index, "min", o->count);
    o->max = bind_numbers(L, index, "max", o->count);
    o->prior_mean = bind_numbers(L, index, "prior_mean", o->count);
    o->prior_sigma = bind_numbers(L, index, "prior_sigma", o->count);
    o->growth = bind_numbers(L, index, "growth", o->count);
    o->small = bind_numbers(L, index, "small", o->count);
    o->linear = bind_numbers(L, index, "linear", o->count);
    o->rough = bind_number_or(L, index, "rough", 0);
    lua_getfield(L, index, "parts");
    int list = lua_gettop(L);
    o->part_count = lua_rawlen(L, list);
    halo_fit_part *parts = bind_scratch(L, o->part_count, sizeof *parts);
    for (size_t p = 0; p < o->part_count; p++) {
        lua_rawgeti(L, list, (lua_Integer)p + 1);
        parts[p] = read_part(L, o->count, call);
    }
    o->parts = parts;
    o->tie = bind_option(L, index, "tie") ? tie : NULL;
    o->user = t;
    o->work = &t->work;
    t->call = call;
    t->function = (lua_Integer)lua_rawlen(L, call->kept) + 1;
    if (!o->tie)
        lua_pop(L, 1);
    keep_above(L, top, call);
    return o;
}

void bind_open_objectives(lua_State *L) { bind_set_function(L, "measure", measure); }
