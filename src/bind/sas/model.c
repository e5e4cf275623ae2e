/* Models, and their evaluation. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bind/sas/definition.h"
#include "cl/native.h"
#include "numeric/gauss.h"
#include "sas/engine/workspace.h"

static halo_model *self(lua_State *L) { return bind_check(L, 1, &bind_model_class); }

static void push_from_lua(lua_State *L, const char *module, const char *name) {
    lua_getglobal(L, "require");
    lua_pushstring(L, module);
    lua_call(L, 1, 1);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
}

/* The option members. Its strings last as long as the options do. */
static size_t read_aliases(lua_State *L, int options, halo_alias aliases[HALO_MOST_MEMBERS]) {
    size_t count = 0;
    if (!bind_option(L, options, "members"))
        return 0;
    if (!bind_is_table(L, -1))
        bind_expected(L, -1, "members", "a table of models by name");
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (count == HALO_MOST_MEMBERS)
            bind_raise(L, "members has too many names; expected at most %d", HALO_MOST_MEMBERS);
        const char *name = bind_string(L, -2, "a member's name");
        if (lua_type(L, -1) != LUA_TSTRING)
            bind_expected(L, lua_gettop(L), name, "the name, path or table of a member's model");
        aliases[count++] = (halo_alias){name, bind_string(L, -1, name)};
    }
    return count;
}

/* core.model(expression, options, find). With no device named, none is opened until it is needed.
 */
static int new_model(lua_State *L) {
    lua_settop(L, 3);
    const char *expression = bind_string(L, 1, "the model");
    bind_options(L, 2,
                 (const char *const[]){"device", "precision", "tolerance", "fast", "members",
                                       "radiation", "model", "location", "assembly", "hetero",
                                       "waters", NULL});
    halo_model_options options = {bind_precision(L, 2), 1e-6, bind_flag(L, 2, "fast")};
    if (bind_option(L, 2, "tolerance"))
        options.tolerance = bind_number(L, -1, "tolerance");
    halo_model **box = (halo_model **)bind_new(L, &bind_model_class);
    int model = lua_gettop(L);
    bind_finder finder = {L, 3, false};
    halo_alias aliases[HALO_MOST_MEMBERS];
    halo_model_recipe recipe = {expression, aliases, read_aliases(L, 2, aliases), bind_find_model,
                                &finder};
    luaL_checkstack(L, HALO_MOST_MEMBERS + LUA_MINSTACK, NULL);
    halo_error why;
    if (halo_model_new(&recipe, &options, box, &why) != HALO_OK) {
        if (finder.raised)
            return lua_error(L);
        bind_fail(L, &why);
    }
    if (bind_option(L, 2, "device"))
        CHECKED(L, halo_model_place(
                       *box, bind_push_device(L, lua_gettop(L), (*box)->options.precision), &err));
    lua_settop(L, model);
    bind_charge(L, 1 << 19); /* about what a model holds once it has its workspace */
    return 1;
}

/* Whether the host computes every form factor, which would leave a GPU only its round trips. */
static bool is_for_the_host(const halo_model *model) {
    for (size_t c = 0; c < model->component_count; c++)
        if (!model->members[model->components[c].form].def.hosted.curve)
            return false;
    return halo_native_info() && !getenv("HALO_DEVICE");
}

halo_model *bind_placed_model(lua_State *L, int index) {
    halo_model *model = bind_check(L, index, &bind_model_class);
    if (!model->dev) {
        lua_pushstring(L, is_for_the_host(model) ? "cpu" : NULL);
        CHECKED(L,
                halo_model_place(model, bind_push_device(L, -1, model->options.precision), &err));
        lua_pop(L, 2);
    }
    return model;
}

