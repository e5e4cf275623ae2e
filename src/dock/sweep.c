/* Each cell of the receptor in turn meets the ligand's bricks, at the tiles that are still open. A
 * tile's counter runs down from the threshold, first of clashes and then of touching, and the tile
 * closes when no lane is left in doubt. */
#include "dock/sweep.h"

#include <string.h>

#include "core/util.h"
#include "kernels/dock/bricks.h"
#include "kernels/dock/distances.h"

/* A strip is 8 bricks in a line that runs back along x, so that one cell meets them at successive
 * tiles. A bundle is 8 strips. */
enum { STRIP = 8 };

typedef struct bundle {
    uint64_t bricks[STRIP * STRIP];
    uint64_t filled;  /* a bit for each brick that is not empty */
    int steps[STRIP]; /* in the lattice, from a cell to the tile at which it meets each strip */
} bundle;

/* A tile that has a counter. */
typedef struct tile {
    uint64_t lanes; /* that do not clash */
    int position;
} tile;

struct halo_sweep {
    halo_dock *dock;
    const Plan *plan;
    const halo_vectors *vectors;
    const atomic_bool *stop;

    Turn turn;
    Position *points;
    uint64_t *cube; /* the ligand's bricks, in their box */
    bundle *bundles;
    size_t bundle_count;

    uint8_t *open;   /* at each position, bit i is set if the tile i positions on is open */
    uint32_t *slots; /* at each position, its tile and counter; 0 if it has none */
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
           block_count(plan) * BLOCK * (3 * sizeof(uint64_t) + sizeof(halo_pair));
}

static void set_open(halo_sweep *s, int position, bool open) {
    static const uint8_t bits[STRIP] = {128, 64, 32, 16, 8, 4, 2, 1};
    uint64_t word, mask;
    memcpy(&mask, bits, STRIP);
    memcpy(&word, s->open + position - (STRIP - 1), STRIP);
    word = open ? word | mask : word & ~mask;
    memcpy(s->open + position - (STRIP - 1), &word, STRIP);
}

halo_sweep *halo_sweep_new(halo_dock *dock, const halo_vectors *vectors, const atomic_bool *stop) {
    halo_sweep *s = malloc(sizeof *s);
    if (!s)
        return NULL;
    const Plan *plan = &dock->plan;
    size_t bricks = block_count(plan) * BLOCK, positions = (size_t)box_size(plan->lattice);
    *s = (halo_sweep){
        .dock = dock,
        .plan = plan,
        .vectors = vectors,
        .stop = stop,
        .points = calloc(ligand_point_count(plan) + 1, sizeof *s->points),
        .cube = calloc(bricks, sizeof *s->cube),
        .bundles = calloc(bricks / BLOCK, sizeof *s->bundles),
        .open = calloc(positions, sizeof *s->open),
        .slots = calloc(positions, sizeof *s->slots),
        .tiles = calloc(most_tiles(plan), sizeof *s->tiles),
        .counters = aligned_alloc(sizeof *s->counters, most_tiles(plan) * sizeof *s->counters),
        .pairs = calloc(bricks + 1, sizeof *s->pairs),
        .counts = calloc(counts_per_rotation(plan), sizeof *s->counts),
        .contacts = calloc(residue_count(plan) + 1, sizeof *s->contacts)};
    if (!s->points || !s->cube || !s->bundles || !s->open || !s->slots || !s->tiles ||
        !s->counters || !s->pairs || !s->counts || !s->contacts) {
        halo_sweep_free(s);
        return NULL;
    }
    Box grid = grid_tiles(plan);
    for (int i = 0; i < box_size(grid); i++)
        set_open(s, box_index(plan->lattice, box_point(grid, i)), true);
    return s;
}

void halo_sweep_free(halo_sweep *sweep) {
    if (!sweep)
        return;
    void *owned[] = {sweep->points, sweep->cube,  sweep->bundles,  sweep->open,
                     sweep->slots,  sweep->tiles, sweep->counters, sweep->pairs,
                     sweep->counts, sweep->hits,  sweep->contacts, sweep};
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        free(owned[i]);
}

static void turn_ligand(halo_sweep *s) {
    const Plan *plan = s->plan;
    Box box = ligand_bricks(plan->half_side);
    size_t strips = 0;
    bundle *last = NULL;
    for (int line = 0; line < box_size(box) && !*s->stop; line += box.side.x) {
        Point at = box_point(box, line + box.side.x - 1);
        for (int x = box.side.x - 1, i = STRIP; x >= 0; x--, at.x--, i++) {
            uint64_t brick = s->cube[line + x] =
                turned_brick(s->dock->ligand, plan->reach, &s->turn, at);
            if (!brick)
                continue;
            if (i >= STRIP) {
                last = &s->bundles[strips / STRIP];
                if (strips % STRIP == 0)
                    *last = (bundle){0};
                last->steps[strips++ % STRIP] = -box_step(plan->lattice, at);
                i = 0;
            }
            size_t bit = (strips - 1) % STRIP * STRIP + (size_t)i;
            last->bricks[bit] = brick;
            last->filled |= (uint64_t)1 << bit;
        }
    }
    s->bundle_count = ceil_div(strips, STRIP);
}

