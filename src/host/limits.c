/* What reins in a script: cancellation, and the limit on memory. Both act in Lua's hook.
 *
 * lua_sethook is safe in a signal handler, but not from another thread, and it reaches one
 * coroutine only. So a guest always has the hook, and its coroutines inherit it. That slows Lua, so
 * the main thread of a host that owns the process gets it only when it is cancelled. */
#include <lualib.h>

#include "core/util.h"
#include "host/internal.h"

enum { STEPS = 200 }; /* instructions between two looks */

/* The last of the limit is dealt out a share to a call, so that after a script has filled the rest,
 * another can still be run to let go of it. */
enum { RESERVE = 1 << 20, SHARE = 64 << 10 };

void *host_allocate(void *user, void *block, size_t old, size_t size) {
    halo_budget *budget = &((halo_host *)user)->budget;
    size_t had = block ? old : 0; /* with no block, old is a type */
    void *moved = NULL;
    if (size == 0)
        free(block);
    else if ((size > had && !halo_budget_allows(budget, size - had)) ||
             !(moved = realloc(block, size)))
        return NULL;
    budget->used += size - had;
    return moved;
}

/* Dropped buffers go only with their finalizers, which Lua does not run when an allocation fails.
 * So they are collected whenever half of the room is gone. */
static void plan_collection(halo_host *host) {
    size_t used = host->budget.used, limit = host->budget.limit;
    host->collect_at = used + MAX((limit - MIN(used, limit)) / 2, SHARE);
}

void host_allow_memory(halo_host *host) {
    size_t most = host->options.memory_limit;
    if (!most)
        return;
    if (host->budget.used > MIN(host->collect_at, most - RESERVE)) {
        lua_gc(host->L, LUA_GCCOLLECT);
        host->collect_at = SIZE_MAX;
    }
    if (host->budget.used <= most - RESERVE)
        host->overdraft = 0;
    host->budget.limit =
        MIN(most + host->overdraft, MAX(most - RESERVE, host->budget.used + SHARE));
    if (host->collect_at == SIZE_MAX)
        plan_collection(host);
}

static void look(lua_State *L, lua_Debug *where);

/* A call may be much work for few instructions. */
static void watch(lua_State *L) { lua_sethook(L, look, LUA_MASKCOUNT | LUA_MASKCALL, STEPS); }

/* At first, a __close has time to run. The time shrinks, so that no loop of pcall can go on. */
static void look(lua_State *L, lua_Debug *where) {
    (void)where;
    halo_host *host = host_of(L);
    if (host->state->cancel) {
        lua_sethook(L, look, LUA_MASKCOUNT, (lua_gethookcount(L) + 1) / 2);
        bind_raise(L, "interrupted");
    }
    if (lua_gethookcount(L) != STEPS)
        watch(L);
    if (host->budget.used > host->collect_at) {
        lua_gc(L, LUA_GCCOLLECT);
        plan_collection(host);
    }
}

void halo_host_cancel(halo_host *host) {
    host->state->cancel = 1;
    if (host->owner)
        lua_sethook(host->main, look, LUA_MASKCOUNT, STEPS);
}

int halo_host_resume(halo_host *host) {
    if (host->owner && lua_gethook(host->main) == look)
        lua_sethook(host->main, NULL, 0, 0);
    bool answered = host->state->interrupted;
    host->state->interrupted = false;
    return atomic_exchange(&host->state->cancel, 0) || answered;
}

/* coroutine.create or coroutine.wrap, whose first upvalue is its coroutine. */
static int make_watched(lua_State *L) {
    lua_tocfunction(L, lua_upvalueindex(1))(L);
    int made = lua_gettop(L);
    lua_getupvalue(L, made, 1);
    watch(lua_tothread(L, -1));
    lua_settop(L, made);
    return 1;
}

static void watch_those_of(lua_State *L, const char *maker) {
    lua_getglobal(L, LUA_COLIBNAME);
    lua_getfield(L, -1, maker);
    lua_pushcclosure(L, make_watched, 1);
    lua_setfield(L, -2, maker);
    lua_pop(L, 1);
}

void host_open_limits(lua_State *L) {
    if (host_of(L)->owner) {
        bind_state_of(L)->forgiving = true;
        watch_those_of(L, "create");
        watch_those_of(L, "wrap");
    } else {
        watch(L);
    }
}
