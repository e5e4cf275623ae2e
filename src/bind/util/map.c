/* What lua/halo/jobs/share.lua stands on: the map over ranks, and checksums. */
#include <zlib.h>

#include "bind/util/pack.h"
#include "core/ranks.h"

/* The stack of core.map. */
enum { JOB = 1, GIVEN, RAISED };

typedef struct {
    bind_task task;
    double total;
    bool raised;    /* a callback has, and the first such error is at RAISED */
    bool cancelled; /* the progress function is then called no more */
} mapping;

typedef struct {
    const char *name;
    const halo_hand *hand;
    const halo_bytes *bytes;
} callback;

/* (job, callback) */
static int call_field(lua_State *L) {
    const callback *c = lua_touserdata(L, 2);
    lua_getfield(L, JOB, c->name);
    if (c->hand) {
        lua_pushinteger(L, (lua_Integer)c->hand->first + 1);
        lua_pushinteger(L, (lua_Integer)c->hand->first + (lua_Integer)c->hand->count);
    }
    if (c->bytes)
        lua_pushlstring(L, c->bytes->data, c->bytes->size);
    lua_call(L, lua_gettop(L) - 3, 1);
    return 1;
}

static halo_status check_interrupt(lua_State *L, halo_error *err) {
    const bind_state *state = bind_state_of(L);
    if (state->cancel || state->interrupted)
        return halo_fail(err, HALO_ECANCELLED, "interrupted");
    return HALO_OK;
}

/* Leaves the result at GIVEN. No error may pass through the map, for the other ranks would wait. */
static halo_status call(mapping *m, callback c, halo_error *err) {
    lua_State *L = m->task.L;
    TRY(check_interrupt(L, err));
    lua_pushcfunction(L, call_field);
    lua_pushvalue(L, JOB);
    lua_pushlightuserdata(L, &c);
    if (lua_pcall(L, 2, 1, 0) == LUA_OK) {
        lua_replace(L, GIVEN);
        return HALO_OK;
    }
    halo_error_set(err, HALO_ESCRIPT, "%s",
                   lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "an error with no text");
    lua_replace(L, m->raised ? GIVEN : RAISED);
    m->raised = true;
    return HALO_ESCRIPT;
}

static halo_status take_bytes(lua_State *L, halo_bytes *out, halo_error *err) {
    if (lua_type(L, GIVEN) != LUA_TSTRING)
        return halo_fail(err, HALO_EINVAL, "a result is a %s; expected a string",
                         luaL_typename(L, GIVEN));
    out->data = lua_tolstring(L, GIVEN, &out->size);
    return HALO_OK;
}

static halo_status work(void *user, halo_hand hand, halo_bytes *out, halo_error *err) {
    mapping *m = user;
    TRY(call(m, (callback){"work", &hand, NULL}, err));
    TRY(check_interrupt(m->task.L, err)); /* the work may have caught it, and given half a result */
    return take_bytes(m->task.L, out, err);
}

static halo_status collect(void *user, halo_hand hand, halo_bytes result, halo_error *err) {
    mapping *m = user;
    TRY(call(m, (callback){"collect", &hand, &result}, err));
    if (m->cancelled)
        return HALO_OK;
    halo_status status =
        halo_task_step(&m->task.task, lua_tonumber(m->task.L, GIVEN), m->total, err);
    m->cancelled = status != HALO_OK;
    return status;
}

static halo_status conclude(void *user, halo_bytes *out, halo_error *err) {
    mapping *m = user;
    TRY(call(m, (callback){"conclude", NULL, NULL}, err));
    return take_bytes(m->task.L, out, err);
}

static halo_status keep(void *user, halo_bytes conclusion, halo_error *err) {
    return call(user, (callback){"keep", NULL, &conclusion}, err);
}

/* core.map(job) */
static int run_map(lua_State *L) {
    luaL_checktype(L, JOB, LUA_TTABLE);
    lua_settop(L, RAISED);
    mapping m = {0};
    halo_ranks_work map = {
        .work = work, .collect = collect, .conclude = conclude, .keep = keep, .user = &m};
    bind_option(L, JOB, "name");
    map.name = bind_string(L, -1, "name");
    map.count = bind_count_field(L, JOB, "count");
    map.most = bind_option(L, JOB, "most") ? bind_count(L, -1, "most") : 1;
    m.total = bind_number_field(L, JOB, "total");
    bind_task_begin(L, JOB, &m.task);
    halo_error err;
    halo_status status = halo_ranks_map(&map, &err);
    bind_task_end(&m.task, HALO_OK, &err);
    if (status == HALO_OK)
        return 0;
    /* Every rank raises the same words, but an error that is no text stays as it is. */
    if (m.raised && lua_type(L, RAISED) != LUA_TSTRING)
        lua_settop(L, RAISED);
    else
        lua_pushstring(L, err.message);
    return lua_error(L);
}

/* core.crc32(bytes, so_far) */
static int checksum(lua_State *L) {
    size_t size;
    const char *bytes = luaL_checklstring(L, 1, &size);
    uLong so_far = (uLong)luaL_optinteger(L, 2, 0);
    lua_pushinteger(L, (lua_Integer)crc32_z(so_far, (const Bytef *)bytes, size));
    return 1;
}

void bind_open_map(lua_State *L) {
    static const luaL_Reg functions[] = {{"map", run_map}, {"crc32", checksum}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    bind_open_pack(L);
    halo_standing standing = halo_ranks_standing();
    lua_pushinteger(L, standing.rank);
    lua_setfield(L, -2, "rank");
    lua_pushinteger(L, standing.ranks);
    lua_setfield(L, -2, "ranks");
}
