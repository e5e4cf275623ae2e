/* The program's functions, as scripts call them. Lua raises nothing while one is running. */
#include "core/text.h"
#include "host/internal.h"

typedef struct {
    halo_callback callback;
    void *user;
} closure;

/* (arguments...) -> their values, and the table that keeps those alive */
static int take_arguments(lua_State *L) {
    int count = lua_gettop(L);
    halo_value *arguments = bind_scratch(L, (size_t)count, sizeof *arguments);
    for (int i = 0; i < count; i++) {
        char what[32];
        halo_format(what, sizeof what, "argument %d", i + 1);
        arguments[i] = host_take(L, i + 1, what);
    }
    lua_getfield(L, LUA_REGISTRYINDEX, HOST_KEPT);
    return 2;
}

static halo_status run(lua_State *L, const closure *c, const halo_value *arguments, int count,
                       halo_error *err) {
    halo_host *host = host_of(L);
    TRY(host_take_turns(host, err));
    lua_State *outer = host->L;
    bool nested = host->in_callback;
    host->L = L;
    host->in_callback = true;
    host_leave(host);
    halo_status status = c->callback(host, c->user, arguments, (size_t)count, err);
    host_enter(host);
    host->L = outer;
    host->in_callback = nested;
    halo_status turn = host_take_turns(host, status == HALO_OK ? err : NULL);
    return status == HALO_OK ? turn : status;
}

/* What the callback is given goes with it, and what the program held before stays. Its results are
 * what halo_host_return leaves on the stack. */
static int call(lua_State *L) {
    enum { OUTER_KEPT = 1, ARGUMENTS, OWN_KEPT };
    int count = lua_gettop(L);
    lua_getfield(L, LUA_REGISTRYINDEX, HOST_KEPT);
    lua_pushcfunction(L, take_arguments);
    lua_rotate(L, 1, 2);
    lua_newtable(L);
    lua_setfield(L, LUA_REGISTRYINDEX, HOST_KEPT);
    bool taken = lua_pcall(L, count, 2, 0) == LUA_OK;
    halo_error err;
    err.message[0] = '\0';
    const closure *c = lua_touserdata(L, lua_upvalueindex(1));
    if (taken) { /* so that its arguments outlast its own calls */
        lua_pushboolean(L, false);
        lua_setfield(L, LUA_REGISTRYINDEX, HOST_KEPT);
    }
    halo_status status = taken ? run(L, c, lua_touserdata(L, ARGUMENTS), count, &err) : HALO_OK;
    if (lua_checkstack(L, 5)) {
        lua_getfield(L, LUA_REGISTRYINDEX, HOST_KEPT);
        host_expire(L, lua_gettop(L));
        lua_pop(L, 1);
        host_expire(L, taken ? OWN_KEPT : OUTER_KEPT + 1);
    }
    lua_pushvalue(L, OUTER_KEPT);
    lua_setfield(L, LUA_REGISTRYINDEX, HOST_KEPT);
    if (!taken)
        return lua_error(L);
    if (status != HALO_OK)
        bind_throw(L, status, "%.*s", (int)sizeof err.message,
                   *err.message ? err.message : "a function of the program failed");
    return lua_gettop(L) - OWN_KEPT;
}

void host_push_callback(lua_State *L, halo_callback callback, void *user) {
    *(closure *)bind_scratch(L, 1, sizeof(closure)) = (closure){callback, user};
    lua_pushcclosure(L, call, 1);
}

static int push_result(lua_State *L) {
    host_push(L, lua_touserdata(L, 1), "the result");
    return 1;
}

halo_status halo_host_return(halo_host *host, halo_value value, halo_error *err) {
    if (!host->in_callback)
        return halo_fail(err, HALO_EINVAL, "halo_host_return is called outside a halo_callback");
    return host_protect(host, push_result, &value, 1, HALO_EINVAL, err);
}
