/* A docking search, in numbers. lua/types/dock.lua describes it, and lua/halo/dock drives it. */
#include <string.h>

#include "bind/array/buffer.h"
#include "bind/util/rows.h"
#include "core/threads.h"
#include "core/util.h"
#include "dock/search.h"

static void release(void *object) { halo_dock_free(object); }

static const bind_class search_class;

static halo_dock *check_search(lua_State *L) { return bind_check(L, 1, &search_class); }

/* core.spiral(count) */
static int spiral(lua_State *L) {
    size_t count = bind_count(L, 1, "rotations");
    halo_dock_spiral(count, bind_push_array(L, HALO_F64, (halo_shape){2, {count, 5}}));
    return 1;
}

static int push_rotations(lua_State *L, const double *rows, size_t count, size_t width) {
    void *out = bind_push_array(L, HALO_F64, (halo_shape){2, {count, 5}});
    lua_pushnumber(L, halo_dock_rotations(rows, count, width, out));
    return 2;
}

/* core.rotations(values, width) */
static int rotations(lua_State *L) {
    size_t width = MAX(bind_count(L, 2, "the width"), 1);
    halo_list list = bind_list(L, 1, "rotations");
    for (size_t i = 0; i < list.count / width; i++) {
        const char *objection = halo_dock_rotation_objection(list.values + i * width, width);
        if (objection)
            bind_raise(L, "rotations[%zu]: %s", i + 1, objection);
    }
    return push_rotations(L, list.values, list.count / width, width);
}

