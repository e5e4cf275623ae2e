/* Moves the last axis, by squares of SIDE, so that both the reads and the writes run along rows. */
#include "halo/array/layout.h"
#include "halo/array/team.cl"

#define ACROSS (TEAM < SIDE ? TEAM : SIDE)

INLINE void fetch_row(global const T *row) {
    for (uint byte = 0; byte < SIDE * sizeof(T); byte += 64)
        FETCH(row, byte);
}

TEAM_KERNEL void transpose(global const T *restrict in, global T *restrict out, Exchange e) {
    SHARED T square[SIDE][SIDE + 1]; /* whose columns then lie in different banks */
    uint item = get_group_id(0), across = (e.columns + SIDE - 1) / SIDE,
         down = (e.rows + SIDE - 1) / SIDE;
    ulong left = (ulong)(item % across) * SIDE, top = (ulong)(item / across % down) * SIDE;
    size_t rows = min((ulong)SIDE, e.rows - top), columns = min((ulong)SIDE, e.columns - left);
    in += e.offset + top * e.row_step + left;
    out += left * e.column_step + top;
    item /= across * down;
    for (uint k = 0; item > 0; item /= (uint)e.size[k++]) {
        in += item % (uint)e.size[k] * e.from[k];
        out += item % (uint)e.size[k] * e.to[k];
    }
    for (size_t r = RANK / ACROSS; r < rows; r += TEAM / ACROSS) {
        fetch_row(in + (r + 4) * e.row_step);
        for (size_t c = RANK % ACROSS; c < columns; c += ACROSS)
            square[r][c] = in[r * e.row_step + c];
    }
    WAIT();
    for (size_t c = RANK / ACROSS; c < columns; c += TEAM / ACROSS) {
        fetch_row(out + (c + 4) * e.column_step);
        for (size_t r = RANK % ACROSS; r < rows; r += ACROSS)
            out[c * e.column_step + r] = square[r][c];
    }
}
