/* Between buffers and Lua's numbers, lists and strings. */

#include "bind/array/buffer.h"
#include "core/text.h"
#include "core/util.h"

bool bind_to_number(lua_State *L, int index, bool complex, halo_number *out) {
    if (lua_type(L, index) == LUA_TNUMBER) {
        *out = lua_isinteger(L, index) ? halo_whole(lua_tointeger(L, index))
                                       : halo_real(lua_tonumber(L, index));
        return true;
    }
    if (!complex || !lua_istable(L, index) || lua_rawlen(L, index) != 2)
        return false;
    index = lua_absindex(L, index);
    int re = lua_rawgeti(L, index, 1), im = lua_rawgeti(L, index, 2);
    *out = (halo_number){HALO_COMPLEX, 0, lua_tonumber(L, -2), lua_tonumber(L, -1)};
    lua_pop(L, 2);
    return re == LUA_TNUMBER && im == LUA_TNUMBER;
}

static bool to_element(lua_State *L, int index, halo_dtype type, halo_number *out) {
    return bind_to_number(L, index, halo_dtype_kind(type) == HALO_COMPLEX, out) &&
           halo_dtype_holds(type, *out);
}

halo_number bind_element(lua_State *L, int index, halo_dtype type, const char *what) {
    static const char *const expected[] = {"a whole number that %s can hold", "a number",
                                           "a number or {re, im}"};
    halo_number number;
    index = lua_absindex(L, index);
    if (!to_element(L, index, type, &number))
        bind_expected(L, index, what,
                      lua_pushfstring(L, expected[halo_dtype_kind(type)], halo_dtype_names[type]));
    return number;
}

void bind_push_number(lua_State *L, halo_number number) {
    if (number.kind == HALO_WHOLE) {
        lua_pushinteger(L, number.whole);
    } else if (number.kind == HALO_REAL) {
        lua_pushnumber(L, number.re);
    } else {
        lua_createtable(L, 2, 0);
        lua_pushnumber(L, number.re);
        lua_rawseti(L, -2, 1);
        lua_pushnumber(L, number.im);
        lua_rawseti(L, -2, 2);
    }
}

/* Nested lists on their way into an array. */
typedef struct {
    const char *what;
    halo_dtype type;
    halo_shape shape;
    size_t position[HALO_MOST_AXES];
    void *data;
    size_t done;
} reader;

/* Such as "values[2][5]". */
static const char *push_position(lua_State *L, const reader *r, size_t depth) {
    lua_pushstring(L, r->what);
    for (size_t i = 0; i < depth; i++) {
        lua_pushfstring(L, "[%I]", (lua_Integer)r->position[i] + 1);
        lua_concat(L, 2);
    }
    return lua_tostring(L, -1);
}

/* Of the list on top of the stack. */
static void read_list(lua_State *L, reader *r, size_t depth) {
    int list = lua_gettop(L);
    size_t count = r->shape.size[depth], keys = 0;
    luaL_checkstack(L, 8, NULL);
    if (count == 0 ? !bind_is_list(L, list) : !lua_istable(L, list))
        bind_expected(L, list, push_position(L, r, depth), "a list");
    if (lua_rawlen(L, list) != count)
        bind_raise(L, "%s has length %zu; expected %zu, as the first has",
                   push_position(L, r, depth), (size_t)lua_rawlen(L, list), count);
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        halo_number number;
        r->position[depth] = i;
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        if (depth + 1 < r->shape.axes)
            read_list(L, r, depth + 1);
        else if (to_element(L, -1, r->type, &number))
            halo_dtype_store(r->type, r->data, r->done++, number);
        else
            bind_element(L, list + 1, r->type, push_position(L, r, depth + 1));
    }
    for (lua_pushnil(L); lua_next(L, list); lua_pop(L, 1))
        keys += lua_type(L, -2) == LUA_TNUMBER;
    if (keys > count)
        bind_raise(L, "%s has a gap or an index below 1; expected a list of numbers",
                   push_position(L, r, depth));
}

/* By the first entry of each list. For a complex type, an innermost pair is one element. */
static halo_shape shape_of_lists(lua_State *L, int index, halo_dtype type) {
    halo_shape shape = {0};
    halo_number pair;
    lua_pushvalue(L, index);
    while (lua_istable(L, -1) && !(shape.axes > 0 && to_element(L, -1, type, &pair))) {
        if (shape.axes == HALO_MOST_AXES)
            bind_raise(L, "the values have too many axes; expected at most %d", HALO_MOST_AXES);
        shape.size[shape.axes++] = lua_rawlen(L, -1);
        lua_rawgeti(L, -1, 1);
        lua_remove(L, -2);
    }
    lua_pop(L, 1);
    return shape;
}

halo_buffer *bind_push_values(lua_State *L, int index, halo_dtype type, const char *what) {
    index = lua_absindex(L, index);
    if (!lua_istable(L, index))
        bind_expected(L, index, what, "a list of numbers or a buffer");
    reader r = {.what = what, .type = type, .shape = shape_of_lists(L, index, type)};
    halo_buffer **box = bind_new_buffer(L);
    CHECKED(L, halo_buffer_new(NULL, type, &r.shape, box, &err));
    r.data = halo_buffer_host(*box);
    lua_pushvalue(L, index);
    read_list(L, &r, 0);
    lua_pop(L, 1);
    return *box;
}

