/* The data sets of a file. lua/halo/data/load.lua makes the objects. */
#include "io/curves/load.h"

#include "bind/data/datasets.h"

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

static void push_set(lua_State *L, const char *name, halo_dataset *set) {
    if (set->fault) {
        lua_pushstring(L, set->fault);
        return;
    }
    bind_push_columns(L, set);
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

/* core.load(path, q_unit) */
static int load(lua_State *L) {
    const char *path = bind_string(L, 1, "the path");
    const char *q_unit = lua_isnoneornil(L, 2) ? NULL : bind_string(L, 2, "q_unit");
    halo_datasets **box = (halo_datasets **)bind_guard(L, &bind_datasets_class);
    CHECKED(L, halo_load(path, q_unit, box, &err));
    lua_newtable(L);
    for (size_t i = 0; i < (*box)->count; i++) {
        push_set(L, path, (*box)->set[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_pushinteger(L, (*box)->checksum);
    return 2;
}

void bind_open_load(lua_State *L) {
    lua_pushcfunction(L, load);
    lua_setfield(L, -2, "load");
}
