/* Refinement of a diffraction pattern. lua/halo/bloch/refine.lua describes the problem. */
#include "bloch/refine.h"

#include <string.h>

#include "bind/bloch/bloch.h"
#include "bloch/geometry.h"

static const char *const block_names[BLOCKS] = {"ug",     "t",           "scale",
                                                "offset", "calibration", "corrections"};

/* A field of exactly count numbers; with no values if it is absent and not needed. */
static halo_list list_field(lua_State *L, const char *name, size_t count, bool needed) {
    if (!bind_option(L, 2, name) && !needed)
        return (halo_list){NULL, 0};
    halo_list list = bind_list(L, -1, name);
    if (list.count != count)
        bind_raise(L, "%s has %zu values; expected %zu", name, list.count, count);
    return list;
}

static double *read_parameters(lua_State *L, halo_bloch_objective *o) {
    const halo_pattern_info *info = halo_pattern_about(o->pattern);
    o->settings = bind_crystal_state(L, 2, o->pattern);
    luaL_checkstack(L, 32, NULL);
    halo_list blocks[BLOCKS] = {{o->settings.ug, 2 * info->factors},
                                o->settings.t,
                                {&o->settings.scale, 1},
                                {&o->settings.offset, 1},
                                list_field(L, "calibration", 5, false),
                                list_field(L, "corrections", 2 * info->count, false)};
    for (int block = 0; block < BLOCKS; block++)
        o->first[block + 1] = o->first[block] + blocks[block].count;
    double *p = bind_scratch(L, o->first[BLOCKS], sizeof *p);
    for (int block = 0; block < BLOCKS; block++)
        if (blocks[block].count)
            memcpy(p + o->first[block], blocks[block].values, blocks[block].count * sizeof *p);
    return p;
}

/* From the arguments (pattern, problem). Returns the parameters, in scratch memory. */
static double *read_problem(lua_State *L, halo_refinement *r) {
    static const char *const constraints[] = {"none", "hermitian", "real", NULL};
    luaL_checktype(L, 2, LUA_TTABLE);
    *r = (halo_refinement){.objective = {.pattern = bind_check(L, 1, &bind_pattern_class),
                                         .ridge = bind_number_or(L, 2, "ridge", 0),
                                         .kinematic = bind_number_or(L, 2, "kinematic", 0),
                                         .friedel = bind_number_or(L, 2, "friedel", 0),
                                         .wavelength = bind_number_or(L, 2, "wavelength", 0)}};
    halo_bloch_objective *o = &r->objective;
    const halo_pattern_info *info = halo_pattern_about(o->pattern);
    double *p = read_parameters(L, o);
    bind_option(L, 2, "constraint");
    r->constraint = (halo_constraint)bind_choice(L, -1, "constraint", constraints);
    bind_option(L, 2, "fixed");
    for (int block = 0; block < BLOCKS; block++)
        r->fixed[block] = bind_flag(L, lua_gettop(L), block_names[block]);
    o->amplitudes = list_field(L, "amplitudes", info->factors, o->kinematic != 0).values;
    if (o->friedel != 0 || (r->constraint != CONSTRAIN_NONE && !r->fixed[BLOCK_UG])) {
        uint32_t *mates = bind_scratch(L, info->factors, sizeof *mates);
        CHECKED(L, halo_pattern_mates(o->pattern, mates, &err));
        o->mates = mates;
    }
    if (o->first[BLOCKS] > o->first[BLOCK_CALIBRATION]) {
        o->g = (const double(*)[2])list_field(L, "g", 2 * info->factors, true).values;
        o->tilts = (const double(*)[2])list_field(L, "tilts", 2 * info->count, true).values;
        o->shift = bind_scratch(L, info->first[info->count], 2 * sizeof *o->shift);
    }
    return p;
}

/* A table with a buffer for each block that there is. */
static void push_groups(lua_State *L, const halo_bloch_objective *o, const double *p) {
    lua_newtable(L);
    for (halo_unknown_block block = 0; block < BLOCKS; block++) {
        if (block == BLOCK_UG)
            bind_push_factors(L, p, halo_block_size(o, block) / 2);
        else if (halo_block_size(o, block))
            bind_push_doubles(L, p + o->first[block], halo_block_size(o, block));
        else
            continue;
        lua_setfield(L, -2, block_names[block]);
    }
}