halo_list bind_list(lua_State *L, int index, const char *what) {
    index = lua_absindex(L, index);
    halo_buffer *buf = bind_test(L, index, &bind_buffer_class);
    bool single = lua_type(L, index) == LUA_TNUMBER;
    if (!buf && !single && !lua_istable(L, index))
        bind_expected(L, index, what, "a list of numbers or a buffer");
    if (buf && halo_dtype_kind(buf->type) == HALO_COMPLEX)
        bind_raise(L, "%s is a buffer of %s; expected real numbers", what,
                   halo_dtype_names[buf->type]);
    size_t count = buf ? buf->count : single ? 1 : lua_rawlen(L, index);
    double *values = bind_scratch(L, count, sizeof *values);
    if (buf) {
        CHECKED(L, halo_buffer_get(buf, 0, count, values, &err));
    } else if (single) {
        values[0] = lua_tonumber(L, index);
    } else {
        lua_pushvalue(L, index);
        read_list(L, &(reader){what, HALO_F64, {1, {count}}, {0}, values, 0}, 0);
        lua_pop(L, 1);
    }
    return (halo_list){values, count};
}

void bind_push_doubles(lua_State *L, const double *values, size_t count) {
    halo_buffer **box = bind_new_buffer(L);
    CHECKED(L, halo_buffer_of(values, count, box, &err));
}

void *bind_push_array(lua_State *L, halo_dtype type, halo_shape shape) {
    halo_buffer **box = bind_new_buffer(L);
    CHECKED(L, halo_buffer_new(NULL, type, &shape, box, &err));
    return halo_buffer_host(*box);
}

void bind_set_doubles(lua_State *L, const char *name, const double *values, size_t count) {
    if (!values)
        return;
    bind_push_doubles(L, values, count);
    lua_setfield(L, -2, name);
}

static void push_lists(lua_State *L, const halo_buffer *buf, const void *data, size_t depth,
                       size_t *done) {
    size_t count = buf->shape.size[depth];
    lua_createtable(L, (int)MIN(count, INT32_MAX), 0);
    for (size_t i = 0; i < count; i++) {
        if (depth + 1 < buf->shape.axes)
            push_lists(L, buf, data, depth + 1, done);
        else
            bind_push_number(L, halo_dtype_load(buf->type, data, (*done)++));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

/* A copy of the buffer at index 1, which no finalizer can close while it is in use. */
static const void *push_contents(lua_State *L, halo_buffer *about) {
    halo_buffer *buf = bind_check(L, 1, &bind_buffer_class);
    *about = *buf;
    void *data = lua_newuserdatauv(L, halo_buffer_bytes(about), 0);
    CHECKED(L, halo_buffer_read(bind_check(L, 1, &bind_buffer_class), 0, about->count, data, &err));
    return data;
}

int bind_buffer_totable(lua_State *L) {
    bind_at_most(L, "totable", 0);
    halo_buffer about;
    const void *data = push_contents(L, &about);
    push_lists(L, &about, data, 0, &(size_t){0});
    return 1;
}

int bind_buffer_tobytes(lua_State *L) {
    bind_at_most(L, "tobytes", 0);
    halo_buffer about;
    const void *data = push_contents(L, &about);
    lua_pushlstring(L, data, halo_buffer_bytes(&about));
    return 1;
}

static void add_element(lua_State *L, luaL_Buffer *text, halo_buffer *buf, size_t i) {
    double raw[2];
    char piece[64];
    CHECKED(L, halo_buffer_read(buf, i, 1, raw, &err));
    halo_number x = halo_dtype_load(buf->type, raw, 0);
    if (x.kind == HALO_WHOLE)
        halo_format(piece, sizeof piece, "%lld", (long long)x.whole);
    else if (x.kind == HALO_REAL)
        halo_format(piece, sizeof piece, "%g", halo_shown(x.re));
    else
        halo_format(piece, sizeof piece, "%g%+gi", halo_shown(x.re), halo_shown(x.im));
    luaL_addstring(text, piece);
}

/* The first and last few entries of each axis, and the fewer the more axes there are. */
static void add_entries(lua_State *L, luaL_Buffer *text, halo_buffer *buf, size_t depth,
                        size_t first) {
    size_t count = buf->shape.size[depth], left = buf->shape.axes - depth;
    size_t ends = buf->shape.axes == 1 ? 3 : left == 1 ? 2 : 1, stride[HALO_MOST_AXES];
    halo_shape_strides(&buf->shape, stride);
    luaL_addchar(text, '{');
    for (size_t i = 0; i < count; i++) {
        luaL_addstring(text, i ? ", " : "");
        if (i == ends && (count > 2 * ends + 1 || left > 2)) {
            luaL_addstring(text, "...");
            i = left > 2 ? count : count - ends - 1;
        } else if (left > 1) {
            add_entries(L, text, buf, depth + 1, first + i * stride[depth]);
        } else {
            add_element(L, text, buf, first + i);
        }
    }
    luaL_addchar(text, '}');
}

int bind_buffer_describe(lua_State *L) {
    halo_buffer *buf = bind_check(L, 1, &bind_buffer_class);
    halo_device *dev = halo_buffer_device(buf);
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    lua_pushfstring(L, "%s buffer of %s on %s: ", halo_dtype_names[buf->type],
                    halo_shape_say(&buf->shape).text, dev ? halo_device_name(dev) : "the host");
    luaL_addvalue(&text);
    add_entries(L, &text, buf, 0, 0);
    luaL_pushresult(&text);
    return 1;
}
