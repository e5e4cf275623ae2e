/* Each cell of the receptor in turn meets the ligand's bricks, at the tiles that are still open. A
 * tile's counter runs down from the threshold, first of clashes and then of touching, and the tile
 * closes when no lane is left in doubt. */
#include "dock/sweep.h"

#include <string.h>

#include "core/util.h"

typedef struct block {
    uint32_t bricks; /* a bit for each of those that it has */
    uint32_t first;  /* of the sweep's bricks */
    int step;        /* in the lattice, from a tile to the cell that the first meets */
} block;

/* A tile that has a counter. */
typedef struct tile {
    uint64_t clear; /* the lanes that do not clash */
    int place;
} tile;

struct halo_sweep {
    halo_dock *dock;
    const Plan *plan;
    const halo_vectors *vectors;
    const atomic_bool *stop;

    Turn turn;
    Point *points;
    uint64_t *cube;   /* the ligand's bricks, in their box */
    uint64_t *bricks; /* those of the blocks that are not empty */
    halo_brick_rows *rows;
    block *blocks;
    size_t block_count;
    int steps[BLOCK]; /* in the lattice, from a block's first brick to each */

    uint32_t *open;  /* at each place, bit i is set if the tile steps[i] before it is open */
    uint32_t *slots; /* at each place, its tile and counter; 0 if it has none */
    tile *tiles;
    halo_counter *counters;
    uint32_t last_slot;
    halo_pair *pairs;

    uint32_t *counts;
    Hit *hits;
    size_t hit_count, hit_capacity;
    uint64_t *contacts;
};

static size_t most_tiles(const Plan *plan) {
    return (size_t)MAX(box_size(grid_tiles(plan)), box_size(plan->occupied)) + 1;
}

size_t halo_dock_thread_bytes(const Plan *plan) {
    return most_tiles(plan) * (sizeof(halo_counter) + sizeof(tile)) +
           (size_t)box_size(plan->lattice) * 2 * sizeof(uint32_t) +
           block_count(plan) * BLOCK * (3 * sizeof(uint64_t) + sizeof(halo_brick_rows));
}

static void set_open(halo_sweep *s, int place) {
    for (int i = 0; i < BLOCK; i++)
        s->open[place + s->steps[i]] |= 1U << i;
}

static void set_closed(halo_sweep *s, int place) {
    for (int i = 0; i < BLOCK; i += 4) {
        uint32_t *row = s->open + place + s->steps[i];
        for (int x = 0; x < 4; x++)
            row[x] &= ~((uint32_t[]){1, 2, 4, 8}[x] << i);
    }
}

halo_sweep *halo_sweep_new(halo_dock *dock, const halo_vectors *vectors, const atomic_bool *stop) {
    halo_sweep *s = malloc(sizeof *s);
    if (!s)
        return NULL;
    const Plan *plan = &dock->plan;
    size_t bricks = block_count(plan) * BLOCK, places = (size_t)box_size(plan->lattice);
    *s = (halo_sweep){
        .dock = dock,
        .plan = plan,
        .vectors = vectors,
        .stop = stop,
        .points = calloc(ligand_point_count(plan) + 1, sizeof *s->points),
        .cube = calloc(bricks, sizeof *s->cube),
        .bricks = calloc(bricks, sizeof *s->bricks),
        .rows = calloc(bricks, sizeof *s->rows),
        .blocks = calloc(2 * block_count(plan), sizeof *s->blocks),
        .open = calloc(places, sizeof *s->open),
        .slots = calloc(places, sizeof *s->slots),
        .tiles = calloc(most_tiles(plan), sizeof *s->tiles),
        .counters = aligned_alloc(sizeof *s->counters, most_tiles(plan) * sizeof *s->counters),
        .pairs = calloc(bricks, sizeof *s->pairs),
        .counts = calloc(counts_per_rotation(plan), sizeof *s->counts),
        .contacts = calloc(residue_count(plan) + 1, sizeof *s->contacts)};
    if (!s->points || !s->cube || !s->bricks || !s->rows || !s->blocks || !s->open || !s->slots ||
        !s->tiles || !s->counters || !s->pairs || !s->counts || !s->contacts) {
        halo_sweep_free(s);
        return NULL;
    }
    for (int i = 0; i < BLOCK; i++)
        s->steps[i] = box_step(plan->lattice, bit_point(i));
    Box grid = grid_tiles(plan);
    for (int i = 0; i < box_size(grid); i++)
        set_open(s, box_place(plan->lattice, box_point(grid, i)));
    return s;
}

