/* The matrix products of a tile on a GPU, where a work-group shares the rows. core.cl says what
 * each function does. */

INLINE uint summed(uint rows, uint r, uint c) { return r * rows + c; }

INLINE void keep_in_chunk(const Slot *slot, uint term, uint i, wave w) {
    put(slot, (global realv *)slot->chunk + term * PLANES * slot->cells, i, w);
}

#if TENSOR
#include "halo/bloch/tensor.cl"
#else

INLINE uint packed(uint rows, uint r, uint c) { return c * rows + r; }

INLINE wave add_product(wave sum, wave a, wave b) {
    return COMPLEX ? plus(plus(sum, a.re, b), a.im, times_i(b)) : plus(sum, a.re, b);
}

/* Every other turn goes backwards, to start with the part of the matrix that is still in cache. */
INLINE void multiply(const Slot *slot, global realv *out, global const real *matrix,
                     global const realv *x, uint turn, global const realv *soon) {
    uint rows = slot->rows;
    FOR_CELLS(i, *slot) {
        wave sum = no_wave();
        for (uint done = 0; done < rows; done += STRIP) {
            uint first = turn % 2 ? rows - STRIP - done : done;
            UNROLL for (int j = 0; j < STRIP; j++) {
                global const real *u = matrix + packed(rows, i / ACROSS, first + j);
                sum = add_product(sum, make_wave(u[0], COMPLEX ? u[rows * rows] : R(0)),
                                  get(slot, x, (first + j) * ACROSS + i % ACROSS));
            }
        }
        put(slot, out, i, sum);
    }
}

INLINE real sum_lanes(realv x) { return x.s0 + x.s1 + x.s2 + x.s3; }

/* A work-item takes SIDE rows by SIDE columns. Its columns are apart, so that its neighbours read
 * neighbouring cells. */
#define SIDE 2
INLINE void add_outer_products(const Slot *slot, global const realv *terms, uint count) {
    uint rows = slot->rows, apart = rows / SIDE;
    for (uint block = get_local_id(0); block < apart * apart; block += TEAM) {
        uint r = block / apart, c = block % apart;
        wave sum[SIDE * SIDE];
        UNROLL for (int j = 0; j < SIDE * SIDE; j++) sum[j] = no_wave();
        for (uint k = 0; k < count * ACROSS; k++) {
            uint at = k / ACROSS * PLANES * slot->cells + k % ACROSS;
            UNROLL for (int j = 0; j < SIDE * SIDE; j++) sum[j] = add_product(
                sum[j],
                get(slot, (global realv *)slot->chunk + at, (r + j / SIDE * apart) * ACROSS),
                get(slot, terms + at, (c + j % SIDE * apart) * ACROSS));
        }
        UNROLL for (int j = 0; j < SIDE * SIDE; j++) {
            global real *to =
                slot->matrix + summed(rows, r + j / SIDE * apart, c + j % SIDE * apart);
            UNROLL for (int p = 0; p < PLANES; p++) to[p * rows * rows] +=
                sum_lanes(plane_of(sum[j], p));
        }
    }
}

#endif
