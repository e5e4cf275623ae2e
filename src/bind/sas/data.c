/* The object within a data set. lua/halo/data adds its title and metadata. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bind/sas/sas.h"

static void release_data(void *object) { halo_data_free(object); }
static void release_set(void *object) { halo_dataset_free(object); }

static const bind_class set_class = {.name = "halo.Columns", .release = release_set};

halo_dataset **bind_guard_dataset(lua_State *L) {
    halo_dataset **box = (halo_dataset **)bind_guard(L, &set_class);
    if (!(*box = calloc(1, sizeof **box)))
        bind_fail_memory(L);
    return box;
}

halo_data **bind_new_data(lua_State *L, size_t rows) {
    bind_charge(L, 4 * rows * sizeof(double));
    return (halo_data **)bind_new(L, &bind_data_class);
}

double *bind_column(lua_State *L, int index, const char *what, size_t count) {
    halo_list list = bind_list(L, index, what);
    if (list.count != count)
        bind_raise(L, "%s has %zu value%s; expected %zu, one for each point", what, list.count,
                   list.count == 1 ? "" : "s", count);
    return (double *)list.values;
}

/* One number may stand for a column of errors. NULL if such a column is 0 throughout. */
static const double *checked_column(lua_State *L, int index, const char *name, size_t count,
                                    bool is_error) {
    bool single = lua_type(L, index) == LUA_TNUMBER, zero;
    double number = lua_tonumber(L, index);
    if (single && !is_error)
        bind_expected(L, index, name, "a list of numbers or a buffer");
    if (single && !(number >= 0 && number < HUGE_VAL))
        bind_expected(L, index, name, "a finite number >= 0");
    double *values =
        single ? bind_scratch(L, count, sizeof *values) : bind_column(L, index, name, count);
    for (size_t i = 0; single && i < count; i++)
        values[i] = number;
    CHECKED(L, halo_values_check(name, values, count, is_error, &zero, &err));
    return is_error && zero ? NULL : values;
}

/* core.errors(values, name, count) */
static int errors(lua_State *L) {
    size_t count = bind_count(L, 3, "the count");
    const double *values = checked_column(L, 1, luaL_checkstring(L, 2), count, true);
    if (values)
        bind_push_doubles(L, values, count);
    return values != NULL;
}

/* core.data(grid, fields, rows, columns) */
static int new_data(lua_State *L) {
    static const halo_column own[] = {DATA_I,      DATA_DI,     DATA_DXI,
                                      DATA_SHADOW, DATA_Q_MEAN, DATA_PIXEL};
    halo_grid *grid = bind_check(L, 1, &bind_grid_class);
    size_t shape[] = {(size_t)luaL_optinteger(L, 3, 0), (size_t)luaL_optinteger(L, 4, 0)};
    halo_dataset **box = bind_guard_dataset(L), *set = *box;
    set->count = grid->count;
    memcpy(set->shape, shape, sizeof shape);
    for (size_t k = 0, top = (size_t)lua_gettop(L); k < sizeof own / sizeof *own; k++) {
        const char *name = halo_column_names[own[k]];
        bool is_error = own[k] == DATA_DI || own[k] == DATA_DXI;
        const double *values = bind_option(L, 2, name) || own[k] == DATA_I
                                   ? checked_column(L, lua_gettop(L), name, set->count, is_error)
                                   : NULL;
        if (values) {
            CHECKED(L, halo_dataset_column(set, own[k], &err));
            memcpy(set->column[own[k]], values, set->count * sizeof *values);
        }
        lua_settop(L, (int)top);
    }
    halo_data **out = bind_new_data(L, set->count);
    CHECKED(L, halo_data_on(grid, box, out, &err));
    return 1;
}

/* core.data_complete(object, fields) */
static int complete(lua_State *L) {
    bind_complete_grid(L, 2, ((halo_data *)bind_check(L, 1, &bind_data_class))->grid);
    return 0;
}

/* A column comes as a read-only copy. */
static bool property(lua_State *L, void *object, const char *key) {
    const halo_data *data = object;
    if (strcmp(key, "shape") == 0 && data->set->shape[0]) {
        lua_createtable(L, 2, 0);
        for (int k = 0; k < 2; k++) {
            lua_pushinteger(L, (lua_Integer)data->set->shape[k]);
            lua_rawseti(L, -2, k + 1);
        }
        return true;
    }
    int k = 0;
    while (k < DATA_COLUMNS && !(data->set->column[k] && strcmp(key, halo_column_names[k]) == 0))
        k++;
    if (k < DATA_COLUMNS)
        bind_push_doubles(L, data->set->column[k], data->set->count);
    else if (!bind_grid_class.property(L, data->grid, key))
        return false;
    const halo_buffer *copy = bind_test(L, -1, &bind_buffer_class);
    if (copy)
        halo_storage_freeze(copy->storage);
    return true;
}

const bind_class bind_data_class = {.name = "halo.DataObject",
                                    .release = release_data,
                                    .methods = bind_grid_methods,
                                    .property = property,
                                    .shared = true};

void bind_open_data(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"data", new_data}, {"data_complete", complete}, {"errors", errors}, {NULL, NULL}};
    bind_register(L, &bind_data_class);
    bind_register(L, &set_class);
    luaL_setfuncs(L, functions, 0);
    bind_set_names(L, "data_columns", halo_column_names, DATA_COLUMNS);
}
