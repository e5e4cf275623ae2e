/* Runs its argument as Lua, with a global `faults` that makes calls fail and counts memory. */
#include "faults.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bind/base/bind.h"
#include "cl/internal.h"
#include "host/host.h"

static lua_Alloc host_allocator;

/* Lua takes it that a block can always shrink. */
static void *allocate(void *user, void *block, size_t old, size_t size) {
    if (size > (block ? old : 0) && strikes(FAULT_LUA))
        return NULL;
    long first = faults.first;
    faults.first = 0;
    void *moved = host_allocator(user, block, old, size);
    faults.first = first;
    return moved;
}

/* faults.call(kind, first, count, fn): calls fn, while count calls of that kind fail, from the
 * first. Gives the number of calls that were made, and then what pcall would. */
static int call(lua_State *L) {
    static const char *const kinds[] = {"lua", "memory", "opencl", "disk", NULL};
    lua_settop(L, 4);
    faults.kind = (fault_kind)luaL_checkoption(L, 1, NULL, kinds);
    faults.calls = 0;
    faults.last = luaL_checkinteger(L, 2) + luaL_checkinteger(L, 3) - 1;
    faults.first = luaL_checkinteger(L, 2);
    int outcome = lua_pcall(L, 0, 1, 0);
    faults.first = 0;
    lua_pushinteger(L, faults.calls);
    lua_pushboolean(L, outcome == LUA_OK);
    lua_pushvalue(L, 4);
    return 3;
}

/* faults.alive(): the blocks and bytes of host memory, and the OpenCL objects. */
static int alive(lua_State *L) {
    lua_pushinteger(L, faults.blocks);
    lua_pushinteger(L, faults.bytes);
    lua_pushinteger(L, faults.objects);
    return 3;
}

static void limit_files(rlim_t bytes, void (*past_it)(int)) {
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    setrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, past_it);
}

/* faults.with_room(bytes, fn): as pcall, on a disk where no file can be larger. */
static int with_room(lua_State *L) {
    lua_settop(L, 2);
    limit_files((rlim_t)luaL_checkinteger(L, 1), SIG_IGN);
    lua_pushboolean(L, lua_pcall(L, 0, 1, 0) == LUA_OK);
    limit_files(RLIM_INFINITY, SIG_DFL);
    lua_pushvalue(L, 2);
    return 2;
}

static void die(int number) {
    (void)number;
    raise(SIGKILL);
}

/* faults.killed(bytes, fn): calls fn in a child, which cannot use the device. Says if that was
 * killed, as it is when a file grows past so many bytes. */
static int killed(lua_State *L) {
    lua_settop(L, 2);
    rlim_t bytes = (rlim_t)luaL_checkinteger(L, 1);
    pid_t child = fork();
    if (child == 0) {
        alarm(20);
        limit_files(bytes, die);
        _exit(lua_pcall(L, 0, 0, 0));
    }
    int status = 0;
    waitpid(child, &status, 0);
    lua_pushboolean(L, WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    return 1;
}

static int open_faults(lua_State *L);

/* Lua warns when a finalizer finds no memory. */
static void on_warning(void *user, const char *message) {
    (void)user;
    if (!strstr(message, "not enough memory"))
        fprintf(stderr, "%s\n", message);
}

static halo_status run_in_new_host(const char *source, halo_value *result, halo_error *err) {
    halo_host *host;
    halo_host_options options = {.size = sizeof options, .warn = on_warning};
    TRY(halo_host_new_owner(&options, &host, err));
    lua_pushcfunction(halo_host_lua(host), open_faults);
    halo_status status = halo_host_pcall(host, 0, 0, err);
    if (status == HALO_OK && (status = halo_host_run(host, source, "host", err)) == HALO_OK &&
        (status = halo_host_get(host, "result", result, err)) == HALO_EINVAL)
        status = HALO_OK; /* it has none */
    halo_host_free(host);
    return status;
}

/* faults.host(source): runs it in a host of its own, and frees that. Gives the blocks of memory
 * and the OpenCL objects that are left over, and then its global `result` or its error. */
static int host(lua_State *L) {
    halo_error err;
    halo_value result = {0};
    long blocks = faults.blocks, objects = faults.objects;
    halo_status status = run_in_new_host(luaL_checkstring(L, 1), &result, &err);
    lua_pushinteger(L, faults.blocks - blocks);
    lua_pushinteger(L, faults.objects - objects);
    if (status == HALO_OK)
        lua_pushinteger(L, (lua_Integer)result.number);
    else
        lua_pushstring(L, err.message);
    return 3;
}

/* faults.empty_pool(device), so that its next buffers come from the driver. */
static int empty_pool(lua_State *L) {
    halo_pool_empty(bind_check(L, 1, &bind_device_class));
    return 0;
}

static int open_faults(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"call", call},     {"alive", alive},           {"host", host}, {"with_room", with_room},
        {"killed", killed}, {"empty_pool", empty_pool}, {NULL, NULL}};
    void *user;
    host_allocator = lua_getallocf(L, &user);
    lua_setallocf(L, allocate, user);
    luaL_newlib(L, functions);
    lua_setglobal(L, "faults");
    return 0;
}

int main(int argc, char **argv) {
    halo_value result;
    halo_error err = {.message = "usage: faults CODE"};
    faults.watching = true;
    bool failed = argc != 2 || run_in_new_host(argv[1], &result, &err) != HALO_OK;
    if (failed)
        fprintf(stderr, "%s\n", err.message);
    return failed;
}
