/* Finds the points near a place, by a hash table of cells. */
#pragma once

#include <stdint.h>

#include "core/error.h"

enum { HALO_MOST_NEIGHBOURS = 1024 };

typedef struct halo_neighbour {
    double at[3];
    uint64_t cell;
    size_t index; /* the caller's */
} halo_neighbour;

typedef struct halo_neighbours {
    double side;
    size_t mask;
    uint32_t *first; /* by bucket */
    halo_neighbour *sorted;
} halo_neighbours;

/* Takes the points' places and indices. No search may reach farther than the side. The caller frees
 * it, also on failure. */
halo_status halo_neighbours_init(halo_neighbours *out, halo_neighbour *points, size_t count,
                                 double side, halo_error *err);
void halo_neighbours_free(halo_neighbours *near);

/* Returns how many lie within reach; it stops at HALO_MOST_NEIGHBOURS. */
size_t halo_neighbours_find(const halo_neighbours *near, const double at[3], double reach,
                            const halo_neighbour **out);

static inline double halo_distance_squared(const double a[3], const double b[3]) {
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) +
           (a[2] - b[2]) * (a[2] - b[2]);
}
