/* Operations on data sets. Each takes tables of columns and gives one, of which
 * lua/halo/data/operations.lua makes the object. */
#include <math.h>
#include <stdlib.h>

#include "bind/data/datasets.h"
#include "data/reduction.h"

static void release(void *object) { halo_datasets_free(object); }

const bind_class bind_datasets_class = {.name = "halo.Datasets", .release = release};

static halo_status new_result(halo_datasets **list, halo_dataset **out, halo_error *err) {
    if (!*list && !(*list = calloc(1, sizeof **list)))
        return halo_fail_memory(err);
    return halo_datasets_add(*list, out, err);
}

static halo_dataset *push_result(lua_State *L) {
    halo_datasets **box = (halo_datasets **)bind_guard(L, &bind_datasets_class);
    halo_dataset *out = NULL;
    CHECKED(L, new_result(box, &out, &err));
    return out;
}

void bind_push_columns(lua_State *L, halo_dataset *set) {
    lua_createtable(L, 0, DATA_COLUMNS);
    for (int k = 0; k < DATA_COLUMNS; k++) {
        if (set->column[k]) {
            bind_push_doubles(L, set->column[k], set->count);
            lua_setfield(L, -2, halo_column_names[k]);
            halo_dataset_remove(set, k);
        }
    }
}

/* nil if no row is left. */
static int push_columns(lua_State *L, halo_dataset *set) {
    if (set->count == 0)
        lua_pushnil(L);
    else
        bind_push_columns(L, set);
    return 1;
}

double *bind_column(lua_State *L, int index, const char *what, size_t count) {
    halo_list list = bind_list(L, index, what);
    if (list.count != count)
        bind_raise(L, "%s has %zu value%s; expected %zu, one for each point", what, list.count,
                   list.count == 1 ? "" : "s", count);
    return (double *)list.values;
}

