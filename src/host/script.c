/* Running scripts, and reaching their values and functions by name. */
#include <string.h>

#include "core/util.h"
#include "host/internal.h"

enum { MOST_VALUES = 250 }; /* arguments or results of one call */

/* Pushes what holds the last part of a path, and that part as a key. */
static void push_holder(lua_State *L, const char *name) {
    if (!name)
        bind_raise(L, "the name is NULL");
    lua_getfield(L, LUA_REGISTRYINDEX, HOST_GLOBALS);
    for (const char *segment = name;; segment++) {
        size_t length = strcspn(segment, ".");
        if (length == 0 || strcspn(segment, "[(:") < length)
            bind_raise(L, "the name is \"%.100s\"; expected names joined by dots", name);
        if (strspn(segment, "0123456789") == length)
            lua_pushinteger(L, strtoll(segment, NULL, 10));
        else
            lua_pushlstring(L, segment, length);
        segment += length;
        if (*segment == '\0')
            return;
        int type = lua_gettable(L, -2);
        lua_remove(L, -2);
        int found = lua_gettop(L);
        if (type != LUA_TTABLE && type != LUA_TUSERDATA)
            bind_expected(L, found, lua_pushlstring(L, name, (size_t)(segment - name)), "a table");
    }
}

/* A name with no value is most likely misspelt. */
static void push_named(lua_State *L, const char *name) {
    push_holder(L, name);
    lua_pushvalue(L, -1);
    if (lua_gettable(L, -3) == LUA_TNIL && !lua_isinteger(L, -2)) {
        host_require(L, "halo.util.check");
        lua_getfield(L, -1, "absent");
        lua_pushstring(L, name);
        lua_pushvalue(L, -6);
        lua_call(L, 2, 0);
    }
    lua_replace(L, -3);
    lua_pop(L, 1);
}

/* Ends the life of the values that the program was given. */
static void let_go(lua_State *L) {
    lua_getfield(L, LUA_REGISTRYINDEX, HOST_KEPT);
    host_expire(L, lua_gettop(L));
    lua_pop(L, 1);
    lua_pushnil(L);
    lua_setfield(L, LUA_REGISTRYINDEX, HOST_KEPT);
}

static int run(lua_State *L) {
    const char **text = lua_touserdata(L, 1); /* the source and its name */
    if (luaL_loadbufferx(L, text[0], strlen(text[0]), lua_pushfstring(L, "=%s", text[1]), "t") !=
        LUA_OK)
        return lua_error(L);
    lua_getfield(L, LUA_REGISTRYINDEX, HOST_GLOBALS);
    lua_setupvalue(L, -2, 1);
    let_go(L);
    lua_call(L, 0, 0);
    return 0;
}

halo_status halo_host_run(halo_host *host, const char *source, const char *name, halo_error *err) {
    if (!source)
        return halo_fail(err, HALO_EINVAL, "the source is NULL");
    return host_protect(host, run, (const char *[]){source, name ? name : "script"}, 0,
                        HALO_ESCRIPT, err);
}

static int set(lua_State *L) {
    const halo_entry *entry = lua_touserdata(L, 1);
    push_holder(L, entry->name);
    host_push(L, &entry->value, entry->name);
    lua_settable(L, -3);
    return 0;
}

halo_status halo_host_set(halo_host *host, const char *name, halo_value value, halo_error *err) {
    return host_protect(host, set, &(halo_entry){name, value}, 0, HALO_EINVAL, err);
}

static int get(lua_State *L) {
    halo_entry *entry = lua_touserdata(L, 1);
    push_named(L, entry->name);
    entry->value = host_take(L, -1, entry->name);
    return 0;
}

halo_status halo_host_get(halo_host *host, const char *name, halo_value *out, halo_error *err) {
    halo_entry entry = {.name = name};
    halo_status status = host_protect(host, get, &entry, 0, HALO_EINVAL, err);
    *out = entry.value;
    return status;
}

typedef struct {
    const char *name;
    const halo_value *arguments;
    halo_value *results;
    int count, result_count;
} invocation;

/* Pushes the function, and for a method its object. */
static void push_callee(lua_State *L, const char *name) {
    const char *colon = name ? strrchr(name, ':') : NULL;
    if (!colon) {
        push_named(L, name);
        return;
    }
    push_named(L, luaL_gsub(L, name, ":", "."));
    lua_replace(L, -2);
    push_named(L, lua_pushlstring(L, name, (size_t)(colon - name)));
    lua_replace(L, -2);
}

static int call(lua_State *L) {
    enum { FUNCTION = 2 };
    const invocation *c = lua_touserdata(L, 1);
    luaL_checkstack(L, c->result_count + LUA_MINSTACK, NULL);
    push_callee(L, c->name);
    int given = lua_gettop(L) - FUNCTION;
    if (!lua_isfunction(L, FUNCTION) && luaL_getmetafield(L, FUNCTION, "__call") == LUA_TNIL)
        bind_expected(L, FUNCTION, c->name, "a function");
    lua_settop(L, FUNCTION + given);
    for (int i = 0; i < c->count; i++)
        host_push(L, &c->arguments[i], "an argument");
    let_go(L);
    lua_call(L, given + c->count, c->result_count);
    for (int i = 0; i < c->result_count; i++)
        c->results[i] = host_take(L, FUNCTION + i, "a result");
    return 0;
}

halo_status halo_host_call(halo_host *host, const char *name, const halo_value *arguments,
                           size_t count, halo_value *results, size_t result_count,
                           halo_error *err) {
    if (MAX(count, result_count) > MOST_VALUES)
        return halo_fail(err, HALO_ERANGE, "the call has %zu values; expected at most %d",
                         MAX(count, result_count), MOST_VALUES);
    invocation c = {name, arguments, results, (int)count, (int)result_count};
    return host_protect(host, call, &c, 0, HALO_ESCRIPT, err);
}

halo_status halo_host_set_array(halo_host *host, const char *name, const double *values, size_t n,
                                halo_error *err) {
    return halo_host_set(host, name, halo_value_doubles(values, n), err);
}

typedef struct {
    const char *name;
    double *values;
    size_t count, capacity;
} destination;

static int get_array(lua_State *L) {
    destination *to = lua_touserdata(L, 1);
    push_named(L, to->name);
    halo_list list = bind_list(L, -1, to->name);
    to->count = list.count;
    if (list.count <= to->capacity)
        halo_dtype_convert(HALO_F64, to->values, HALO_F64, list.values, list.count);
    return 0;
}

halo_status halo_host_get_array(halo_host *host, const char *name, double *values, size_t capacity,
                                size_t *count, halo_error *err) {
    destination to = {.name = name, .capacity = capacity};
    to.values = values;
    halo_status status = host_protect(host, get_array, &to, 0, HALO_EINVAL, err);
    if (count)
        *count = to.count;
    if (to.count > capacity)
        return halo_fail(err, HALO_ERANGE, "%s has %zu values; there is room for %zu", name,
                         to.count, capacity);
    return status;
}
