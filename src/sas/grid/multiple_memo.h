/* The maps on the host that a grid keeps for multiple scattering. None of them changes a result. */
#pragma once

#include "numeric/panel.h"
#include "sas/grid/resolution.h"

/* All that a map depends on, besides the grid. */
typedef struct halo_memo_key {
    enum { MEMO_RESOLUTION, MEMO_TOTAL, MEMO_FORWARD, MEMO_INVERSE } kind;
    halo_fineness fineness;
    double q_min, q_max, q_end;
    halo_interval panel; /* of xi */
} halo_memo_key;

typedef struct halo_memo {
    halo_memo_key key;
    bool made, used; /* since the last halo_memos_tidy */
    halo_map map;
    halo_grid *nodes; /* the map's, as bare points; or NULL */
    struct halo_memo *next;
} halo_memo;

/* The grid owns *out. Unless it is made, it is empty: the caller fills it in before asking for
 * another, and then calls halo_memo_made. */
halo_status halo_memo_get(halo_grid *grid, halo_memo_key key, const halo_task *task,
                          halo_memo **out, halo_error *err);
void halo_memo_made(halo_grid *grid, halo_memo *memo);

/* Ends the use of a memo, which is dropped if it is the newest and the grid has no room for it. */
void halo_memo_done(halo_grid *grid, const halo_memo *memo);

/* Comes between two curves, and drops the memos that the last did not use if room is short. */
void halo_memos_tidy(halo_grid *grid);

void halo_memos_free(halo_grid *grid);
