/* Values, between the program and Lua. */
#include <string.h>

#include "bind/array/buffer.h"
#include "cl/joint.h"
#include "core/text.h"
#include "core/util.h"
#include "host/internal.h"

enum { DEEPEST = 16 }; /* tables within tables */

_Static_assert(COUNT_OF((halo_value){0}.shape) == HALO_MOST_AXES, "a value holds any shape");

halo_value halo_value_nil(void) { return (halo_value){.type = HALO_NIL}; }

halo_value halo_value_boolean(int truth) {
    return (halo_value){HALO_BOOLEAN, .number = truth != 0};
}

halo_value halo_value_number(double number) { return (halo_value){HALO_NUMBER, .number = number}; }

halo_value halo_value_integer(int64_t integer) {
    return (halo_value){HALO_NUMBER, HALO_INTEGER, .number = (double)integer, .integer = integer};
}

halo_value halo_value_string(const char *text) {
    return text ? (halo_value){HALO_STRING, .text = text, .count = strlen(text)} : halo_value_nil();
}

halo_value halo_value_array(const char *dtype, const void *data, size_t axes, const size_t *shape) {
    halo_value value = {HALO_ARRAY, .dtype = dtype, .data = data, .axes = axes, .count = 1};
    for (size_t i = 0; i < MIN(axes, COUNT_OF(value.shape)); i++)
        value.count *= value.shape[i] = shape[i];
    return value;
}

halo_value halo_value_doubles(const double *values, size_t count) {
    return halo_value_array("f64", values, 1, &count);
}

halo_value halo_value_list(const double *values, size_t count) {
    halo_value value = halo_value_doubles(values, count);
    value.flags = HALO_LIST;
    return value;
}

halo_value halo_value_memory(const char *dtype, void *mem, size_t axes, const size_t *shape) {
    halo_value value = halo_value_array(dtype, NULL, axes, shape);
    value.type = HALO_MEMORY;
    value.handle = mem;
    return value;
}

halo_value halo_value_table(const halo_entry *entries, size_t count) {
    return (halo_value){HALO_TABLE, .entries = entries, .count = count};
}

halo_value halo_value_callback(halo_callback callback, void *user) {
    return (halo_value){HALO_CALLBACK, .callback = callback, .handle = user};
}

static void descend(lua_State *L, const char *what, int depth) {
    if (depth > DEEPEST)
        bind_raise(L, "%s has tables within tables more than %d deep, or one within itself", what,
                   DEEPEST);
    luaL_checkstack(L, 12, what);
}

/* In the registry, by handle: the objects that the program was given; those that it keeps, and how
 * often. No handle is used twice. */
#define OBJECTS "halo.objects"
#define PINNED "halo.pinned"
#define PINS "halo.pins"

static int push_by_handle(lua_State *L, const char *table, const void *handle) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, table);
    int type = lua_rawgetp(L, -1, handle);
    lua_remove(L, -2);
    return type;
}

static void pop_by_handle(lua_State *L, const char *table, const void *handle) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, table);
    lua_insert(L, -2);
    lua_rawsetp(L, -2, handle);
    lua_pop(L, 1);
}

void host_expire(lua_State *L, int kept) {
    for (lua_Integer k = lua_istable(L, kept) ? (lua_Integer)lua_rawlen(L, kept) : 0; k > 0; k--) {
        if (lua_rawgeti(L, kept, k) == LUA_TLIGHTUSERDATA) {
            lua_pushnil(L);
            pop_by_handle(L, OBJECTS, lua_touserdata(L, -2));
        }
        lua_pop(L, 1);
    }
}

static halo_status view_memory(halo_device *dev, const halo_value *value, halo_dtype type,
                               const halo_shape *shape, halo_buffer **out, halo_error *err) {
    size_t count;
    halo_storage *storage;
    TRY(halo_shape_count(shape, &count, err));
    if (count == 0)
        return halo_buffer_new(dev, type, shape, out, err);
    TRY(halo_device_require(dev, type, err));
    TRY(halo_joint_import(dev, value->handle, &storage, err));
    size_t room = halo_storage_bytes(storage) / halo_dtype_size(type);
    halo_status status = value->offset > room || count > room - value->offset
                             ? halo_fail(err, HALO_EINVAL,
                                         "the cl_mem holds %zu of %s; expected %zu from offset %zu",
                                         room, value->dtype, count, value->offset)
                             : halo_buffer_view(storage, value->offset, type, shape, out, err);
    halo_storage_release(storage);
    return status;
}

