#include "bind/util/pack.h"

#include <string.h>

#include "bind/array/buffer.h"
#include "core/util.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are copied as they are");

enum { DEEPEST = 100 };

/* A value is walked twice: with no out for its size, and then to write it. */
typedef struct {
    lua_State *L;
    const char *what;
    char *out;
    size_t size, room;
    int keys[DEEPEST]; /* where on the stack those are that lead to the value */
} writer;

/* Where the next bytes go, or NULL. A finalizer may have run between the two walks. */
static char *reserve(writer *w, size_t size) {
    w->size += size;
    if (w->out && w->size > w->room)
        bind_raise(w->L, "%s changed while it was read", w->what);
    return w->out ? w->out + w->size - size : NULL;
}

static void put(writer *w, const void *bytes, size_t size) {
    char *spot = reserve(w, size);
    if (spot)
        memcpy(spot, bytes, size);
}

static void put_word(writer *w, uint64_t word) { put(w, &word, 8); }

static void put_text(writer *w, const char *text, size_t size) {
    put(w, "s", 1);
    put_word(w, size);
    put(w, text, size);
}

static void put_buffer(writer *w, halo_buffer *buf) {
    const char *type = halo_dtype_names[buf->type];
    put(w, "b", 1);
    put_text(w, type, strlen(type));
    put_word(w, buf->shape.axes);
    for (size_t i = 0; i < buf->shape.axes; i++)
        put_word(w, buf->shape.size[i]);
    char *spot = reserve(w, halo_buffer_bytes(buf));
    if (spot)
        CHECKED(w->L, halo_buffer_read(buf, 0, buf->count, spot, &err));
}

_Noreturn static void refuse(const writer *w, int index, int depth) {
    lua_State *L = w->L;
    lua_pushstring(L, w->what);
    for (int d = 0; d < depth; d++) {
        bool named = lua_type(L, w->keys[d]) == LUA_TSTRING;
        lua_pushfstring(L, named ? ".%s" : "[%s]", luaL_tolstring(L, w->keys[d], NULL));
        lua_remove(L, -2);
        lua_concat(L, 2);
    }
    bind_expected(L, index, lua_tostring(L, -1),
                  "a number, a string, a boolean, a buffer, or a table of these with no metatable");
}

static void put_value(writer *w, int index, int depth);

static void put_table(writer *w, int index, int depth) {
    lua_State *L = w->L;
    if (depth == DEEPEST)
        bind_raise(L, "%s holds itself, or tables more than %d deep", w->what, DEEPEST);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    put(w, "T", 1);
    char *count_at = reserve(w, 8);
    uint64_t count = 0;
    int key = w->keys[depth] = lua_gettop(L) + 1;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1), count++) {
        put_value(w, key, depth + 1);
        put_value(w, key + 1, depth + 1);
    }
    if (count_at)
        memcpy(count_at, &count, 8);
}

static void put_value(writer *w, int index, int depth) {
    lua_State *L = w->L;
    int type = lua_type(L, index);
    halo_buffer *buf = type == LUA_TUSERDATA ? bind_test(L, index, &bind_buffer_class) : NULL;
    if (type == LUA_TNIL || type == LUA_TBOOLEAN) {
        put(w, type == LUA_TNIL ? "n" : lua_toboolean(L, index) ? "t" : "f", 1);
    } else if (lua_isinteger(L, index)) {
        put(w, "i", 1);
        put_word(w, (uint64_t)lua_tointeger(L, index));
    } else if (type == LUA_TNUMBER) {
        put(w, "d", 1);
        put(w, &(double){lua_tonumber(L, index)}, 8);
    } else if (type == LUA_TSTRING) {
        put_text(w, lua_tostring(L, index), lua_rawlen(L, index));
    } else if (buf) {
        put_buffer(w, buf);
    } else if (type == LUA_TTABLE && !lua_getmetatable(L, index)) {
        put_table(w, index, depth);
    } else {
        refuse(w, index, depth);
    }
}

/* core.pack(value, what) */
static int pack(lua_State *L) {
    lua_settop(L, 2);
    writer w = {.L = L, .what = luaL_optstring(L, 2, "the result")};
    put_value(&w, 1, 0);
    w.out = lua_newuserdatauv(L, w.size, 0);
    w.room = w.size;
    w.size = 0;
    put_value(&w, 1, 0);
    lua_pushlstring(L, w.out, w.size);
    return 1;
}

typedef struct {
    lua_State *L;
    const char *at;
    size_t left;
} reader;

static void require(const reader *r, bool sound) {
    if (!sound)
        bind_raise(r->L, "a stored result is damaged");
}

static const char *take(reader *r, size_t size) {
    require(r, size <= r->left);
    r->left -= size;
    r->at += size;
    return r->at - size;
}

static uint64_t take_word(reader *r) {
    uint64_t word;
    memcpy(&word, take(r, 8), 8);
    return word;
}

static void push_value(reader *r, int depth);

static void push_buffer(reader *r, int depth) {
    lua_State *L = r->L;
    push_value(r, depth + 1);
    halo_dtype type = bind_choice(L, -1, "a stored dtype", halo_dtype_names);
    lua_pop(L, 1);
    halo_shape shape = {take_word(r), {0}};
    require(r, shape.axes >= 1 && shape.axes <= HALO_MOST_AXES);
    for (size_t i = 0; i < shape.axes; i++)
        shape.size[i] = take_word(r);
    size_t count;
    require(r, halo_shape_count(&shape, &count, NULL) == HALO_OK && count <= r->left);
    const char *bytes = take(r, count * halo_dtype_size(type));
    halo_buffer **box = bind_new_buffer(L);
    CHECKED(L, halo_buffer_new(NULL, type, &shape, box, &err));
    CHECKED(L, halo_buffer_write(*box, 0, count, bytes, &err));
}

static void push_table(reader *r, int depth) {
    uint64_t count = take_word(r);
    bool list = r->left > 0 && *r->at == 'i';
    int room = (int)MIN(count, 64); /* a guess, which damage cannot make large */
    lua_createtable(r->L, list ? room : 0, list ? 0 : room);
    for (; count > 0; count--) {
        push_value(r, depth + 1);
        require(r, !lua_isnil(r->L, -1) && lua_rawequal(r->L, -1, -1)); /* no key is NaN */
        push_value(r, depth + 1);
        lua_rawset(r->L, -3);
    }
}

static void push_value(reader *r, int depth) {
    lua_State *L = r->L;
    require(r, depth <= DEEPEST + 1);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    char letter = *take(r, 1);
    if (letter == 'n') {
        lua_pushnil(L);
    } else if (letter == 't' || letter == 'f') {
        lua_pushboolean(L, letter == 't');
    } else if (letter == 'i') {
        lua_pushinteger(L, (lua_Integer)take_word(r));
    } else if (letter == 'd') {
        double value;
        memcpy(&value, take(r, 8), 8);
        lua_pushnumber(L, value);
    } else if (letter == 's') {
        size_t size = take_word(r);
        lua_pushlstring(L, take(r, size), size);
    } else if (letter == 'b') {
        push_buffer(r, depth);
    } else {
        require(r, letter == 'T');
        push_table(r, depth);
    }
}

/* core.unpack(bytes) */
static int unpack(lua_State *L) {
    reader r = {.L = L};
    r.at = luaL_checklstring(L, 1, &r.left);
    push_value(&r, 0);
    require(&r, r.left == 0);
    return 1;
}

void bind_open_pack(lua_State *L) {
    static const luaL_Reg functions[] = {{"pack", pack}, {"unpack", unpack}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
