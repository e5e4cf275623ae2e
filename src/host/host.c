/* The life of a host, and the ways into it and out. Nothing here lets a Lua error escape. */
#include <lualib.h>
#include <string.h>

#include "bind/array/device.h"
#include "cl/joint.h"
#include "core/heap.h"
#include "core/text.h"
#include "core/util.h"
#include "host/internal.h"

enum { LEAST_MEMORY_LIMIT = 4000000 };

void host_enter(halo_host *host) {
    host->outside.locale = uselocale(host->locale);
    host->outside.budget = halo_budget_use(&host->budget);
}

void host_leave(halo_host *host) {
    halo_budget_use(host->outside.budget);
    uselocale(host->outside.locale);
}

/* The program may write to what it shares, so what has yet to read that gets a copy. */
static halo_status shield_readers(const halo_device *dev, halo_error *err) {
    for (halo_storage *storage = halo_joint_first(dev), *next; storage; storage = next) {
        size_t bytes = halo_storage_bytes(storage);
        halo_buffer whole = {
            halo_storage_retain(storage), 0, bytes, HALO_U8, {1, {bytes}}, NULL, false, false};
        halo_status status = halo_buffer_acquire(&whole, HALO_WRITE, err);
        next = halo_joint_next(storage);
        halo_storage_release(storage);
        TRY(status);
    }
    return HALO_OK;
}

/* Without its copy a result would be wrong, so the limit on memory gives way. */
halo_status host_take_turns(halo_host *host, halo_error *err) {
    if (!host->dev)
        return HALO_OK;
    halo_budget before = host->budget;
    host->budget.limit = SIZE_MAX;
    halo_status status = shield_readers(host->dev, err);
    host->budget.limit = before.limit;
    if (host->budget.used > MAX(before.used, before.limit))
        host->overdraft += host->budget.used - before.used;
    return status == HALO_OK ? halo_joint_take_turns(host->dev, err) : status;
}

/* The message handler: any error value becomes text. */
static int as_text(lua_State *L) {
    luaL_traceback(L, L, NULL, 1);
    halo_format(host_of(L)->traceback, sizeof host_of(L)->traceback, "%s", lua_tostring(L, -1));
    luaL_tolstring(L, 1, NULL);
    return 1;
}

static halo_status pcall(halo_host *host, int arguments, int results, halo_status failure,
                         halo_error *err) {
    lua_State *L = host->L;
    int handler = lua_gettop(L) - arguments;
    lua_pushcfunction(L, as_text);
    lua_insert(L, handler);
    *host->traceback = '\0';
    int outcome = lua_pcall(L, arguments, results, handler);
    lua_remove(L, handler);
    if (outcome == LUA_OK)
        return HALO_OK;
    const char *text =
        lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "an error with no message";
    if (outcome == LUA_ERRMEM && host->options.memory_limit)
        text = HALO_OVER_BUDGET;
    halo_status status = bind_status_of(L, -1, outcome);
    if (host->state && host->state->cancel)
        status = HALO_ECANCELLED;
    else if (status == HALO_EFULL || status == HALO_ECLOSED)
        status = status == HALO_EFULL ? HALO_EIO : HALO_EINVAL;
    else if (!halo_is_fault(status) && (failure != HALO_ESCRIPT || status == HALO_ECANCELLED))
        status = failure;
    halo_error_set(err, status, "%s", text);
    lua_pop(L, 1);
    if (status == HALO_ENOMEM)
        lua_gc(L, LUA_GCCOLLECT);
    return status;
}

halo_status halo_host_pcall(halo_host *host, int arguments, int results, halo_error *err) {
    host_enter(host);
    halo_status status = pcall(host, arguments, results, HALO_ESCRIPT, err);
    host_leave(host);
    return status;
}

static halo_status check_cancel(const halo_host *host, halo_error *err) {
    return host->state && host->state->cancel ? halo_fail(err, HALO_ECANCELLED, "interrupted")
                                              : HALO_OK;
}

static halo_status protect(halo_host *host, lua_CFunction function, void *argument, int results,
                           halo_status failure, halo_error *err) {
    TRY(check_cancel(host, err));
    TRY(host_take_turns(host, err));
    if (!host->in_callback)
        host_allow_memory(host);
    if (!lua_checkstack(host->L, 4))
        return halo_fail_memory(err);
    lua_pushcfunction(host->L, function);
    lua_pushlightuserdata(host->L, argument);
    halo_status status = pcall(host, 1, results, failure, err);
    if (status != HALO_OK) {
        host_take_turns(host, NULL);
        return status;
    }
    TRY(host_take_turns(host, err));
    return check_cancel(host, err); /* a script may have caught the interruption */
}

halo_status host_protect(halo_host *host, lua_CFunction function, void *argument, int results,
                         halo_status failure, halo_error *err) {
    int top = lua_gettop(host->L);
    host_enter(host);
    bool caught = host_catch_sigint(host);
    halo_status status = protect(host, function, argument, results, failure, err);
    if (caught)
        host_release_sigint();
    host_leave(host);
    if (status != HALO_OK)
        lua_settop(host->L, top);
    return status;
}

const char *halo_host_traceback(halo_host *host) { return host->traceback; }

