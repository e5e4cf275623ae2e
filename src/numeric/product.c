#include "numeric/product.h"

#include <string.h>

#include "core/threads.h"
#include "core/util.h"
#include "numeric/wide.h"

/* A tile of sums fills twelve of AVX2's sixteen registers, and a panel of b most of the first
 * cache. */
enum { TALL = 4, WIDE = 12, DEEP = 256, BAND = 128 };

HALO_INLINE void multiply_tile(const halo_product *p, size_t row, size_t column, size_t first,
                               size_t depth, const halo_four (*panel)[WIDE / 4]) {
    halo_four sums[TALL][WIDE / 4] = {0};
    const double *a[TALL];
    for (size_t i = 0; i < TALL; i++)
        a[i] = p->a + MIN(row + i, p->rows - 1) * p->a_stride + first;
    for (size_t k = 0; k < depth; k++)
        for (size_t i = 0; i < TALL; i++)
            for (size_t j = 0; j < WIDE / 4; j++)
                sums[i][j] += a[i][k] * panel[k][j];
    double tile[TALL][WIDE];
    for (size_t i = 0; i < TALL; i++)
        for (size_t j = 0; j < WIDE / 4; j++)
            *(halo_four *)&tile[i][4 * j] = sums[i][j];
    for (size_t i = 0; i < MIN(TALL, p->rows - row); i++) {
        double *out = p->out + (row + i) * p->out_stride + column;
        if (p->adds || first > 0)
            for (size_t j = 0; j < MIN(WIDE, p->columns - column); j++)
                out[j] += tile[i][j];
        else if (column + WIDE <= p->columns)
            memcpy(out, tile[i], sizeof tile[i]);
        else
            memcpy(out, tile[i], (p->columns - column) * sizeof *out);
    }
}

HALO_FUSED static void multiply_block(void *user, size_t block) {
    const halo_product *p = user;
    size_t panels = ceil_div(p->columns, WIDE), column = block % panels * WIDE,
           top = block / panels * BAND;
    _Alignas(32) halo_four panel[DEEP][WIDE / 4];
    for (size_t first = 0; first < p->inner; first += DEEP) {
        size_t depth = MIN(DEEP, p->inner - first);
        for (size_t k = 0; k < depth; k++) {
            const double *b = p->b + (first + k) * p->b_stride + column;
            if (column + WIDE <= p->columns)
                memcpy(panel[k], b, sizeof panel[k]);
            else
                memcpy(memset(panel[k], 0, sizeof panel[k]), b, (p->columns - column) * sizeof *b);
        }
        for (size_t row = top; row < MIN(top + BAND, p->rows); row += TALL)
            multiply_tile(p, row, column, first, depth, (const halo_four(*)[WIDE / 4]) panel);
    }
}

void halo_multiply(halo_product product) {
    halo_threads_for(ceil_div(product.columns, WIDE) * ceil_div(product.rows, BAND), multiply_block,
                     &product, product.rows * product.inner * product.columns > 1 << 21);
}
