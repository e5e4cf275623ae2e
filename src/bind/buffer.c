/* Buffers. Indices count from 1, and act on the first axis. */
#include <string.h>

#include "bind/bind.h"
#include "core/text.h"

static halo_buffer **new_box(lua_State *L) {
    return (halo_buffer **)bind_new(L, &bind_buffer_class);
}

static halo_buffer *self(lua_State *L) { return bind_check(L, 1, &bind_buffer_class); }

/* A device, or NULL for halo.host. */
static halo_device *check_place(lua_State *L, int index) {
    bind_push_place(L, NULL);
    bool host = lua_rawequal(L, index, -1);
    lua_pop(L, 1);
    halo_device *dev = bind_test(L, index, &bind_device_class);
    if (!host && !dev)
        bind_expected(L, index, "the place", "a device or halo.host");
    return dev;
}

halo_list bind_list(lua_State *L, int index, const char *what) {
    index = lua_absindex(L, index);
    halo_buffer *buf = bind_test(L, index, &bind_buffer_class);
    bool single = lua_type(L, index) == LUA_TNUMBER;
    if (!buf && !single && !lua_istable(L, index))
        bind_expected(L, index, what, "a list of numbers or a buffer");
    size_t count = buf ? buf->count : single ? 1 : lua_rawlen(L, index), keys = 0;
    double *values = bind_scratch(L, count, sizeof *values);
    if (buf)
        CHECKED(L, halo_buffer_get(buf, 0, count, values, &err));
    if (single)
        values[0] = lua_tonumber(L, index);
    if (buf || single)
        return (halo_list){values, count};
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        if (lua_rawgeti(L, index, (lua_Integer)i + 1) != LUA_TNUMBER)
            bind_expected(L, -2, lua_pushfstring(L, "%s[%I]", what, (lua_Integer)i + 1),
                          "a number");
        values[i] = lua_tonumber(L, -1);
    }
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
        keys += lua_type(L, -2) == LUA_TNUMBER;
    if (keys > count)
        bind_raise(L, "%s has a gap or an index below 1; expected a list of numbers", what);
    return (halo_list){values, count};
}

void bind_push_doubles(lua_State *L, const double *values, size_t count) {
    CHECKED(L, halo_buffer_of(values, count, new_box(L), &err));
    bind_charge(L, count * sizeof *values);
}

/* Sizes from the arguments first to last, or from a list at first. */
static halo_shape check_shape(lua_State *L, int first, int last) {
    bool list = lua_istable(L, first);
    halo_shape shape = {list ? lua_rawlen(L, first) : (size_t)(last - first + 1), {0}};
    if (shape.axes < 1 || shape.axes > HALO_MOST_AXES)
        bind_raise(L, "the shape has %zu axes; expected 1 to %d", shape.axes, HALO_MOST_AXES);
    for (int i = 0; i < (int)shape.axes; i++, lua_pop(L, 1)) {
        if (list)
            lua_rawgeti(L, first, i + 1);
        else
            lua_pushvalue(L, first + i);
        shape.size[i] = bind_count(L, -1, "a size");
    }
    return shape;
}

/* place:zeros(dtype, shape) */
int bind_device_zeros(lua_State *L) {
    lua_settop(L, 3);
    halo_device *dev = check_place(L, 1);
    halo_dtype type = bind_choice(L, 2, "dtype", halo_dtype_names);
    halo_shape shape = check_shape(L, 3, 3);
    halo_buffer **box = new_box(L);
    CHECKED(L, halo_buffer_new(dev, type, &shape, box, &err));
    CHECKED(L, halo_buffer_fill(*box, 0, &err));
    bind_charge(L, halo_buffer_bytes(*box));
    return 1;
}

/* place:buffer(dtype, count or values) */
int bind_device_buffer(lua_State *L) {
    if (lua_type(L, 3) == LUA_TNUMBER)
        return bind_device_zeros(L);
    lua_settop(L, 3);
    halo_device *dev = check_place(L, 1);
    halo_dtype type = bind_choice(L, 2, "dtype", halo_dtype_names);
    halo_list list = bind_list(L, 3, "values");
    halo_buffer **box = new_box(L);
    CHECKED(L, halo_buffer_new(dev, type, HALO_LIST(list.count), box, &err));
    CHECKED(L, halo_buffer_set(*box, 0, list.count, list.values, &err));
    bind_charge(L, halo_buffer_bytes(*box));
    return 1;
}

/* From 0. */
static size_t check_index(lua_State *L, int index, const char *what, size_t least, size_t most) {
    int whole = 0;
    lua_Integer i = lua_type(L, index) == LUA_TNUMBER ? lua_tointegerx(L, index, &whole) : 0;
    if (!whole || i < (lua_Integer)least || i > (lua_Integer)most)
        bind_expected(L, index, what,
                      lua_pushfstring(L, "%I to %I", (lua_Integer)least, (lua_Integer)most));
    return (size_t)i - 1;
}

static void push_element(lua_State *L, const halo_buffer *buf) {
    size_t i = check_index(L, 2, "the index", 1, buf->shape.size[0]);
    if (buf->shape.axes == 1) {
        double value;
        CHECKED(L, halo_buffer_get(buf, i, 1, &value, &err));
        lua_pushnumber(L, value);
        return;
    }
    halo_shape row = {buf->shape.axes - 1, {0}};
    memcpy(row.size, buf->shape.size + 1, row.axes * sizeof *row.size);
    size_t offset = buf->offset + i * (buf->count / buf->shape.size[0]);
    CHECKED(L, halo_buffer_view(buf->storage, offset, buf->type, &row, new_box(L), &err));
}