void host_require(lua_State *L, const char *module) {
    lua_getfield(L, LUA_REGISTRYINDEX, "halo.require");
    lua_pushstring(L, module);
    lua_call(L, 1, 1);
}

/* Takes the device on top of the stack. */
static void choose_device(lua_State *L) {
    bind_prefer_device(L, -1);
    host_of(L)->dev = halo_device_retain(bind_check(L, -1, &bind_device_class));
    lua_pop(L, 1);
}

halo_device *host_device(lua_State *L) {
    if (!host_of(L)->dev) {
        lua_pushnil(L);
        bind_push_device(L, -1, BIND_USUAL);
        choose_device(L);
        lua_pop(L, 1);
    }
    return host_of(L)->dev;
}

static int find_queue(lua_State *L) {
    void **queue = lua_touserdata(L, 1);
    CHECKED(L, halo_joint_queue(host_device(L), queue, &err));
    return 0;
}

halo_status halo_host_queue(halo_host *host, void **queue, halo_error *err) {
    return host_protect(host, find_queue, queue, 0, HALO_EDEVICE, err);
}

static int refuse(lua_State *L) {
    bind_raise(L, "os.%s would act on the program that embeds halo",
               lua_tostring(L, lua_upvalueindex(1)));
}

static void refuse_in_os(lua_State *L, const char *name) {
    lua_getglobal(L, LUA_OSLIBNAME);
    lua_pushstring(L, name);
    lua_pushcclosure(L, refuse, 1);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
}

static int open_libraries(lua_State *L) {
    halo_host *host = host_of(L);
    host->state = bind_state_of(L);
    luaL_openlibs(L);
    lua_getglobal(L, "require");
    lua_setfield(L, LUA_REGISTRYINDEX, "halo.require");
    host_open_output(L);
    luaL_requiref(L, "halo", luaopen_halo, true);
    if (!host->owner) {
        refuse_in_os(L, "exit");
        refuse_in_os(L, "setlocale");
    }
    if (host->options.queue) {
        halo_device **box = (halo_device **)bind_new(L, &bind_device_class);
        CHECKED(L, halo_joint_device(host->options.queue, box, &err));
        choose_device(L);
    }
    host_require(L, "halo.model.shelf");
    bind_set_string(L, "own_path", host->options.model_path);
    if (host->options.sandbox)
        host_require(L, "halo.sandbox");
    else
        lua_pushglobaltable(L);
    lua_setfield(L, LUA_REGISTRYINDEX, HOST_GLOBALS);
    host_open_limits(L);
    return 0;
}

/* An option that this version does not know, which might be a safeguard, is not ignored. */
static halo_status read_options(const halo_host_options *given, halo_host_options *out,
                                halo_error *err) {
    if (given->size < offsetof(halo_host_options, output) || given->size > 4096)
        return halo_fail(err, HALO_EINVAL,
                         "options.size is %zu; expected sizeof(halo_host_options)", given->size);
    for (size_t i = sizeof *out; i < given->size; i++)
        if (((const char *)given)[i])
            return halo_fail(err, HALO_EINVAL, "an option is set that halo " HALO_VERSION " lacks");
    memcpy(out, given, MIN(given->size, sizeof *out));
    if (out->memory_limit > 0 && out->memory_limit < LEAST_MEMORY_LIMIT)
        return halo_fail(err, HALO_EINVAL, "memory_limit is %zu; expected 0, or at least %d",
                         out->memory_limit, LEAST_MEMORY_LIMIT);
    return HALO_OK;
}

static halo_status open_host(halo_host *host, const halo_host_options *options, halo_error *err) {
    if (options)
        TRY(read_options(options, &host->options, err));
    if (!host->owner && !(host->locale = newlocale(LC_ALL_MASK, "C", (locale_t)0)))
        return halo_fail_memory(err);
    if (!(host->L = host->main = lua_newstate(host_allocate, host)))
        return halo_fail_memory(err);
    return host_protect(host, open_libraries, NULL, 0, HALO_EINVAL, err);
}

static halo_status new_host(const halo_host_options *options, bool owner, halo_host **out,
                            halo_error *err) {
    if (!(*out = malloc(sizeof **out)))
        return halo_fail_memory(err);
    **out = (halo_host){.owner = owner, .budget.limit = SIZE_MAX, .collect_at = SIZE_MAX};
    halo_status status = open_host(*out, options, err);
    if (status != HALO_OK) {
        halo_host_free(*out);
        *out = NULL;
    }
    return status;
}

halo_status halo_host_new(const halo_host_options *options, halo_host **out, halo_error *err) {
    return new_host(options, false, out, err);
}

halo_status halo_host_new_owner(const halo_host_options *options, halo_host **out,
                                halo_error *err) {
    return new_host(options, true, out, err);
}

void halo_host_free(halo_host *host) {
    if (!host)
        return;
    host_enter(host);
    if (host->main)
        lua_close(host->main);
    halo_device_release(host->dev);
    if (host->stream)
        fclose(host->stream);
    host_leave(host);
    halo_heap_forget(&host->budget);
    if (host->locale)
        freelocale(host->locale);
    free(host);
}

lua_State *halo_host_lua(halo_host *host) { return host->main; }

long halo_host_live_objects(void) { return halo_live_objects(); }
