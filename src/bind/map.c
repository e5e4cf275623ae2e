/* What lua/halo/share.lua stands on: the map over ranks, and what Lua's own files and strings lack.
 */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "bind/buffer.h"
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

/* Leaves the result at GIVEN. No error may pass through the map, for the other ranks would wait. */
static halo_status call(mapping *m, callback c, halo_error *err) {
    lua_State *L = m->task.L;
    if (*m->task.task.cancel)
        return halo_fail(err, HALO_ECANCELLED, "interrupted");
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
    halo_map map = {
        .work = work, .collect = collect, .conclude = conclude, .keep = keep, .user = &m};
    bind_option(L, JOB, "name");
    map.name = bind_string(L, -1, "name");
    bind_option(L, JOB, "count");
    map.count = bind_count(L, -1, "count");
    map.most = bind_option(L, JOB, "most") ? bind_count(L, -1, "most") : 1;
    bind_option(L, JOB, "total");
    m.total = bind_number(L, -1, "total");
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

/* core.frombytes(dtype, shape, bytes) */
static int from_bytes(lua_State *L) {
    halo_dtype type = bind_choice(L, 1, "dtype", halo_dtype_names);
    halo_shape shape = bind_shape(L, 2);
    size_t size, count;
    const char *bytes = luaL_checklstring(L, 3, &size);
    CHECKED(L, halo_shape_count(&shape, &count, &err));
    if (count > size || count * halo_dtype_size(type) != size)
        bind_raise(L, "there are %zu bytes; expected %zu elements", size, count);
    halo_buffer **box = bind_new_buffer(L);
    CHECKED(L, halo_buffer_new(NULL, type, &shape, box, &err));
    CHECKED(L, halo_buffer_write(*box, 0, count, bytes, &err));
    return 1;
}

static FILE *check_file(lua_State *L) {
    const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    luaL_argcheck(L, stream->closef, 1, "the file is closed");
    return stream->f;
}

/* core.lock_file(file, path) */
static int lock_file(lua_State *L) {
    int file = fileno(check_file(L));
    const char *path = bind_string(L, 2, "the path");
    struct stat held, named;
    if (fstat(file, &held) != 0 || !S_ISREG(held.st_mode))
        bind_raise(L, "%s is not a plain file", path);
    fcntl(file, F_SETFD, FD_CLOEXEC); /* or a child would hold the lock after a kill */
    /* Some file systems of clusters have no locks, and fail otherwise. */
    bool taken = flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    lua_pushboolean(L, !taken && stat(path, &named) == 0 && named.st_ino == held.st_ino);
    return 1;
}

/* core.cut_file(file, size) */
static int cut_file(lua_State *L) {
    FILE *file = check_file(L);
    off_t size = (off_t)bind_count(L, 2, "the size");
    bool done = fflush(file) == 0 && ftruncate(fileno(file), size) == 0 && fsync(fileno(file)) == 0;
    return luaL_fileresult(L, done, NULL);
}

void bind_open_map(lua_State *L) {
    static const luaL_Reg functions[] = {{"map", run_map},          {"crc32", checksum},
                                         {"frombytes", from_bytes}, {"lock_file", lock_file},
                                         {"cut_file", cut_file},    {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    halo_place place = halo_ranks_place();
    lua_pushinteger(L, place.rank);
    lua_setfield(L, -2, "rank");
    lua_pushinteger(L, place.ranks);
    lua_setfield(L, -2, "ranks");
}