void halo_sweep_free(halo_sweep *sweep) {
    if (!sweep)
        return;
    void *owned[] = {sweep->points,   sweep->cube,  sweep->bricks, sweep->rows,
                     sweep->blocks,   sweep->open,  sweep->slots,  sweep->tiles,
                     sweep->counters, sweep->pairs, sweep->counts, sweep->hits,
                     sweep->contacts, sweep};
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        free(owned[i]);
}

/* Each block is listed twice: first with its dense bricks, and later with the rest. */
static void turn_ligand(halo_sweep *s) {
    const Plan *plan = s->plan;
    block *sparse = s->blocks + block_count(plan);
    size_t sparse_count = 0;
    uint32_t first = 0;
    s->block_count = 0;
    for (int b = 0; b < (int)block_count(plan) && !*s->stop; b++) {
        Point corner = block_corner(plan->half, b);
        uint32_t kinds[2] = {0, 0};
        for (int i = 0; i < BLOCK; i++) {
            Point at = plus(corner, bit_point(i));
            uint64_t brick = turned_brick(s->dock->ligand, plan->reach, &s->turn, at);
            s->cube[box_place(ligand_bricks(plan->half), at)] = s->bricks[first + i] = brick;
            if (brick)
                kinds[halo_brick_rows_of(brick, &s->rows[first + i])] |= 1U << i;
        }
        int step = box_step(plan->lattice, corner);
        if (kinds[1])
            s->blocks[s->block_count++] = (block){kinds[1], first, step};
        if (kinds[0])
            sparse[sparse_count++] = (block){kinds[0], first, step};
        if (kinds[0] | kinds[1])
            first += BLOCK;
    }
    memmove(s->blocks + s->block_count, sparse, sparse_count * sizeof *sparse);
    s->block_count += sparse_count;
}

/* A new counter has that value in every lane. */
static inline uint32_t slot_at(halo_sweep *s, int place, int value) {
    if (!s->slots[place]) {
        uint32_t slot = s->slots[place] = ++s->last_slot;
        s->tiles[slot] = (tile){UINT64_MAX, place};
        for (int i = 0; i < 16; i++)
            s->counters[slot].words[i] = 0x0001000100010001 * (uint64_t)value;
    }
    return s->slots[place];
}

static void drop_counters(halo_sweep *s) {
    for (; s->last_slot > 0; s->last_slot--)
        s->slots[s->tiles[s->last_slot].place] = 0;
}

static void meet_cells(halo_sweep *s, const halo_cells *cells, int threshold) {
    for (const halo_cell *cell = cells->at; cell < cells->at + cells->count && !*s->stop; cell++) {
        size_t count = 0;
        for (const block *b = s->blocks; b < s->blocks + s->block_count; b++) {
            int place = cell->place - b->step;
            for (uint32_t bits = b->bricks & s->open[place]; bits; bits &= bits - 1) {
                int i = __builtin_ctz(bits);
                s->pairs[count] =
                    (halo_pair){slot_at(s, place - s->steps[i], threshold), b->first + i};
                count += (s->bricks[b->first + i] & cell->any) != 0;
            }
        }
        if (count == 0)
            continue;
        count = s->vectors->meet(cell->windows, s->pairs, count, s->rows, s->counters);
        for (size_t i = 0; i < count; i++)
            set_closed(s, s->tiles[s->pairs[i].counter].place);
    }
}

