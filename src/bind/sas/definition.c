#include "bind/sas/definition.h"

#include <assert.h>
#include <string.h>

#include "core/text.h"
#include "core/util.h"

/* The table has passed lua/halo/model/plugin/fields.lua, which has its schema. This only copies. */

static void pop_text(lua_State *L, char *out, size_t size) {
    halo_format(out, size, "%s", luaL_optstring(L, -1, ""));
    lua_pop(L, 1);
}

static double number_at(lua_State *L, int table, int k) {
    lua_geti(L, table, k);
    return lua_tonumber(L, -1);
}

/* Pushes a field that is a list or nil, and returns its length. */
static unsigned push_list(lua_State *L, int table, const char *name) {
    lua_getfield(L, table, name);
    return (unsigned)lua_rawlen(L, -1);
}

/* {name, units, default, {min, max}, kind, description} */
static void read_parameter(lua_State *L, int row, halo_parameter *p) {
    lua_geti(L, row, 1);
    pop_text(L, p->name, sizeof p->name);
    lua_geti(L, row, 2);
    pop_text(L, p->units, sizeof p->units);
    lua_geti(L, row, 4);
    p->min = number_at(L, row + 1, 1);
    p->max = number_at(L, row + 1, 2);
    p->initial = number_at(L, row, 3);
    lua_geti(L, row, 5);
    p->kind = bind_choice(L, -1, "kind of parameter", halo_parameter_kind_names);
    p->length = (unsigned)bind_number_or(L, row, "length", 0);
    for (unsigned k = 0, count = push_list(L, row, "choices"); k < count; p->most = k++) {
        size_t used = strlen(p->choices);
        lua_geti(L, -1, k + 1);
        halo_format(p->choices + used, sizeof p->choices - used, "%s\n", luaL_checkstring(L, -1));
        lua_pop(L, 1);
    }
    bool floors = lua_getfield(L, row, "whole") == LUA_TSTRING && *lua_tostring(L, -1) == 'f';
    p->whole = floors ? WHOLE_FLOOR : lua_toboolean(L, -1) || *p->choices ? WHOLE_ROUND : WHOLE_NO;
}

/* Bounds the count that is named on top of the stack, and returns 1 + its index. */
static unsigned mark_control(lua_State *L, halo_definition *def, unsigned length) {
    const char *name = bind_string(L, -1, "control");
    for (halo_parameter *p = def->parameters; p < def->parameters + def->parameter_count; p++) {
        if (strcmp(p->name, name) == 0) {
            p->whole = MAX(p->whole, WHOLE_ROUND);
            p->most = p->most ? MIN(p->most, length) : length;
            return (unsigned)(p - def->parameters) + 1;
        }
    }
    bind_expected(L, -1, "control", "the name of an earlier parameter");
}

/* Adds a parameter, or one for each entry of a vector. */
static void pop_row(lua_State *L, halo_definition *def) {
    int row = lua_gettop(L);
    halo_parameter given = {0};
    read_parameter(L, row, &given);
    if (given.length && bind_option(L, row, "control"))
        given.control = mark_control(L, def, given.length);
    if (def->parameter_count + MAX(given.length, 1) > HALO_MOST_PARAMETERS)
        bind_raise(
            L,
            "%s has too many parameters at %s; expected at most %d, with every entry of a vector",
            def->name, given.name, HALO_MOST_PARAMETERS);
    if (!given.length)
        def->parameters[def->parameter_count++] = given;
    for (given.entry = 1; given.entry <= given.length; given.entry++) {
        halo_parameter *p = &def->parameters[def->parameter_count++];
        *p = given;
        halo_format(p->name, sizeof p->name, "%.45s%u", given.name, given.entry);
    }
    lua_settop(L, row - 1);
}

/* From the table on top of the stack, whose values are numbers or text. */
static void read_stretches(lua_State *L, halo_definition *def) {
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        char number[32];
        halo_error why;
        halo_format(number, sizeof number, "%.17g", lua_tonumber(L, -1));
        const char *text =
            lua_type(L, -1) == LUA_TNUMBER ? number : bind_string(L, -1, "a stretch");
        if (halo_stretch_read(def, bind_string(L, -2, "a size's name"), text, &why) != HALO_OK)
            bind_raise(L, "%s: %s", def->name, why.message);
    }
}

