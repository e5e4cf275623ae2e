/* Lua values as JSON, through Jansson, which writes a double so that it reads back exactly. */
#include <errno.h>
#include <math.h>
#include <string.h>

#include "bind/base/bind.h"
#include "io/text/json.h"

/* NULL if the value has no JSON form. Calls nothing that raises. An empty table is a list, and a
 * number that is not finite is null. */
static json_t *to_json(lua_State *L, int depth) {
    int type = lua_type(L, -1);
    if (type == LUA_TBOOLEAN)
        return json_boolean(lua_toboolean(L, -1));
    if (lua_isinteger(L, -1))
        return json_integer(lua_tointeger(L, -1));
    if (type == LUA_TNUMBER)
        return isfinite(lua_tonumber(L, -1)) ? json_real(lua_tonumber(L, -1)) : json_null();
    if (type == LUA_TSTRING)
        return json_string(lua_tostring(L, -1));
    if (type != LUA_TTABLE || depth > 32 || !lua_checkstack(L, 3))
        return NULL;
    int table = lua_gettop(L), failed = 0;
    size_t length = lua_rawlen(L, table);
    lua_pushnil(L);
    bool list = length > 0 || !lua_next(L, table);
    lua_settop(L, table);
    json_t *out = list ? json_array() : json_object();
    for (size_t i = 1; i <= length && !failed; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, table, (lua_Integer)i);
        failed = json_array_append_new(out, to_json(L, depth + 1));
    }
    for (lua_pushnil(L); !list && !failed && lua_next(L, table); lua_pop(L, 1))
        failed = lua_type(L, -2) != LUA_TSTRING ||
                 json_object_set_new(out, lua_tostring(L, -2), to_json(L, depth + 1));
    lua_settop(L, table);
    if (failed)
        json_decref(out);
    return failed ? NULL : out;
}

static void release(void *object) { json_decref((json_t *)object); }

static int describe(lua_State *L);

static const luaL_Reg methods[] = {{"__tostring", describe}, {NULL, NULL}};
static const bind_class json_class = {.name = "halo.Json", .release = release, .methods = methods};

static int describe(lua_State *L) {
    const size_t flags = JSON_INDENT(2) | JSON_SORT_KEYS | JSON_ENCODE_ANY;
    const json_t *json = bind_check(L, 1, &json_class);
    size_t size = json_dumpb(json, NULL, 0, flags);
    char *text = bind_scratch(L, size, 1);
    if (size == 0 || json_dumpb(json, text, size, flags) != size)
        bind_fail_memory(L);
    lua_pushlstring(L, text, size);
    return 1;
}

/* core.json(value) */
static int encode(lua_State *L) {
    void **box = bind_new(L, &json_class);
    lua_pushvalue(L, 1);
    errno = 0;
    if (!(*box = to_json(L, 0)) && errno == ENOMEM)
        bind_fail_memory(L);
    if (!*box)
        bind_raise(L, "the result has no JSON form; expected numbers, text and tables");
    luaL_tolstring(L, -2, NULL);
    return 1;
}

/* Jansson bounds the depth. A null is false. */
static void push_json(lua_State *L, json_t *json) {
    luaL_checkstack(L, 3, NULL);
    if (json_is_number(json)) {
        lua_pushnumber(L, json_number_value(json));
    } else if (json_is_string(json)) {
        lua_pushstring(L, json_string_value(json));
    } else if (!json_is_array(json) && !json_is_object(json)) {
        lua_pushboolean(L, json_is_true(json));
    } else {
        lua_newtable(L);
        for (size_t i = 0; i < json_array_size(json); i++) {
            push_json(L, json_array_get(json, i));
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        }
        for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
            push_json(L, json_object_iter_value(at));
            lua_setfield(L, -2, json_object_iter_key(at));
        }
    }
}

/* core.parse_json(text, name, from_python) */
static int decode(lua_State *L) {
    const char *text = bind_string(L, 1, "JSON"), *name = bind_string(L, 2, "its name");
    if (lua_toboolean(L, 3)) {
        char *copy = memcpy(bind_scratch(L, strlen(text) + 1, 1), text, strlen(text));
        halo_json_from_python(copy);
        text = copy;
    }
    json_t **box = (json_t **)bind_new(L, &json_class);
    CHECKED(L, halo_json_parse(text, name, box, &err));
    push_json(L, *box);
    return 1;
}

void bind_open_json(lua_State *L) {
    static const luaL_Reg functions[] = {{"json", encode}, {"parse_json", decode}, {NULL, NULL}};
    bind_register(L, &json_class);
    luaL_setfuncs(L, functions, 0);
}
