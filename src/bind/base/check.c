/* Checking arguments, and raising errors at the user's line. */
#include <stdlib.h>
#include <string.h>

#include "bind/base/bind.h"
#include "core/file.h"
#include "core/text.h"

static void push_user_position(lua_State *L) {
    lua_Debug frame;
    for (int level = 1; lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sl", &frame);
        if (frame.currentline > 0 && strncmp(frame.source, "=halo:", 6) != 0) {
            luaL_where(L, level);
            return;
        }
    }
    lua_pushliteral(L, "");
}

static const char message_key = 0; /* of the error that bind_state.status belongs to */

void bind_throw(lua_State *L, halo_status status, const char *format, ...) {
    char message[sizeof((halo_error *)0)->message];
    va_list args;
    va_start(args, format);
    halo_vformat(message, sizeof message, format, args);
    va_end(args);
    luaL_checkstack(L, 3, message);
    push_user_position(L);
    lua_pushstring(L, message);
    lua_concat(L, 2);
    bind_state_of(L)->status = status;
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &message_key);
    lua_error(L);
    __builtin_unreachable();
}

halo_status bind_status_of(lua_State *L, int index, int outcome) {
    if (outcome == LUA_ERRMEM)
        return HALO_ENOMEM;
    index = lua_absindex(L, index);
    bool ours =
        lua_rawgetp(L, LUA_REGISTRYINDEX, &message_key) != LUA_TNIL && lua_rawequal(L, -1, index);
    lua_pop(L, 1);
    return ours ? bind_state_of(L)->status : HALO_ESCRIPT;
}

void bind_expected(lua_State *L, int index, const char *what, const char *expected) {
    int type = lua_type(L, index);
    if (type == LUA_TNUMBER)
        bind_raise(L, "%s is %.15g; expected %s", what, halo_shown(lua_tonumber(L, index)),
                   expected);
    if (type == LUA_TSTRING)
        bind_raise(L, "%s is \"%.100s\"; expected %s", what, lua_tostring(L, index), expected);
    if (type <= LUA_TNIL)
        bind_raise(L, "%s is missing; expected %s", what, expected);
    if (type == LUA_TBOOLEAN)
        bind_raise(L, "%s is %s; expected %s", what, lua_toboolean(L, index) ? "true" : "false",
                   expected);
    const char *name = luaL_getmetafield(L, index, "__name") == LUA_TSTRING ? lua_tostring(L, -1)
                                                                            : lua_typename(L, type);
    bind_raise(L, "%s is a %s; expected %s", what, name, expected);
}

double bind_number(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TNUMBER)
        bind_expected(L, index, what, "a number");
    return lua_tonumber(L, index);
}

size_t bind_count(lua_State *L, int index, const char *what) {
    int whole = 0;
    lua_Integer count = lua_type(L, index) == LUA_TNUMBER ? lua_tointegerx(L, index, &whole) : 0;
    if (!whole || count < 0)
        bind_expected(L, index, what,
                      lua_tonumber(L, index) >= 0x1p63 ? "a whole number below 2^63"
                                                       : "a whole number >= 0");
    return (size_t)count;
}

const char *bind_string(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TSTRING)
        bind_expected(L, index, what, "a string");
    const char *text = lua_tostring(L, index);
    if (strlen(text) != lua_rawlen(L, index))
        bind_expected(L, index, what, "a string with no NUL in it");
    return text;
}

int bind_choice(lua_State *L, int index, const char *what, const char *const *names) {
    int choice;
    CHECKED(L, halo_choose(what, bind_string(L, index, what), names, &choice, &err));
    return choice;
}

bool bind_is_table(lua_State *L, int index) {
    if (!lua_istable(L, index))
        return false;
    if (luaL_getmetafield(L, index, "__name") == LUA_TNIL)
        return true;
    bool ours = lua_isstring(L, -1) && strncmp(lua_tostring(L, -1), "halo.", 5) == 0;
    lua_pop(L, 1);
    return !ours;
}

bool bind_is_list(lua_State *L, int index) {
    int top = lua_gettop(L), list = lua_absindex(L, index);
    bool listed = bind_is_table(L, list);
    for (lua_pushnil(L); listed && lua_next(L, list); lua_pop(L, 1))
        listed = lua_isinteger(L, -2);
    lua_settop(L, top);
    return listed;
}

void bind_fields(lua_State *L, int index, const char *what, const char *const *names) {
    if (lua_isnoneornil(L, index))
        return;
    if (!bind_is_table(L, index))
        bind_expected(L, index, what ? what : "the argument for options", "a table");
    char field[80] = "option";
    if (what)
        halo_format(field, sizeof field, "field of %s:", what);
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING)
            bind_raise(L, "a value in %s has no name; expected {name = value}",
                       what ? what : "the options");
        bind_choice(L, -2, field, names);
    }
}

void bind_at_most(lua_State *L, const char *method, int most) {
    for (int given = lua_gettop(L) - 1; given > most; given--)
        if (!lua_isnil(L, given + 1))
            bind_raise(L, "%s is given %d argument%s; expected at most %d", method, given,
                       given == 1 ? "" : "s", most);
}

