/* Complex vectors of a tile, and a work-group's view of its tile.
 *
 * The host defines WIDTH, the tilts of a tile; STRIP, of which a tile's rows are a multiple; TEAM,
 * the size of a work-group; TENSOR; and PLANES. A real wave has 1 plane. A complex one has re and
 * im, and with 3 planes also re + im, so that a product takes three real ones. */
#include "halo/bloch/layout.h"

#define ACROSS (WIDTH / LANES) /* a cell is a realv; these many make a row */
#define CHUNK (CHUNK_DEPTH / WIDTH)
#define COMPLEX (PLANES > 1)
#define UNROLL _Pragma("unroll")

/* A work-item's cells all belong to the same tilts. */
#define FOR_CELLS(i, slot) for (uint i = get_local_id(0); i < (slot).cells; i += TEAM)

#if TEAM > 1
#define team_barrier() barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE)
#else
#define team_barrier()
#endif

/* With one plane, im is read as 0 and never written, and the compiler drops all that makes it. */
typedef struct {
    realv re, im;
} wave;

INLINE wave make_wave(realv re, realv im) {
    wave w = {re, im};
    return w;
}

INLINE wave no_wave(void) { return make_wave(R(0), R(0)); }
INLINE wave times_i(wave w) { return make_wave(-w.im, w.re); }
INLINE wave scaled(realv a, wave w) { return make_wave(a * w.re, a * w.im); }
INLINE wave plus(wave w, realv a, wave x) { return make_wave(w.re + a * x.re, w.im + a * x.im); }
INLINE wave joined(wave even, wave odd) { return make_wave(even.re - odd.im, even.im + odd.re); }
INLINE realv real_product(wave a, wave b) { return a.re * b.re - a.im * b.im; }
INLINE realv plane_of(wave w, int plane) {
    return plane == 0 ? w.re : plane == 1 ? w.im : w.re + w.im;
}

typedef struct {
    global const TilePlan *plan;
    global const real *table;
    Tile tile;
    uint rows, cells;
    global realv *waves;
    global const real *couplings, *transposed;
    global real *chunk, *matrix; /* the gradient by A is summed in matrix */
} Slot;

INLINE uint whole_rows(uint rows) { return (rows + WIDTH - 1) / WIDTH * WIDTH; }

INLINE global realv *wave_at(const Slot *slot, uint position) {
    return slot->waves + (size_t)position * PLANES * slot->cells;
}

INLINE global realv *term_at(const Slot *slot, uint k) {
    return wave_at(slot, WAVE_START + (uint)slot->plan->steps + k % (uint)slot->plan->ring);
}

INLINE wave get(const Slot *slot, global const realv *from, uint i) {
    return make_wave(from[i], COMPLEX ? from[slot->cells + i] : (realv)R(0));
}

INLINE void put(const Slot *slot, global realv *to, uint i, wave w) {
    UNROLL for (int p = 0; p < PLANES; p++) to[p * slot->cells + i] = plane_of(w, p);
}

/* Leaves out the third plane, which only a product needs. */
INLINE void put_briefly(const Slot *slot, global realv *to, uint i, wave w) {
    UNROLL for (int p = 0; p < 1 + COMPLEX; p++) to[p * slot->cells + i] = plane_of(w, p);
}

/* Of a wave that multiply wrote. */
INLINE wave get_product(const Slot *slot, global const realv *from, uint i) {
    wave w = get(slot, from, i);
    return PLANES == 3 ? make_wave(w.re - w.im, from[2 * slot->cells + i] - w.re - w.im) : w;
}

INLINE global const real *table_of(global const TilePlan *plan) {
    return (global const real *)((global const Tile *)(plan + 1) + plan->tiles);
}

INLINE Tile tile_of(global const TilePlan *plan, uint tile) {
    return ((global const Tile *)(plan + 1))[tile];
}

INLINE Slot open_slot(global const TilePlan *plan, global const real *couplings,
                      global real *scratch, uint first) {
    Slot slot;
    slot.plan = plan;
    slot.table = table_of(plan);
    slot.tile = tile_of(plan, first + get_group_id(0));
    slot.rows = slot.tile.rows;
    slot.cells = slot.rows * ACROSS;
    slot.waves = (global realv *)(scratch + get_group_id(0) * plan->slot);
    slot.couplings = couplings + slot.tile.couplings;
    slot.transposed = slot.couplings + PLANES * slot.rows * slot.rows;
    slot.chunk = (global real *)wave_at(&slot, WAVE_START + plan->steps + plan->ring);
    slot.matrix = slot.chunk + PLANES * CHUNK_DEPTH * whole_rows(slot.rows);
    return slot;
}

/* This work-item's tilts, of a value for each tilt of the tile. */
INLINE realv my_tilts(global const real *values) {
    return load_lanes(values + get_local_id(0) % ACROSS * LANES);
}