static void push_buffer(lua_State *L, const halo_value *value, const char *what) {
    int type;
    CHECKED(L,
            halo_choose("dtype", value->dtype ? value->dtype : "", halo_dtype_names, &type, &err));
    halo_shape shape = {value->axes, {0}};
    if (shape.axes < 1 || shape.axes > HALO_MOST_AXES)
        bind_raise(L, "%s has %zu axes; expected 1 to %d", what, shape.axes, HALO_MOST_AXES);
    memcpy(shape.size, value->shape, shape.axes * sizeof *shape.size);
    halo_buffer **box = bind_new_buffer(L);
    if (value->type == HALO_MEMORY) {
        CHECKED(L, view_memory(host_device(L), value, type, &shape, box, &err));
        return;
    }
    CHECKED(L, halo_buffer_new(NULL, type, &shape, box, &err));
    if (!value->data && (*box)->count > 0)
        bind_raise(L, "the data of %s is NULL; expected %zu elements", what, (*box)->count);
    CHECKED(L, halo_buffer_write(*box, 0, (*box)->count, value->data, &err));
}

static void push_list(lua_State *L, const halo_value *value, const char *what) {
    const double *numbers = value->data;
    if (!value->dtype || strcmp(value->dtype, "f64") != 0 || (!numbers && value->count > 0))
        bind_raise(L, "%s is no valid list; expected doubles", what);
    lua_newtable(L);
    for (size_t i = 0; i < value->count; i++) {
        lua_Integer whole;
        if (value->flags & HALO_INTEGER && lua_numbertointeger(numbers[i], &whole) &&
            (double)whole == numbers[i])
            lua_pushinteger(L, whole);
        else
            lua_pushnumber(L, numbers[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

/* The program may have changed the number alone. */
static void push_number(lua_State *L, const halo_value *value) {
    if (value->flags & HALO_INTEGER && (double)value->integer == value->number)
        lua_pushinteger(L, value->integer);
    else
        lua_pushnumber(L, value->number);
}

static void push(lua_State *L, const halo_value *value, const char *what, int depth);

static void push_table(lua_State *L, const halo_value *value, const char *what, int depth) {
    lua_newtable(L);
    lua_Integer items = 0;
    for (size_t i = 0; i < value->count; i++) {
        const halo_entry *entry = &value->entries[i];
        push(L, &entry->value, entry->name ? entry->name : what, depth + 1);
        if (entry->name)
            lua_setfield(L, -2, entry->name);
        else
            lua_rawseti(L, -2, ++items);
    }
}

static void push_object(lua_State *L, const halo_value *value, const char *what) {
    if (push_by_handle(L, PINNED, value->handle) != LUA_TNIL)
        return;
    lua_pop(L, 1);
    if (push_by_handle(L, OBJECTS, value->handle) == LUA_TNIL)
        bind_raise(L, "%s is an object of another host, or one that is gone; expected it kept",
                   what);
}

static int pin(lua_State *L) {
    const halo_value *value = lua_touserdata(L, 1);
    push_by_handle(L, PINS, value->handle);
    lua_Integer pins = lua_tointeger(L, -1) + value->integer;
    if (value->type != HALO_OBJECT || pins < 0)
        bind_raise(L, "the value is no object%s", value->integer < 0 ? " that is kept" : "");
    push_object(L, value, "the value");
    lua_pushinteger(L, pins);
    if (pins == 0) {
        lua_pushnil(L);
        lua_pushnil(L);
    }
    pop_by_handle(L, PINS, value->handle);
    pop_by_handle(L, PINNED, value->handle);
    return 0;
}

halo_status halo_host_keep(halo_host *host, halo_value object, halo_error *err) {
    object.integer = 1;
    return host_protect(host, pin, &object, 0, HALO_EINVAL, err);
}

halo_status halo_host_release(halo_host *host, halo_value object, halo_error *err) {
    object.integer = -1;
    return host_protect(host, pin, &object, 0, HALO_EINVAL, err);
}

static void push(lua_State *L, const halo_value *value, const char *what, int depth) {
    descend(L, what, depth);
    if (value->type == HALO_NIL)
        lua_pushnil(L);
    else if (value->type == HALO_BOOLEAN)
        lua_pushboolean(L, value->number != 0);
    else if (value->type == HALO_NUMBER)
        push_number(L, value);
    else if (value->type == HALO_STRING)
        lua_pushlstring(L, value->text, value->count);
    else if (value->type == HALO_ARRAY && value->flags & HALO_LIST)
        push_list(L, value, what);
    else if (value->type == HALO_ARRAY || value->type == HALO_MEMORY)
        push_buffer(L, value, what);
    else if (value->type == HALO_TABLE)
        push_table(L, value, what, depth);
    else if (value->type == HALO_CALLBACK && value->callback)
        host_push_callback(L, value->callback, value->handle);
    else if (value->type == HALO_OBJECT)
        push_object(L, value, what);
    else
        bind_raise(L, "%s, of type %d, is no valid halo_value", what, (int)value->type);
}

void host_push(lua_State *L, const halo_value *value, const char *what) { push(L, value, what, 0); }

/* Pops a value, and keeps it alive for as long as halo.h promises. */
static void keep(lua_State *L) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, HOST_KEPT);
    lua_insert(L, -2);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    lua_pop(L, 1);
}

static halo_value take_string(lua_State *L, int index) {
    halo_value value = {.type = HALO_STRING};
    value.text = lua_tolstring(L, index, &value.count);
    lua_pushvalue(L, index);
    keep(L);
    return value;
}

/* What is kept is a view or a copy, which a script cannot close. */
static halo_value take_buffer(lua_State *L, halo_buffer *buf) {
    halo_device *dev = halo_buffer_device(buf);
    halo_value value =
        halo_value_array(halo_dtype_names[buf->type], NULL, buf->shape.axes, buf->shape.size);
    bool shared = dev && host_of(L)->options.share_buffers && dev == host_device(L);
    halo_buffer **box = bind_new_buffer(L);
    if (shared) {
        CHECKED(L, halo_buffer_window(buf, 0, &buf->shape, box, &err));
        CHECKED(L, halo_joint_export((*box)->storage, &value.handle, &err));
        value.type = HALO_MEMORY;
        value.offset = (*box)->offset;
    } else {
        CHECKED(L, halo_buffer_new(NULL, buf->type, &buf->shape, box, &err));
        value.data = halo_buffer_host(*box);
        CHECKED(L, halo_buffer_read(buf, 0, buf->count, halo_buffer_host(*box), &err));
    }
    keep(L);
    return value;
}

static halo_value take_object(lua_State *L, int index) {
    static atomic_uintptr_t last;
    halo_value value = {HALO_OBJECT,
                        .handle = (void *)++last}; /* NOLINT(performance-no-int-to-ptr) */
    lua_pushlightuserdata(L, value.handle);
    keep(L);
    lua_pushvalue(L, index);
    pop_by_handle(L, OBJECTS, value.handle);
    return value;
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const halo_entry *)a)->name, ((const halo_entry *)b)->name);
}