/* The name and the value are on top of the stack. */
static halo_status read_setting(lua_State *L, const halo_model *model, halo_pars *pars, int anchor,
                                halo_error *err) {
    const halo_setting *setting;
    TRY(halo_model_setting(model, bind_string(L, -2, "a parameter's name"), &setting, err));
    if (lua_type(L, -1) == LUA_TNUMBER)
        return halo_pars_set_number(model, pars, setting, lua_tonumber(L, -1), err);
    if (lua_type(L, -1) == LUA_TSTRING)
        return halo_pars_set_text(pars, setting, lua_tostring(L, -1), err);
    if (setting->what != SET_VALUES && setting->what != SET_WEIGHTS)
        bind_expected(L, -1, setting->name, setting->what == SET_TYPE ? "a string" : "a number");
    halo_list list = bind_list(L, -1, setting->name);
    lua_rawseti(L, anchor, (lua_Integer)lua_rawlen(L, anchor) + 1);
    return halo_pars_set_list(pars, setting, list, err);
}

/* Lists are kept in the table at the index anchor. */
static halo_status read_pars(lua_State *L, int index, const halo_model *model, halo_pars *pars,
                             int anchor, halo_error *err) {
    if (lua_isnil(L, index))
        return HALO_OK;
    if (!bind_is_table(L, index))
        bind_expected(L, index, "the parameter set", "a table of values by name");
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
        TRY(read_setting(L, model, pars, anchor, err));
    return HALO_OK;
}

halo_pars bind_push_pars(lua_State *L, int index, const halo_model *model) {
    halo_pars pars = halo_pars_init(model, bind_scratch(L, 1, halo_pars_bytes(model)));
    lua_newtable(L);
    CHECKED(L, read_pars(L, index, model, &pars, lua_gettop(L), &err));
    return pars;
}

halo_multiple bind_multiple(lua_State *L, int options) {
    halo_multiple multiple = {0, 0.99, INFINITY};
    int top = lua_gettop(L), given = top + 1;
    if (bind_option(L, options, "multiple_scattering") && lua_istable(L, given)) {
        bind_fields(L, given, "multiple_scattering",
                    (const char *const[]){"probability", "coverage", "q_limit", NULL});
        bind_option(L, given, "probability");
        multiple.probability = bind_number(L, -1, "the probability of multiple_scattering");
        if (bind_option(L, given, "coverage"))
            multiple.coverage = bind_number(L, -1, "coverage");
        if (bind_option(L, given, "q_limit"))
            multiple.q_limit = bind_number(L, -1, "q_limit");
    } else if (!lua_isnil(L, given)) {
        multiple.probability = bind_number(L, given, "multiple_scattering");
    }
    lua_settop(L, top);
    return multiple;
}

static halo_eval_options read_evaluation(lua_State *L, int options) {
    double cutoff = bind_option(L, options, "cutoff") ? bind_number(L, -1, "cutoff") : 0;
    return (halo_eval_options){cutoff, NULL};
}

static halo_eval_options begin_evaluation(lua_State *L, int options, const char *const *names,
                                          bind_task *task) {
    bind_options(L, options, names);
    halo_eval_options read = read_evaluation(L, options);
    CHECKED(L, halo_eval_check(read.cutoff, &(halo_multiple){0}, &err));
    bind_placed_model(L, 1);
    bind_task_begin(L, options, task);
    read.task = &task->task;
    return read;
}

halo_eval_options bind_begin_evaluation(lua_State *L, int options, bind_task *task) {
    return begin_evaluation(L, options, (const char *const[]){"cutoff", "progress", NULL}, task);
}

static _Noreturn void refuse_set(lua_State *L, bool many, size_t j, const halo_error *why) {
    if (many)
        bind_throw(L, why->status, "parameter set %zu: %s", j + 1, why->message);
    bind_fail(L, why);
}