/* core.column(values, name, count, is_error) */
static int column(lua_State *L) {
    const char *name = luaL_checkstring(L, 2);
    size_t count = bind_count(L, 3, "the count");
    bool is_error = lua_toboolean(L, 4), single = lua_type(L, 1) == LUA_TNUMBER, zero = true;
    if (single && !is_error)
        bind_expected(L, 1, name, "a list of numbers or a buffer");
    double *values =
        single ? bind_scratch(L, count, sizeof *values) : bind_column(L, 1, name, count);
    for (size_t i = 0; i < count; i++) {
        if (single)
            values[i] = lua_tonumber(L, 1);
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

/* Its columns are copies, on the stack. */
static halo_dataset check_columns(lua_State *L, int index) {
    luaL_checkstack(L, 2 * DATA_COLUMNS + 16, NULL);
    bind_option(L, index, "I");
    halo_dataset set = {.count = bind_list(L, -1, "I").count};
    for (int k = 0; k < DATA_COLUMNS; k++)
        if (bind_option(L, index, halo_column_names[k]))
            set.column[k] = bind_column(L, -1, halo_column_names[k], set.count);
    if (set.count == 0 || !set.column[DATA_QX] != !set.column[DATA_QY] ||
        !!set.column[DATA_Q] + !!set.column[DATA_QX] + !!set.column[DATA_XI] != 1)
        bind_expected(L, index, "an argument", "the columns of a data set");
    return set;
}

static halo_dataset check_partner(lua_State *L, int index, const halo_dataset *set) {
    halo_dataset other = check_columns(L, index);
    if (!other.column[DATA_Q] != !set->column[DATA_Q] ||
        !other.column[DATA_XI] != !set->column[DATA_XI])
        bind_expected(L, index, "an argument", "a data set of the same kind");
    return other;
}

static double number_or(lua_State *L, int index, const char *name, double otherwise) {
    double value = bind_option(L, index, name) ? bind_number(L, -1, name) : otherwise;
    lua_pop(L, 1);
    return value;
}

static halo_region check_region(lua_State *L, int index, const halo_dataset *set) {
    halo_region region = {.qmin = number_or(L, index, "qmin", -INFINITY),
                          .qmax = number_or(L, index, "qmax", INFINITY),
                          .angle = number_or(L, index, "angle", 0),
                          .width = number_or(L, index, "width", 360),
                          .opposite = bind_flag(L, index, "opposite")};
    if (bind_option(L, index, "flags"))
        region.flags = bind_column(L, -1, "the list of rows", set->count);
    return region;
}

/* core.data_select(columns, region, inside) */
static int select_rows(lua_State *L) {
    lua_settop(L, 3);
    halo_dataset set = check_columns(L, 1);
    halo_region region = check_region(L, 2, &set);
    halo_dataset *out = push_result(L);
    CHECKED(L, halo_data_select(&set, &region, lua_toboolean(L, 3), out, &err));
    return push_columns(L, out);
}

/* core.data_adjust(columns, factor, offset, error) */
static int adjust(lua_State *L) {
    double factor = bind_number(L, 2, "the factor"), offset = bind_number(L, 3, "the offset");
    double error = bind_number(L, 4, "the error");
    halo_dataset set = check_columns(L, 1), *out = push_result(L);
    CHECKED(L, halo_data_adjust(&set, factor, offset, error, out, &err));
    return push_columns(L, out);
}

/* core.data_subtract(columns, background, interpolate) */
static int subtract(lua_State *L) {
    lua_settop(L, 3);
    halo_dataset set = check_columns(L, 1), background = check_partner(L, 2, &set);
    halo_dataset *out = push_result(L);
    CHECKED(L, halo_data_subtract(&set, &background, lua_toboolean(L, 3), out, &err));
    return push_columns(L, out);
}

/* core.data_merge(list, scale) */
static int merge(lua_State *L) {
    lua_settop(L, 2);
    size_t count = lua_istable(L, 1) ? lua_rawlen(L, 1) : 0;
    if (count == 0)
        bind_expected(L, 1, "an argument", "a list of the columns of data sets");
    size_t *starts = bind_scratch(L, count + 1, sizeof *starts);
    double *factors = bind_scratch(L, count, sizeof *factors);
    halo_dataset *out = push_result(L);
    int top = lua_gettop(L);
    for (size_t k = 0; k < count; k++, lua_settop(L, top)) {
        lua_rawgeti(L, 1, (lua_Integer)k + 1);
        starts[k + 1] = starts[k] + check_columns(L, top + 1).count;
        factors[k] = 1;
    }
    out->count = starts[count];
    for (size_t k = 0; k < count; k++, lua_settop(L, top)) {
        lua_rawgeti(L, 1, (lua_Integer)k + 1);
        halo_dataset set = k ? check_partner(L, top + 1, out) : check_columns(L, top + 1);
        luaL_argcheck(L, set.count == starts[k + 1] - starts[k], 1, "it has changed");
        CHECKED(L, halo_rows_put(out, starts[k], &set, &err));
    }
    if (lua_toboolean(L, 2))
        CHECKED(L, halo_data_match(out, starts, count, factors, &err));
    if (!out->column[DATA_QX])
        CHECKED(L, halo_rows_sort(out, &err));
    bind_push_columns(L, out);
    bind_push_doubles(L, factors + 1, count - 1);
    return 2;
}

static halo_bins check_bins(lua_State *L, int index) {
    halo_bins bins = {.logarithmic = bind_flag(L, index, "log"),
                      .angular = bind_flag(L, index, "angular"),
                      .weighted = bind_flag(L, index, "weighted")};
    bool listed = bind_option(L, index, "bins") && lua_type(L, -1) != LUA_TNUMBER;
    int value = lua_gettop(L);
    if (listed) {
        halo_list edges = bind_list(L, value, "bins");
        bins.edges = edges.values;
        bins.count = edges.count - 1;
    } else {
        bins.count = (size_t)lua_tointeger(L, value);
    }
    if (bins.count < 1 || bins.count > HALO_MOST_BINS)
        bind_expected(L, value, "bins",
                      lua_pushfstring(L, "a count from 1 to %d, or the edges of so many",
                                      (int)HALO_MOST_BINS));
    return bins;
}

/* core.data_bin(columns, options): the options hold both the region and the bins. */
static int bin(lua_State *L) {
    lua_settop(L, 2);
    halo_dataset set = check_columns(L, 1);
    halo_region region = check_region(L, 2, &set);
    halo_bins bins = check_bins(L, 2);
    halo_dataset *out = push_result(L);
    size_t unknown;
    CHECKED(L, halo_data_bin(&set, &region, &bins, out, &unknown, &err));
    push_columns(L, out);
    lua_pushinteger(L, (lua_Integer)unknown);
    return 2;
}

const double *bind_pixels(lua_State *L, int index, size_t count, size_t total) {
    const double *pixel = bind_column(L, index, "pixel", count);
    bool *taken = bind_scratch(L, total, sizeof *taken);
    for (size_t i = 0; i < count; i++) {
        if (!(pixel[i] >= 1 && pixel[i] <= (double)total) || pixel[i] != floor(pixel[i]) ||
            taken[(size_t)pixel[i] - 1])
            bind_raise(L, "pixel[%zu] is %.15g; expected whole numbers from 1 to %zu, none twice",
                       i + 1, pixel[i], total);
        taken[(size_t)pixel[i] - 1] = true;
    }
    return pixel;
}

/* core.data_pixels(pixel, count, total) */
static int pixels(lua_State *L) {
    size_t count = bind_count(L, 2, "the count"), total = bind_count(L, 3, "the total");
    bind_push_doubles(L, bind_pixels(L, 1, count, total), count);
    return 1;
}

/* core.freeze(buffer) */
static int freeze(lua_State *L) {
    halo_buffer *buf = bind_check(L, 1, &bind_buffer_class);
    luaL_argcheck(L, !halo_buffer_device(buf), 1, "expected a buffer on the host");
    halo_storage_freeze(buf->storage);
    return 0;
}

void bind_open_datasets(lua_State *L) {
    static const luaL_Reg functions[] = {{"data_select", select_rows},
                                         {"data_adjust", adjust},
                                         {"data_subtract", subtract},
                                         {"column", column},
                                         {"freeze", freeze},
                                         {"data_merge", merge},
                                         {"data_bin", bin},
                                         {"data_pixels", pixels},
                                         {NULL, NULL}};
    bind_register(L, &bind_datasets_class);
    luaL_setfuncs(L, functions, 0);
    bind_open_writers(L);
}