static halo_value take(lua_State *L, int index, const char *what, int depth);

/* The items of the list, and then the named entries in the order of their names. */
static halo_value take_entries(lua_State *L, int index, size_t names, const char *what, int depth) {
    size_t items = lua_rawlen(L, index), count = 0;
    halo_entry *entries = bind_scratch(L, items + names, sizeof *entries);
    keep(L);
    for (; count < items; count++, lua_pop(L, 1)) {
        lua_rawgeti(L, index, (lua_Integer)count + 1);
        entries[count].value = take(L, lua_gettop(L), what, depth + 1);
    }
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING || count == items + names)
            continue;
        entries[count].name = take_string(L, -2).text;
        entries[count++].value = take(L, lua_gettop(L), what, depth + 1);
    }
    qsort(entries + items, count - items, sizeof *entries, by_name);
    return halo_value_table(entries, count);
}

static halo_value take_table(lua_State *L, int index, const char *what, int depth) {
    lua_Integer items = (lua_Integer)lua_rawlen(L, index), numbers = 0, integers = 0;
    size_t names = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        lua_Integer position = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
        if (lua_type(L, -2) == LUA_TSTRING)
            names++;
        else if (position < 1 || position > items)
            bind_raise(L, "%s has the key %.100s; expected names, or a list with no gap", what,
                       luaL_tolstring(L, -2, NULL));
        numbers += lua_type(L, -1) == LUA_TNUMBER;
        integers += lua_isinteger(L, -1);
    }
    if (names > 0 || numbers < items || items == 0)
        return take_entries(L, index, names, what, depth);
    halo_list list = bind_list(L, index, what);
    keep(L);
    halo_value value = halo_value_list(list.values, list.count);
    value.flags |= integers == items ? HALO_INTEGER : 0;
    return value;
}

static halo_value take(lua_State *L, int index, const char *what, int depth) {
    descend(L, what, depth);
    int type = lua_type(L, index);
    if (type <= LUA_TNIL)
        return halo_value_nil();
    if (type == LUA_TBOOLEAN)
        return halo_value_boolean(lua_toboolean(L, index));
    if (lua_isinteger(L, index))
        return halo_value_integer(lua_tointeger(L, index));
    if (type == LUA_TNUMBER)
        return halo_value_number(lua_tonumber(L, index));
    if (type == LUA_TSTRING)
        return take_string(L, index);
    halo_buffer *buf = bind_test(L, index, &bind_buffer_class);
    if (buf)
        return take_buffer(L, buf);
    if (lua_getmetatable(L, index))
        lua_pop(L, 1);
    else if (type == LUA_TTABLE)
        return take_table(L, index, what, depth);
    return take_object(L, index);
}

halo_value host_take(lua_State *L, int index, const char *what) {
    return take(L, lua_absindex(L, index), what, 0);
}
