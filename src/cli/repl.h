/* The read-evaluate-print loop. */
#ifndef HALO_CLI_REPL_H
#define HALO_CLI_REPL_H

#include "halo.h"

/* Reads standard input to its end, with prompts if it is a terminal. Returns the exit status: piped
 * input fails if any of it did. */
int repl_run(halo_host *host);

#endif
