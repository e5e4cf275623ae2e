/* The read-evaluate-print loop. */
#pragma once

#include "halo.h"

/* Reads standard input to its end, with prompts if it is a terminal. Returns the exit status: piped
 * input fails if any of it did. */
int repl_run(halo_host *host);
