/* Buffers: making, indexing, viewing and copying them. Indices count from 1, and act on the first
 * axis. */
#include "bind/array/buffer.h"

#include <string.h>

static halo_buffer *self(lua_State *L) { return bind_check(L, 1, &bind_buffer_class); }

halo_buffer *bind_buffer(lua_State *L, int index, const char *what) {
    halo_buffer *buf = bind_test(L, index, &bind_buffer_class);
    if (!buf)
        bind_expected(L, index, what, "a buffer");
    return buf;
}

/* A device, or NULL for halo.host. */
static halo_device *check_place(lua_State *L, int index) {
    bind_push_place(L, NULL);
    bool host = lua_rawequal(L, index, -1);
    lua_pop(L, 1);
    halo_device *dev = bind_test(L, index, &bind_device_class);
    if (!host && !dev)
        bind_expected(L, index, "the place",
                      index == 1 ? "a device or halo.host, and a colon before the method's name"
                                 : "a device or halo.host");
    return dev;
}

/* Makes the arguments from first on a list, unless they are one, and returns its length. */
static size_t pack_arguments(lua_State *L, int first) {
    int count = lua_gettop(L) - first + 1;
    if (count == 1 && bind_is_list(L, first))
        return lua_rawlen(L, first);
    lua_createtable(L, count, 0);
    lua_insert(L, first);
    for (int i = count; i > 0; i--)
        lua_rawseti(L, first, i);
    return (size_t)count;
}

/* Unless open is NULL, one size may be -1. It is then 1, and *open is its axis. */
static halo_shape read_shape(lua_State *L, int index, size_t *open) {
    halo_shape shape = {lua_rawlen(L, index), {0}};
    if (shape.axes < 1 || shape.axes > HALO_MOST_AXES)
        bind_raise(L, "the shape has %zu axes; expected 1 to %d", shape.axes, HALO_MOST_AXES);
    for (int i = 0; i < (int)shape.axes; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, index, i + 1);
        bool left_open = open && *open == SIZE_MAX && lua_tointeger(L, -1) == -1;
        if (left_open)
            *open = (size_t)i;
        shape.size[i] = left_open ? 1 : bind_count(L, -1, "a size");
    }
    return shape;
}

halo_shape bind_shape(lua_State *L, int index) {
    return lua_istable(L, index) ? read_shape(L, index, NULL)
                                 : *HALO_LIST(bind_count(L, index, "a size"));
}

