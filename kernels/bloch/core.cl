/* The matrix products of a tile on one core of a CPU. A realv is a whole row, and takes two
 * registers. Each plane is a real product of its own, and a strip of it is summed in registers. */

/* Where U[r][c] lies in its plane. */
INLINE uint packed(uint rows, uint r, uint c) { return (r / STRIP * rows + c) * STRIP + r % STRIP; }

INLINE void add_column(realv sum[STRIP], global const real *column, uint stride, realv x) {
    UNROLL for (int i = 0; i < STRIP; i++) sum[i] += column[i * stride] * x;
}

/* out = matrix x. A GPU alternates its direction with turn. A CPU meanwhile fetches the wave that
 * is needed soon, since the ring does not fit its cache. */
INLINE void multiply(const Slot *slot, global realv *out, global const real *matrix,
                     global const realv *x, uint turn, global const realv *soon) {
    size_t rows = slot->rows, beams = slot->tile.beams, pace = STRIP * sizeof(realv) / beams + 1;
    for (size_t row = 0; row < PLANES * rows; row += STRIP) {
        global const real *strip = matrix + row * rows;
        global const realv *plane = x + ((row >= rows) + (row >= 2 * rows)) * rows;
        realv sum[STRIP];
        UNROLL for (int i = 0; i < STRIP; i++) sum[i] = 0;
        for (size_t c = 0; c < beams; c++) {
            __builtin_prefetch((const char *)(size_t)(soon + row) + c * pace, 0, 2);
            add_column(sum, strip + c * STRIP, 1, plane[c]);
        }
        UNROLL for (int i = 0; i < STRIP; i++) out[row + i] = sum[i];
    }
}

/* A chunk is transposed: it is panels of WIDTH rows, each with a realv for each term and tilt. */
INLINE void keep_in_chunk(const Slot *slot, uint term, uint row, wave w) {
    uint panels = whole_rows(slot->rows) / WIDTH;
    UNROLL for (int p = 0; p < PLANES; p++) {
        global real *panel = slot->chunk + (p * panels + row / WIDTH) * CHUNK_DEPTH * WIDTH;
        global real *to = panel + term * WIDTH * WIDTH + row % WIDTH;
        realv tilts = plane_of(w, p);
        UNROLL for (int j = 0; j < WIDTH; j++) to[j * WIDTH] = ((real *)&tilts)[j];
    }
}

/* matrix[r][c] += chunk[r] terms[c], summed over that many terms and over the tilts. */
INLINE void add_outer_products(const Slot *slot, global const realv *terms, uint count) {
    size_t rows = slot->rows, panels = whole_rows(rows) / WIDTH;
    for (size_t p = 0; p < PLANES * panels; p++) {
        global const realv *panel = (global const realv *)slot->chunk + p * CHUNK_DEPTH;
        global realv *out = (global realv *)slot->matrix + p * rows;
        for (size_t c = 0; c < rows; c += STRIP) {
            global const realv *strip = terms + p / panels * rows + c;
            realv sum[STRIP];
            UNROLL for (int i = 0; i < STRIP; i++) sum[i] = out[c + i];
            for (size_t k = 0; k < count; k++, strip += PLANES * rows)
                _Pragma("nounroll") for (size_t j = 0; j < WIDTH; j++)
                    add_column(sum, (global const real *)strip + j, WIDTH, panel[k * WIDTH + j]);
            UNROLL for (int i = 0; i < STRIP; i++) out[c + i] = sum[i];
        }
    }
}

/* Where matrix[r][c] lies in its plane. */
INLINE uint summed(uint rows, uint r, uint c) { return (r / WIDTH * rows + c) * WIDTH + r % WIDTH; }