/* A new counter has that value in every lane. */
static inline uint32_t slot_at(halo_sweep *s, int position, int value) {
    if (!s->slots[position]) {
        uint32_t slot = s->slots[position] = ++s->last_slot;
        s->tiles[slot] = (tile){UINT64_MAX, position};
        for (int i = 0; i < 16; i++)
            s->counters[slot].words[i] = 0x0001000100010001 * (uint64_t)value;
    }
    return s->slots[position];
}

static void drop_counters(halo_sweep *s) {
    for (; s->last_slot > 0; s->last_slot--)
        s->slots[s->tiles[s->last_slot].position] = 0;
}

/* Lists the bricks that may share something with a cell, at tiles that are open. */
static size_t list_pairs(halo_sweep *s, const halo_dock_cell *cell) {
    const uint8_t *open = s->open + cell->position;
    const uint64_t any = cell->any;
    halo_pair *end = s->pairs;
    for (const bundle *b = s->bundles, *last = b + s->bundle_count; b < last; b++) {
        uint64_t bits = 0;
        UNROLLED
        for (int i = 0; i < STRIP; i++)
            bits |= (uint64_t)open[b->steps[i]] << STRIP * i;
        for (bits &= b->filled; bits; bits &= bits - 1) {
            unsigned bit = (unsigned)lowest_bit(bits);
            uint64_t brick = b->bricks[bit];
            end->brick = brick;
            end->step = b->steps[bit / STRIP] + (int)(bit % STRIP);
            end += (brick & any) != 0;
        }
    }
    return (size_t)(end - s->pairs);
}

static void meet_cells(halo_sweep *s, const halo_dock_cells *cells, int threshold) {
    halo_pair *pairs = s->pairs;
    for (const halo_dock_cell *cell = cells->at; cell < cells->at + cells->count && !*s->stop;
         cell++) {
        size_t count = list_pairs(s, cell);
        if (count == 0)
            continue;
        for (size_t i = 0; i < count; i++) {
            pairs[i].slot = slot_at(s, cell->position + pairs[i].step, threshold);
            __builtin_prefetch(s->counters[pairs[i].slot].words);
            __builtin_prefetch(s->counters[pairs[i].slot].words + 8);
        }
        size_t spent = s->vectors->meet(cell->windows, pairs, count, s->counters);
        for (size_t i = 0; i < spent; i++)
            set_open(s, cell->position + pairs[i].step, false);
    }
}

