/* Lua values as JSON, through Jansson, which writes a double so that it reads back exactly. */
#include <jansson.h>
#include <math.h>

#include "bind/bind.h"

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
static const bind_class json_class = {"halo.Json", release, methods, NULL};

static int describe(lua_State *L) {
    const size_t flags = JSON_INDENT(2) | JSON_SORT_KEYS | JSON_ENCODE_ANY;
    const json_t *json = bind_check(L, 1, &json_class);
    size_t size = json_dumpb(json, NULL, 0, flags);
    char *text = bind_scratch(L, size, 1);
    lua_pushlstring(L, text, json_dumpb(json, text, size, flags));
    return 1;
}

/* core.json(value) */
static int encode(lua_State *L) {
    void **box = bind_new(L, &json_class);
    lua_pushvalue(L, 1);
    if (!(*box = to_json(L, 0)))
        bind_raise(L, "the result has no JSON form; expected numbers, lists, and text in UTF-8");
    luaL_tolstring(L, -2, NULL);
    return 1;
}

void bind_open_json(lua_State *L) {
    bind_register(L, &json_class);
    lua_pushcfunction(L, encode);
    lua_setfield(L, -2, "json");
}
