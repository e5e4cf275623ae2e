/* Tables of words and of numbers, as people type them and as spreadsheets save them. */
#include <stdlib.h>
#include <string.h>

#include "bind/base/bind.h"
#include "bind/util/rows.h"
#include "io/text/lines.h"

static void release_matrix(void *object) {
    free(((halo_matrix *)object)->values);
    free(object);
}

static const bind_class matrix_class = {.name = "halo.Matrix", .release = release_matrix};

/* Of the first two arguments, the text and its name. Pushes a copy, to be cut up. */
static char *push_text(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    CHECKED(L, halo_text_check(bind_string(L, 2, "the name"), text, size, &err));
    return memcpy(bind_scratch(L, size + 1, 1), text, size);
}

const halo_matrix *bind_parse_matrix(lua_State *L, const halo_matrix_form *form) {
    char *text = push_text(L);
    halo_matrix *m = *bind_guard(L, &matrix_class) = calloc(1, sizeof *m);
    halo_error err;
    if ((m ? halo_matrix_parse(lua_tostring(L, 2), text, form, m, &err) : halo_fail_memory(&err)) !=
        HALO_OK)
        bind_fail(L, &err);
    return m;
}

/* core.split_rows(text, name, decimals) */
static int split_rows(lua_State *L) {
    bool decimals = lua_toboolean(L, 3);
    char *text = push_text(L);
    lua_newtable(L);
    for (char *line; (line = halo_line_cut(&text));) {
        lua_newtable(L);
        bind_set_string(L, "text", line);
        halo_words words = halo_words_of(line, decimals);
        for (halo_cell word; halo_words_next(&words, &word);) {
            lua_pushlstring(L, word.text, (size_t)word.length);
            bind_append(L);
        }
        bind_set_string(L, "failed", words.failed);
        bind_append(L);
    }
    return 1;
}

void bind_open_rows(lua_State *L) {
    bind_register(L, &matrix_class);
    bind_set_function(L, "split_rows", split_rows);
}
