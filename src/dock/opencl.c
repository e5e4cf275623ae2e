/* The search on an OpenCL device: a batch of rotations at a time, with one wait for each. The map,
 * the contacts and the occupancy stay there until the range is done. */
#include "cl/program.h"
#include "core/util.h"
#include "dock/tables.h"

/* On an H100 at 1 Å these are within 6%: DENSE_CELL 800 to 2400, TILES_PER_GROUP 16 to 256. */
enum {
    MOST_BATCH = 256,  /* rotations */
    CHUNK = 1 << 22,   /* bytes read back at a time */
    DENSE_CELL = 1536, /* bits of its 4096 */
    TILES_PER_GROUP = 64
};

/* Those from TURNS to COUNTS have a part for each rotation of a batch. */
enum {
    CORE_FILLED,
    CORE_SLOTS,
    CORE_CELLS,
    SURFACE_FILLED,
    SURFACE_SLOTS,
    SURFACE_CELLS,
    LIGAND,
    RECEPTOR_POINTS,
    SHELLS,
    MAP,
    CONTACTS,
    OCCUPANCY,
    TURNS,
    LIGAND_POINTS,
    BRICKS,
    BLOCKS,
    LENGTHS,
    TILES,
    HITS,
    COUNTS,
    BUFFERS
};

typedef struct run {
    halo_dock *dock;
    halo_device *dev;
    const halo_dock_range *range;
    halo_program *program;
    halo_storage *buffers[BUFFERS];
    size_t bytes[BUFFERS]; /* of each, or of one rotation's part */
    size_t most_batch;
    uint64_t most_hits; /* of a rotation */
    void *host[BUFFERS], *chunk;
} run;

static halo_status clear(run *r, int which, size_t bytes, halo_error *err) {
    return halo_storage_fill(r->buffers[which], 0, bytes, &(uint32_t){0}, sizeof(uint32_t), err);
}

static halo_status allocate(run *r, halo_error *err) {
    const halo_dock *dock = r->dock;
    const Plan *plan = &dock->plan;
    size_t positions = (size_t)box_size(plan->lattice), side = ligand_side(plan), *bytes = r->bytes;
    size_t levels = analysed_levels(plan);
    r->most_hits = (size_t)box_size(grid_tiles(plan)) * MIN(levels, 64);
    bytes[CORE_FILLED] = bytes[SURFACE_FILLED] = positions * sizeof(Filled);
    bytes[CORE_SLOTS] = bytes[SURFACE_SLOTS] = positions * sizeof(uint32_t);
    bytes[CORE_CELLS] = dock->core.count * 64 * sizeof(uint32_t);
    bytes[SURFACE_CELLS] = dock->surface.count * 64 * sizeof(uint32_t);
    bytes[LIGAND] = side * side * side;
    bytes[RECEPTOR_POINTS] =
        (size_t)(plan->restraints + plan->receptor_residues) * sizeof(Position);
    bytes[SHELLS] = sizeof dock->shells;
    bytes[MAP] = voxel_count(plan) * sizeof(uint32_t);
    bytes[CONTACTS] = levels * residue_count(plan) * sizeof(uint64_t);
    bytes[OCCUPANCY] = levels * (size_t)box_size(plan->occupied) * 64 * sizeof(uint64_t);
    bytes[TURNS] = sizeof(Turn);
    bytes[LIGAND_POINTS] = ligand_point_count(plan) * sizeof(Position);
    bytes[BRICKS] = block_count(plan) * BLOCK * sizeof(uint64_t);
    bytes[BLOCKS] = block_count(plan) * sizeof(Block);
    bytes[LENGTHS] = sizeof(Lengths);
    bytes[TILES] = (size_t)box_size(grid_tiles(plan)) * sizeof(uint64_t);
    bytes[HITS] = r->most_hits * sizeof(Hit);
    bytes[COUNTS] = counts_per_rotation(plan) * sizeof(uint32_t);

    size_t each = 0, room = MIN(halo_device_about(r->dev)->max_alloc / 2, (size_t)1 << 30);
    for (int i = TURNS; i < BUFFERS; i++)
        each += bytes[i];
    r->most_batch = MIN(MIN(r->range->count, MOST_BATCH), MAX(room / each, 1));
    for (int i = 0; i < BUFFERS; i++) {
        size_t all = bytes[i] * (i < TURNS ? 1 : r->most_batch);
        TRY(halo_storage_new(r->dev, all, &r->buffers[i], err));
        bool on_host = i <= SURFACE_CELLS || i == TURNS || i == LIGAND_POINTS || i == COUNTS;
        if (on_host && !(r->host[i] = calloc(all + 1, 1)))
            return halo_fail_memory(err);
    }
    r->chunk = malloc(CHUNK);
    return r->chunk ? HALO_OK : halo_fail_memory(err);
}