static void raise_map(halo_sweep *s, Point at, uint64_t lanes, uint8_t level) {
    Box grid = {.side = s->plan->shape};
    for (; lanes; lanes &= lanes - 1) {
        uint8_t *voxel =
            s->dock->map + box_step(grid, plus(times(at, 4), bit_point(lowest_bit(lanes))));
        uint8_t seen = __atomic_load_n(voxel, __ATOMIC_RELAXED);
        while (seen < level && !__atomic_compare_exchange_n(voxel, &seen, level, true,
                                                            __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            continue;
    }
}

/* Sorts the complexes of a tile by level. Fails if memory runs out. */
static bool tally(halo_sweep *s, int place, uint64_t complexes) {
    const halo_dock *dock = s->dock;
    int restraints = s->plan->restraints, lowest = 0, spread = 0;
    Point at = box_point(s->plan->lattice, place);
    complexes &= lanes_in_grid(s->plan->shape, at);
    uint64_t met[HALO_DOCK_MOST_RESTRAINTS], by_level[HALO_DOCK_MOST_RESTRAINTS + 1];
    by_level[0] = complexes; /* from the lowest */
    for (int i = 0; i < restraints; i++) {
        met[i] = lanes_within(gap_at(at, dock->receptor_points[i], s->points[i]), dock->shells[i],
                              complexes);
        if (met[i] == complexes) {
            lowest++;
        } else if (met[i]) {
            by_level[++spread] = 0;
            for (int k = spread; k > 0; k--) {
                by_level[k] |= by_level[k - 1] & met[i];
                by_level[k - 1] &= ~met[i];
            }
        }
    }
    for (int level = lowest; level <= lowest + spread; level++) {
        uint64_t lanes = by_level[level - lowest];
        if (!lanes)
            continue;
        uint32_t *row = s->counts + (size_t)level * (restraints + 1), all = count_bits(lanes);
        row[0] += all;
        for (int i = 0; i < restraints; i++)
            row[i + 1] += met[i] ? (uint32_t)count_bits(lanes & ~met[i]) : all;
        if (level > 0)
            raise_map(s, at, lanes, (uint8_t)level);
        if (level < s->plan->min_level)
            continue;
        if (GROW(s->hits, s->hit_capacity, s->hit_count + 1, NULL) != HALO_OK)
            return false;
        s->hits[s->hit_count++] = (Hit){lanes, place, level};
    }
    return true;
}

static bool find_complexes(halo_sweep *s) {
    const Plan *plan = s->plan;
    if (plan->clash_from > 0)
        meet_cells(s, &s->dock->core, plan->clash_from);
    for (uint32_t slot = 1; slot <= s->last_slot; slot++)
        s->tiles[slot].clear = s->open[s->tiles[slot].place] & 1
                                   ? s->vectors->restart(&s->counters[slot], plan->touch_from)
                                   : 0;
    if (plan->touch_from > 0)
        meet_cells(s, &s->dock->surface, plan->touch_from);
    else /* the ligand need not be near */
        for (int i = 0; i < box_size(grid_tiles(plan)); i++)
            slot_at(s, box_place(plan->lattice, box_point(grid_tiles(plan), i)), 0);
    for (uint32_t slot = 1; slot <= s->last_slot && !*s->stop; slot++) {
        tile t = s->tiles[slot];
        uint64_t complexes = t.clear;
        if (s->open[t.place] & 1)
            complexes &= ~s->vectors->restart(&s->counters[slot], 0);
        else
            set_open(s, t.place);
        if (complexes && !tally(s, t.place, complexes))
            return false;
    }
    drop_counters(s);
    return true;
}

static void add_weighted(const halo_sweep *s, uint64_t *sum, uint64_t count) {
    if (count > 0)
        __atomic_fetch_add(sum, s->turn.weight * count, __ATOMIC_RELAXED);
}

static void add_contacts(halo_sweep *s, const Hit *hits, size_t count, uint64_t *sums) {
    const Plan *plan = s->plan;
    const Point *receptor = s->dock->receptor_points + plan->restraints;
    const Point *ligand = s->points + plan->restraints;
    memset(s->contacts, 0, residue_count(plan) * sizeof *s->contacts);
    for (const Hit *hit = hits; hit < hits + count; hit++) {
        Point at = box_point(plan->lattice, hit->tile);
        for (int i = 0; i < plan->receptor_residues && !*s->stop; i++)
            for (int k = 0; k < plan->ligand_residues; k++) {
                uint64_t lanes =
                    lanes_within(gap_at(at, receptor[i], ligand[k]), plan->contact, hit->lanes);
                if (lanes) {
                    s->contacts[i] += count_bits(lanes);
                    s->contacts[plan->receptor_residues + k] += count_bits(lanes);
                }
            }
    }
    for (size_t i = 0; i < residue_count(plan); i++)
        add_weighted(s, &sums[i], s->contacts[i]);
}

/* The same loop, with the ligand's cells in place of the receptor's and mirrored hits as bricks.
 * There are so few hits that no counter runs out, and that the arrays for bricks hold them. */
static void add_occupancy(halo_sweep *s, const Hit *hits, size_t count, uint64_t *sums) {
    const Plan *plan = s->plan;
    int places[UINT16_MAX / 64];
    for (size_t i = 0; i < count; i++) {
        s->bricks[i] = mirrored(hits[i].lanes);
        halo_brick_rows_of(s->bricks[i], &s->rows[i]);
        places[i] = box_place(plan->occupied, box_point(plan->lattice, hits[i].tile));
    }
    Box cells = ligand_cells(plan->half);
    for (int c = 0; c < box_size(cells) && !*s->stop; c++) {
        uint64_t cell[8], windows[64];
        if (!read_cell(s->cube, ligand_bricks(plan->half), box_point(cells, c), cell))
            continue;
        for (int lane = 0; lane < 64; lane++)
            windows[lane] = cell_window(cell, lane);
        int step = box_step(plan->occupied, box_point(cells, c));
        for (uint32_t i = 0; i < count; i++)
            s->pairs[i] = (halo_pair){slot_at(s, places[i] + step, UINT16_MAX), i};
        s->vectors->meet(windows, s->pairs, count, s->rows, s->counters);
    }
    for (uint32_t slot = 1; slot <= s->last_slot; slot++)
        for (int lane = 0; lane < 64; lane++)
            add_weighted(s, &sums[(size_t)s->tiles[slot].place * 64 + lane],
                         ~s->counters[slot].words[lane % 16] >> lane / 16 * 16 & UINT16_MAX);
    drop_counters(s);
}

static int by_level(const void *a, const void *b) {
    const Hit *first = a, *second = b;
    return first->level != second->level ? first->level - second->level
                                         : first->tile - second->tile;
}

static void analyse(halo_sweep *s) {
    const Plan *plan = s->plan;
    size_t most = MIN(UINT16_MAX / 64, block_count(plan) * BLOCK),
           tiles = (size_t)box_size(plan->occupied);
    qsort(s->hits, s->hit_count, sizeof *s->hits, by_level);
    for (size_t first = 0, count; first < s->hit_count; first += count) {
        const Hit *hits = s->hits + first;
        for (count = 1;
             count < MIN(most, s->hit_count - first) && hits[count].level == hits->level;)
            count++;
        size_t row = (size_t)(hits->level - plan->min_level);
        add_contacts(s, hits, count, s->dock->contacts + row * residue_count(plan));
        if (tiles > 0)
            add_occupancy(s, hits, count, s->dock->occupancy + row * tiles * 64);
    }
}

const uint32_t *halo_sweep_rotation(halo_sweep *sweep, size_t rotation) {
    halo_dock_turn(sweep->dock, rotation, &sweep->turn, sweep->points);
    turn_ligand(sweep);
    memset(sweep->counts, 0, counts_per_rotation(sweep->plan) * sizeof *sweep->counts);
    sweep->hit_count = 0;
    if (!find_complexes(sweep))
        return NULL;
    if (sweep->hit_count > 0)
        analyse(sweep);
    return sweep->counts;
}
