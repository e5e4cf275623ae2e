/* Where diffraction patterns come from: the matrices of a folder, and crystals. */
#include <string.h>

#include "bind/bloch/bloch.h"
#include "bind/util/rows.h"
#include "bloch/crystal.h"
#include "core/text.h"
#include "core/util.h"
#include "data/elements.h"

enum { MOST_INTENSITIES = 1 << 26 }; /* of a simulation */

static void release_zone(void *object) { halo_zone_free(object); }

/* Owns what is being copied to Lua. */
static const bind_class zone_class = {.name = "halo.Zone", .release = release_zone};

/* core.parse_matrix(text, name, form) */
static int parse_matrix(lua_State *L) {
    halo_matrix_form form = {.count = (size_t)bind_number_or(L, 3, "count", 0),
                             .columns = (size_t)bind_number_or(L, 3, "columns", 0),
                             .square = bind_flag(L, 3, "square"),
                             .indices = (size_t)bind_number_or(L, 3, "indices", 0)};
    form.reason = bind_option(L, 3, "reason") ? bind_string(L, -1, "reason") : "";
    const halo_matrix *m = bind_parse_matrix(L, &form);
    size_t count = m->rows * m->columns;
    void *to =
        bind_push_array(L, form.indices ? HALO_U32 : HALO_F64,
                        (halo_shape){form.count ? 1 : 2, {m->rows, form.count ? 0 : m->columns}});
    for (size_t i = 0; form.indices && i < count; i++)
        ((uint32_t *)to)[i] = (uint32_t)m->values[i];
    if (!form.indices)
        memcpy(to, m->values, count * sizeof *m->values);
    return 1;
}

/* core.format_matrix(values, columns) */
static int format_matrix(lua_State *L) {
    size_t columns = bind_count(L, 2, "columns");
    luaL_argcheck(L, columns > 0, 2, "expected at least 1");
    halo_list list = bind_list(L, 1, "the matrix");
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    for (size_t i = 0; i < list.count; i++) {
        char word[32];
        halo_format(word, sizeof word, "%.17g\t%s", list.values[i], (i + 1) % columns ? "" : "\n");
        luaL_addstring(&text, word);
    }
    luaL_pushresult(&text);
    return 1;
}

/* A field's numbers, which come in rows of that width. */
static halo_list rows_field(lua_State *L, const char *name, size_t width) {
    luaL_checkstack(L, 4, NULL);
    bind_option(L, 1, name);
    halo_list list = bind_list(L, -1, name);
    if (list.count == 0 || list.count % width != 0)
        bind_raise(L, "%s has %zu values; expected rows of %zu", name, list.count, width);
    return (halo_list){list.values, list.count / width};
}

static halo_crystal check_crystal(lua_State *L) {
    halo_list atoms = rows_field(L, "atoms", sizeof(halo_site) / sizeof(double));
    halo_crystal crystal = {.atoms = (const halo_site *)atoms.values,
                            .atom_count = atoms.count,
                            .kV = bind_number_or(L, 1, "kV", 0),
                            .gmax = bind_number_or(L, 1, "gmax", 0),
                            .absorption = bind_number_or(L, 1, "absorption", 0),
                            .thermal = bind_flag(L, 1, "thermal")};
    memcpy(crystal.cell, rows_field(L, "cell", 6).values, sizeof crystal.cell);
    const double *zone = rows_field(L, "zone", 3).values, *x = rows_field(L, "x", 3).values;
    for (int i = 0; i < 3; i++) {
        crystal.zone[i] = (int)zone[i];
        crystal.x[i] = (int)x[i];
    }
    return crystal;
}

static void set_array(lua_State *L, const char *name, halo_dtype type, const void *values,
                      size_t rows, size_t columns) {
    size_t bytes = rows * MAX(columns, 1) * halo_dtype_size(type);
    memcpy(bind_push_array(L, type, (halo_shape){columns ? 2 : 1, {rows, columns}}), values, bytes);
    lua_setfield(L, -2, name);
}

