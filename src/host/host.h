/* What the command line needs of a host beyond halo.h. */
#pragma once

#include <lua.h>

#include "bind/base/watch.h"
#include "halo.h"

/* A host that owns the process: its scripts may exit and set the locale, and Lua runs at full
 * speed. In return, only a signal handler on its own thread may cancel it. */
halo_status halo_host_new_owner(const halo_host_options *options, halo_host **out, halo_error *err);

lua_State *halo_host_lua(halo_host *host);

/* Reports the long calls that have no progress function, except while warnings are off. */
void halo_host_watch(halo_host *host, halo_watcher watcher);

/* Calls the function below its arguments on the stack, as lua_pcall does. */
halo_status halo_host_pcall(halo_host *host, int arguments, int results, halo_error *err);

/* OpenCL objects alive in this process. */
long halo_host_live_objects(void);
