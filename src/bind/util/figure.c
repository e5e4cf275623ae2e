/* What lua/halo/plot needs done to every point. */
#include <math.h>

#include "bind/base/bind.h"
#include "numeric/raster.h"

/* A column of count values; NULL for nil. */
static const double *column(lua_State *L, int index, size_t count) {
    if (lua_isnil(L, index))
        return NULL;
    halo_list list = bind_list(L, index, "a column of the plot");
    if (list.count != count)
        bind_raise(L, "a column of the plot has %zu values; expected %zu, as the first has",
                   list.count, count);
    return list.values;
}

/* core.figure_span(values, errors, logarithmic, along, min, max) */
static int span(lua_State *L) {
    lua_settop(L, 6);
    halo_list values = bind_list(L, 1, "a column of the plot");
    const double *errors = column(L, 2, values.count), *along = column(L, 4, values.count);
    halo_span window = {luaL_optnumber(L, 5, -INFINITY), luaL_optnumber(L, 6, INFINITY)};
    halo_span found =
        halo_figure_span(values.values, errors, lua_toboolean(L, 3), along, window, values.count);
    lua_pushnumber(L, found.min);
    lua_pushnumber(L, found.max);
    return 2;
}

/* core.figure_records(...) */
static int records(lua_State *L) {
    while (lua_gettop(L) > 1 && lua_isnil(L, -1))
        lua_pop(L, 1);
    size_t width = (size_t)lua_gettop(L);
    halo_list first = bind_list(L, 1, "a column of the plot");
    double *rows = bind_scratch(L, first.count, width * sizeof *rows);
    for (size_t k = 0; k < width; k++) {
        luaL_checkstack(L, 4, NULL);
        const double *values = k ? column(L, (int)k + 1, first.count) : first.values;
        for (size_t i = 0; values && i < first.count; i++)
            rows[i * width + k] = values[i];
    }
    lua_pushlstring(L, (const char *)rows, first.count * width * sizeof *rows);
    lua_pushinteger(L, (lua_Integer)width);
    return 2;
}

/* core.figure_times(values, x, power, factor, shift): values x^power factor + shift. */
static int times(lua_State *L) {
    double power = luaL_checknumber(L, 3), factor = luaL_checknumber(L, 4),
           shift = luaL_checknumber(L, 5);
    halo_list values = bind_list(L, 1, "a column of the plot");
    const double *x = column(L, 2, values.count);
    double *out = bind_scratch(L, values.count, sizeof *out);
    for (size_t i = 0; i < values.count; i++)
        out[i] = values.values[i] * (x ? pow(x[i], power) : 1) * factor + shift;
    bind_push_doubles(L, out, values.count);
    return 1;
}

/* core.figure_raster(x, y, z, side) */
static int raster(lua_State *L) {
    size_t side = bind_count(L, 4, "side");
    halo_list x = bind_list(L, 1, "qx");
    const double *y = column(L, 2, x.count), *z = column(L, 3, x.count);
    luaL_argcheck(L, y && z && x.count > 0 && side > 1, 1, "there is nothing to paint");
    halo_raster image = halo_raster_around(x.values, y, x.count, side);
    double *cells = bind_scratch(L, image.nx * image.ny, sizeof *cells);
    CHECKED(L, halo_raster_paint(image, x.values, y, z, x.count, cells, &err));
    lua_pushlstring(L, (const char *)cells, image.nx * image.ny * sizeof *cells);
    lua_pushinteger(L, (lua_Integer)image.nx);
    lua_pushinteger(L, (lua_Integer)image.ny);
    lua_pushnumber(L, image.x);
    lua_pushnumber(L, image.y);
    lua_pushnumber(L, image.cell);
    return 6;
}

void bind_open_figures(lua_State *L) {
    static const luaL_Reg functions[] = {{"figure_span", span},
                                         {"figure_records", records},
                                         {"figure_times", times},
                                         {"figure_raster", raster},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
