/* Operations on data sets. Each takes tables of columns and gives one, of which
 * lua/halo/data/operations.lua makes the object. */
#include <math.h>
#include <stdlib.h>

#include "bind/datasets.h"
#include "sas/reduction.h"

static void release(void *object) { halo_datasets_free(object); }

/* Owns a result while it is copied to Lua. */
static const bind_class result_class = {"halo.Reduced", release, NULL, NULL};

static halo_status new_result(halo_datasets **list, halo_dataset **out, halo_error *err) {
    if (!*list && !(*list = calloc(1, sizeof **list)))
        return halo_fail_memory(err);
    return halo_datasets_add(*list, out, err);
}

static halo_dataset *push_result(lua_State *L) {
    halo_datasets **box = (halo_datasets **)bind_new(L, &result_class);
    halo_dataset *out = NULL;
    lua_toclose(L, -1);
    CHECKED(L, new_result(box, &out, &err));
    return out;
}

/* nil if no row is left. */
static int push_columns(lua_State *L, const halo_dataset *set) {
    if (set->count == 0) {
        lua_pushnil(L);
        return 1;
    }
    lua_newtable(L);
    for (int k = 0; k < DATA_COLUMNS; k++) {
        if (set->column[k]) {
            bind_push_doubles(L, set->column[k], set->count);
            lua_setfield(L, -2, halo_column_names[k]);
        }
    }
    return 1;
}

double *bind_column(lua_State *L, int index, const char *what, size_t count) {
    halo_list list = bind_list(L, index, what);
    if (list.count != count)
        bind_raise(L, "%s has %zu value%s; expected %zu, one for each point", what, list.count,
                   list.count == 1 ? "" : "s", count);
    return (double *)list.values;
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

/* core.data_overlap(columns, other) */
static int overlap(lua_State *L) {
    lua_settop(L, 2);
    halo_dataset set = check_columns(L, 1), other = check_partner(L, 2, &set);
    double factor;
    CHECKED(L, halo_data_overlap(&set, &other, &factor, &err));
    lua_pushnumber(L, factor);
    return 1;
}

/* core.data_merge(columns, other) */
static int merge(lua_State *L) {
    lua_settop(L, 2);
    halo_dataset set = check_columns(L, 1), other = check_partner(L, 2, &set);
    halo_dataset *out = push_result(L);
    CHECKED(L, halo_rows_join(&set, &other, out, &err));
    if (!set.column[DATA_QX])
        CHECKED(L, halo_rows_sort(out, &err));
    return push_columns(L, out);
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
    for (size_t i = 0; i < count; i++)
        if (pixel[i] != floor(pixel[i]) || pixel[i] <= (i ? pixel[i - 1] : 0) ||
            pixel[i] > (double)total)
            bind_raise(L, "pixel[%zu] is %.15g; expected whole numbers that rise, from 1 to %zu",
                       i + 1, pixel[i], total);
    return pixel;
}

/* core.data_pixels(pixel, count, total) */
static int pixels(lua_State *L) {
    size_t count = bind_count(L, 2, "the count"), total = bind_count(L, 3, "the total");
    bind_push_doubles(L, bind_pixels(L, 1, count, total), count);
    return 1;
}

void bind_open_datasets(lua_State *L) {
    static const luaL_Reg functions[] = {{"data_select", select_rows}, {"data_adjust", adjust},
                                         {"data_subtract", subtract},  {"data_overlap", overlap},
                                         {"data_merge", merge},        {"data_bin", bin},
                                         {"data_pixels", pixels},      {NULL, NULL}};
    bind_register(L, &result_class);
    luaL_setfuncs(L, functions, 0);
    bind_open_writers(L);
}
