/* Long calls: progress and warnings go to Lua, and no Lua error passes through the core. */
#include "bind/bind.h"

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

void bind_task_begin(lua_State *L, int options, bind_task *task) {
    luaL_checkstack(L, 8, NULL);
    *task = (bind_task){
        {.warn = report_warning, .cancel = &bind_state_of(L)->cancel, .user = task}, L, 0, false};
    if (!bind_option(L, options, "progress"))
        return;
    if (!lua_isfunction(L, -1))
        bind_expected(L, -1, "progress", "a function of (done, total)");
    task->progress = lua_gettop(L);
    task->task.progress = report_progress;
}

void bind_task_end(bind_task *task, halo_status status, const halo_error *err) {
    if (task->raised)
        lua_error(task->L);
    if (status != HALO_OK)
        bind_raise(task->L, "%s", err->message);
}