/* core.crystal_zone(crystal), whose values lua/halo/bloch/simulate.lua has checked. */
static int crystal_zone(lua_State *L) {
    halo_crystal crystal = check_crystal(L);
    halo_list tilts = rows_field(L, "tilts", 2);
    halo_zone **box = (halo_zone **)bind_guard(L, &zone_class);
    bind_task task;
    halo_error err;
    bind_task_begin(L, 1, &task);
    bind_task_end(&task, halo_zone_new(&crystal, &task.task, box, &err), &err);
    const halo_zone *zone = *box;
    if (tilts.count * zone->beams > MOST_INTENSITIES)
        bind_raise(L, "there are %zu tilts of %zu beams; expected at most %d intensities in all",
                   tilts.count, zone->beams, MOST_INTENSITIES);
    lua_newtable(L);
    set_array(L, "hkl", HALO_I32, zone->hkl, zone->reflections, 3);
    set_array(L, "g", HALO_F64, zone->g, zone->reflections, 2);
    set_array(L, "u", HALO_C128, zone->u, zone->reflections, 0);
    set_array(L, "index", HALO_U32, zone->index, zone->beams, zone->beams);
    double *diagonals = bind_push_array(L, HALO_F64, (halo_shape){2, {tilts.count, zone->beams}});
    for (size_t k = 0; k < tilts.count; k++)
        halo_zone_diagonal(zone, halo_wavelength(crystal.kV), tilts.values + 2 * k,
                           diagonals + k * zone->beams);
    lua_setfield(L, -2, "diagonals");
    return 1;
}

/* core.electron_factors() */
static int electron_factors(lua_State *L) {
    lua_newtable(L);
    for (size_t Z = 1; Z <= HALO_ELEMENTS && halo_elements[Z].a[0] > 0; Z++) {
        lua_newtable(L);
        bind_set_integer(L, "Z", Z);
        set_array(L, "a", HALO_F64, halo_elements[Z].a, HALO_ELECTRON_GAUSSIANS, 0);
        set_array(L, "b", HALO_F64, halo_elements[Z].b, HALO_ELECTRON_GAUSSIANS, 0);
        lua_setfield(L, -2, halo_elements[Z].symbol);
    }
    return 1;
}

/* core.wavelength(kV) */
static int wavelength(lua_State *L) {
    double kV = bind_number(L, 1, "kV");
    if (!(kV >= 1 && kV <= 10000))
        bind_expected(L, 1, "kV", "a voltage from 1 to 10000 kilovolts");
    lua_pushnumber(L, halo_wavelength(kV));
    return 1;
}

/* core.expose(intensities, scale, electrons, seed) */
static int expose(lua_State *L) {
    double scale = bind_number(L, 2, "scale"), electrons = luaL_optnumber(L, 3, 0);
    uint64_t seed = (uint64_t)luaL_optinteger(L, 4, 0);
    halo_list list = bind_list(L, 1, "the intensities");
    double *seen = bind_push_array(L, HALO_F64, *HALO_LIST(list.count));
    for (size_t i = 0; i < list.count; i++)
        seen[i] = scale * list.values[i];
    if (electrons > 0)
        halo_count_electrons(seen, list.count, electrons, seed);
    return 1;
}

/* core.pattern_tilt(pattern, k) */
static int pattern_tilt(lua_State *L) {
    const halo_pattern_info *info = halo_pattern_about(bind_check(L, 1, &bind_pattern_class));
    size_t k = bind_position(L, 2, "the tilt", info->count);
    const halo_tilt *tilt = &info->tilts[k];
    size_t n = tilt->beams;
    lua_newtable(L);
    if (halo_pattern_has_new_index(info, k))
        set_array(L, "index", HALO_U32, tilt->index, n, n);
    set_array(L, "diagonal", HALO_F64, tilt->diagonal, n, 0);
    set_array(L, "intensities", HALO_F64, tilt->observed, n, 0);
    if (tilt->weights)
        set_array(L, "weights", HALO_F64, tilt->weights, n, 0);
    return 1;
}

void bind_open_crystals(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"parse_matrix", parse_matrix},         {"format_matrix", format_matrix},
        {"crystal_zone", crystal_zone},         {"wavelength", wavelength},
        {"electron_factors", electron_factors}, {"expose", expose},
        {"pattern_tilt", pattern_tilt},         {NULL, NULL}};
    bind_register(L, &zone_class);
    luaL_setfuncs(L, functions, 0);
    bind_open_refinements(L);
}
