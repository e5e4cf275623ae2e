/* One thread's search of one rotation at a time. */
#pragma once

#include "dock/counters.h"

typedef struct halo_sweep halo_sweep;

/* NULL if memory runs out. Its work ends early, and is of no use, once *stop is set. */
halo_sweep *halo_sweep_new(halo_dock *dock, const halo_vectors *vectors, const atomic_bool *stop);
void halo_sweep_free(halo_sweep *sweep); /* accepts NULL */

/* Adds to the map, the contacts and the occupancy, as other threads may at the same time. Returns
 * the counts, which last until the next call, or NULL if memory runs out. */
const uint32_t *halo_sweep_rotation(halo_sweep *sweep, size_t rotation);

/* Those of min_level or more, of that rotation. */
const Hit *halo_sweep_hits(const halo_sweep *sweep, size_t *count);
