/* The columns of a data set, from a file or from memory. lua/halo/data.lua makes the object. */
#include <math.h>

#include "bind/bind.h"
#include "core/util.h"
#include "io/load.h"

static void release(void *object) { halo_datasets_free(object); }

/* Owns what was read while it is copied to Lua. */
static const bind_class contents_class = {"halo.Contents", release, NULL, NULL};

static void set_string(lua_State *L, const char *key, const char *value) {
    lua_pushstring(L, value);
    lua_setfield(L, -2, key);
}

static void append_string(lua_State *L, const char *text) {
    lua_pushstring(L, text);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

static void push_warnings(lua_State *L, const char *name, const halo_dataset *set) {
    lua_newtable(L);
    for (size_t i = 0; i < set->warning_count; i++)
        append_string(L, set->warnings[i]);
    if (set->warnings_lost) {
        lua_pushfstring(L, "%s: and %I more warnings", name, (lua_Integer)set->warnings_lost);
        lua_rawseti(L, -2, (lua_Integer)set->warning_count + 1);
    }
}

/* Frees each column once it is copied, so that a large file is not held twice. */
static void push_set(lua_State *L, const char *name, halo_dataset *set) {
    lua_createtable(L, 0, 16);
    set_string(L, "fault", set->fault);
    if (set->fault)
        return;
    for (int k = 0; k < DATA_COLUMNS; k++) {
        if (set->column[k]) {
            bind_push_doubles(L, set->column[k], set->count);
            lua_setfield(L, -2, halo_column_names[k]);
            halo_dataset_remove(set, k);
        }
    }
    if (set->shape[0]) {
        lua_createtable(L, 2, 0);
        for (int k = 0; k < 2; k++) {
            lua_pushinteger(L, (lua_Integer)set->shape[k]);
            lua_rawseti(L, -2, k + 1);
        }
        lua_setfield(L, -2, "shape");
    }
    lua_pushinteger(L, (lua_Integer)set->dropped);
    lua_setfield(L, -2, "dropped");
    push_warnings(L, name, set);
    lua_setfield(L, -2, "warnings");
    set_string(L, "header", set->header);
    lua_newtable(L);
    for (size_t i = 0; i < set->note_count; i++) {
        append_string(L, set->notes[i].key);
        append_string(L, set->notes[i].value);
    }
    lua_setfield(L, -2, "notes");
}

/* core.load(path, q_unit): a table for each data set, and the checksum. */
static int load(lua_State *L) {
    const char *path = bind_string(L, 1, "the path");
    const char *q_unit = lua_isnoneornil(L, 2) ? NULL : bind_string(L, 2, "q_unit");
    halo_datasets **box = (halo_datasets **)bind_new(L, &contents_class);
    lua_toclose(L, -1);
    CHECKED(L, halo_load(path, q_unit, box, &err));
    lua_newtable(L);
    for (size_t i = 0; i < (*box)->count; i++) {
        push_set(L, path, (*box)->set[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_pushinteger(L, (*box)->checksum);
    return 2;
}

/* core.column(values, name, count, is_error): a host buffer with a copy of count finite values.
 * An error may be one number, is not negative, and is absent if it is 0 throughout. */
static int column(lua_State *L) {
    const char *name = luaL_checkstring(L, 2);
    size_t count = bind_count(L, 3, "the count");
    bool is_error = lua_toboolean(L, 4), single = lua_type(L, 1) == LUA_TNUMBER, zero = true;
    if (single && !is_error)
        bind_expected(L, 1, name, "a list of numbers or a buffer");
    halo_list list = bind_list(L, 1, name);
    if (!single && list.count != count)
        bind_raise(L, "%s has %zu value%s; expected %zu, one for each point", name, list.count,
                   list.count == 1 ? "" : "s", count);
    double *values = bind_scratch(L, count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        values[i] = list.values[single ? 0 : i];
        zero &= values[i] == 0;
        if (isfinite(values[i]) && (values[i] >= 0 || !is_error))
            continue;
        const char *what = single ? name : lua_pushfstring(L, "%s[%I]", name, (lua_Integer)i + 1);
        lua_pushnumber(L, values[i]);
        bind_expected(L, -1, what, is_error ? "a finite number >= 0" : "a finite number");
    }
    if (is_error && zero)
        return 0;
    bind_push_doubles(L, values, count);
    return 1;
}

void bind_open_load(lua_State *L) {
    static const luaL_Reg functions[] = {{"load", load}, {"column", column}, {NULL, NULL}};
    bind_register(L, &contents_class);
    luaL_setfuncs(L, functions, 0);
}