static void raise_map(halo_sweep *s, Hit hit) {
    uint8_t level = (uint8_t)hit.level;
    for (uint64_t lanes = hit.lanes; lanes; lanes &= lanes - 1) {
        uint8_t *voxel = s->dock->map + voxel_index(s->plan, hit.tile, lowest_bit(lanes));
        uint8_t seen = __atomic_load_n(voxel, __ATOMIC_RELAXED);
        while (seen < level && !__atomic_compare_exchange_n(voxel, &seen, level, true,
                                                            __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            continue;
    }
}

/* Sorts the complexes of a tile by level. Fails if memory runs out. */
static bool tally(halo_sweep *s, int position, uint64_t complexes) {
    const halo_dock *dock = s->dock;
    int restraints = s->plan->restraints;
    Point at = box_point(s->plan->lattice, position);
    uint64_t met[HALO_DOCK_MOST_RESTRAINTS];
    Levels levels = {0};
    for (int i = 0; i < restraints; i++) {
        met[i] = lanes_within(gap_at(at, dock->receptor_points[i], s->points[i]), dock->shells[i]);
        if (met[i])
            raise_levels(&levels, met[i]);
    }
    for (complexes &= lanes_in_grid(s->plan->shape, at); complexes;) {
        Hit hit = first_hit(&levels, at, complexes);
        complexes &= ~hit.lanes;
        uint32_t *row = s->counts + (size_t)hit.level * (restraints + 1);
        uint32_t all = count_bits(hit.lanes);
        row[0] += all;
        for (int i = 0; i < restraints; i++)
            row[i + 1] += met[i] ? (uint32_t)count_bits(hit.lanes & ~met[i]) : all;
        if (hit.level > 0)
            raise_map(s, hit);
        if (hit.level < s->plan->min_level)
            continue;
        if (GROW(s->hits, s->hit_capacity, s->hit_count + 1, NULL) != HALO_OK)
            return false;
        s->hits[s->hit_count++] = hit;
    }
    return true;
}

static bool find_complexes(halo_sweep *s) {
    const Plan *plan = s->plan;
    if (plan->clash_from > 0)
        meet_cells(s, &s->dock->core, plan->clash_from);
    for (uint32_t slot = 1; slot <= s->last_slot; slot++)
        s->tiles[slot].lanes = s->open[s->tiles[slot].position] & 1
                                   ? s->vectors->restart(&s->counters[slot], plan->touch_from)
                                   : 0;
    if (plan->touch_from > 0)
        meet_cells(s, &s->dock->surface, plan->touch_from);
    else /* the ligand need not be near */
        for (int i = 0; i < box_size(grid_tiles(plan)); i++)
            slot_at(s, box_index(plan->lattice, box_point(grid_tiles(plan), i)), 0);
    for (uint32_t slot = 1; slot <= s->last_slot && !*s->stop; slot++) {
        tile t = s->tiles[slot];
        uint64_t complexes = t.lanes;
        if (s->open[t.position] & 1)
            complexes &= ~s->vectors->restart(&s->counters[slot], 0);
        else
            set_open(s, t.position, true);
        if (complexes && !tally(s, t.position, complexes))
            return false;
    }
    drop_counters(s);
    return true;
}

/* That are analysed together: too few for a counter to run out. */
enum { MOST_HITS = UINT16_MAX / 64 };

/* NOLINTNEXTLINE(readability-non-const-parameter): it misses the atomic write */
static void add_weighted(const halo_sweep *s, uint64_t *sum, uint64_t count) {
    if (count > 0)
        __atomic_fetch_add(sum, s->turn.weight * count, __ATOMIC_RELAXED);
}

/* The hits of a high level lie close together, so the box round them rules out most pairs. */
static void add_contacts(halo_sweep *s, const Hit *hits, size_t count, uint64_t *sums) {
    const Plan *plan = s->plan;
    const Position *receptor = s->dock->receptor_points + plan->restraints;
    const Position *ligand = s->points + plan->restraints;
    Point first = hits->tile, end = first;
    for (const Hit *hit = hits; hit < hits + count; hit++) {
        Point t = hit->tile;
        first = (Point){MIN(first.x, t.x), MIN(first.y, t.y), MIN(first.z, t.z)};
        end = (Point){MAX(end.x, t.x + 1), MAX(end.y, t.y + 1), MAX(end.z, t.z + 1)};
    }
    int64_t near = ((int64_t)sqrt((double)plan->contact.most) + 2) << LOW_BITS;
    memset(s->contacts, 0, residue_count(plan) * sizeof *s->contacts);
    for (int i = 0; i < plan->receptor_residues; i++)
        for (int k = 0; k < plan->ligand_residues && !*s->stop; k++) {
            Position low = gap_at(first, receptor[i], ligand[k]),
                     high = gap_at(end, receptor[i], ligand[k]);
            if (MAX(MAX(low.x, low.y), low.z) > near || MIN(MIN(high.x, high.y), high.z) < -near)
                continue;
            uint64_t poses = 0;
            for (const Hit *hit = hits; hit < hits + count; hit++) {
                uint64_t lanes =
                    lanes_within(gap_at(hit->tile, receptor[i], ligand[k]), plan->contact);
                poses += lanes ? count_bits(lanes & hit->lanes) : 0;
            }
            s->contacts[i] += poses;
            s->contacts[plan->receptor_residues + k] += poses;
        }
    for (size_t i = 0; i < residue_count(plan); i++)
        add_weighted(s, &sums[i], s->contacts[i]);
}

/* The same loop, with the ligand's cells in place of the receptor's and mirrored hits as bricks. */
static void add_occupancy(halo_sweep *s, const Hit *hits, size_t count, uint64_t *sums) {
    const Plan *plan = s->plan;
    halo_pair pairs[MOST_HITS];
    for (size_t i = 0; i < count; i++)
        pairs[i] = (halo_pair){mirrored(hits[i].lanes), box_index(plan->occupied, hits[i].tile), 0};
    Box cells = ligand_cells(plan->half_side);
    for (int c = 0; c < box_size(cells) && !*s->stop; c++) {
        uint64_t cell[8], windows[64];
        if (!read_cell(s->cube, ligand_bricks(plan->half_side), box_point(cells, c), cell))
            continue;
        for (int lane = 0; lane < 64; lane++)
            windows[lane] = cell_window(cell, lane);
        int step = box_step(plan->occupied, box_point(cells, c));
        for (uint32_t i = 0; i < count; i++)
            pairs[i].slot = slot_at(s, pairs[i].step + step, UINT16_MAX);
        s->vectors->meet(windows, pairs, count, s->counters);
    }
    for (uint32_t slot = 1; slot <= s->last_slot; slot++)
        for (int lane = 0; lane < 64; lane++)
            add_weighted(s, &sums[(size_t)s->tiles[slot].position * 64 + lane],
                         ~s->counters[slot].words[lane % 16] >> lane / 16 * 16 & UINT16_MAX);
    drop_counters(s);
}

static int by_level(const void *a, const void *b) {
    const Hit *first = a, *second = b;
    return first->level - second->level;
}

static void analyse(halo_sweep *s) {
    const Plan *plan = s->plan;
    size_t tiles = (size_t)box_size(plan->occupied);
    qsort(s->hits, s->hit_count, sizeof *s->hits, by_level);
    for (size_t first = 0, count; first < s->hit_count; first += count) {
        const Hit *hits = s->hits + first;
        for (count = 1;
             count < MIN(MOST_HITS, s->hit_count - first) && hits[count].level == hits->level;)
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

const Hit *halo_sweep_hits(const halo_sweep *sweep, size_t *count) {
    *count = sweep->hit_count;
    return sweep->hits;
}