/* As the kernels read them, in three buffers from the first. */
static void lay_out(const run *r, const halo_dock_cells *cells, int first) {
    Box box = r->dock->plan.lattice;
    Filled *filled = r->host[first];
    uint32_t *slots = r->host[first + 1], *words = r->host[first + 2];
    for (const halo_dock_cell *cell = cells->at; cell < cells->at + cells->count;
         cell++, words += 64) {
        slots[cell->position] = (uint32_t)(cell - cells->at);
        for (int i = 0; i < BLOCK; i++) {
            Filled *block = filled + cell->position - box_step(box, bit_point(i));
            block->all |= 1U << i;
            block->dense |= (uint32_t)(cell->bits >= DENSE_CELL) << i;
        }
        for (int xy = 0; xy < 16; xy++) {
            words[xy] = (uint32_t)cell->windows[xy];
            words[16 + xy] = (uint32_t)(cell->windows[xy] >> 32);
            words[32 + xy] = (uint32_t)(cell->windows[48 + xy] >> 16);
            words[48 + xy] = (uint32_t)(cell->windows[48 + xy] >> 48);
        }
    }
}

static halo_status upload(run *r, halo_error *err) {
    const halo_dock *dock = r->dock;
    lay_out(r, &dock->core, CORE_FILLED);
    lay_out(r, &dock->surface, SURFACE_FILLED);
    const void *ready[] = {[LIGAND] = dock->ligand,
                           [RECEPTOR_POINTS] = dock->receptor_points,
                           [SHELLS] = dock->shells};
    for (int i = 0; i <= SHELLS; i++)
        TRY(halo_storage_write(r->buffers[i], 0, i < LIGAND ? r->host[i] : ready[i], r->bytes[i],
                               true, err));
    for (int i = MAP; i <= OCCUPANCY; i++)
        TRY(clear(r, i, r->bytes[i], err));
    return HALO_OK;
}

#define BUFFER(which) ARG_STORAGE(r->buffers[which])
#define ARGS(...)                                                                                  \
    (halo_arg[]){ARG_VALUE(r->dock->plan), __VA_ARGS__}, 1 + COUNT_OF(((halo_arg[]){__VA_ARGS__}))

static halo_status launch(run *r, const char *name, size_t items, size_t rotations, size_t group,
                          const halo_arg *args, size_t count, halo_error *err) {
    halo_kernel *kernel;
    TRY(halo_program_kernel(r->program, name, &kernel, err));
    return halo_kernel_launch(kernel,
                              &(halo_range){.global = {items, rotations, 1},
                                            .group = {halo_kernel_group(kernel, group), 1, 1}},
                              args, count, err);
}

/* The part of the receptor is the three buffers from the first. */
static halo_status sift(run *r, size_t batch, int first, int threshold, halo_error *err) {
    size_t groups = ceil_div((size_t)box_size(grid_tiles(&r->dock->plan)), TILES_PER_GROUP);
    int keep_reached = first == SURFACE_FILLED;
    if (threshold == 0)
        return HALO_OK;
    return launch(r, "sift", groups * 32, batch, 32,
                  ARGS(BUFFER(first), BUFFER(first + 1), BUFFER(first + 2), ARG_VALUE(threshold),
                       ARG_VALUE(keep_reached), BUFFER(BRICKS), BUFFER(BLOCKS), BUFFER(LENGTHS),
                       BUFFER(TILES)),
                  err);
}

static halo_status find_complexes(run *r, size_t batch, halo_error *err) {
    const Plan *plan = &r->dock->plan;
    size_t tiles = (size_t)box_size(grid_tiles(plan));
    int rotations = (int)batch;
    TRY(launch(r, "turn_ligand", block_count(plan) * BLOCK, batch, 32,
               ARGS(BUFFER(LIGAND), BUFFER(TURNS), BUFFER(BRICKS), BUFFER(BLOCKS), BUFFER(LENGTHS)),
               err));
    TRY(launch(r, "open_tiles", tiles, batch, 64,
               ARGS(BUFFER(SURFACE_FILLED), BUFFER(BLOCKS), BUFFER(LENGTHS), BUFFER(TILES)), err));
    TRY(sift(r, batch, CORE_FILLED, plan->clash_from, err));
    TRY(sift(r, batch, SURFACE_FILLED, plan->touch_from, err));
    return launch(r, "tally", tiles * batch, 1, 64,
                  ARGS(ARG_VALUE(rotations), BUFFER(RECEPTOR_POINTS), BUFFER(SHELLS),
                       BUFFER(LIGAND_POINTS), BUFFER(LENGTHS), BUFFER(TILES), BUFFER(COUNTS),
                       BUFFER(MAP), BUFFER(HITS), ARG_VALUE(r->most_hits)),
                  err);
}

static halo_status analyse(run *r, size_t batch, halo_error *err) {
    const Plan *plan = &r->dock->plan;
    size_t pairs = (size_t)plan->receptor_residues * (size_t)plan->ligand_residues;
    size_t windows = (size_t)box_size(ligand_cells(plan->half_side)) * 64;
    if (pairs > 0)
        TRY(launch(r, "add_contacts", pairs, batch, 64,
                   ARGS(BUFFER(TURNS), BUFFER(LENGTHS), BUFFER(HITS), ARG_VALUE(r->most_hits),
                        BUFFER(CONTACTS), BUFFER(RECEPTOR_POINTS), BUFFER(LIGAND_POINTS)),
                   err));
    if (r->bytes[OCCUPANCY] > 0)
        TRY(launch(r, "add_occupancy", windows, batch, 64,
                   ARGS(BUFFER(TURNS), BUFFER(LENGTHS), BUFFER(HITS), ARG_VALUE(r->most_hits),
                        BUFFER(OCCUPANCY), BUFFER(BRICKS)),
                   err));
    return HALO_OK;
}

