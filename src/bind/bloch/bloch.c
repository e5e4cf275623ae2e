/* Diffraction patterns, and the states of a crystal that they are compared with. */
#include "bind/bloch/bloch.h"

#include <math.h>
#include <string.h>

#include "bind/array/buffer.h"
#include "core/text.h"

/* re and im of exactly that many structure factors, from a buffer or a list of numbers or of
 * {re, im}. Pushes the scratch memory that holds them. */
static double *read_factors(lua_State *L, int index, size_t factors) {
    index = lua_absindex(L, index);
    double *ug = bind_scratch(L, 2 * factors, sizeof *ug);
    halo_buffer *buf = bind_test(L, index, &bind_buffer_class);
    if (!buf && !lua_istable(L, index))
        bind_expected(L, index, "ug", "a buffer, or a list of numbers or of {re, im}");
    size_t count = buf ? buf->count : lua_rawlen(L, index);
    if (count != factors)
        bind_raise(L, "ug has %zu value%s; expected %zu, one for each structure factor", count,
                   count == 1 ? "" : "s", factors);
    if (buf)
        CHECKED(L, halo_buffer_read(buf, 0, count, ug, &err));
    for (size_t j = count; j-- > 0;) { /* from the end, since a buffer's values widen in place */
        halo_number u;
        if (buf) {
            u = halo_dtype_load(buf->type, ug, j);
        } else {
            lua_rawgeti(L, index, (lua_Integer)j + 1);
            if (!bind_to_number(L, -1, true, &u)) {
                const char *name = lua_pushfstring(L, "ug[%I]", (lua_Integer)j + 1);
                bind_expected(L, -2, name, "a number or {re, im}");
            }
            lua_pop(L, 1);
        }
        if (!isfinite(u.re) || !isfinite(u.im))
            bind_raise(L, "ug[%zu] is %g; expected a finite number", j + 1,
                       halo_shown(isfinite(u.re) ? u.im : u.re));
        memcpy(ug + 2 * j, (double[]){u.re, u.im}, 2 * sizeof *ug);
    }
    return ug;
}

void bind_push_factors(lua_State *L, const double *ug, size_t factors) {
    memcpy(bind_push_array(L, HALO_C128, *HALO_LIST(factors)), ug, 2 * factors * sizeof *ug);
}

size_t bind_position(lua_State *L, int index, const char *what, size_t count) {
    size_t position = bind_count(L, index, what);
    if (position < 1 || position > count)
        bind_raise(L, "%s is %zu; expected 1 to %zu", what, position, count);
    return position - 1;
}

halo_crystal_state bind_crystal_state(lua_State *L, int index, const halo_pattern *pattern) {
    const halo_pattern_info *info = halo_pattern_about(pattern);
    size_t factors = info->factors, least = info->least_beams, beams = info->first[info->count];
    halo_crystal_state state = {0};
    index = lua_absindex(L, index);
    if (!lua_istable(L, index))
        bind_expected(L, index, "the state", "a table with ug and t");
    luaL_checkstack(L, 24, NULL);
    bind_option(L, index, "ug");
    state.ug = read_factors(L, -1, factors);
    if (!bind_option(L, index, "t"))
        bind_expected(L, -1, "t", "a number, or a list with one for each tilt");
    state.t = bind_list(L, -1, "t");
    state.scale = bind_number_or(L, index, "scale", 1);
    state.offset = bind_number_or(L, index, "offset", 0);
    state.zigmoid = bind_number_or(L, index, "zigmoid", 0);
    state.has_zigmoid = bind_option(L, index, "zigmoid");
    if (bind_option(L, index, "incident"))
        state.incident = bind_position(L, -1, "incident", least);
    if (bind_option(L, index, "shift")) {
        halo_list shift = bind_list(L, -1, "shift");
        if (shift.count != beams)
            bind_raise(L, "shift has %zu value%s; expected %zu, one for each beam of each tilt",
                       shift.count, shift.count == 1 ? "" : "s", beams);
        state.shift = shift.values;
    }
    return state;
}