/* (model, grid, parameters, options), where parameters is a list of sets if there are many. */
static int evaluate(lua_State *L, bool many) {
    enum { PARS = 3, OPTIONS, GRID, ANCHOR };
    lua_settop(L, OPTIONS);
    halo_model *model = self(L);
    halo_grid *grid = bind_push_grid(L, 2);
    lua_newtable(L);
    size_t count = many ? lua_rawlen(L, PARS) : 1, bytes = halo_pars_bytes(model);
    if (many && (!bind_is_list(L, PARS) || count == 0))
        bind_expected(L, PARS, "the second argument of eval_many",
                      "a list of 1 or more parameter sets");
    halo_job *jobs = bind_scratch(L, count, sizeof *jobs + sizeof(halo_pars) + bytes);
    halo_pars *pars = (halo_pars *)(jobs + count);
    halo_error why, refusal;
    for (size_t j = 0; j < count; j++, lua_pop(L, 1)) {
        pars[j] = halo_pars_init(model, (char *)(pars + count) + j * bytes);
        jobs[j].grid = grid;
        jobs[j].pars = &pars[j];
        if (!many)
            lua_pushvalue(L, PARS);
        else if (lua_rawgeti(L, PARS, (lua_Integer)j + 1) == LUA_TNIL)
            bind_raise(L, "parameter set %zu is missing", j + 1);
        if (read_pars(L, lua_gettop(L), model, &pars[j], ANCHOR, &refusal) != HALO_OK)
            refuse_set(L, many, j, &refusal);
    }
    bind_task task;
    halo_eval_options options = begin_evaluation(
        L, OPTIONS, (const char *const[]){"cutoff", "progress", "multiple_scattering", NULL},
        &task);
    halo_multiple multiple = bind_multiple(L, OPTIONS);
    halo_buffer **box = (halo_buffer **)bind_new(L, &bind_buffer_class);

    bind_hold(L, 1, GRID, true);
    halo_status status =
        halo_model_eval(model, jobs, count, &options, &multiple, box, &refusal, &why);
    if (status == HALO_ENOMEM) { /* as CHECKED does */
        lua_gc(L, LUA_GCCOLLECT);
        status = halo_model_eval(model, jobs, count, &options, &multiple, box, &refusal, &why);
    }
    bind_hold(L, 1, GRID, false);
    bind_task_end(&task, status, &why);
    for (size_t j = 0; j < count; j++)
        if (jobs[j].status != HALO_OK)
            refuse_set(L, many, j, &refusal);
    if (many)
        (*box)->shape = (halo_shape){2, {count, grid->count}};
    bind_charge(L, 0);
    return 1;
}

static int eval(lua_State *L) { return evaluate(L, false); }
static int eval_many(lua_State *L) { return evaluate(L, true); }

/* model:save(path, pars, options), which lua/halo/model/saved.lua writes. */
static int save(lua_State *L) {
    self(L);
    lua_settop(L, 4);
    push_from_lua(L, "halo.model.saved", "save");
    lua_insert(L, 1);
    lua_call(L, 4, 0);
    return 0;
}

static void push_choices(lua_State *L, const char *labels) {
    lua_newtable(L);
    for (const char *end; (end = strchr(labels, '\n')); labels = end + 1) {
        lua_pushlstring(L, labels, (size_t)(end - labels));
        bind_append(L);
    }
}

static void push_parameter(lua_State *L, const halo_parameter *p) {
    lua_createtable(L, 0, 5);
    bind_set_string(L, "name", p->name);
    bind_set_string(L, "units", p->units);
    bind_set_number(L, "default", p->initial);
    bind_set_string(L, "kind", halo_parameter_kind_name(p));
    if (*p->choices) {
        push_choices(L, p->choices);
        lua_setfield(L, -2, "choices");
    }
    if (p->whole) {
        bind_set_flag(L, "whole", true);
    }
    lua_createtable(L, 2, 0);
    lua_pushnumber(L, p->min);
    lua_rawseti(L, -2, 1);
    lua_pushnumber(L, p->max);
    lua_rawseti(L, -2, 2);
    lua_setfield(L, -2, "limits");
}

/* Adds to the list of parameters on top of the stack. */
static void mark_vectors(lua_State *L, const halo_model *model, const halo_member *member) {
    for (size_t i = 0; i < member->def.parameter_count; i++) {
        const halo_parameter *p = &member->def.parameters[i];
        if (!p->control)
            continue;
        lua_rawgeti(L, -1, member->slot[i] + 1);
        bind_set_string(L, "control", model->parameters[member->slot[p->control - 1]].name);
        lua_pushinteger(L, p->entry);
        lua_setfield(L, -2, "entry");
        lua_pop(L, 1);
    }
}

