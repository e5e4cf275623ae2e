/* Grids. */
#include <math.h>
#include <string.h>

#include "bind/sas/sas.h"
#include "core/text.h"
#include "numeric/spaced.h"

static halo_grid *grid_at(lua_State *L, int index) {
    const halo_data *data = bind_test(L, index, &bind_data_class);
    return data ? data->grid : bind_test(L, index, &bind_grid_class);
}

static void push_object(lua_State *L, int index) {
    if (luaL_getmetafield(L, index, "object") == LUA_TNIL)
        lua_pushvalue(L, index);
}

halo_grid *bind_push_grid(lua_State *L, int index) {
    index = lua_absindex(L, index);
    push_object(L, index);
    halo_grid *grid = grid_at(L, -1);
    if (!grid)
        bind_expected(L, index, "the grid", "one from halo.grid, or a data set");
    return grid;
}

const halo_data *bind_push_data(lua_State *L, int index) {
    push_object(L, index);
    return bind_check(L, -1, &bind_data_class);
}

/* A detector's coordinates are megabytes, and the grid copies them anyway. */
static halo_list borrow_list(lua_State *L, int index, const char *what) {
    const halo_buffer *buf = bind_test(L, index, &bind_buffer_class);
    if (buf && !halo_buffer_device(buf) && buf->type == HALO_F64)
        return (halo_list){halo_buffer_host(buf), buf->count};
    return bind_list(L, index, what);
}

bool bind_sector(lua_State *L, int options, halo_sector *sector) {
    int top = lua_gettop(L), given = top + 1;
    bool present = bind_option(L, options, "sector");
    if (present && !bind_is_table(L, given))
        bind_expected(L, given, "sector", "a table of angle and width, in degrees");
    if (present) {
        bind_fields(L, given, "sector", (const char *const[]){"angle", "width", NULL});
        bind_option(L, given, "angle");
        sector->angle = bind_number(L, -1, "the angle of sector");
        sector->width =
            bind_option(L, given, "width") ? bind_number(L, -1, "the width of sector") : 0;
    }
    lua_settop(L, top);
    return present;
}

void bind_complete_grid(lua_State *L, int fields, halo_grid *grid) {
    int top = lua_gettop(L);
    halo_list range =
        bind_option(L, fields, "q_range") ? bind_list(L, -1, "q_range") : (halo_list){0};
    if (range.values)
        CHECKED(L, halo_grid_set_q_range(grid, range, &err));
    halo_sector sector;
    if (bind_sector(L, fields, &sector))
        CHECKED(L, halo_grid_set_sector(grid, sector, &err));
    lua_settop(L, top);
}

/* core.grid(fields) */
static int new_grid(lua_State *L) {
    if (!bind_is_table(L, 1))
        bind_expected(L, 1, "the argument of halo.grid",
                      "a table with q, with qx and qy, or with xi");
    bind_options(L, 1, halo_grid_field_names);
    luaL_checkstack(L, 2 * GRID_FIELDS + 8, NULL);
    halo_list fields[GRID_FIELDS] = {0};
    size_t count = 0;
    lua_settop(L, 1);
    for (int k = 0; k < GRID_FIELDS; k++)
        bind_option(L, 1, halo_grid_field_names[k]);
    for (int k = 0; k < GRID_FIELDS; k++) {
        if (lua_isnil(L, 2 + k))
            continue;
        bool number = lua_type(L, 2 + k) == LUA_TNUMBER;
        fields[k] = borrow_list(L, 2 + k, halo_grid_field_names[k]);
        count = count ? count : fields[k].count;
        if (!number && fields[k].count == 1 && count > 1) /* only a number stands for every point */
            bind_raise(L, "%s has 1 value; expected %zu, or a number", halo_grid_field_names[k],
                       count);
    }
    halo_grid **box = (halo_grid **)bind_new(L, &bind_grid_class);
    CHECKED(L, halo_grid_new(fields, box, &err));
    bind_complete_grid(L, 1, *box);
    bind_charge(L, 4 * count * sizeof(double));
    return 1;
}

static double *push_host_buffer(lua_State *L, size_t count) {
    if (count < 1 || count > HALO_MOST_POINTS)
        bind_raise(L, "the grid would have %zu points; expected 1 to %d", count, HALO_MOST_POINTS);
    return bind_push_array(L, HALO_F64, *HALO_LIST(count));
}