/* The state at index 2. A table with a metatable, such as a refinement, may have other keys. */
static halo_crystal_state read_state(lua_State *L) {
    static const char *const keys[] = {"ug",       "t",       "scale", "offset",
                                       "incident", "zigmoid", "shift", NULL};
    const halo_pattern *pattern = bind_check(L, 1, &bind_pattern_class);
    if (lua_istable(L, 2) && !lua_getmetatable(L, 2))
        bind_fields(L, 2, "the state", keys);
    return bind_crystal_state(L, 2, pattern);
}

/* Holds and returns the pattern, which is checked again since Lua code may have run. */
static halo_pattern *begin_call(lua_State *L, int options, bind_task *task) {
    bind_options(L, options, (const char *const[]){"progress", NULL});
    bind_task_begin(L, options, task);
    halo_pattern *pattern = bind_check(L, 1, &bind_pattern_class);
    bind_hold(L, 1, 1, true);
    return pattern;
}

static void end_call(bind_task *task, halo_status status, const halo_error *err) {
    bind_hold(task->L, 1, 1, false);
    bind_task_end(task, status, err);
    bind_charge(task->L, 0);
}

static halo_misfit find_misfit(lua_State *L, const halo_crystal_state *state,
                               halo_misfit_gradient *gradient) {
    bind_task task;
    halo_error err;
    halo_misfit misfit = {0};
    halo_pattern *pattern = begin_call(L, 3, &task);
    end_call(&task, halo_pattern_misfit(pattern, state, &task.task, &misfit, gradient, &err), &err);
    return misfit;
}

static const halo_pattern_info *about(lua_State *L) {
    return halo_pattern_about(bind_check(L, 1, &bind_pattern_class));
}

/* pattern:residual(state, options) */
static int residual(lua_State *L) {
    lua_settop(L, 3);
    halo_crystal_state state = read_state(L);
    halo_misfit misfit = find_misfit(L, &state, NULL);
    lua_pushnumber(L, misfit.square);
    lua_pushnumber(L, misfit.absolute);
    return 2;
}

static double *set_buffer(lua_State *L, int table, const char *name, halo_dtype type,
                          size_t count) {
    double *values = bind_push_array(L, type, *HALO_LIST(count));
    lua_setfield(L, table, name);
    return values;
}

/* pattern:gradient(state, options) */
static int gradient(lua_State *L) {
    lua_settop(L, 3);
    halo_crystal_state state = read_state(L);
    bool one_t = lua_getfield(L, 2, "t") == LUA_TNUMBER;
    size_t factors = about(L)->factors, beams = about(L)->first[about(L)->count];
    lua_createtable(L, 0, 7);
    int out = lua_gettop(L);
    halo_misfit_gradient by = {.ug = set_buffer(L, out, "ug", HALO_C128, factors)};
    by.t = set_buffer(L, out, "t", HALO_F64, state.t.count);
    by.shift = state.shift ? set_buffer(L, out, "shift", HALO_F64, beams) : NULL;
    halo_misfit misfit = find_misfit(L, &state, &by);
    lua_settop(L, out);
    if (one_t)
        bind_set_number(L, "t", by.t[0]);
    bind_set_number(L, "square", misfit.square);
    bind_set_number(L, "absolute", misfit.absolute);
    bind_set_number(L, "scale", by.scale);
    bind_set_number(L, "offset", by.offset);
    return 1;
}

/* pattern:intensities(state, tilt, options) */
static int intensities(lua_State *L) {
    lua_settop(L, 4);
    halo_crystal_state state = read_state(L);
    const halo_pattern_info *info = about(L);
    bool all = lua_isnil(L, 3);
    size_t tilt = all ? HALO_ALL_TILTS : bind_position(L, 3, "tilt", info->count);
    double *values = bind_push_array(
        L, HALO_F64, *HALO_LIST(all ? info->first[info->count] : info->tilts[tilt].beams));
    int out = lua_gettop(L);
    bind_task task;
    halo_error err;
    halo_pattern *pattern = begin_call(L, 4, &task);
    end_call(&task, halo_pattern_intensities(pattern, &state, tilt, &task.task, values, &err),
             &err);
    lua_settop(L, out);
    return 1;
}

