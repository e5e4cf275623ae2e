#include "bind/definition.h"

#include <string.h>

/* Each of these pops the value that it reads. */

static void pop_text(lua_State *L, const char *what, char *out, size_t size) {
    const char *text = bind_string(L, -1, what);
    if (strlen(text) >= size)
        bind_expected(L, -1, what, "a shorter string");
    memcpy(out, text, strlen(text) + 1);
    lua_pop(L, 1);
}

static double pop_number(lua_State *L, const char *what) {
    double number = bind_number(L, -1, what);
    lua_pop(L, 1);
    return number;
}

/* Pushes a field that is a list, and returns its length. */
static unsigned push_list(lua_State *L, int table, const char *name, size_t most) {
    if (bind_option(L, table, name) && (!lua_istable(L, -1) || lua_rawlen(L, -1) > most))
        bind_expected(L, -2, name, lua_pushfstring(L, "a list of at most %d", (int)most));
    return (unsigned)lua_rawlen(L, -1);
}

static unsigned count_field(lua_State *L, int table, const char *name, unsigned otherwise) {
    size_t count = bind_option(L, table, name) ? bind_count(L, -1, name) : otherwise;
    if (count > 1024)
        bind_expected(L, -1, name, "at most 1024");
    return (unsigned)count;
}

/* {name, units, default, {min, max}, kind, description} */
static void pop_parameter(lua_State *L, halo_parameter *p) {
    int row = lua_gettop(L);
    lua_geti(L, row, 1);
    pop_text(L, "a parameter's name", p->name, sizeof p->name);
    lua_geti(L, row, 2);
    pop_text(L, "a parameter's units", p->units, sizeof p->units);
    lua_geti(L, row, 3);
    p->initial = pop_number(L, "a parameter's default");
    lua_geti(L, row, 4);
    lua_geti(L, row + 1, 1);
    p->min = pop_number(L, "a parameter's lower limit");
    lua_geti(L, row + 1, 2);
    p->max = pop_number(L, "a parameter's upper limit");
    lua_geti(L, row, 5);
    p->kind = bind_choice(L, -1, "kind of parameter", halo_parameter_kind_names);
    lua_settop(L, row - 1);
}

/* (function, def, name) -> physics */
static int read_definition(lua_State *L) {
    enum { TABLE = 4, PHYSICS };
    halo_definition *def = lua_touserdata(L, 2);
    lua_pushstring(L, lua_touserdata(L, 3));
    pop_text(L, "the model's name", def->name, sizeof def->name);
    lua_pushvalue(L, 1);
    lua_pushstring(L, def->name);
    lua_call(L, 1, 2);
    def->parameter_count = push_list(L, TABLE, "parameters", HALO_MOST_PARAMETERS);
    for (size_t i = 0; i < def->parameter_count; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        pop_parameter(L, &def->parameters[i]);
    }
    def->factor_count = push_list(L, TABLE, "factors", MOST_FACTORS);
    for (unsigned f = 0; f < def->factor_count; f++) {
        lua_rawgeti(L, -1, f + 1);
        pop_text(L, "a factor's name", def->factors[f], sizeof def->factors[f]);
    }
    def->radius_modes = push_list(L, TABLE, "radius_modes", 64);
    def->terms = count_field(L, TABLE, "terms", 1);
    def->constants = count_field(L, TABLE, "constants", 0);
    def->structure_factor = bind_flag(L, TABLE, "structure_factor");
    if (bind_option(L, TABLE, "requires"))
        pop_text(L, "requires", def->requires, sizeof def->requires);
    bind_string(L, PHYSICS, "the physics");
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
