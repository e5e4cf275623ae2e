#include "sas/grid/multiple_memo.h"

#include <stdlib.h>

enum { MOST_BYTES = 256 << 20 };

static bool same(const halo_memo_key *a, const halo_memo_key *b) {
    return a->kind == b->kind && a->panel.from == b->panel.from && a->panel.to == b->panel.to &&
           halo_fineness_equal(a->fineness, b->fineness) && a->q_min == b->q_min &&
           a->q_max == b->q_max && a->q_end == b->q_end;
}

static size_t bytes_of(const halo_memo *memo) {
    return memo->made ? sizeof(double) * (memo->map.nodes.count + memo->map.weights.count) : 0;
}

static void drop(halo_grid *grid, halo_memo **link) {
    halo_memo *memo = *link;
    *link = memo->next;
    grid->memo_bytes -= bytes_of(memo);
    free(memo->map.rows);
    free(memo->map.nodes.values);
    free(memo->map.weights.values);
    free(memo->map.stretches);
    halo_grid_free(memo->nodes);
    free(memo);
}

halo_status halo_memo_get(halo_grid *grid, halo_memo_key key, const halo_task *task,
                          halo_memo **out, halo_error *err) {
    if (grid->memos && !grid->memos->made) /* its maker failed */
        drop(grid, &grid->memos);
    halo_memo *memo = grid->memos;
    while (memo && !same(&memo->key, &key))
        memo = memo->next;
    if (!memo) {
        if (!(memo = malloc(sizeof *memo)))
            return halo_fail_memory(err);
        *memo =
            (halo_memo){key, .map.task.cancel = task ? task->cancel : NULL, .next = grid->memos};
        grid->memos = memo;
    }
    memo->used = true;
    *out = memo;
    return HALO_OK;
}

void halo_memo_made(halo_grid *grid, halo_memo *memo) {
    memo->made = true;
    grid->memo_bytes += bytes_of(memo);
}

void halo_memo_done(halo_grid *grid, const halo_memo *memo) {
    if (memo == grid->memos && grid->memo_bytes > MOST_BYTES)
        drop(grid, &grid->memos);
}

void halo_memos_tidy(halo_grid *grid) {
    bool crowded = grid->memo_bytes > MOST_BYTES / 2;
    for (halo_memo **link = &grid->memos; *link;) {
        if (crowded && !(*link)->used) {
            drop(grid, link);
        } else {
            (*link)->used = false;
            link = &(*link)->next;
        }
    }
}

void halo_memos_free(halo_grid *grid) {
    while (grid->memos)
        drop(grid, &grid->memos);
}