/* A model in a file is named after it, in characters that are harmless within a program. */
static void name_model(halo_definition *def, const char *given) {
    const char *slash = strrchr(given, '/'), *name = slash ? slash + 1 : given;
    const char *dot = strrchr(name, '.');
    halo_format(def->name, sizeof def->name, "%.*s",
                (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
    for (char *c = def->name; *c; c++)
        if ((unsigned char)*c < ' ' || strchr("\"\\?", *c))
            *c = '_';
}

/* (function, def, name) -> physics */
static int read_definition(lua_State *L) {
    enum { TABLE = 4, PHYSICS };
    halo_definition *def = lua_touserdata(L, 2);
    name_model(def, lua_touserdata(L, 3));
    lua_pushvalue(L, 1);
    lua_pushstring(L, lua_touserdata(L, 3));
    lua_call(L, 1, 2);
    luaL_checkstack(L, 40, NULL);
    for (unsigned i = 0, rows = push_list(L, TABLE, "parameters"); i < rows; i++) {
        lua_rawgeti(L, -1, i + 1);
        pop_row(L, def);
    }
    def->intensity_factors = bind_option(L, TABLE, "intensity_factors");
    def->factor_count =
        push_list(L, TABLE, def->intensity_factors ? "intensity_factors" : "factors");
    assert(def->factor_count <= MOST_FACTORS);
    for (unsigned f = 0; f < def->factor_count; f++) {
        lua_rawgeti(L, -1, f + 1);
        pop_text(L, def->factors[f], sizeof def->factors[f]);
    }
    def->radius_modes = push_list(L, TABLE, "radius_modes");
    def->terms = (unsigned)bind_number_or(L, TABLE, "terms", 1);
    def->constants = (unsigned)bind_number_or(L, TABLE, "constants", 0);
    def->structure_factor = bind_flag(L, TABLE, "structure_factor");
    def->needs_f64 = bind_flag(L, TABLE, "needs_f64");
    def->nuclear_only = bind_flag(L, TABLE, "nuclear_only");
    def->own_average = bind_flag(L, TABLE, "own_average");
    def->own_physics = bind_flag(L, TABLE, "own_physics");
    def->with_mean = bind_flag(L, TABLE, "with_mean");
    def->terms += def->with_mean;
    if (bind_option(L, TABLE, "stretch"))
        read_stretches(L, def);
    lua_getfield(L, TABLE, "requires");
    pop_text(L, def->requires, sizeof def->requires);
    bind_string(L, PHYSICS, "the physics");
    if (bind_option(L, TABLE, "hosted"))
        bind_pop_hosted(L, def);
    else if (bind_option(L, TABLE, "scatterers"))
        bind_pop_molecule(L, def);
    lua_settop(L, PHYSICS);
    return 1;
}

halo_status bind_find_model(void *user, const char *name, halo_definition *def,
                            const char **physics, halo_error *err) {
    bind_finder *finder = user;
    lua_State *L = finder->L;
    lua_pushcfunction(L, read_definition);
    lua_pushvalue(L, finder->function);
    lua_pushlightuserdata(L, def);
    lua_pushlightuserdata(L, (void *)name);
    finder->raised = lua_pcall(L, 3, 1, 0) != LUA_OK;
    if (finder->raised)
        return halo_fail(err, HALO_ESCRIPT, "model %s cannot be read", name);
    *physics = lua_tostring(L, -1);
    return HALO_OK;
}

void bind_push_model_words(lua_State *L) {
    lua_newtable(L);
    bind_set_names(L, "functions", halo_function_names, FN_FACTOR);
    bind_set_names(L, "inputs", halo_input_names, IN_COUNT);
    bind_set_names(L, "kinds", halo_parameter_kind_names, SIZE_MAX);
    bind_set_integer(L, "most_parameters", HALO_MOST_PARAMETERS);
    bind_set_integer(L, "most_factors", MOST_FACTORS);
    bind_set_integer(L, "most_terms", HALO_MOST_TERMS);
    bind_set_integer(L, "choices_size", sizeof((halo_parameter *)0)->choices);
    bind_set_names(L, "suffixes", halo_setting_suffixes + SET_WIDTH, SET_WEIGHTS);
}
