/* A member whose functions are Lua's. They run on a coroutine of their own, since whichever one
 * made the model may have ended. lua/halo/model/plugin/hosted.lua gives them their arguments by
 * name. */
#include <math.h>
#include <string.h>

#include "bind/sas/definition.h"

typedef struct {
    lua_State *L;
    int table; /* in the registry; it holds the functions and the coroutine */
    size_t parameters;
} member;

typedef struct {
    const member *m;
    const double *p;
    unsigned radius_mode;
    halo_particle *particle;
    const halo_samples *samples;
} request;

static const request *begin_call(lua_State *L, const char *name) {
    const request *r = lua_touserdata(L, 1);
    lua_rawgeti(L, LUA_REGISTRYINDEX, r->m->table);
    lua_getfield(L, -1, name);
    lua_createtable(L, (int)r->m->parameters, 0);
    for (size_t i = 0; i < r->m->parameters; i++) {
        lua_pushnumber(L, r->p[i]);
        bind_append(L);
    }
    return r;
}

static int call_survey(lua_State *L) {
    const request *r = begin_call(L, "survey");
    lua_pushinteger(L, r->radius_mode);
    lua_call(L, 2, 4);
    *r->particle = (halo_particle){bind_number(L, -4, "what volume returns"),
                                   bind_number(L, -3, "what shell_volume returns"),
                                   bind_number(L, -2, "what effective_radius returns"),
                                   bind_number(L, -1, "what extent returns")};
    return 0;
}

static void take_values(lua_State *L, int index, const char *what, double *out, size_t count) {
    halo_list list = bind_list(L, index, what);
    if (list.count != count && lua_type(L, index) != LUA_TNUMBER)
        bind_raise(L, "%s has %zu values; expected %zu, one for each q", what, list.count, count);
    for (size_t i = 0; i < count; i++)
        out[i] = list.values[list.count == count ? i : 0];
}

static int call_curve(lua_State *L) {
    const halo_samples *samples = begin_call(L, "curve")->samples;
    bind_push_doubles(L, samples->q, samples->count);
    if (samples->qy)
        bind_push_doubles(L, samples->qy, samples->count);
    lua_call(L, samples->qy ? 3 : 2, 2);
    int mean = lua_gettop(L);
    take_values(L, mean - 1, "what intensity returns", samples->square, samples->count);
    if (samples->mean)
        take_values(L, mean, "the mean amplitude", samples->mean, samples->count);
    return 0;
}

static halo_status protect(lua_CFunction function, request r, halo_error *err) {
    lua_State *L = r.m->L;
    lua_settop(L, 0);
    lua_pushcfunction(L, function);
    lua_pushlightuserdata(L, &r);
    int outcome = lua_pcall(L, 1, 0, 0);
    if (outcome == LUA_OK)
        return HALO_OK;
    halo_status status =
        bind_state_of(L)->cancel ? HALO_ECANCELLED : bind_status_of(L, -1, outcome);
    return halo_fail(err, status == HALO_ERANGE ? HALO_EINVAL : status, "%s",
                     lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1)
                                                    : "a model's function failed");
}

static halo_status survey(void *user, const double *p, unsigned radius_mode, halo_particle *out,
                          halo_error *err) {
    return protect(call_survey, (request){user, p, radius_mode, out, NULL}, err);
}

static halo_status curve(void *user, const double *p, const halo_samples *samples,
                         halo_error *err) {
    return protect(call_curve, (request){user, p, 0, NULL, samples}, err);
}

static void release(void *user) {
    const member *m = user;
    luaL_unref(m->L, LUA_REGISTRYINDEX, m->table);
}

void bind_pop_hosted(lua_State *L, halo_definition *def) {
    int table = lua_gettop(L);
    member *m = bind_scratch(L, 1, sizeof *m);
    lua_setfield(L, table, "memory");
    lua_getfield(L, table, "thread");
    *m = (member){.L = lua_tothread(L, -1), .parameters = def->parameter_count};
    lua_pop(L, 1);
    m->table = luaL_ref(L, LUA_REGISTRYINDEX);
    def->hosted = (halo_hosted){survey, curve, release, m};
}
