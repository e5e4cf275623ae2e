/* A plug-in's table, which is only data. */
#include <math.h>
#include <string.h>

#include "bind/base/bind.h"
#include "core/util.h"

enum { MOST_BYTES = 16 << 20, DEEPEST = 16 };

static void close_state(void *state) { lua_close(state); }

static const bind_class state_class = {.name = "halo.State", .release = close_state};

/* A table is worked out in a state of its own, which has no library, not even that of strings. */
typedef struct {
    size_t bytes;
    double deadline;
    const char *text, *name;
    size_t length;
} trial;

static void *allocate(void *user, void *block, size_t old, size_t size) {
    trial *t = user;
    size_t others = t->bytes - (block ? old : 0);
    void *moved = NULL;
    if (size == 0)
        free(block);
    else if (size > MOST_BYTES - others || !(moved = realloc(block, size)))
        return NULL;
    t->bytes = others + size;
    return moved;
}

static trial *trial_of(lua_State *own) {
    void *user;
    lua_getallocf(own, &user);
    return user;
}

static void watch_clock(lua_State *own, lua_Debug *frame) {
    if (halo_clock() < trial_of(own)->deadline)
        return;
    lua_getinfo(own, "Sl", frame);
    lua_pushfstring(own, "%s:%d: this does not end; expected plain data", frame->short_src,
                    frame->currentline);
    lua_error(own);
}

static int look_up(lua_State *own) {
    const char *name = luaL_tolstring(own, 2, NULL);
    if (strcmp(name, "inf") != 0)
        return luaL_error(own, "%s is not known; a model's table is plain data, and sees only inf",
                          name);
    lua_pushnumber(own, INFINITY);
    return 1;
}

static int run_chunk(lua_State *own) {
    const trial *t = trial_of(own);
    lua_pushglobaltable(own);
    lua_newtable(own);
    lua_pushcfunction(own, look_up);
    lua_setfield(own, -2, "__index");
    lua_setmetatable(own, -2);
    if (luaL_loadbufferx(own, t->text, t->length, "=", "t") != LUA_OK)
        return lua_error(own);
    lua_sethook(own, watch_clock, LUA_MASKCOUNT, 1000);
    lua_call(own, 0, 1);
    return 1;
}

/* Copies the value on top of own, and calls nothing there that raises. A function becomes one that
 * does nothing, to be refused by whoever knows its field. What is shared is counted each time. */
static int do_nothing(lua_State *L) { return (void)L, 0; }

static void copy_value(lua_State *L, lua_State *own, int depth, size_t *bytes) {
    int type = lua_type(own, -1);
    *bytes += 32 + (type == LUA_TSTRING ? lua_rawlen(own, -1) : 0);
    if (depth > DEEPEST || *bytes > MOST_BYTES || !lua_checkstack(own, 3))
        bind_raise(L, "%s: the table is endless or too large; expected at most %d MB",
                   trial_of(own)->name, MOST_BYTES >> 20);
    luaL_checkstack(L, 3, NULL);
    if (lua_isinteger(own, -1))
        lua_pushinteger(L, lua_tointeger(own, -1));
    else if (type == LUA_TNUMBER)
        lua_pushnumber(L, lua_tonumber(own, -1));
    else if (type == LUA_TSTRING)
        lua_pushlstring(L, lua_tostring(own, -1), lua_rawlen(own, -1));
    else if (type == LUA_TBOOLEAN)
        lua_pushboolean(L, lua_toboolean(own, -1));
    else if (type == LUA_TNIL)
        lua_pushnil(L);
    else if (type != LUA_TTABLE)
        lua_pushcfunction(L, do_nothing);
    if (type != LUA_TTABLE)
        return;
    lua_newtable(L);
    for (lua_pushnil(own); lua_next(own, -2); lua_pop(own, 2)) {
        lua_pushvalue(own, -2);
        copy_value(L, own, depth + 1, bytes);
        lua_pushvalue(own, -2);
        copy_value(L, own, depth + 1, bytes);
        lua_pop(own, 1);
        lua_rawset(L, -3);
    }
}

/* core.plain_data(text, name): what the Lua text returns. Lua would shorten a long name, so the
 * chunk has none, and it is put before each message here. */
static int plain_data(lua_State *L) {
    trial *t = bind_scratch(L, 1, sizeof *t);
    t->text = luaL_checklstring(L, 1, &t->length);
    t->name = bind_string(L, 2, "the name");
    t->deadline = halo_clock() + 2;
    void **box = bind_guard(L, &state_class);
    lua_State *own = *box = lua_newstate(allocate, t);
    if (!own)
        bind_fail_memory(L);
    lua_pushcfunction(own, run_chunk);
    int status = lua_pcall(own, 0, 1, 0);
    if (status == LUA_ERRMEM)
        bind_raise(L, "%s: the table needs over %d MB; expected plain data", t->name,
                   MOST_BYTES >> 20);
    if (status != LUA_OK)
        bind_raise(L, "%s%s%s", t->name, *lua_tostring(own, -1) == ':' ? "" : ": ",
                   lua_tostring(own, -1));
    copy_value(L, own, 0, &(size_t){0});
    return 1;
}

void bind_open_plugins(lua_State *L) {
    static const luaL_Reg functions[] = {{"plain_data", plain_data}, {NULL, NULL}};
    bind_register(L, &state_class);
    luaL_setfuncs(L, functions, 0);
}
