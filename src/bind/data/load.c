/* The data sets of a file. lua/halo/data/load.lua makes the objects. */
#include "io/curves/load.h"

#include "bind/sas/sas.h"

static void release(void *object) { halo_datasets_free(object); }

static const bind_class list_class = {.name = "halo.Datasets", .release = release};

static void append_string(lua_State *L, const char *text) {
    lua_pushstring(L, text);
    bind_append(L);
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

static void push_set(lua_State *L, const char *name, halo_dataset **taken) {
    const halo_dataset *set = *taken;
    if (set->fault) {
        lua_pushstring(L, set->fault);
        return;
    }
    halo_error why;
    if (halo_data_new(taken, NULL, bind_new_data(L, set->count), &why) != HALO_OK) {
        if (halo_is_fault(why.status))
            bind_fail(L, &why);
        lua_pop(L, 1);
        lua_pushfstring(L, "%s: %s", name, why.message);
        return;
    }
    lua_newtable(L);
    lua_insert(L, -2);
    lua_setfield(L, -2, "object");
    bind_set_integer(L, "dropped", set->dropped);
    push_warnings(L, name, set);
    lua_setfield(L, -2, "warnings");
    bind_set_string(L, "header", set->header);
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
    halo_datasets **box = (halo_datasets **)bind_guard(L, &list_class);
    CHECKED(L, halo_load(path, q_unit, box, &err));
    lua_newtable(L);
    for (size_t i = 0; i < (*box)->count; i++) {
        push_set(L, path, &(*box)->set[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_pushinteger(L, (*box)->checksum);
    return 2;
}

void bind_open_load(lua_State *L) {
    bind_register(L, &list_class);
    bind_set_function(L, "load", load);
}
