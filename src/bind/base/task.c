/* Long calls: progress and warnings go to Lua, and no Lua error passes through the core. */
#include "bind/base/bind.h"
#include "bind/base/watch.h"

static const char state_key = 0, watcher_key = 0;

bind_state *bind_state_of(lua_State *L) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &state_key) == LUA_TNIL) {
        lua_pop(L, 1);
        bind_scratch(L, 1, sizeof(bind_state));
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &state_key);
    }
    bind_state *state = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return state;
}

/* Stands on the stack in place of a progress function. */
typedef struct {
    const halo_watcher *watcher;
    double start;
    bool at_most;
} watched_call;

void bind_watch(lua_State *L, halo_watcher *watcher) {
    lua_pushlightuserdata(L, watcher);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &watcher_key);
}

static bool report_to_watcher(void *user, double done, double total) {
    const bind_task *task = user;
    const watched_call *call = lua_touserdata(task->L, task->progress);
    call->watcher->report(call->watcher->user,
                          (halo_watched){halo_clock() - call->start, done, total, call->at_most});
    return true;
}

/* Replaces the nil on top of the stack, if there is a watcher. */
static void begin_watching(lua_State *L, int options, bind_task *task) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &watcher_key);
    const halo_watcher *watcher = lua_touserdata(L, -1);
    lua_pop(L, 1);
    if (!watcher)
        return;
    bool at_most = bind_option(L, options, "max_steps");
    lua_pop(L, 2);
    watched_call *call = bind_scratch(L, 1, sizeof *call);
    *call = (watched_call){watcher, halo_clock(), at_most};
    task->progress = lua_gettop(L);
    task->task.progress = report_to_watcher;
}

static bool report_progress(void *user, double done, double total) {
    bind_task *task = user;
    lua_State *L = task->L;
    if (task->raised)
        return false;
    lua_pushvalue(L, task->progress);
    lua_pushinteger(L, (lua_Integer)done);
    lua_pushinteger(L, (lua_Integer)total);
    task->raised = lua_pcall(L, 2, 1, 0) != LUA_OK;
    if (task->raised)
        return false;
    bool stop = lua_isboolean(L, -1) && !lua_toboolean(L, -1);
    lua_pop(L, 1);
    return !stop;
}

static void report_warning(void *user, const char *message) {
    lua_warning(((bind_task *)user)->L, message, 0);
}

static void report_notice(void *user, const char *message) {
    lua_State *L = ((bind_task *)user)->L;
    bind_state_of(L)->notice(L, message);
}

void bind_task_begin(lua_State *L, int options, bind_task *task) {
    luaL_checkstack(L, 8, NULL);
    bind_state *state = bind_state_of(L);
    *task = (bind_task){{.warn = report_warning, .cancel = &state->cancel, .user = task}, .L = L};
    task->task.notice = state->notice ? report_notice : report_warning;
    if (!bind_option(L, options, "progress")) {
        begin_watching(L, options, task);
        return;
    }
    if (!lua_isfunction(L, -1))
        bind_expected(L, -1, "progress", "a function of (done, total)");
    task->progress = lua_gettop(L);
    task->task.progress = report_progress;
}

void bind_task_end(bind_task *task, halo_status status, const halo_error *err) {
    if (task->task.progress == report_to_watcher)
        report_to_watcher(task, 1, 1);
    if (task->raised)
        lua_error(task->L);
    if (status != HALO_OK)
        bind_fail(task->L, err);
}

void bind_search_begin(lua_State *L, int options, bind_task *task) {
    if (bind_state_of(L)->interrupted)
        bind_raise(L, "interrupted");
    bind_task_begin(L, options, task);
}

bool bind_search_end(bind_task *task, halo_status status, const halo_error *err) {
    bind_state *state = bind_state_of(task->L);
    bool stopped = status == HALO_ECANCELLED && (state->forgiving || !state->cancel);
    if (stopped && task->raised && state->cancel) { /* the interruption came within a callback */
        lua_pop(task->L, 1);
        task->raised = false;
    }
    if (stopped && !task->raised)
        state->interrupted |= atomic_exchange(&state->cancel, 0) != 0;
    bind_task_end(task, stopped ? HALO_OK : status, err);
    return stopped;
}

/* core.watch(seconds, done, total) */
static int watch(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &watcher_key);
    const halo_watcher *watcher = lua_touserdata(L, -1);
    if (watcher)
        watcher->report(watcher->user,
                        (halo_watched){luaL_checknumber(L, 1), luaL_checknumber(L, 2),
                                       luaL_checknumber(L, 3), false});
    return 0;
}

/* core.stoppable(fn): a search that Lua leads. It gives true if Ctrl-C or error(false) ended it. */
static int stoppable(lua_State *L) {
    lua_settop(L, 1);
    bind_state *state = bind_state_of(L);
    if (state->interrupted)
        bind_raise(L, "interrupted");
    bool stopped = lua_pcall(L, 0, 0, 0) != LUA_OK;
    if (stopped && state->cancel && state->forgiving)
        state->interrupted |= atomic_exchange(&state->cancel, 0) != 0;
    else if (stopped && !lua_isboolean(L, -1))
        return lua_error(L);
    lua_pushboolean(L, stopped);
    return 1;
}

void bind_open_tasks(lua_State *L) {
    bind_set_function(L, "watch", watch);
    bind_set_function(L, "stoppable", stoppable);
}