/* core.parse_rotations(text, name) */
static int parse_rotations(lua_State *L) {
    const halo_matrix *m =
        bind_parse_matrix(L, &(halo_matrix_form){.objection = halo_dock_rotation_objection});
    push_rotations(L, m->values, m->rows, m->columns);
    lua_pushstring(L, m->heading);
    lua_pushinteger(L, (lua_Integer)m->heading_line);
    return 4;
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

static halo_dock_partner partner(lua_State *L, const char *atoms, const char *residues) {
    halo_dock_partner p;
    p.atoms = records(L, atoms, sizeof *p.atoms, &p.atom_count);
    p.residues = records(L, residues, sizeof *p.residues, &p.residue_count);
    return p;
}

static halo_shape grid_shape(const halo_dock *dock, size_t margin) {
    const size_t *n = halo_dock_about(dock)->shape;
    return (halo_shape){3, {n[2] + 2 * margin, n[1] + 2 * margin, n[0] + 2 * margin}};
}

/* core.dock(problem) */
static int new_search(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    halo_dock_problem p = {.occupancy = bind_flag(L, 1, "occupancy"),
                           .poses = bind_flag(L, 1, "poses")};
    p.receptor = partner(L, "receptor", "receptor_residues");
    p.ligand = partner(L, "ligand", "ligand_residues");
    p.restraints = records(L, "restraints", sizeof *p.restraints, &p.restraint_count);
    p.rotations = records(L, "rotations", sizeof *p.rotations, &p.rotation_count);
    p.voxel = bind_number_field(L, 1, "voxel");
    p.interaction_radius = bind_number_field(L, 1, "interaction_radius");
    p.max_clash = bind_number_field(L, 1, "max_clash");
    p.min_interaction = bind_number_field(L, 1, "min_interaction");
    p.min_level = bind_count_field(L, 1, "min_level");
    halo_dock **box = (halo_dock **)bind_new(L, &search_class);
    CHECKED(L, halo_dock_new(&p, &(halo_task){.cancel = &bind_state_of(L)->cancel}, box, &err));
    return 1;
}

/* search:about() */
static int about(lua_State *L) {
    const halo_dock_info *info = halo_dock_about(check_search(L));
    lua_newtable(L);
    bind_set_doubles(L, "origin", info->origin, 3);
    bind_set_doubles(L, "centre", info->centre, 3);
    bind_set_integer(L, "reach", info->reach);
    bind_set_integer(L, "digest", info->digest);
    return 1;
}

/* From the options device, which is a device or nil, and threads, by default one a core. */
static halo_dock_place place_at(lua_State *L, int options) {
    halo_dock_place place = {0};
    if (bind_option(L, options, "device"))
        place.device = bind_check(L, -1, &bind_device_class);
    place.threads = bind_option(L, options, "threads")
                        ? bind_count(L, -1, "threads")
                        : MIN(halo_threads_count(), HALO_DOCK_MOST_THREADS);
    return place;
}

/* core.dock_engine(place) */
static int engine(lua_State *L) {
    halo_dock_place place = place_at(L, 1);
    const char *name;
    CHECKED(L, halo_dock_engine(place, &name, &err));
    lua_pushstring(L, name);
    lua_pushinteger(L, (lua_Integer)place.threads);
    return 2;
}

/* search:run(first, last, place) */
static int run(lua_State *L) {
    halo_dock *dock = check_search(L);
    size_t first = bind_count(L, 2, "first"), last = bind_count(L, 3, "last");
    halo_dock_place place = place_at(L, 4);
    bind_task task;
    halo_error err;
    bind_task_begin(L, 4, &task);
    halo_status status =
        halo_dock_search(dock, place, first - 1, last - first + 1, &task.task, &err);
    bind_task_end(&task, status, &err);
    return 0;
}

/* search:done() */
static int done(lua_State *L) {
    const halo_dock *dock = check_search(L);
    lua_pushlstring(L, (const char *)halo_dock_done(dock), halo_dock_about(dock)->rotations);
    return 1;
}

/* search:pack() */
static int pack(lua_State *L) {
    const halo_dock *dock = check_search(L);
    luaL_Buffer text;
    char *bytes = luaL_buffinitsize(L, &text, halo_dock_pack(dock, NULL));
    luaL_pushresultsize(&text, halo_dock_pack(dock, (unsigned char *)bytes));
    return 1;
}

/* search:merge(bytes) */
static int merge(lua_State *L) {
    halo_dock *dock = check_search(L);
    size_t size;
    const char *bytes = luaL_checklstring(L, 2, &size);
    halo_error err;
    bool merged = halo_dock_merge(dock, (const unsigned char *)bytes, size, &err) == HALO_OK;
    lua_pushstring(L, merged ? NULL : err.message);
    return 1;
}

/* search:clear() */
static int clear(lua_State *L) {
    halo_dock_clear(check_search(L));
    return 0;
}

/* search:counts() */
static int counts(lua_State *L) {
    const halo_dock *dock = check_search(L);
    size_t levels = halo_dock_about(dock)->restraints + 1;
    halo_dock_counts(dock, bind_push_array(L, HALO_F64, (halo_shape){2, {levels, levels}}));
    return 1;
}

/* search:map() */
static int map(lua_State *L) {
    const halo_dock *dock = check_search(L);
    halo_shape n = grid_shape(dock, 0);
    memcpy(bind_push_array(L, HALO_U8, n), halo_dock_map(dock), n.size[0] * n.size[1] * n.size[2]);
    return 1;
}

/* search:contacts(level) */
static int contacts(lua_State *L) {
    const halo_dock *dock = check_search(L);
    const halo_dock_info *info = halo_dock_about(dock);
    size_t level = bind_count(L, 2, "the level");
    double *receptor = bind_push_array(L, HALO_F64, *HALO_LIST(info->receptor_residues));
    double *ligand = bind_push_array(L, HALO_F64, *HALO_LIST(info->ligand_residues));
    halo_dock_contacts(dock, level, receptor, ligand);
    return 2;
}

/* search:occupancy(level, scale) */
static int occupancy(lua_State *L) {
    const halo_dock *dock = check_search(L);
    size_t level = bind_count(L, 2, "the level");
    double scale = bind_number(L, 3, "the scale");
    halo_shape shape = grid_shape(dock, halo_dock_about(dock)->reach);
    halo_dock_occupancy(dock, level, scale, bind_push_array(L, HALO_F32, shape));
    return 1;
}

/* search:poses() */
static int poses(lua_State *L) {
    size_t count;
    const halo_dock_pose *found = halo_dock_poses(check_search(L), &count);
    lua_pushlstring(L, (const char *)found, count * sizeof *found);
    return 1;
}

/* search:place(bytes) */
static int place(lua_State *L) {
    size_t size;
    const char *bytes = luaL_checklstring(L, 2, &size);
    size_t count = size / sizeof(halo_dock_pose);
    halo_dock_pose *copy = memcpy(bind_scratch(L, size, 1), bytes, size);
    void *out = bind_push_array(L, HALO_F64, (halo_shape){2, {count, 8}});
    CHECKED(L, halo_dock_place_poses(check_search(L), copy, count, out, &err));
    return 1;
}

static const luaL_Reg methods[] = {
    {"poses", poses},   {"place", place}, {"about", about},       {"run", run},
    {"done", done},     {"pack", pack},   {"merge", merge},       {"clear", clear},
    {"counts", counts}, {"map", map},     {"contacts", contacts}, {"occupancy", occupancy},
    {NULL, NULL}};

static const bind_class search_class = {
    .name = "halo.Search", .release = release, .methods = methods};

void bind_open_dock(lua_State *L) {
    static const luaL_Reg functions[] = {{"dock", new_search},
                                         {"dock_engine", engine},
                                         {"spiral", spiral},
                                         {"rotations", rotations},
                                         {"parse_rotations", parse_rotations},
                                         {NULL, NULL}};
    bind_register(L, &search_class);
    luaL_setfuncs(L, functions, 0);
}
