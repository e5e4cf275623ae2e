/* What the files of the embedding interface share. */
#pragma once

#include <locale.h>
#include <stdio.h>

#include "bind/base/bind.h"
#include "core/budget.h"
#include "host/host.h"

struct halo_host {
    lua_State *main, *L; /* L is the coroutine that is in a halo_callback, or else main */
    bind_state *state;
    halo_host_options options;
    bool owner;       /* of the process; otherwise it is a guest */
    bool in_callback; /* a halo_callback is running */
    halo_device *dev; /* once anything is shared with the program */

    halo_budget budget;
    size_t collect_at; /* bytes in use */
    size_t overdraft;  /* bytes that had to be taken although the limit was reached */
    locale_t locale;   /* "C" for a guest */
    struct {
        halo_budget *budget;
        locale_t locale;
    } outside;

    FILE *stream;       /* leads to options.output */
    char warning[2048]; /* Lua sends one in pieces */
    char traceback[4096];
    bool muted;
    halo_watcher watcher, unless_muted; /* the caller's, and what leads to it */
};

/* In the registry: the globals of scripts, and what keeps alive the values that C was given. */
#define HOST_GLOBALS "halo.globals"
#define HOST_KEPT "halo.kept"

static inline halo_host *host_of(lua_State *L) {
    void *host;
    lua_getallocf(L, &host);
    return host;
}

/* Give the thread the host's locale and budget, and put back the program's. */
void host_enter(halo_host *host);
void host_leave(halo_host *host);

/* Comes before control passes to the program, or back from it, if either may use shared memory. */
halo_status host_take_turns(halo_host *host, halo_error *err);

/* The way in from the program. Calls function with one light userdata, and leaves that many of its
 * results on the stack. Unless failure is HALO_ESCRIPT, it is the status of any error but
 * a fault or cancellation. */
halo_status host_protect(halo_host *host, lua_CFunction function, void *argument, int results,
                         halo_status failure, halo_error *err);

/* Those below that take L may raise. */

/* The host's device, which from then on is the default. */
halo_device *host_device(lua_State *L);

/* Pushes what require gives halo's own code. */
void host_require(lua_State *L, const char *module);

/* limits.c: the allocator, whose user is the host; what a call may allocate; and the hook. */
void *host_allocate(void *user, void *block, size_t old, size_t size);
void host_allow_memory(halo_host *host);
void host_open_limits(lua_State *L);

/* output.c */
void host_open_output(lua_State *L);
void host_notice(lua_State *L, const char *message);

/* interrupt.c: the option sigint_cancels. The first says if the second is to follow. */
bool host_catch_sigint(halo_host *host);
void host_release_sigint(void);

/* value.c: what names the value in an error. */
void host_push(lua_State *L, const halo_value *value, const char *what);
halo_value host_take(lua_State *L, int index, const char *what);

/* Ends the life of the objects that a table such as HOST_KEPT holds. Never raises. */
void host_expire(lua_State *L, int kept);

/* callback.c */
void host_push_callback(lua_State *L, halo_callback callback, void *user);
