/* The partners as binary volumes, and the receptor's cut into cells. */
#include <string.h>

#include "core/util.h"
#include "dock/tables.h"
#include "kernels/dock/bricks.h"

typedef struct volume {
    uint8_t *voxels;
    size_t shape[3];
    double anchor[3], at, voxel; /* the point anchor is that many voxels along each axis */
} volume;

/* The voxels of one axis, from *first and before the one returned, within a radius of a point. */
static size_t span(const volume *v, int axis, double middle, double radius, size_t *first) {
    *first = (size_t)fmax(ceil(middle - radius) + v->at, 0);
    return (size_t)fmax(fmin(floor(middle + radius) + v->at + 1, (double)v->shape[axis]), 0);
}

static void paint_ball(const volume *v, const double at[3], double radius, int value) {
    double c[3], r = radius / v->voxel;
    for (int axis = 0; axis < 3; axis++)
        c[axis] = (at[axis] - v->anchor[axis]) / v->voxel;
    size_t x, y, z;
    for (size_t z_end = span(v, 2, c[2], r, &z); z < z_end; z++)
        for (size_t y_end = span(v, 1, c[1], r, &y); y < y_end; y++) {
            double dy = (double)y - v->at - c[1], dz = (double)z - v->at - c[2];
            double rest = r * r - dy * dy - dz * dz;
            if (rest < 0)
                continue;
            size_t x_end = span(v, 0, c[0], sqrt(rest), &x);
            if (x < x_end)
                memset(v->voxels + (z * v->shape[1] + y) * v->shape[0] + x, value, x_end - x);
        }
}

/* INSIDE the atoms, and NEAR in a layer round them. */
static halo_status paint(const volume *v, const halo_dock_partner *partner, double layer,
                         const halo_task *task, halo_error *err) {
    for (int value = NEAR; value <= INSIDE; value++)
        for (size_t i = 0; i < partner->atom_count; i++) {
            const halo_dock_atom *atom = &partner->atoms[i];
            paint_ball(v, atom->at, atom->radius + (value == NEAR ? layer : 0), value);
            TRY(check_stop(task, err));
        }
    return HALO_OK;
}

/* Sets the bits of the voxels that hold at least that value. */
static halo_status set_bricks(const volume *v, int value, Box box, uint64_t *bricks,
                              const halo_task *task, halo_error *err) {
    const uint8_t *voxel = v->voxels;
    for (int z = 0; z < (int)v->shape[2]; z++)
        for (int y = 0; y < (int)v->shape[1]; y++) {
            TRY(check_stop(task, err));
            uint64_t *row = bricks + box_step(box, (Point){0, y / 4, z / 4});
            for (int x = 0; x < (int)v->shape[0]; x++)
                if (*voxel++ >= value)
                    row[x / 4] |= (uint64_t)1 << (x % 4 + y % 4 * 4 + z % 4 * 16);
        }
    return HALO_OK;
}

/* Dense cells decide tiles soonest, and neighbours share their tiles' counters in the cache. For
 * a protein at 1 Å, eight classes of density leave 60% of the pairs that one would. */
static int by_density(const void *a, const void *b) {
    const halo_dock_cell *first = a, *second = b;
    int denser = (first->bits - 1) / 512 - (second->bits - 1) / 512;
    return denser ? -denser : first->position - second->position;
}

static halo_status cut_cells(const Plan *plan, const uint64_t *bricks, halo_dock_cells *cells,
                             const halo_task *task, halo_error *err) {
    Box grid = grid_tiles(plan), box = {{-1, -1, -1}, plus(grid.side, (Point){1, 1, 1})};
    for (int i = 0; i < box_size(box); i++) {
        uint64_t eight[8];
        Point at = box_point(box, i);
        if (!read_cell(bricks, grid, at, eight))
            continue;
        TRY(check_stop(task, err));
        TRY(GROW(cells->at, cells->capacity, cells->count + 1, err));
        halo_dock_cell *cell = &cells->at[cells->count];
        *cell = (halo_dock_cell){.position = box_index(plan->lattice, at)};
        for (int lane = 0; lane < 64; lane++) {
            cell->any |= cell->windows[lane] = cell_window(eight, lane);
            cell->bits += count_bits(cell->windows[lane]);
        }
        cells->count += cell->any != 0;
    }
    if (cells->count > 0)
        qsort(cells->at, cells->count, sizeof *cells->at, by_density);
    return HALO_OK;
}

static halo_status cut_receptor(halo_dock *dock, const halo_dock_problem *problem, const volume *v,
                                uint64_t *bricks, const halo_task *task, halo_error *err) {
    Box grid = grid_tiles(&dock->plan);
    TRY(paint(v, &problem->receptor, problem->interaction_radius, task, err));
    TRY(set_bricks(v, INSIDE, grid, bricks, task, err));
    TRY(cut_cells(&dock->plan, bricks, &dock->core, task, err));
    TRY(set_bricks(v, NEAR, grid, bricks, task, err));
    return cut_cells(&dock->plan, bricks, &dock->surface, task, err);
}

static halo_status make_receptor(halo_dock *dock, const halo_dock_problem *problem,
                                 const halo_task *task, halo_error *err) {
    volume v = {.voxels = calloc(voxel_count(&dock->plan), 1), .voxel = problem->voxel};
    memcpy(v.shape, dock->info.shape, sizeof v.shape);
    memcpy(v.anchor, dock->info.origin, sizeof v.anchor);
    uint64_t *bricks = calloc((size_t)box_size(grid_tiles(&dock->plan)), sizeof *bricks);
    halo_status status = v.voxels && bricks ? cut_receptor(dock, problem, &v, bricks, task, err)
                                            : halo_fail_memory(err);
    free(v.voxels);
    free(bricks);
    return status;
}

halo_status halo_dock_volumes(halo_dock *dock, const halo_dock_problem *problem,
                              const halo_task *task, halo_error *err) {
    size_t side = ligand_side(&dock->plan);
    dock->ligand = calloc(side * side * side, 1);
    if (!dock->ligand)
        return halo_fail_memory(err);
    volume v = {
        dock->ligand, {side, side, side}, {0}, dock->plan.reach + LIGAND_MARGIN, problem->voxel};
    memcpy(v.anchor, dock->info.centre, sizeof v.anchor);
    /* A brick's voxels are within √12 of its middle, and rounding moves each by up to √3 / 2. */
    TRY(paint(&v, &problem->ligand, 5.2 * problem->voxel, task, err));
    return make_receptor(dock, problem, task, err);
}
