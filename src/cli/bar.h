/* The progress bar, on standard error. */
#pragma once

#include "bind/base/watch.h"

/* A watcher's function. The bar appears after a second, and goes when the call ends. */
void bar_report(void *user, halo_watched progress);

/* Clears the line, so that something else can be written. */
void bar_erase(void);