static bool property(lua_State *L, void *object, const char *key) {
    const halo_model *model = object;
    if (strcmp(key, "name") == 0) {
        lua_pushstring(L, model->expression);
    } else if (strcmp(key, "precision") == 0) {
        lua_pushstring(L, halo_dtype_names[model->result_type]);
    } else if (strcmp(key, "device") == 0) {
        bind_push_place(L, bind_placed_model(L, 1)->dev);
    } else if (strcmp(key, "molecule") == 0) {
        push_from_lua(L, "halo.model.catalogue", "molecule");
        lua_pushvalue(L, 1);
        lua_call(L, 1, 1);
    } else if (strcmp(key, "parameters") == 0) {
        lua_newtable(L);
        for (size_t i = 0; i < model->parameter_count; i++) {
            push_parameter(L, &model->parameters[i]);
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        }
        for (size_t m = 0; m < model->member_count; m++)
            mark_vectors(L, model, &model->members[m]);
    } else {
        return false;
    }
    return true;
}

static int describe(lua_State *L) {
    const halo_model *model = self(L);
    lua_pushfstring(L, "model %s in %s, with %d parameters", model->expression,
                    halo_dtype_names[model->result_type], (int)model->parameter_count);
    return 1;
}

/* core.check_pars(model, pars, options): raises as eval would, and computes nothing. */
static int check_pars(lua_State *L) {
    const halo_model *model = self(L);
    lua_settop(L, 3);
    bind_push_pars(L, 2, model);
    halo_multiple multiple = bind_multiple(L, 3);
    CHECKED(L, halo_eval_check(read_evaluation(L, 3).cutoff, &multiple, &err));
    return 0;
}

/* core.member_names(model): for each member, the model's name of each of its parameters;
 * and whether any member is averaged over directions. */
static int member_names(lua_State *L) {
    const halo_model *model = self(L);
    bool directed = false;
    lua_newtable(L);
    for (size_t m = 0; m < model->member_count; m++) {
        const halo_member *member = &model->members[m];
        directed |= member->def.oriented || member->def.functions[FN_INNER_EXTENT].present;
        lua_newtable(L);
        for (size_t i = 0; i < member->def.parameter_count; i++)
            bind_set_string(L, member->def.parameters[i].name,
                            model->parameters[member->slot[i]].name);
        lua_rawseti(L, -2, (lua_Integer)m + 1);
    }
    lua_pushboolean(L, directed);
    return 2;
}

/* core.gauss_rule(order) */
static int gauss_rule(lua_State *L) {
    size_t order = bind_count(L, 1, "the order");
    double *x = bind_scratch(L, order, 2 * sizeof *x);
    halo_legendre_rule(order, -1, 1, x, x + order);
    bind_push_doubles(L, x, order);
    bind_push_doubles(L, x + order, order);
    return 2;
}

/* core.limit_launches(model, evaluations): lets the tests split small work as large work is. */
static int limit_launches(lua_State *L) {
    halo_workspace *work = bind_placed_model(L, 1)->work;
    work->launch_work = work->most_work = luaL_checknumber(L, 2);
    return 0;
}

static void release(void *object) { halo_model_close(object); }

static const luaL_Reg methods[] = {{"eval", eval},
                                   {"eval_many", eval_many},
                                   {"parts", bind_model_parts},
                                   {"distribution", bind_model_distribution},
                                   {"save", save},
                                   {"__tostring", describe},
                                   {NULL, NULL}};

const bind_class bind_model_class = {
    .name = "halo.Model", .release = release, .methods = methods, .property = property};

void bind_open_models(lua_State *L) {
    static const luaL_Reg functions[] = {{"model", new_model},
                                         {"check_pars", check_pars},
                                         {"member_names", member_names},
                                         {"gauss_rule", gauss_rule},
                                         {"limit_launches", limit_launches},
                                         {NULL, NULL}};
    bind_register(L, &bind_model_class);
    bind_register_distributions(L);
    luaL_setfuncs(L, functions, 0);
    bind_push_model_words(L);
    lua_setfield(L, -2, "model_words");
}
