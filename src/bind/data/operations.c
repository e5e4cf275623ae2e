/* Operations on data sets. Each gives the object of a new one, or nil if no row is left. */
#include <math.h>
#include <string.h>

#include "bind/sas/sas.h"
#include "data/reduction.h"

/* Pushes the result, whose grid is of the same kind as that of source. */
static int push_result(lua_State *L, halo_dataset **set, const halo_data *source) {
    if ((*set)->count == 0) {
        lua_pushnil(L);
        return 1;
    }
    if ((*set)->column[DATA_PIXEL])
        memcpy((*set)->shape, source->set->shape, sizeof source->set->shape);
    halo_data **box = bind_new_data(L, (*set)->count);
    CHECKED(L, halo_data_new(set, source->grid, box, &err));
    return 1;
}

static halo_region check_region(lua_State *L, int index, const halo_data *data) {
    halo_region region = {.qmin = bind_number_or(L, index, "qmin", -INFINITY),
                          .qmax = bind_number_or(L, index, "qmax", INFINITY),
                          .angle = bind_number_or(L, index, "angle", 0),
                          .width = bind_number_or(L, index, "width", 360),
                          .opposite = bind_flag(L, index, "opposite"),
                          .box = {{bind_number_or(L, index, "qx_min", -INFINITY),
                                   bind_number_or(L, index, "qx_max", INFINITY)},
                                  {bind_number_or(L, index, "qy_min", -INFINITY),
                                   bind_number_or(L, index, "qy_max", INFINITY)}},
                          .thickness = bind_number_or(L, index, "thickness", 0)};
    if (bind_option(L, index, "flags"))
        region.flags = bind_column(L, -1, "the list of rows", data->set->count);
    return region;
}

/* core.data_select(data, region, inside) */
static int select_rows(lua_State *L) {
    lua_settop(L, 3);
    const halo_data *data = bind_push_data(L, 1);
    halo_region region = check_region(L, 2, data);
    halo_dataset **out = bind_guard_dataset(L);
    CHECKED(L, halo_dataset_select(data->set, &region, lua_toboolean(L, 3), *out, &err));
    return push_result(L, out, data);
}

/* core.data_adjust(data, factor, offset, error) */
static int adjust(lua_State *L) {
    double factor = bind_number(L, 2, "the factor"), offset = bind_number(L, 3, "the offset");
    double error = bind_number(L, 4, "the error");
    const halo_data *data = bind_push_data(L, 1);
    halo_dataset **out = bind_guard_dataset(L);
    CHECKED(L, halo_dataset_adjust(data->set, factor, offset, error, *out, &err));
    return push_result(L, out, data);
}

/* core.data_subtract(data, background, interpolate) */
static int subtract(lua_State *L) {
    lua_settop(L, 3);
    const halo_data *data = bind_push_data(L, 1), *background = bind_push_data(L, 2);
    halo_dataset **out = bind_guard_dataset(L);
    CHECKED(L, halo_dataset_subtract(data->set, background->set, lua_toboolean(L, 3), *out, &err));
    return push_result(L, out, data);
}

/* The list keeps it alive. */
static const halo_data *listed(lua_State *L, size_t k) {
    lua_rawgeti(L, 1, (lua_Integer)k + 1);
    const halo_data *data = bind_push_data(L, -1);
    lua_pop(L, 2);
    return data;
}

/* core.data_merge(list, scale) */
static int merge(lua_State *L) {
    lua_settop(L, 2);
    size_t count = lua_rawlen(L, 1), *starts = bind_scratch(L, count + 1, sizeof *starts);
    double *factors = bind_scratch(L, count, sizeof *factors);
    for (size_t k = 0; k < count; k++) {
        starts[k + 1] = starts[k] + listed(L, k)->set->count;
        factors[k] = 1;
    }
    halo_dataset **out = bind_guard_dataset(L);
    (*out)->count = starts[count];
    for (size_t k = 0; k < count; k++)
        CHECKED(L, halo_rows_put(*out, starts[k], listed(L, k)->set, &err));
    halo_dataset_remove(*out, DATA_PIXEL);
    if (lua_toboolean(L, 2))
        CHECKED(L, halo_dataset_match(*out, starts, count, factors, &err));
    if (!(*out)->column[DATA_QX])
        CHECKED(L, halo_rows_sort(*out, &err));
    push_result(L, out, listed(L, 0));
    bind_push_doubles(L, factors + 1, count - 1);
    return 2;
}

static halo_bins check_bins(lua_State *L, int index) {
    halo_bins bins = {.logarithmic = bind_flag(L, index, "log"),
                      .angular = bind_flag(L, index, "angular"),
                      .weighted = bind_flag(L, index, "weighted")};
    bool has_edges = bind_option(L, index, "bins") && lua_type(L, -1) != LUA_TNUMBER;
    int value = lua_gettop(L);
    if (has_edges) {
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

/* core.data_bin(data, options): the options hold both the region and the bins. */
static int bin(lua_State *L) {
    lua_settop(L, 2);
    const halo_data *data = bind_push_data(L, 1);
    halo_region region = check_region(L, 2, data);
    halo_bins bins = check_bins(L, 2);
    halo_dataset **out = bind_guard_dataset(L);
    size_t unknown;
    CHECKED(L, halo_dataset_bin(data->set, &region, &bins, *out, &unknown, &err));
    push_result(L, out, data);
    lua_pushinteger(L, (lua_Integer)unknown);
    return 2;
}

void bind_open_operations(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"data_select", select_rows}, {"data_adjust", adjust}, {"data_subtract", subtract},
        {"data_merge", merge},        {"data_bin", bin},       {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