static halo_status keep_poses(run *r, size_t first, size_t batch, halo_error *err) {
    Lengths lengths[MOST_BATCH];
    TRY(halo_storage_read(r->buffers[LENGTHS], 0, lengths, batch * sizeof *lengths, err));
    for (size_t i = 0; i < batch; i++)
        for (size_t done = 0, count; done < (size_t)lengths[i].hits; done += count) {
            count = MIN((size_t)lengths[i].hits - done, CHUNK / sizeof(Hit));
            TRY(halo_storage_read(r->buffers[HITS], i * r->bytes[HITS] + done * sizeof(Hit),
                                  r->chunk, count * sizeof(Hit), err));
            TRY(halo_dock_add_poses(r->dock, first + i, r->chunk, count, err));
        }
    return HALO_OK;
}

static halo_status search_batch(run *r, size_t first, size_t batch, halo_error *err) {
    const Plan *plan = &r->dock->plan;
    for (size_t i = 0; i < batch; i++)
        halo_dock_turn(r->dock, first + i, (Turn *)r->host[TURNS] + i,
                       (Position *)r->host[LIGAND_POINTS] + i * ligand_point_count(plan));
    for (int i = TURNS; i <= LIGAND_POINTS; i++)
        TRY(halo_storage_write(r->buffers[i], 0, r->host[i], batch * r->bytes[i], false, err));
    TRY(clear(r, LENGTHS, batch * r->bytes[LENGTHS], err));
    TRY(clear(r, COUNTS, batch * r->bytes[COUNTS], err));
    TRY(find_complexes(r, batch, err));
    TRY(analyse(r, batch, err));
    TRY(halo_storage_read(r->buffers[COUNTS], 0, r->host[COUNTS], batch * r->bytes[COUNTS], err));
    for (size_t i = 0; i < batch; i++)
        halo_dock_add_counts(r->dock, first + i,
                             (uint32_t *)r->host[COUNTS] + i * counts_per_rotation(plan));
    return r->dock->keeps_poses ? keep_poses(r, first, batch, err) : HALO_OK;
}

/* It leaves alone what it does not change, so that the host's pages of zeros take no memory. */
static halo_status collect(run *r, int which, halo_error *err) {
    halo_dock *dock = r->dock;
    for (size_t at = 0; at < r->bytes[which]; at += CHUNK) {
        size_t bytes = MIN(r->bytes[which] - at, CHUNK);
        TRY(check_stop(r->range->task, err));
        TRY(halo_storage_read(r->buffers[which], at, r->chunk, bytes, err));
        if (which == MAP) {
            const uint32_t *levels = r->chunk;
            uint8_t *map = dock->map + at / sizeof *levels;
            for (size_t i = 0; i < bytes / sizeof *levels; i++)
                if (levels[i] > map[i])
                    map[i] = (uint8_t)levels[i];
        } else {
            const uint64_t *values = r->chunk;
            uint64_t *sums =
                (which == CONTACTS ? dock->contacts : dock->occupancy) + at / sizeof *values;
            for (size_t i = 0; i < bytes / sizeof *values; i++)
                if (values[i])
                    sums[i] += values[i];
        }
    }
    return HALO_OK;
}

static halo_status search(run *r, halo_error *err) {
    const halo_dock_range *range = r->range;
    halo_source source = {"#include \"halo/dock/search.cl\"\n", "the restraint search", HALO_F32,
                          false, 1};
    TRY(halo_program_shared(r->dev, &source, range->task, &r->program, err));
    TRY(allocate(r, err));
    TRY(upload(r, err));
    for (size_t done = 0, batch = 1; done < range->count;) {
        double start = halo_clock();
        TRY(search_batch(r, range->first + done, batch, err));
        done += batch;
        double fitting = 0.1 * (double)batch / (halo_clock() - start); /* in a tenth of a second */
        batch = (size_t)fmax(fmin(fitting, (double)MIN(r->most_batch, range->count - done)), 1);
        TRY(halo_task_step(range->task, (double)done, (double)range->count, err));
    }
    for (int i = MAP; i <= OCCUPANCY; i++)
        TRY(collect(r, i, err));
    return HALO_OK;
}

halo_status halo_dock_on_device(halo_dock *dock, halo_device *dev, const halo_dock_range *range,
                                halo_error *err) {
    run r = {.dock = dock, .dev = dev, .range = range};
    halo_status status = search(&r, err);
    if (status != HALO_OK) /* a write may still be reading the host's memory */
        halo_device_finish(dev, NULL);
    for (int i = 0; i < BUFFERS; i++) {
        halo_storage_release(r.buffers[i]);
        free(r.host[i]);
    }
    free(r.chunk);
    return status;
}
