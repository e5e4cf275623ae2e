/* The loops of writing data files. lua/halo/data/write/ lays out each format. */
#include <math.h>
#include <stdlib.h>

#include "bind/sas/sas.h"
#include "core/file.h"
#include "core/text.h"
#include "core/util.h"
#include "io/curves/hdf5.h"

enum { MOST_COLUMNS = 32 };

/* With the fewest digits, from 15, that read back as the same double. */
static void add_number(luaL_Buffer *text, double value) {
    char digits[32];
    double back = NAN;
    for (int count = 15; count <= 17 && back != value; count++) {
        halo_format(digits, sizeof digits, "%.*g", count, halo_shown(value));
        halo_parse_number(digits, &back);
    }
    luaL_addstring(text, digits);
}

/* core.format_rows(pieces, columns, count) */
static int format_rows(lua_State *L) {
    size_t rows = bind_count(L, 3, "the count"), count = (size_t)luaL_len(L, 2);
    const char *piece[MOST_COLUMNS + 1];
    const double *column[MOST_COLUMNS];
    luaL_argcheck(L, count >= 1 && count <= MOST_COLUMNS, 2, "too few or too many columns");
    luaL_checkstack(L, 3 * MOST_COLUMNS + 16, NULL);
    for (size_t k = 0; k <= count; k++) {
        lua_geti(L, 1, (lua_Integer)k + 1);
        piece[k] = bind_string(L, -1, "a piece of the row");
    }
    for (size_t k = 0; k < count; k++) {
        lua_geti(L, 2, (lua_Integer)k + 1);
        column[k] = bind_column(L, -1, "a column", rows);
    }
    const atomic_int *cancel = bind_cancel(L);
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    for (size_t i = 0; i < rows; i++) {
        if (i % 4096 == 4095 && *cancel)
            bind_throw(L, HALO_ECANCELLED, "interrupted");
        for (size_t k = 0; k < count; k++) {
            luaL_addstring(&text, piece[k]);
            add_number(&text, column[k][i]);
        }
        luaL_addstring(&text, piece[count]);
    }
    luaL_pushresult(&text);
    return 1;
}

/* core.data_image(data, values, elsewhere) */
static int image(lua_State *L) {
    double elsewhere = bind_number(L, 3, "the filler");
    const halo_dataset *set = bind_push_data(L, 1)->set;
    size_t total = set->shape[0] * set->shape[1], count = total ? set->count : 0;
    const double *pixel = set->column[DATA_PIXEL], *values = bind_column(L, 2, "a column", count);
    double *all = bind_scratch(L, total, sizeof *all);
    for (size_t i = 0; i < total; i++)
        all[i] = elsewhere;
    for (size_t i = 0; i < count; i++)
        all[(size_t)pixel[i] - 1] = values[i];
    bind_push_doubles(L, all, total);
    return 1;
}

/* A string or a list of them, on top of the stack. Leaves each on the stack too. */
static const char **check_text(lua_State *L, halo_shape *shape) {
    int value = lua_gettop(L);
    bool list = lua_istable(L, value);
    size_t count = list ? lua_rawlen(L, value) : 1;
    luaL_checkstack(L, (int)MIN(count, INT_MAX / 2) + 8, NULL);
    const char **text = bind_scratch(L, count, sizeof *text);
    for (size_t i = 0; i < count; i++) {
        if (list)
            lua_rawgeti(L, value, (lua_Integer)i + 1);
        text[i] = bind_string(L, list ? -1 : value, "text");
    }
    *shape = (halo_shape){list, {count}};
    return text;
}

/* Of the table on top of the stack. What it points to is put in the list at index kept. */
static halo_hdf5_item check_item(lua_State *L, int kept) {
    int table = lua_gettop(L);
    halo_hdf5_item item = {.whole = bind_flag(L, table, "whole")};
    bind_option(L, table, "path");
    item.path = bind_string(L, -1, "path");
    item.attribute = bind_option(L, table, "attribute") ? bind_string(L, -1, "attribute") : NULL;
    if (bind_option(L, table, "text")) {
        item.text = check_text(L, &item.shape);
    } else if (bind_option(L, table, "values")) {
        halo_list values = bind_list(L, -1, "values");
        size_t columns = bind_option(L, table, "columns") ? bind_count(L, -1, "columns") : 0;
        item.values = values.values;
        item.shape = columns ? (halo_shape){2, {values.count / columns, columns}}
                             : (halo_shape){1, {values.count}};
        if (columns && bind_flag(L, table, "pairs"))
            item.shape = (halo_shape){3, {2, values.count / columns / 2, columns}};
    }
    while (lua_gettop(L) >= table) {
        if (lua_isnil(L, -1))
            lua_pop(L, 1);
        else
            lua_rawseti(L, kept, (lua_Integer)lua_rawlen(L, kept) + 1);
    }
    return item;
}

static halo_status save_items(const char *path, const halo_hdf5_item *items, size_t count,
                              const atomic_int *cancel, halo_error *err) {
    const halo_hdf5 *hdf5;
    char *bytes;
    size_t size;
    TRY(halo_hdf5_load(&hdf5, err));
    TRY(hdf5->write(items, count, &bytes, &size, err));
    halo_status status = halo_file_write(path, bytes, size, cancel, err);
    free(bytes);
    return status;
}

/* core.write_hdf5(path, items) */
static int write_hdf5(lua_State *L) {
    const char *path = bind_string(L, 1, "the path");
    size_t count = (size_t)luaL_len(L, 2);
    halo_hdf5_item *items = bind_scratch(L, count, sizeof *items);
    lua_newtable(L);
    int kept = lua_gettop(L);
    for (size_t i = 0; i < count; i++) {
        lua_geti(L, 2, (lua_Integer)i + 1);
        items[i] = check_item(L, kept);
    }
    CHECKED(L, save_items(path, items, count, bind_cancel(L), &err));
    return 0;
}

void bind_open_writers(lua_State *L) {
    static const luaL_Reg functions[] = {{"format_rows", format_rows},
                                         {"data_image", image},
                                         {"write_hdf5", write_hdf5},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
