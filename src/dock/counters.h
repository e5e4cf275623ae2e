/* The inner loop of the search in C: bricks meet one cell, and tiles count the voxels shared. */
#pragma once

#include <stdalign.h>

#include "dock/tables.h"

/* 16 bits for each lane of a tile, which count down and stop at 0. Lane 16 z + i is the quarter z
 * of word i. */
typedef struct halo_counter {
    alignas(64) uint64_t words[16];
} halo_counter;

typedef struct halo_pair {
    uint64_t brick;
    int step;      /* from the cell to the tile at which they meet */
    uint32_t slot; /* of that tile's counter */
} halo_pair;

/* One way to run the loop. */
struct halo_vectors {
    const char *name;

    /* Counts each pair's counter down by what its brick shares with the windows. Returns how many
     * counters are then 0 in every lane, and moves their pairs to the front. */
    size_t (*meet)(const uint64_t windows[64], halo_pair *pairs, size_t count,
                   halo_counter *counters);

    /* Returns the lanes that are not 0, and sets them to the value. */
    uint64_t (*restart)(halo_counter *counter, int value);
};

/* The one of that name, or for NULL the fastest. NULL if the processor cannot run it. */
const halo_vectors *halo_vectors_find(const char *name);
