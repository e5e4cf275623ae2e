/* Structures in and maps out. lua/types/dock.lua describes these functions. */
#include <string.h>

#include "bind/array/buffer.h"
#include "bind/util/atoms.h"
#include "io/array/mrc.h"

/* Sets a field of the table on top to the list of that member of each atom. */
static void set_names(lua_State *L, const char *key, const halo_structure *s, size_t member) {
    lua_createtable(L, (int)s->count, 0);
    for (size_t i = 0; i < s->count; i++) {
        lua_pushstring(L, (const char *)&s->atoms[i] + member);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, key);
}

static void set_elements_and_spheres(lua_State *L, const halo_structure *s) {
    double(*spheres)[4] = bind_push_array(L, HALO_F64, (halo_shape){2, {s->count, 4}});
    lua_createtable(L, (int)s->count, 0);
    for (size_t i = 0; i < s->count; i++) {
        memcpy(spheres[i], s->atoms[i].at, sizeof s->atoms[i].at);
        spheres[i][3] = s->atoms[i].element->radius;
        lua_pushstring(L, s->atoms[i].element->symbol);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -3, "element");
    lua_setfield(L, -2, "spheres");
}

/* core.load_structure(path, model, location) */
static int load_structure(lua_State *L) {
    const char *path = bind_string(L, 1, "the path");
    halo_structure_choice choice = bind_structure_choice(L, 2, 3);
    halo_structure **box = (halo_structure **)bind_guard(L, &bind_atoms_class);
    CHECKED(L, halo_structure_load(path, choice, box, &err));
    const halo_structure *s = *box;
    lua_newtable(L);
    set_names(L, "chain", s, offsetof(halo_atom, chain));
    set_names(L, "residue", s, offsetof(halo_atom, residue));
    set_names(L, "name", s, offsetof(halo_atom, name));
    set_elements_and_spheres(L, s);
    if (s->model == HALO_ALL_MODELS)
        lua_pushliteral(L, "all");
    else
        lua_pushinteger(L, s->model);
    lua_setfield(L, -2, "model");
    bind_set_integer(L, "models", s->models);
    bind_set_string(L, "locations", s->locations);
    bind_set_string(L, "location", s->kept);
    return 1;
}

/* core.save_mrc(path, map, origin, voxel) */
static int save_mrc(lua_State *L) {
    const char *path = bind_string(L, 1, "the path");
    const halo_buffer *map = bind_buffer(L, 2, "the map");
    double voxel = bind_number(L, 4, "voxel");
    halo_list origin = bind_list(L, 3, "origin");
    if (origin.count != 3)
        bind_expected(L, 3, "origin", "x, y and z");
    CHECKED(L, halo_mrc_save(path, map, origin.values, voxel, bind_cancel(L), &err));
    return 0;
}

void bind_open_structures(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"load_structure", load_structure}, {"save_mrc", save_mrc}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
