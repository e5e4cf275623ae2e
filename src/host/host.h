/* What the command line needs of a host beyond halo.h. */
#ifndef HALO_HOST_HOST_H
#define HALO_HOST_HOST_H

#include <lua.h>
#include <stdbool.h>

#include "bind/watch.h"
#include "halo.h"

lua_State *halo_host_lua(halo_host *host);

/* Reports the long calls that have no progress function, except while warnings are off. */
void halo_host_watch(halo_host *host, halo_watcher watcher);

/* Stops what is running, be it Lua or a long call. Safe in a signal handler. */
void halo_host_interrupt(halo_host *host);

/* Lets the host run again. True if it had been interrupted. */
bool halo_host_resume(halo_host *host);

/* Calls the function below its arguments on the stack, as lua_pcall does. */
halo_status halo_host_call(halo_host *host, int arguments, int results, halo_error *err);

/* Pops the error that is on top of the stack into *err. */
halo_status halo_host_pop_error(halo_host *host, halo_error *err);

/* OpenCL objects alive in this process. */
long halo_host_live_objects(void);

#endif
