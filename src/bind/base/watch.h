/* Who hears of the long calls that have no progress function of their own. */
#pragma once

#include <lua.h>
#include <stdbool.h>

typedef struct halo_watched {
    double seconds; /* since the call began */
    double done, total;
    bool at_most; /* total is a cap on the steps, and the call may end long before it */
} halo_watched;

/* However a call ends, its last report has done equal to total. */
typedef struct halo_watcher {
    void (*report)(void *user, halo_watched progress);
    void *user;
} halo_watcher;

/* The watcher must outlive the Lua state. */
void bind_watch(lua_State *L, halo_watcher *watcher);
