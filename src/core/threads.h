/* The process's one pool of threads. They start when first needed, watch for work for a moment
 * after each job, and then sleep. A child of fork starts its own. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { HALO_MOST_THREADS = 1024 };

/* With the caller's: $HALO_THREADS, or this rank's share of the cores that the process may use. */
size_t halo_threads_count(void);

/* Calls work(user, k) for each k below count, the last first, and returns when all are done. The
 * caller starts alone unless is_long, and gets help once the rest looks worth it. */
void halo_threads_for(size_t count, void (*work)(void *user, size_t k), void *user, bool is_long);

/* Has up to so many threads of the pool each call work(user), while the caller goes on. Returns how
 * many were asked: 0 if another call has the pool. Otherwise halo_threads_end must follow; it waits
 * for those that have begun, and the rest never do. */
size_t halo_threads_begin(size_t helpers, void (*work)(void *user), void *user);
void halo_threads_end(void);