static bool push_own(lua_State *L, const halo_pattern_info *info, const char *key) {
    if (strcmp(key, "device") == 0)
        bind_push_place(L, info->dev);
    else if (strcmp(key, "precision") == 0)
        lua_pushstring(L, halo_dtype_names[info->precision]);
    else if (strcmp(key, "factors") == 0)
        lua_pushinteger(L, (lua_Integer)info->factors);
    else
        return false;
    return true;
}

static bool property(lua_State *L, void *object, const char *key) {
    if (!push_own(L, halo_pattern_about(object), key)) {
        lua_getiuservalue(L, 1, 1);
        lua_getfield(L, -1, key);
    }
    return true;
}

static int set_field(lua_State *L) {
    const char *key = bind_string(L, 2, "the name of a field");
    if (push_own(L, about(L), key))
        bind_raise(L, "a pattern's %s cannot be changed", key);
    lua_getiuservalue(L, 1, 1);
    lua_pushvalue(L, 3);
    lua_setfield(L, -2, key);
    return 0;
}

static int length(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)about(L)->count);
    return 1;
}

static int describe(lua_State *L) {
    const halo_pattern_info *info = about(L);
    char least[32] = "", text[400];
    if (info->least_beams < info->most_beams)
        halo_format(least, sizeof least, "%zu to ", info->least_beams);
    halo_format(text, sizeof text,
                "pattern of %zu tilt%s, %s%zu beams and %zu structure factors, in %s on %s",
                info->count, info->count == 1 ? "" : "s", least, info->most_beams, info->factors,
                halo_dtype_names[info->precision], halo_device_about(info->dev)->name);
    lua_pushstring(L, text);
    return 1;
}

static void release(void *object) { halo_pattern_free(object); }

static const luaL_Reg methods[] = {{"residual", residual},
                                   {"gradient", gradient},
                                   {"intensities", intensities},
                                   {"__newindex", set_field},
                                   {"__len", length},
                                   {"__tostring", describe},
                                   {NULL, NULL}};

const bind_class bind_pattern_class = {
    .name = "halo.Pattern", .release = release, .methods = methods, .property = property};

/* The stack of core.pattern. KEPT holds scratch memory: a matrix under the value that it came from,
 * and the rest as keys. */
enum { SPEC = 1, TILTS, KEPT, TILT = KEPT + 2 };

/* Pushes a field of tilt k, and returns its name for a message. */
static const char *push_field(lua_State *L, size_t k, const char *name) {
    const char *what = lua_pushfstring(L, "tilts[%I].%s", (lua_Integer)k + 1, name);
    lua_getfield(L, TILT, name);
    return what;
}

/* Sets *beams if it is 0. */
static const double *read_values(lua_State *L, size_t k, const char *name, size_t *beams) {
    const char *what = push_field(L, k, name);
    if (*beams > 0 && lua_isnil(L, -1))
        return NULL;
    halo_list list = bind_list(L, -1, what);
    if (*beams == 0 && (list.count < 1 || list.count > HALO_MOST_BEAMS))
        bind_raise(L, "%s has %zu values; expected 1 to %d", what, list.count, HALO_MOST_BEAMS);
    if (*beams > 0 && list.count != *beams)
        bind_raise(L, "%s has %zu value%s; expected %zu, as diagonal has", what, list.count,
                   list.count == 1 ? "" : "s", *beams);
    *beams = list.count;
    lua_pushboolean(L, true);
    lua_rawset(L, KEPT);
    return list.values;
}