static bool property(lua_State *L, void *object, const char *key) {
    const halo_buffer *buf = object;
    if (lua_type(L, 2) == LUA_TNUMBER) {
        push_element(L, buf);
    } else if (strcmp(key, "dtype") == 0) {
        lua_pushstring(L, halo_dtype_names[buf->type]);
    } else if (strcmp(key, "device") == 0) {
        bind_push_place(L, halo_buffer_device(buf));
    } else if (strcmp(key, "shape") == 0) {
        lua_newtable(L);
        for (size_t i = 0; i < buf->shape.axes; i++) {
            lua_pushinteger(L, (lua_Integer)buf->shape.size[i]);
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        }
    } else {
        return false;
    }
    return true;
}

static const double *push_nested(lua_State *L, const double *values, const size_t *size,
                                 size_t axes) {
    lua_createtable(L, size[0] < INT32_MAX ? (int)size[0] : 0, 0);
    for (size_t i = 0; i < size[0]; i++) {
        if (axes == 1)
            lua_pushnumber(L, *values++);
        else
            values = push_nested(L, values, size + 1, axes - 1);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return values;
}

static int totable(lua_State *L) {
    halo_shape shape = self(L)->shape;
    push_nested(L, bind_list(L, 1, "the buffer").values, shape.size, shape.axes);
    return 1;
}

static int convert(lua_State *L, halo_device *dev, halo_dtype type) {
    halo_buffer *buf = self(L), **box = new_box(L);
    CHECKED(L, halo_buffer_to(buf, dev, type, box, &err));
    if ((*box)->storage != buf->storage)
        bind_charge(L, halo_buffer_bytes(*box));
    return 1;
}

static int to(lua_State *L) {
    lua_settop(L, 2);
    return convert(L, check_place(L, 2), self(L)->type);
}

static int astype(lua_State *L) {
    return convert(L, halo_buffer_device(self(L)), bind_choice(L, 2, "dtype", halo_dtype_names));
}

static int slice(lua_State *L) {
    halo_buffer *buf = self(L);
    lua_settop(L, 3);
    size_t first = check_index(L, 2, "first", 1, buf->shape.size[0] + 1);
    size_t last = check_index(L, 3, "last", first, buf->shape.size[0]);
    CHECKED(L, halo_buffer_slice(buf, first, last + 1 - first, new_box(L), &err));
    return 1;
}

static int reshape(lua_State *L) {
    halo_buffer *buf = self(L);
    halo_shape shape = check_shape(L, 2, lua_gettop(L));
    CHECKED(L, halo_buffer_reshape(buf, &shape, new_box(L), &err));
    return 1;
}

static int fill(lua_State *L) {
    CHECKED(L, halo_buffer_fill(self(L), bind_number(L, 2, "the value"), &err));
    lua_settop(L, 1);
    return 1;
}

static int reduce(lua_State *L, halo_reduction what) {
    double value;
    if (!lua_isnoneornil(L, 2))
        bind_expected(L, 2, "the argument", "none");
    CHECKED(L, halo_buffer_reduce(self(L), what, &value, &err));
    lua_pushnumber(L, value);
    return 1;
}

static int sum(lua_State *L) { return reduce(L, HALO_SUM); }
static int minimum(lua_State *L) { return reduce(L, HALO_MIN); }
static int maximum(lua_State *L) { return reduce(L, HALO_MAX); }

static int length(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)self(L)->shape.size[0]);
    return 1;
}

static int describe(lua_State *L) {
    enum { SHOWN = 6 };
    halo_buffer *buf = self(L);
    halo_device *dev = halo_buffer_device(buf);
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    luaL_addstring(&text, halo_dtype_names[buf->type]);
    char part[320];
    for (size_t i = 0; i < buf->shape.axes; i++) {
        halo_format(part, sizeof part, "%s%zu", i ? " x " : " buffer of ", buf->shape.size[i]);
        luaL_addstring(&text, part);
    }
    halo_format(part, sizeof part, " on %s: {", dev ? halo_device_about(dev)->name : "the host");
    luaL_addstring(&text, part);
    for (size_t k = 0; k < SHOWN && k < buf->count; k++) {
        bool tail = buf->count > SHOWN && k >= SHOWN / 2;
        double value;
        CHECKED(L, halo_buffer_get(buf, tail ? buf->count - SHOWN + k : k, 1, &value, &err));
        halo_format(part, sizeof part, "%s%s%g", k ? ", " : "",
                    tail && k == SHOWN / 2 ? "..., " : "", value);
        luaL_addstring(&text, part);
    }
    luaL_addchar(&text, '}');
    luaL_pushresult(&text);
    return 1;
}

static void release(void *object) { halo_buffer_free(object); }

static const luaL_Reg methods[] = {{"totable", totable},
                                   {"to", to},
                                   {"astype", astype},
                                   {"slice", slice},
                                   {"reshape", reshape},
                                   {"fill", fill},
                                   {"sum", sum},
                                   {"min", minimum},
                                   {"max", maximum},
                                   {"__len", length},
                                   {"__tostring", describe},
                                   {NULL, NULL}};

const bind_class bind_buffer_class = {"halo.Buffer", release, methods, property};

void bind_open_buffers(lua_State *L) { bind_register(L, &bind_buffer_class); }