void bind_options(lua_State *L, int index, const char *const *names) {
    bind_fields(L, index, NULL, names);
}

bool bind_option(lua_State *L, int index, const char *name) {
    if (lua_istable(L, index))
        return lua_getfield(L, index, name) != LUA_TNIL;
    lua_pushnil(L);
    return false;
}

bool bind_flag(lua_State *L, int index, const char *name) {
    if (bind_option(L, index, name) && !lua_isboolean(L, -1))
        bind_expected(L, -1, name, "true or false");
    bool set = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return set;
}

halo_dtype bind_precision(lua_State *L, int index) {
    int type =
        bind_option(L, index, "precision")
            ? bind_choice(L, -1, "precision", (const char *const[]){"f32", "f64", "f16", NULL})
            : HALO_F64;
    lua_pop(L, 1);
    return (halo_dtype)type;
}

double bind_number_or(lua_State *L, int index, const char *name, double otherwise) {
    double value = bind_option(L, index, name) ? bind_number(L, -1, name) : otherwise;
    lua_pop(L, 1);
    return value;
}

void bind_set_number(lua_State *L, const char *name, double value) {
    lua_pushnumber(L, value);
    lua_setfield(L, -2, name);
}

void bind_set_flag(lua_State *L, const char *name, bool value) {
    lua_pushboolean(L, value);
    lua_setfield(L, -2, name);
}

void bind_set_integer(lua_State *L, const char *name, size_t value) {
    lua_pushinteger(L, (lua_Integer)value);
    lua_setfield(L, -2, name);
}

void bind_set_string(lua_State *L, const char *name, const char *value) {
    lua_pushstring(L, value);
    lua_setfield(L, -2, name);
}

void bind_set_names(lua_State *L, const char *name, const char *const *names, size_t count) {
    lua_newtable(L);
    for (size_t i = 0; i < count && names[i]; i++) {
        lua_pushstring(L, names[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, name);
}

static const bind_class text_class = {.name = "halo.Text", .release = free};

char **bind_guard_text(lua_State *L) { return (char **)bind_guard(L, &text_class); }

void *bind_scratch(lua_State *L, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        bind_fail_memory(L);
    return memset(lua_newuserdatauv(L, bytes, 0), 0, bytes);
}

/* core.fail(message, cause) */
static int fail(lua_State *L) {
    halo_status status = lua_isinteger(L, 2)     ? halo_file_status((int)lua_tointeger(L, 2))
                         : lua_isnoneornil(L, 2) ? HALO_EINVAL
                                                 : bind_status_of(L, 2, LUA_ERRRUN);
    bind_throw(L, status, "%s", luaL_checkstring(L, 1));
}

/* core.try(fn, ...) */
static int try(lua_State *L) {
    luaL_checkany(L, 1);
    const bind_state *state = bind_state_of(L);
    lua_pushboolean(L, true);
    lua_insert(L, 1);
    int outcome = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0);
    if (outcome == LUA_OK)
        return lua_gettop(L);
    halo_status status = bind_status_of(L, -1, outcome);
    if (state->cancel || state->interrupted || halo_is_fault(status))
        return lua_error(L);
    lua_pushboolean(L, false);
    lua_replace(L, 1);
    lua_pushboolean(L, status == HALO_ECLOSED);
    return 3;
}

/* core.position(): "script.lua:12: ", or "" if no code of the user's is running. */
static int position(lua_State *L) {
    push_user_position(L);
    return 1;
}

/* core.expected(value, what, expected) */
static int expected(lua_State *L) {
    bind_expected(L, 1, luaL_checkstring(L, 2), luaL_checkstring(L, 3));
}

/* Of the list at that index, which keeps them alive. They end with NULL. */
static const char **push_names(lua_State *L, int index) {
    size_t count = (size_t)luaL_len(L, index);
    const char **names = bind_scratch(L, count + 1, sizeof *names);
    for (size_t i = 0; i < count; i++) {
        lua_geti(L, index, (lua_Integer)i + 1);
        names[i] = bind_string(L, -1, "a name");
        lua_pop(L, 1);
    }
    return names;
}

/* core.choose(name, what, names): raises unless name is in the list. */
static int choose(lua_State *L) {
    bind_choice(L, 1, luaL_checkstring(L, 2), push_names(L, 3));
    return 0;
}

/* core.nearest(name, names) */
static int nearest(lua_State *L) {
    const char **names = push_names(L, 2);
    lua_pushstring(L, halo_nearest(luaL_checkstring(L, 1), names, (size_t)luaL_len(L, 2)));
    return 1;
}

void bind_open_support(lua_State *L) {
    static const luaL_Reg functions[] = {{"fail", fail},
                                         {"try", try},
                                         {"position", position},
                                         {"expected", expected},
                                         {"choose", choose},
                                         {"nearest", nearest},
                                         {NULL, NULL}};
    bind_register(L, &text_class);
    luaL_setfuncs(L, functions, 0);
}
