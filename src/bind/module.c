/* The module: halo.core, which is C, and the Lua files that are compiled into the library. */
#include <string.h>

#include "bind/base/bind.h"
#include "core/embedded.h"
#include "core/util.h"

static int clock_seconds(lua_State *L) {
    lua_pushnumber(L, halo_clock());
    return 1;
}

/* core.embedded(path): the text, or nil. */
static int embedded(lua_State *L) {
    lua_pushstring(L, halo_embedded(luaL_checkstring(L, 1)));
    return 1;
}

/* core.embedded_paths() */
static int embedded_paths(lua_State *L) {
    lua_newtable(L);
    for (int i = 0; halo_embedded_files[i].path; i++) {
        lua_pushstring(L, halo_embedded_files[i].path);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int open_core(lua_State *L) {
    static const luaL_Reg functions[] = {{"clock", clock_seconds},
                                         {"embedded", embedded},
                                         {"embedded_paths", embedded_paths},
                                         {NULL, NULL}};
    luaL_newlib(L, functions);
    bind_set_string(L, "version", HALO_VERSION);
    static bind_opener *const openers[] = {
        bind_open_support,    bind_open_devices,    bind_open_buffers,  bind_open_arrays,
        bind_open_programs,   bind_open_grids,      bind_open_models,   bind_open_native,
        bind_open_plugins,    bind_open_sources,    bind_open_fit,      bind_open_load,
        bind_open_data,       bind_open_operations, bind_open_writers,  bind_open_rows,
        bind_open_samplers,   bind_open_files,      bind_open_map,      bind_open_dock,
        bind_open_structures, bind_open_bloch,      bind_open_crystals, bind_open_npy,
        bind_open_json,       bind_open_figures,    bind_open_analysis, bind_open_tasks,
        bind_open_atoms,      bind_open_molecules};
    for (size_t k = 0; k < COUNT_OF(openers); k++)
        openers[k](L);
    return 1;
}

/* The chunk's name marks it as halo's own for bind_raise. */
static int run_embedded(lua_State *L) {
    const halo_embedded_file *file = lua_touserdata(L, lua_upvalueindex(1));
    const char *name = lua_pushfstring(L, "=halo:%s", file->path);
    if (luaL_loadbufferx(L, file->text, strlen(file->text), name, "t") != LUA_OK)
        return lua_error(L);
    lua_call(L, 0, 1);
    return 1;
}

int luaopen_halo(lua_State *L) {
    luaL_checkversion(L);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    int preload = lua_gettop(L);
    lua_pushcfunction(L, open_core);
    lua_setfield(L, preload, "halo.core");
    for (const halo_embedded_file *file = halo_embedded_files; file->path; file++) {
        if (strncmp(file->path, "lua/halo/", 9) != 0)
            continue;
        const char *inner = strstr(file->path + strlen("lua/halo/"), "/init.lua");
        const char *name = file->path + strlen("lua/"), *end = inner ? inner : strrchr(name, '.');
        luaL_gsub(L, lua_pushlstring(L, name, (size_t)(end - name)), "/", ".");
        lua_pushlightuserdata(L, (void *)file);
        lua_pushcclosure(L, run_embedded, 1);
        lua_settable(L, preload);
        lua_pop(L, 1);
    }
    lua_getfield(L, preload, "halo.init");
    lua_call(L, 0, 1);
    return 1;
}