static const uint32_t *read_index(lua_State *L, size_t k, size_t beams) {
    const char *what = push_field(L, k, "index");
    int value = lua_gettop(L);
    lua_pushvalue(L, value);
    if (lua_rawget(L, KEPT) != LUA_TNIL && lua_rawlen(L, -1) == beams * beams * sizeof(uint32_t))
        return lua_touserdata(L, -1);
    if (lua_istable(L, value))
        bind_push_values(L, value, HALO_F64, what);
    else
        lua_pushvalue(L, value);
    halo_list list = bind_list(L, -1, what);
    if (list.count != beams * beams)
        bind_raise(L, "%s has %zu values; expected %zu rows of %zu", what, list.count, beams,
                   beams);
    lua_pushvalue(L, value);
    uint32_t *index = bind_scratch(L, list.count, sizeof *index);
    for (size_t i = 0; i < list.count; i++) {
        double j = list.values[i];
        if (!(j >= 0 && j <= HALO_MOST_FACTORS) || j != (index[i] = (uint32_t)j))
            bind_raise(L, "%s[%zu][%zu] is %.15g; expected a whole number from 0 to %d", what,
                       i / beams + 1, i % beams + 1, halo_shown(j), HALO_MOST_FACTORS);
    }
    lua_pushvalue(L, -1);
    lua_pushboolean(L, true);
    lua_rawset(L, KEPT);
    lua_rawset(L, KEPT);
    return index;
}

/* core.pattern(spec) */
static int new_pattern(lua_State *L) {
    lua_settop(L, SPEC);
    luaL_checkstack(L, 32, NULL);
    if (!bind_option(L, SPEC, "tilts") || !lua_istable(L, TILTS))
        bind_expected(L, TILTS, "tilts", "a list of tables with index and diagonal");
    size_t count = lua_rawlen(L, TILTS);
    if (count < 1 || count > HALO_MOST_TILTS)
        bind_raise(L, "tilts has %zu entries; expected 1 to %d", count, HALO_MOST_TILTS);
    lua_newtable(L);
    halo_tilt *tilts = bind_scratch(L, count, sizeof *tilts);
    for (size_t k = 0; k < count; k++, lua_settop(L, TILT - 1)) {
        halo_tilt *tilt = &tilts[k];
        if (lua_rawgeti(L, TILTS, (lua_Integer)k + 1) != LUA_TTABLE)
            bind_expected(L, TILT, lua_pushfstring(L, "tilts[%I]", (lua_Integer)k + 1),
                          "a table with index and diagonal");
        bind_fields(L, TILT, "one of the tilts",
                    (const char *const[]){"index", "diagonal", "intensities", "weights", NULL});
        tilt->diagonal = read_values(L, k, "diagonal", &tilt->beams);
        tilt->observed = read_values(L, k, "intensities", &tilt->beams);
        tilt->weights = read_values(L, k, "weights", &tilt->beams);
        tilt->index = read_index(L, k, tilt->beams);
    }
    size_t factors = 0;
    bool has_ug = bind_option(L, SPEC, "ug");
    int ug = lua_gettop(L);
    if (has_ug) {
        const halo_buffer *buf = bind_test(L, ug, &bind_buffer_class);
        factors = buf ? buf->count : lua_istable(L, ug) ? lua_rawlen(L, ug) : 0;
    }
    halo_dtype precision = bind_precision(L, SPEC);
    bind_option(L, SPEC, "device");
    halo_device *dev = bind_push_device(L, lua_gettop(L), precision);
    halo_pattern **box = (halo_pattern **)bind_new(L, &bind_pattern_class);
    int pattern = lua_gettop(L);
    lua_newtable(L);
    lua_setiuservalue(L, pattern, 1);
    CHECKED(L, halo_pattern_new(dev, precision, tilts, count, factors, box, &err));
    if (has_ug) {
        factors = halo_pattern_about(*box)->factors;
        bind_push_factors(L, read_factors(L, ug, factors), factors);
        lua_setfield(L, pattern, "ug");
    }
    lua_settop(L, pattern);
    return 1;
}

void bind_open_bloch(lua_State *L) {
    bind_register(L, &bind_pattern_class);
    bind_set_function(L, "pattern", new_pattern);
    bind_push_methods(L, &bind_pattern_class);
    lua_setfield(L, -2, "pattern_methods");
    luaL_getmetatable(L, bind_pattern_class.name);
    lua_setfield(L, -2, "pattern_metatable");
}