/* core.bloch_refine(pattern, problem) */
static int refine(lua_State *L) {
    halo_refinement r;
    double *p = read_problem(L, &r);
    r.most_steps = bind_count_field(L, 2, "max_steps");
    bind_task task;
    halo_error err;
    halo_lbfgs_result found;
    bind_search_begin(L, 2, &task);
    bind_hold(L, 1, 1, true);
    halo_status status = halo_refine(&r, &task.task, p, &found, &err);
    bind_hold(L, 1, 1, false);
    bool stopped = bind_search_end(&task, status, &err);
    push_groups(L, &r.objective, p);
    lua_pushstring(L, stopped           ? "interrupted"
                      : found.converged ? "converged"
                      : found.blocked   ? "blocked"
                                        : "out of steps");
    lua_pushinteger(L, (lua_Integer)found.steps);
    lua_pushinteger(L, (lua_Integer)found.evaluations);
    return 4;
}

/* core.bloch_objective(pattern, problem) */
static int objective(lua_State *L) {
    halo_refinement r;
    const halo_bloch_objective *o = &r.objective;
    const double *p = read_problem(L, &r);
    double *gradient = bind_scratch(L, o->first[BLOCKS], sizeof *gradient);
    halo_task task = {.cancel = &bind_state_of(L)->cancel};
    halo_cost value;
    CHECKED(L, halo_objective_eval(o, p, halo_refinement_wants(&r), &task, &value, gradient, &err));
    lua_pushnumber(L, value.objective);
    lua_pushnumber(L, value.square);
    push_groups(L, o, gradient);
    if (!o->shift)
        return 3;
    const halo_pattern_info *info = halo_pattern_about(o->pattern);
    bind_push_doubles(L, o->shift, info->first[info->count]);
    return 4;
}

/* core.bloch_sensitivity(pattern, problem) */
static int sensitivity(lua_State *L) {
    halo_refinement r;
    const double *p = read_problem(L, &r);
    double *sums = bind_scratch(L, r.objective.first[BLOCKS], sizeof *sums);
    bind_task task;
    halo_error err;
    halo_evidence evidence;
    lua_pushnil(L);
    bind_search_begin(L, lua_gettop(L), &task);
    if (bind_search_end(&task, halo_sensitivity(&r, &task.task, p, sums, &evidence, &err), &err))
        return 0;
    push_groups(L, &r.objective, sums);
    lua_pushinteger(L, (lua_Integer)evidence.unknowns);
    lua_pushinteger(L, (lua_Integer)evidence.observations);
    return 3;
}

/* core.bloch_brightness(pattern) */
static int brightness(lua_State *L) {
    lua_pushnumber(L, halo_pattern_brightness(bind_check(L, 1, &bind_pattern_class)));
    return 1;
}

/* core.bloch_kinematic(pattern, t, scale, incident) */
static int kinematic(lua_State *L) {
    const halo_pattern *pattern = bind_check(L, 1, &bind_pattern_class);
    const halo_pattern_info *info = halo_pattern_about(pattern);
    double t = bind_number(L, 2, "t"), scale = bind_number(L, 3, "scale");
    size_t incident = bind_position(L, 4, "incident", info->least_beams);
    double *amplitudes = bind_scratch(L, info->factors, sizeof *amplitudes);
    CHECKED(L, halo_pattern_kinematic(pattern, t, scale, incident, amplitudes, &err));
    bind_push_doubles(L, amplitudes, info->factors);
    return 1;
}

/* core.bloch_geometry(pattern) */
static int geometry(lua_State *L) {
    const halo_pattern *pattern = bind_check(L, 1, &bind_pattern_class);
    const halo_pattern_info *info = halo_pattern_about(pattern);
    double(*g)[2] = bind_scratch(L, info->factors + info->count, sizeof *g);
    CHECKED(L, halo_pattern_geometry(pattern, g, g + info->factors, &err));
    bind_push_doubles(L, g[0], 2 * info->factors);
    bind_push_doubles(L, g[info->factors], 2 * info->count);
    return 2;
}

void bind_open_refinements(lua_State *L) {
    static const luaL_Reg functions[] = {{"bloch_refine", refine},
                                         {"bloch_objective", objective},
                                         {"bloch_sensitivity", sensitivity},
                                         {"bloch_kinematic", kinematic},
                                         {"bloch_geometry", geometry},
                                         {"bloch_brightness", brightness},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
