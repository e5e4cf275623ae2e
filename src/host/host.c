/* The embedding interface: a Lua state with halo in it. Nothing here lets a Lua error escape. */
#include "host/host.h"

#include <lualib.h>
#include <string.h>

#include "bind/bind.h"
#include "core/util.h"

struct halo_host {
    lua_State *L;
    bind_state *state;
    halo_host_options options;
    char warning[2048]; /* Lua sends one in pieces */
    bool muted;
    halo_watcher watcher, unless_muted; /* the caller's, and what leads to it */
};

static void on_warning(void *user, const char *piece, int more) {
    halo_host *host = user;
    size_t used = strlen(host->warning);
    if (used == 0 && !more && piece[0] == '@') { /* Lua's control messages */
        host->muted = strcmp(piece, "@off") == 0 || (host->muted && strcmp(piece, "@on") != 0);
        return;
    }
    size_t length = MIN(strlen(piece), sizeof host->warning - 1 - used);
    memcpy(host->warning + used, piece, length);
    host->warning[used + length] = '\0';
    if (more)
        return;
    if (host->options.warn && !host->muted)
        host->options.warn(host->options.user, host->warning);
    host->warning[0] = '\0';
}

static void on_progress(void *user, halo_progress progress) {
    const halo_host *host = user;
    if (!host->muted)
        host->watcher.report(host->watcher.user, progress);
}

void halo_host_watch(halo_host *host, halo_watcher watcher) {
    host->watcher = watcher;
    host->unless_muted = (halo_watcher){on_progress, host};
    bind_watch(host->L, &host->unless_muted);
}

/* The message handler: any error value becomes text. */
static int as_text(lua_State *L) {
    luaL_tolstring(L, 1, NULL);
    return 1;
}

halo_status halo_host_pop_error(halo_host *host, halo_error *err) {
    halo_status status = host->state && host->state->cancel ? HALO_ECANCELLED : HALO_ESCRIPT;
    bool text = lua_type(host->L, -1) == LUA_TSTRING;
    halo_error_set(err, status, "%s",
                   text ? lua_tostring(host->L, -1) : "an error with no message");
    lua_pop(host->L, 1);
    return status;
}

halo_status halo_host_call(halo_host *host, int arguments, int results, halo_error *err) {
    lua_State *L = host->L;
    int handler = lua_gettop(L) - arguments;
    lua_pushcfunction(L, as_text);
    lua_insert(L, handler);
    int outcome = lua_pcall(L, arguments, results, handler);
    lua_remove(L, handler);
    return outcome == LUA_OK ? HALO_OK : halo_host_pop_error(host, err);
}

static halo_status protect(halo_host *host, lua_CFunction function, void *argument,
                           halo_error *err) {
    lua_pushcfunction(host->L, function);
    lua_pushlightuserdata(host->L, argument);
    return halo_host_call(host, 1, 0, err);
}

static int open_libraries(lua_State *L) {
    halo_host *host = lua_touserdata(L, 1);
    host->state = bind_state_of(L);
    luaL_openlibs(L);
    luaL_requiref(L, "halo", luaopen_halo, true);
    return 0;
}

halo_status halo_host_new(const halo_host_options *options, halo_host **out, halo_error *err) {
    *out = NULL;
    if (options && options->size < sizeof *options)
        return halo_fail(err, HALO_EINVAL,
                         "options.size is %zu; expected sizeof(halo_host_options)", options->size);
    halo_host *host = calloc(1, sizeof *host);
    if (!host || !(host->L = luaL_newstate())) {
        free(host);
        return halo_fail_memory(err);
    }
    if (options)
        host->options = *options;
    lua_setwarnf(host->L, on_warning, host);
    halo_status status = protect(host, open_libraries, host, err);
    if (status == HALO_OK)
        *out = host;
    else
        halo_host_free(host);
    return status;
}

void halo_host_free(halo_host *host) {
    if (host)
        lua_close(host->L);
    free(host);
}

static int run_source(lua_State *L) {
    const char **text = lua_touserdata(L, 1); /* the source and its name */
    if (luaL_loadbufferx(L, text[0], strlen(text[0]), lua_pushfstring(L, "=%s", text[1]), "t") !=
        LUA_OK)
        return lua_error(L);
    lua_call(L, 0, 0);
    return 0;
}

halo_status halo_host_run(halo_host *host, const char *source, const char *name, halo_error *err) {
    return protect(host, run_source, (const char *[]){source, name ? name : "script"}, err);
}

typedef struct {
    const char *global;
    const double *from;
    double *to;
    size_t count, capacity;
} transfer;

static int set_array(lua_State *L) {
    const transfer *t = lua_touserdata(L, 1);
    bind_push_doubles(L, t->from, t->count);
    lua_setglobal(L, t->global);
    return 0;
}

halo_status halo_host_set_array(halo_host *host, const char *global, const double *values, size_t n,
                                halo_error *err) {
    return protect(host, set_array, &(transfer){.global = global, .from = values, .count = n}, err);
}

static int get_array(lua_State *L) {
    transfer *t = lua_touserdata(L, 1);
    lua_getglobal(L, t->global);
    halo_list list = bind_list(L, -1, t->global);
    t->count = list.count;
    if (list.count <= t->capacity)
        halo_dtype_convert(HALO_F64, t->to, HALO_F64, list.values, list.count);
    return 0;
}

halo_status halo_host_get_array(halo_host *host, const char *global, double *values,
                                size_t capacity, size_t *count, halo_error *err) {
    transfer t = {.global = global, .capacity = capacity};
    t.to = values;
    halo_status status = protect(host, get_array, &t, err);
    if (count)
        *count = t.count;
    if (t.count > capacity)
        return halo_fail(err, HALO_ERANGE, "%s has %zu values; there is room for %zu", global,
                         t.count, capacity);
    return status;
}

lua_State *halo_host_lua(halo_host *host) { return host->L; }

/* At first, a __close has time to run. The time shrinks, so that no loop of pcall can go on. */
static void stop_lua(lua_State *L, lua_Debug *where) {
    (void)where;
    if (!bind_state_of(L)->cancel)
        return;
    lua_sethook(L, stop_lua, LUA_MASKCOUNT, (lua_gethookcount(L) + 1) / 2);
    bind_raise(L, "interrupted");
}

void halo_host_interrupt(halo_host *host) {
    host->state->cancel = 1;
    lua_sethook(host->L, stop_lua, LUA_MASKCOUNT, 200);
}

bool halo_host_resume(halo_host *host) {
    if (lua_gethook(host->L) == stop_lua)
        lua_sethook(host->L, NULL, 0, 0);
    return atomic_exchange(&host->state->cancel, 0);
}

long halo_host_live_objects(void) { return halo_live_objects(); }