/* core.spaced(first, last, n, logarithmic) */
static int spaced(lua_State *L) {
    double first = lua_tonumber(L, 1), last = lua_tonumber(L, 2);
    bool logarithmic = lua_toboolean(L, 4);
    size_t n = bind_count(L, 3, "n");
    halo_spaced(first, last, n, logarithmic, push_host_buffer(L, n));
    return 1;
}

/* core.square(qmax, n): qx and qy of a detector, with qx running fastest. */
static int square(lua_State *L) {
    double qmax = lua_tonumber(L, 1);
    size_t n = bind_count(L, 2, "n");
    if (n < 2 || n > 8192)
        bind_expected(L, 2, "n", "2 to 8192");
    double *qx = push_host_buffer(L, n * n), *qy = push_host_buffer(L, n * n);
    halo_spaced(-qmax, qmax, n, false, qx);
    for (size_t i = 0; i < n * n; i++) {
        qx[i] = qx[i % n];
        qy[i] = qx[i / n];
    }
    return 2;
}

static bool push_field(lua_State *L, const halo_grid *grid, const char *key) {
    for (int k = 0; k < GRID_FIELDS; k++) {
        if (grid->field[k] && strcmp(key, halo_grid_field_names[k]) == 0) {
            bind_push_doubles(L, grid->field[k], grid->count);
            return true;
        }
    }
    if (grid->sesans && strcmp(key, "q_range") == 0) {
        bind_push_doubles(L, grid->q_range, 2);
        return true;
    }
    if (!halo_grid_is_sector(grid) || strcmp(key, "sector") != 0)
        return false;
    lua_createtable(L, 0, 2);
    bind_set_number(L, "angle", grid->sector.angle);
    bind_set_number(L, "width", grid->sector.width);
    return true;
}

static bool property(lua_State *L, void *object, const char *key) {
    const halo_grid *grid = object;
    if (strcmp(key, "kind") != 0)
        return push_field(L, grid, key);
    return lua_pushstring(L, grid->sesans ? "sesans" : grid->field[GRID_QX] ? "2d" : "1d");
}

static int length(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)bind_push_grid(L, 1)->count);
    return 1;
}

static void describe_sesans(const halo_grid *grid, char *text, size_t size) {
    double least = INFINITY, most = 0;
    for (size_t i = 0; i < grid->count; i++) {
        least = fmin(least, grid->field[GRID_XI][i]);
        most = fmax(most, grid->field[GRID_XI][i]);
    }
    halo_format(text, size,
                "SESANS grid of %zu points, xi from %g to %g Ang, q from %g to %g 1/Ang%s",
                grid->count, least, most, grid->q_range[0], grid->q_range[1],
                grid->field[GRID_Q_ACCEPT] ? ", with q_accept" : "");
}

static void describe_sas(const halo_grid *grid, char *text, size_t size) {
    bool slit = grid->field[GRID_SLIT_LENGTH] || grid->field[GRID_SLIT_WIDTH];
    char sector[80] = "";
    if (halo_grid_is_sector(grid))
        halo_format(sector, sizeof sector, ", in a sector %g degrees wide at %g",
                    grid->sector.width, grid->sector.angle);
    halo_format(text, size, "%s grid of %zu points, q from %g to %g 1/Ang%s%s",
                grid->field[GRID_QX] ? "2D" : "1D", grid->count, grid->q_min, grid->q_max,
                slit                                                ? ", slit resolution"
                : grid->field[GRID_DQ] || grid->field[GRID_DQ_PERP] ? ", pinhole resolution"
                                                                    : "",
                sector);
}

static int describe(lua_State *L) {
    const halo_grid *grid = bind_push_grid(L, 1);
    char text[240];
    (grid->sesans ? describe_sesans : describe_sas)(grid, text, sizeof text);
    lua_pushstring(L, text);
    return 1;
}

static void release(void *object) { halo_grid_free(object); }

const luaL_Reg bind_grid_methods[] = {{"__len", length}, {"__tostring", describe}, {NULL, NULL}};

const bind_class bind_grid_class = {
    .name = "halo.Grid", .release = release, .methods = bind_grid_methods, .property = property};

void bind_open_grids(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"grid", new_grid}, {"spaced", spaced}, {"square", square}, {NULL, NULL}};
    bind_register(L, &bind_grid_class);
    luaL_setfuncs(L, functions, 0);
    bind_set_names(L, "grid_fields", halo_grid_field_names, SIZE_MAX);
}
