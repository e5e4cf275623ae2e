/* C source for lua/halo/model/plugin: its tokens, and its includes. */
#include <stdlib.h>

#include "bind/base/bind.h"
#include "cl/include.h"
#include "core/lexer.h"
#include "core/stream.h"

/* core.token_at(text, at) */
static int token_at(lua_State *L) {
    size_t size, at = bind_count(L, 2, "the position") - 1;
    const char *text = luaL_checklstring(L, 1, &size);
    halo_token token = halo_token_at(text + (at < size ? at : size));
    lua_pushlstring(L, token.start, token.kind == TOKEN_OPEN_COMMENT ? 2 : token.length);
    lua_pushboolean(L, token.kind == TOKEN_SPACE || token.kind == TOKEN_NEWLINE);
    return 2;
}

enum { TEXT = 1, NAME, LINE, FUNCTION };

static int call_includer(lua_State *L) {
    lua_pushstring(L, lua_touserdata(L, 2));
    lua_replace(L, 2);
    lua_call(L, 2, 1);
    luaL_checkstring(L, -1);
    return 1;
}

static halo_status include(void *user, const char *name, long line, FILE *out) {
    lua_State *L = user;
    lua_pushcfunction(L, call_includer);
    lua_pushvalue(L, FUNCTION);
    lua_pushlightuserdata(L, (void *)name);
    lua_pushinteger(L, line);
    if (lua_pcall(L, 3, 1, 0) != LUA_OK)
        return HALO_ESCRIPT;
    fputs(lua_tostring(L, -1), out);
    lua_pop(L, 1);
    return HALO_OK;
}

static halo_status expand_to(const char *text, const char *name, const halo_origin *origin,
                             char **out, halo_error *err) {
    halo_stream stream;
    TRY(halo_stream_open(&stream, err));
    halo_status status = halo_include_expand(stream.file, text, name, origin, NULL, err);
    TRY(halo_stream_close(&stream, out, err));
    return status;
}

/* core.expand_includes(text, name, line, include) */
static int expand_includes(lua_State *L) {
    const char *text = bind_string(L, TEXT, "the source"), *name = bind_string(L, NAME, "its name");
    halo_origin origin = {
        .lines_before = (long)bind_count(L, LINE, "its line") - 1, .include = include, .user = L};
    char **expanded = bind_guard_text(L);
    halo_error err;
    halo_status status = expand_to(text, name, &origin, expanded, &err);
    if (status == HALO_ESCRIPT)
        return lua_error(L);
    if (status != HALO_OK)
        bind_fail(L, &err);
    lua_pushstring(L, *expanded);
    return 1;
}

void bind_open_sources(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"token_at", token_at}, {"expand_includes", expand_includes}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
