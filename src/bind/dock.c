/* A docking search, in numbers. lua/types/dock.lua describes it, and lua/halo/dock drives it. */
#include "bind/dock.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bind/buffer.h"
#include "core/ranks.h"
#include "dock/clear.h"
#include "dock/spiral.h"

typedef struct {
    halo_dock *dock;
    size_t levels, min_level, rotations, residues[2];
    bool occupancy;
    unsigned char *packed; /* kept here while it is copied to Lua */
} search;

static void release(void *object) {
    search *s = object;
    halo_dock_free(s->dock);
    free(s->packed);
    free(s);
}

static const bind_class search_class;

static search *check_search(lua_State *L) { return bind_check(L, 1, &search_class); }

/* Pushes a host buffer, and returns its memory. */
static void *push_host_buffer(lua_State *L, halo_dtype type, halo_shape shape) {
    halo_buffer **box = bind_new_buffer(L);
    CHECKED(L, halo_buffer_new(NULL, type, &shape, box, &err));
    return halo_buffer_host(*box);
}

/* core.spiral(count) */
static int spiral(lua_State *L) {
    size_t count = bind_count(L, 1, "rotations");
    halo_dock_spiral(count, push_host_buffer(L, HALO_F64, (halo_shape){2, {count, 5}}));
    return 1;
}

/* A field of the problem, as records of that size which hold only doubles. */
static const void *records(lua_State *L, const char *name, size_t size, size_t *count) {
    lua_getfield(L, 1, name);
    const halo_buffer *buf = bind_buffer(L, -1, name);
    if (halo_buffer_device(buf) || buf->type != HALO_F64 || halo_buffer_bytes(buf) % size != 0)
        bind_expected(L, -1, name, "whole rows of f64, on the host");
    *count = halo_buffer_bytes(buf) / size;
    return *count ? halo_buffer_host(buf) : NULL;
}

static double number(lua_State *L, const char *name) {
    lua_getfield(L, 1, name);
    return bind_number(L, -1, name);
}

static halo_dock_partner partner(lua_State *L, const char *atoms, const char *residues) {
    halo_dock_partner p;
    p.atoms = records(L, atoms, sizeof *p.atoms, &p.atom_count);
    p.residues = records(L, residues, sizeof *p.residues, &p.residue_count);
    return p;
}

static halo_shape grid_shape(const search *s, size_t margin) {
    const size_t *n = halo_dock_about(s->dock)->shape;
    return (halo_shape){3, {n[2] + 2 * margin, n[1] + 2 * margin, n[0] + 2 * margin}};
}

/* The maps are made after the search, which is too late to find that they do not fit. */
static void require_room_for_occupancy(lua_State *L, const search *s) {
    halo_shape n = grid_shape(s, halo_dock_about(s->dock)->reach);
    double bytes =
        (double)((s->levels - s->min_level) * n.size[0] * n.size[1] * n.size[2] * sizeof(float));
    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (bytes > memory)
        bind_raise(L,
                   "the maps of occupancy are too large: they need %.1f GB, and the machine has "
                   "%.1f; raise min_level or voxel",
                   bytes / 1e9, memory / 1e9);
}

/* core.dock(problem) */
static int new_search(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    halo_dock_problem p = {.occupancy = bind_flag(L, 1, "occupancy")};
    p.receptor = partner(L, "receptor", "receptor_residues");
    p.ligand = partner(L, "ligand", "ligand_residues");
    p.restraints = records(L, "restraints", sizeof *p.restraints, &p.restraint_count);
    p.rotations = records(L, "rotations", sizeof *p.rotations, &p.rotation_count);
    p.voxel = number(L, "voxel");
    p.interaction_radius = number(L, "interaction_radius");
    p.max_clash = number(L, "max_clash");
    p.min_interaction = number(L, "min_interaction");
    lua_getfield(L, 1, "min_level");
    p.min_level = bind_count(L, -1, "min_level");

    search **box = (search **)bind_new(L, &search_class), *s = *box = malloc(sizeof *s);
    if (!s)
        bind_raise(L, "out of host memory");
    *s = (search){.levels = p.restraint_count + 1,
                  .min_level = p.min_level,
                  .rotations = p.rotation_count,
                  .residues = {p.receptor.residue_count, p.ligand.residue_count},
                  .occupancy = p.occupancy};
    CHECKED(L,
            halo_dock_new(&p, &(halo_task){.cancel = &bind_state_of(L)->cancel}, &s->dock, &err));
    if (s->occupancy)
        require_room_for_occupancy(L, s);
    return 1;
}

static void set_integer(lua_State *L, const char *key, size_t value) {
    lua_pushinteger(L, (lua_Integer)value);
    lua_setfield(L, -2, key);
}

