/* The processes that an MPI launcher started, and the one thing that they do together: a map over
 * byte strings. A process that has joined none is rank 0 of 1. */
#pragma once

#include <stdbool.h>

#include "core/util.h"

typedef struct halo_standing {
    int rank, ranks;
    int local; /* the rank among those of this node */
    int cores; /* this process's share of those that it may run on; at least 1 */
} halo_standing;

typedef struct halo_bytes {
    const char *data;
    size_t size;
} halo_bytes;

/* Pieces of work that are done together, counted from 0. */
typedef struct halo_hand {
    size_t first, count;
} halo_hand;

/* Every rank passes the same name and count. What a callback gives must last until the next one is
 * called. They all run on the calling thread. */
typedef struct halo_ranks_work {
    const char *name;   /* ranks whose names differ are not in the same map, and it fails */
    size_t count, most; /* pieces in all, and in one hand */
    /* On one of the ranks. */
    halo_status (*work)(void *user, halo_hand hand, halo_bytes *out, halo_error *err);
    /* On rank 0, as the results come, which is not far from in order. */
    halo_status (*collect)(void *user, halo_hand hand, halo_bytes result, halo_error *err);
    /* On rank 0, at the end; then keep is given that on every other rank. */
    halo_status (*conclude)(void *user, halo_bytes *out, halo_error *err);
    halo_status (*keep)(void *user, halo_bytes conclusion, halo_error *err);
    void *user;
} halo_ranks_work;

/* A rank's next hand is sized to take a second, by the time of its last; its first is one piece. */
static inline size_t halo_next_hand(const halo_ranks_work *map, halo_hand last, double seconds) {
    double count = (double)last.count / MAX(seconds, 0.25);
    return MAX(MIN((size_t)count, map->most), 1);
}

/* The table of src/adapter/mpi.c. */
typedef struct halo_mpi {
    halo_status (*join)(halo_standing *standing, halo_error *err);
    halo_status (*map)(const halo_ranks_work *map, halo_error *err);
    bool (*leave)(const char *failure);
    void (*abandon)(void); /* ends every rank at once */
} halo_mpi;

/* Starts MPI, if a launcher started several processes and $HALO_MPI is not 0. It is for a program
 * that owns its process, before any thread or device. */
halo_status halo_ranks_join(halo_error *err);

halo_standing halo_ranks_standing(void);

/* A failure of any rank is that of all. Within a callback, a map runs on that rank alone. */
halo_status halo_ranks_map(const halo_ranks_work *map, halo_error *err);

/* Waits for the others to leave too; a map that they are in, or begin, fails. failure says why this
 * one ends, or is "". Returns false if rank 0 ends with the same words, which need be shown only
 * once. It is also called at exit. */
bool halo_ranks_leave(const char *failure);