void bind_push_shape(lua_State *L, halo_shape shape) {
    lua_createtable(L, (int)shape.axes, 0);
    for (size_t i = 0; i < shape.axes; i++) {
        lua_pushinteger(L, (lua_Integer)shape.size[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static halo_buffer *push_new(lua_State *L, halo_device *dev, halo_dtype type, halo_shape shape) {
    halo_buffer **box = bind_new_buffer(L);
    CHECKED(L, halo_buffer_new(dev, type, &shape, box, &err));
    return *box;
}

/* The collector is charged by the next call, which fills the buffer, and so runs while the device
 * works. */
static halo_buffer *push_empty(lua_State *L) {
    lua_settop(L, 3);
    halo_device *dev = check_place(L, 1);
    halo_dtype type = bind_choice(L, 2, "dtype", halo_dtype_names);
    halo_shape shape = bind_shape(L, 3);
    halo_buffer **box = bind_new_buffer(L);
    return halo_buffer_new(dev, type, &shape, box, NULL) == HALO_OK ? *box
                                                                    : push_new(L, dev, type, shape);
}

/* core.empty(place, dtype, shape) */
static int empty(lua_State *L) {
    push_empty(L);
    return 1;
}

/* place:zeros(dtype, shape) */
static int zeros(lua_State *L) {
    bind_at_most(L, "zeros", 2);
    halo_buffer *buf = push_empty(L);
    CHECKED(L, halo_buffer_fill(buf, halo_whole(0), &err));
    return 1;
}

static halo_buffer *push_converted(lua_State *L, halo_buffer *buf, halo_device *dev,
                                   halo_dtype type) {
    halo_buffer **box = bind_new_buffer(L);
    CHECKED(L, halo_buffer_to(buf, dev, type, box, &err));
    return *box;
}

static halo_buffer *push_copy(lua_State *L, halo_buffer *buf) {
    halo_buffer *copy = push_new(L, halo_buffer_device(buf), buf->type, buf->shape);
    CHECKED(L, halo_buffer_copy(copy, buf, NULL, &err));
    return copy;
}

/* place:buffer(dtype, count or values) */
static int new_buffer(lua_State *L) {
    bind_at_most(L, "buffer", 2);
    if (lua_type(L, 3) == LUA_TNUMBER)
        return zeros(L);
    lua_settop(L, 3);
    halo_device *dev = check_place(L, 1);
    halo_dtype type = bind_choice(L, 2, "dtype", halo_dtype_names);
    halo_buffer *given = bind_test(L, 3, &bind_buffer_class);
    if (given && halo_buffer_device(given) == dev && given->type == type)
        push_copy(L, given);
    else
        push_converted(L, given ? given : bind_push_values(L, 3, type, "values"), dev, type);
    return 1;
}

/* From 0. */
static size_t check_index(lua_State *L, int index, const char *what, size_t least, size_t most) {
    int whole = 0;
    index = lua_absindex(L, index);
    lua_Integer i = lua_type(L, index) == LUA_TNUMBER ? lua_tointegerx(L, index, &whole) : 0;
    if (!whole || i < (lua_Integer)least || i > (lua_Integer)most)
        bind_expected(L, index, what,
                      lua_pushfstring(L, "%I to %I", (lua_Integer)least, (lua_Integer)most));
    return (size_t)i - 1;
}

static halo_buffer *push_window(lua_State *L, halo_buffer *buf, size_t entry, halo_shape shape) {
    halo_buffer **box = bind_new_buffer(L);
    size_t first = entry * halo_shape_lines(&buf->shape, 0).inner;
    CHECKED(L, halo_buffer_window(buf, first, &shape, box, &err));
    return *box;
}

static halo_buffer *push_row(lua_State *L, halo_buffer *buf, size_t i) {
    halo_shape row = {buf->shape.axes - 1, {0}};
    memcpy(row.size, buf->shape.size + 1, row.axes * sizeof *row.size);
    return push_window(L, buf, i, row);
}

static void push_entry(lua_State *L, halo_buffer *buf) {
    if (lua_tointeger(L, 2) == (lua_Integer)buf->shape.size[0] + 1)
        bind_raise(L, "the index is %zu; expected 1 to %zu (and ipairs needs :totable())",
                   buf->shape.size[0] + 1, buf->shape.size[0]);
    size_t i = check_index(L, 2, "the index", 1, buf->shape.size[0]);
    if (buf->shape.axes > 1) {
        push_row(L, buf, i);
        return;
    }
    double raw[2];
    CHECKED(L, halo_buffer_read(buf, i, 1, raw, &err));
    bind_push_number(L, halo_dtype_load(buf->type, raw, 0));
}

/* Calls a method of lua/halo/array with all the arguments. */
static void call_method(lua_State *L, const char *name, int count) {
    lua_getfield(L, 1, name);
    for (int i = 1; i <= count; i++)
        lua_pushvalue(L, i);
    lua_call(L, count, 1);
}

static bool is_masked(lua_State *L) {
    const halo_buffer *key = bind_test(L, 2, &bind_buffer_class);
    return key && key->mask;
}

static bool property(lua_State *L, void *object, const char *key) {
    halo_buffer *buf = object;
    if (lua_type(L, 2) == LUA_TNUMBER) {
        push_entry(L, buf);
    } else if (strcmp(key, "dtype") == 0) {
        lua_pushstring(L, halo_dtype_names[buf->type]);
    } else if (strcmp(key, "device") == 0) {
        bind_push_place(L, halo_buffer_device(buf));
    } else if (strcmp(key, "size") == 0) {
        lua_pushinteger(L, (lua_Integer)buf->count);
    } else if (strcmp(key, "shape") == 0) {
        bind_push_shape(L, buf->shape);
    } else if (is_masked(L)) {
        call_method(L, "select", 2);
    } else if (lua_type(L, 2) != LUA_TSTRING) {
        bind_expected(L, 2, "the index", "a number or a mask; :take gathers many entries");
    } else {
        return false;
    }
    return true;
}

static halo_buffer *push_source(lua_State *L, int index, halo_dtype type) {
    halo_buffer *buf = bind_test(L, index, &bind_buffer_class);
    return buf ? buf : bind_push_values(L, index, type, "the source");
}

/* b[i] = value */
static int set_entry(lua_State *L) {
    halo_buffer *buf = self(L);
    if (lua_type(L, 2) == LUA_TSTRING)
        bind_raise(L, "a buffer's %.100s cannot be set; expected an index, or :astype or :reshape",
                   lua_tostring(L, 2));
    if (is_masked(L)) {
        call_method(L, "assign", 3);
        return 0;
    }
    size_t i = check_index(L, 2, "the index", 1, buf->shape.size[0]);
    if (buf->shape.axes == 1) {
        double raw[2];
        halo_dtype_store(buf->type, raw, 0, bind_element(L, 3, buf->type, "the value"));
        CHECKED(L, halo_buffer_write(buf, i, 1, raw, &err));
        return 0;
    }
    halo_buffer *row = push_row(L, buf, i);
    if (lua_type(L, 3) == LUA_TNUMBER) {
        CHECKED(L, halo_buffer_fill(row, bind_element(L, 3, buf->type, "the value"), &err));
    } else {
        halo_buffer *source = push_source(L, 3, buf->type);
        CHECKED(L, halo_buffer_copy(row, source, NULL, &err));
    }
    return 0;
}

static int to(lua_State *L) {
    bind_at_most(L, "to", 1);
    lua_settop(L, 2);
    halo_buffer *buf = self(L);
    push_converted(L, buf, check_place(L, 2), buf->type)->mask = buf->mask;
    return 1;
}

static int astype(lua_State *L) {
    bind_at_most(L, "astype", 1);
    halo_buffer *buf = self(L);
    halo_dtype type = bind_choice(L, 2, "dtype", halo_dtype_names);
    push_converted(L, buf, halo_buffer_device(buf), type)->mask = false;
    return 1;
}

static int copy(lua_State *L) {
    bind_at_most(L, "copy", 0);
    halo_buffer *buf = self(L);
    push_copy(L, buf)->mask = buf->mask;
    return 1;
}

static int slice(lua_State *L) {
    bind_at_most(L, "slice", 2);
    halo_buffer *buf = self(L);
    halo_shape shape = buf->shape;
    lua_settop(L, 3);
    size_t first = check_index(L, 2, "first", 1, shape.size[0] + 1);
    shape.size[0] = check_index(L, 3, "last", first, shape.size[0]) + 1 - first;
    push_window(L, buf, first, shape);
    return 1;
}

static int reshape(lua_State *L) {
    halo_buffer *buf = self(L);
    pack_arguments(L, 2);
    size_t count, open = SIZE_MAX;
    halo_shape shape = read_shape(L, 2, &open);
    CHECKED(L, halo_shape_count(&shape, &count, &err));
    if (open < shape.axes && (count == 0 || buf->count % count != 0))
        bind_raise(L, "the other sizes make %zu; expected a divisor of %zu", count, buf->count);
    if (open < shape.axes)
        count *= shape.size[open] = buf->count / count;
    if (count != buf->count)
        bind_raise(L, "the new shape has %zu elements; expected %zu", count, buf->count);
    push_window(L, buf, 0, shape);
    return 1;
}

static int transpose(lua_State *L) {
    halo_buffer *buf = bind_buffer(L, 1, "the operand of transpose");
    size_t axes = buf->shape.axes, given = pack_arguments(L, 2), order[HALO_MOST_AXES];
    if (given > 0 && given != axes)
        bind_raise(L, "the order has length %zu; expected %zu", given, axes);
    for (size_t i = 0, seen = 0; i < axes; seen |= 1u << order[i++], lua_pop(L, 1)) {
        lua_rawgeti(L, 2, (lua_Integer)i + 1);
        order[i] = given ? check_index(L, -1, "an axis", 1, axes) : axes - 1 - i;
        if (seen >> order[i] & 1)
            bind_raise(L, "the order has axis %zu twice; expected each once", order[i] + 1);
    }
    if (!halo_buffer_device(buf))
        buf = push_converted(L, buf, bind_device_of(L, 1, 1), buf->type);
    halo_buffer **box = bind_new_buffer(L);
    CHECKED(L, halo_array_transpose(buf, order, box, &err));
    return 1;
}

static int fill(lua_State *L) {
    bind_at_most(L, "fill", 1);
    halo_number value = bind_element(L, 2, self(L)->type, "the value");
    CHECKED(L, halo_buffer_fill(self(L), value, &err));
    lua_settop(L, 1);
    return 1;
}

/* An option of copy_from: an index, or a list of them for the first axes. */
static void read_corner(lua_State *L, const char *name, const halo_shape *shape, size_t *corner) {
    if (bind_option(L, 3, name)) {
        int list = lua_gettop(L);
        size_t given = pack_arguments(L, list);
        if (given > shape->axes)
            bind_raise(L, "%s has %zu indices; expected at most %zu", name, given, shape->axes);
        for (size_t i = 0; i < given; i++, lua_pop(L, 1)) {
            lua_rawgeti(L, list, (lua_Integer)i + 1);
            corner[i] = check_index(L, -1, name, 1, shape->size[i] + 1);
        }
    }
    lua_pop(L, 1);
}

/* b:copy_from(source, {to =, from =, shape =}) */
static int copy_from(lua_State *L) {
    bind_at_most(L, "copy_from", 2);
    lua_settop(L, 3);
    halo_buffer *target = self(L), *source = push_source(L, 2, target->type);
    bind_fields(L, 3, "the block", (const char *const[]){"to", "from", "shape", NULL});
    halo_block_copy block = {.shape = source->shape};
    read_corner(L, "to", &target->shape, block.to);
    read_corner(L, "from", &source->shape, block.from);
    for (size_t i = 0; i < block.shape.axes; i++)
        block.shape.size[i] -= block.from[i];
    if (bind_option(L, 3, "shape"))
        block.shape = bind_shape(L, lua_gettop(L));
    CHECKED(L, halo_buffer_copy(target, source, lua_isnil(L, 3) ? NULL : &block, &err));
    lua_settop(L, 1);
    return 1;
}

static int refuse_pairs(lua_State *L) {
    bind_raise(L, "pairs is given a buffer; expected its :totable(), or a loop from 1 to #buffer");
}

static int length(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)self(L)->shape.size[0]);
    return 1;
}

/* core.check_buffer(value, what) */
static int check_buffer(lua_State *L) {
    bind_buffer(L, 1, luaL_checkstring(L, 2));
    return 0;
}

/* core.reinterpret(buffer, dtype, shape): a view of the same bytes, which start a storage. */
static int reinterpret(lua_State *L) {
    halo_buffer *buf = self(L);
    halo_dtype type = bind_choice(L, 2, "dtype", halo_dtype_names);
    halo_shape shape = bind_shape(L, 3);
    size_t count;
    CHECKED(L, halo_shape_count(&shape, &count, &err));
    CHECKED(L, halo_buffer_acquire(buf, HALO_READ, &err));
    luaL_argcheck(L, buf->offset == 0 && count * halo_dtype_size(type) == halo_buffer_bytes(buf), 3,
                  "of other bytes");
    halo_buffer **box = bind_new_buffer(L);
    CHECKED(L, halo_buffer_view(buf->storage, 0, type, &shape, box, &err));
    return 1;
}

/* core.is_mask(buffer) */
static int is_mask(lua_State *L) {
    lua_pushboolean(L, self(L)->mask);
    return 1;
}

/* core.like(result, sources) */
static int like(lua_State *L) {
    halo_buffer *result = self(L);
    result->mask = result->type == HALO_U8;
    for (lua_Integer k = 1; lua_geti(L, 2, k) != LUA_TNIL; k++, lua_pop(L, 1))
        result->mask &= bind_buffer(L, -1, "a source")->mask;
    lua_settop(L, 1);
    return 1;
}

static void release(void *object) { halo_buffer_free(object); }

static const luaL_Reg methods[] = {{"totable", bind_buffer_totable},
                                   {"tobytes", bind_buffer_tobytes},
                                   {"to", to},
                                   {"astype", astype},
                                   {"copy", copy},
                                   {"slice", slice},
                                   {"reshape", reshape},
                                   {"transpose", transpose},
                                   {"fill", fill},
                                   {"copy_from", copy_from},
                                   {"__newindex", set_entry},
                                   {"__len", length},
                                   {"__pairs", refuse_pairs},
                                   {"__tostring", bind_buffer_describe},
                                   {NULL, NULL}};

const bind_class bind_buffer_class = {
    .name = "halo.Buffer", .release = release, .methods = methods, .property = property};

void bind_open_buffers(lua_State *L) {
    static const luaL_Reg functions[] = {{"empty", empty},
                                         {"check_buffer", check_buffer},
                                         {"reinterpret", reinterpret},
                                         {"is_mask", is_mask},
                                         {"like", like},
                                         {NULL, NULL}};
    static const luaL_Reg of_place[] = {{"buffer", new_buffer}, {"zeros", zeros}, {NULL, NULL}};
    bind_push_methods(L, &bind_device_class);
    luaL_setfuncs(L, of_place, 0);
    bind_push_place(L, NULL);
    luaL_setfuncs(L, of_place, 0);
    lua_pop(L, 2);
    bind_register(L, &bind_buffer_class);
    luaL_setfuncs(L, functions, 0);
    bind_push_methods(L, &bind_buffer_class);
    lua_setfield(L, -2, "buffer_methods");
}