/* search:about() */
static int about(lua_State *L) {
    const halo_dock_info *info = halo_dock_about(check_search(L)->dock);
    lua_newtable(L);
    lua_newtable(L);
    lua_newtable(L);
    for (int k = 0; k < 3; k++) {
        lua_pushinteger(L, (lua_Integer)info->shape[k]);
        lua_rawseti(L, -3, k + 1);
        lua_pushnumber(L, info->origin[k]);
        lua_rawseti(L, -2, k + 1);
    }
    lua_setfield(L, -3, "origin");
    lua_setfield(L, -2, "shape");
    set_integer(L, "reach", info->reach);
    set_integer(L, "digest", info->digest);
    return 1;
}

/* From the options device, which is a device or nil, and threads, by default one a core. */
static halo_dock_place place_at(lua_State *L, int options) {
    halo_dock_place place = {0};
    if (bind_option(L, options, "device"))
        place.device = bind_check(L, -1, &bind_device_class);
    place.threads = bind_option(L, options, "threads")
                        ? bind_count(L, -1, "threads")
                        : (size_t)MIN(halo_ranks_place().cores, HALO_DOCK_MOST_THREADS);
    return place;
}

/* core.dock_path(place) */
static int path(lua_State *L) {
    halo_dock_place place = place_at(L, 1);
    const char *name;
    CHECKED(L, halo_dock_path(place, &name, &err));
    lua_pushstring(L, name);
    lua_pushinteger(L, (lua_Integer)place.threads);
    return 2;
}

/* search:run(first, last, place) */
static int run(lua_State *L) {
    search *s = check_search(L);
    size_t first = bind_count(L, 2, "first"), last = bind_count(L, 3, "last");
    if (first < 1 || first > last || last > s->rotations)
        bind_raise(L, "the rotations are %zu to %zu; expected 1 to %zu", first, last, s->rotations);
    halo_dock_place place = place_at(L, 4);
    bind_task task;
    halo_error err;
    bind_task_begin(L, 4, &task);
    halo_status status =
        halo_dock_search(s->dock, place, first - 1, last - first + 1, NULL, &task.task, &err);
    bind_task_end(&task, status, &err);
    return 0;
}

/* search:pack() */
static int pack(lua_State *L) {
    search *s = check_search(L);
    size_t size;
    free(s->packed);
    s->packed = NULL;
    CHECKED(L, halo_dock_pack(s->dock, &s->packed, &size, &err));
    lua_pushlstring(L, (const char *)s->packed, size);
    return 1;
}

/* search:merge(bytes) */
static int merge(lua_State *L) {
    search *s = check_search(L);
    size_t size;
    const char *bytes = luaL_checklstring(L, 2, &size);
    CHECKED(L, halo_dock_merge(s->dock, (const unsigned char *)bytes, size, &err));
    return 0;
}

/* search:clear() */
static int clear(lua_State *L) {
    halo_dock_clear(check_search(L)->dock);
    return 0;
}

/* search:counts() */
static int counts(lua_State *L) {
    search *s = check_search(L);
    halo_dock_counts(s->dock,
                     push_host_buffer(L, HALO_F64, (halo_shape){2, {s->levels, s->levels}}));
    return 1;
}

/* search:map() */
static int map(lua_State *L) {
    search *s = check_search(L);
    halo_shape n = grid_shape(s, 0);
    memcpy(push_host_buffer(L, HALO_U8, n), halo_dock_map(s->dock),
           n.size[0] * n.size[1] * n.size[2]);
    return 1;
}

static size_t check_level(lua_State *L, const search *s) {
    size_t level = bind_count(L, 2, "the level");
    if (level < s->min_level || level >= s->levels)
        bind_expected(L, 2, "the level", "one that was analysed");
    return level;
}

/* search:contacts(level) */
static int contacts(lua_State *L) {
    search *s = check_search(L);
    size_t level = check_level(L, s);
    double *receptor = push_host_buffer(L, HALO_F64, *HALO_LIST(s->residues[0]));
    double *ligand = push_host_buffer(L, HALO_F64, *HALO_LIST(s->residues[1]));
    halo_dock_contacts(s->dock, level, receptor, ligand);
    return 2;
}

/* search:occupancy(level, scale) */
static int occupancy(lua_State *L) {
    search *s = check_search(L);
    size_t level = check_level(L, s), margin = halo_dock_about(s->dock)->reach;
    double scale = bind_number(L, 3, "the scale");
    if (!s->occupancy)
        bind_raise(L, "the search has no occupancy");
    halo_dock_occupancy(s->dock, level, margin, scale,
                        push_host_buffer(L, HALO_F32, grid_shape(s, margin)));
    return 1;
}

static const luaL_Reg methods[] = {
    {"about", about},         {"run", run},       {"pack", pack}, {"merge", merge},
    {"clear", clear},         {"counts", counts}, {"map", map},   {"contacts", contacts},
    {"occupancy", occupancy}, {NULL, NULL}};

static const bind_class search_class = {"halo.Search", release, methods, NULL};

void bind_open_dock(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"dock", new_search}, {"dock_path", path}, {"spiral", spiral}, {NULL, NULL}};
    bind_register(L, &search_class);
    luaL_setfuncs(L, functions, 0);
    bind_open_structures(L);
}
