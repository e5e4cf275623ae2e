/* A sector cut: each point is the mean of the 2D pattern over an arc, under the 1D pinhole along q.
 * Its nodes are a product of Gauss rules in |q| and in angle, written as a rule of the 2D map. */
#include <math.h>

#include "core/util.h"
#include "numeric/gauss.h"
#include "sas/grid/resolution.h"
#include "sas/grid/window.h"

enum { MOST_ORDER = 1 << 12, MOST_NODES = 1 << 24 };

typedef struct {
    double x[MOST_ORDER], w[MOST_ORDER];
    size_t count;
} rule;

typedef struct {
    const halo_grid *grid;
    const halo_fineness *fineness;
    rule radii, angles;
} planner;

/* Appends a rule for a function whose phase turns that far from the middle of [from, to] to its
 * ends. The margin is that of Gauss-Legendre for exp(i phase x). */
static halo_status extend(const planner *p, rule *r, double from, double to, double phase,
                          halo_error *err) {
    double digits = -log10(p->fineness->tolerance / 30);
    phase = ldexp(fmax(phase, 0.5), (int)p->fineness->refinement);
    double order = 2 * ceil(phase / 4 + 0.4 * cbrt(digits * digits * phase) + digits / 8);
    order += 2 * p->fineness->refinement; /* two equal rules would agree on a wrong value */
    if (!(order <= (double)(MOST_ORDER - r->count)))
        return halo_fail(err, HALO_ERANGE,
                         "the sector needs over %d nodes in one direction for a particle of about "
                         "%g Ang; expected a narrower sector, or less q",
                         MOST_ORDER, p->fineness->extent);
    halo_legendre_rule((size_t)order, from, to, r->x + r->count, r->w + r->count);
    r->count += (size_t)order;
    return HALO_OK;
}

static void make_single(rule *r, double x) {
    r->x[0] = x;
    r->w[0] = 1;
    r->count = 1;
}

/* The pieces span no more than an octave, so that they also suit a power law. */
static halo_status lay_radii(planner *p, size_t point, halo_error *err) {
    halo_q_window window = halo_window_at(p->grid, point);
    rule *r = &p->radii;
    make_single(r, window.q);
    r->count = window.edge_count == 1;
    for (size_t e = 1; e < window.edge_count; e++) {
        double to = window.edges[e - 1];
        while (to < window.edges[e]) {
            double from = to;
            to = fmin(fmax(2 * from, 1e-9 * window.edges[e]), window.edges[e]);
            double half = (to - from) / 2, bell = 2.5 * half / window.sigma;
            size_t k = r->count;
            TRY(extend(p, r, from, to, half * (p->fineness->extent + 8 / to) + bell, err));
            for (; k < r->count; k++)
                r->w[k] *= halo_window_density(&window, from, r->x[k] - from);
        }
    }
    return HALO_OK;
}

/* Magnetism adds harmonics of the angle, up to the sixth. */
static halo_status lay_angles(planner *p, double q, halo_error *err) {
    double middle = p->grid->sector.angle * M_PI / 180, half = p->grid->sector.width * M_PI / 360;
    make_single(&p->angles, middle);
    if (half == 0)
        return HALO_OK;
    p->angles.count = 0;
    return extend(p, &p->angles, middle - half, middle + half, half * (q * p->fineness->extent + 8),
                  err);
}

static double sum_of(const rule *r) {
    double sum = 0;
    for (size_t k = 0; k < r->count; k++)
        sum += r->w[k];
    return sum;
}

static halo_status add_point(planner *p, size_t point, halo_map *map, halo_error *err) {
    const rule *radii = &p->radii, *angles = &p->angles;
    TRY(halo_task_step(&map->task, 0, 1, err));
    TRY(lay_radii(p, point, err));
    double q = radii->x[radii->count - 1], *shape, *entry;
    TRY(lay_angles(p, q, err));
    map->q_max = fmax(map->q_max, q);
    size_t first = map->weights.count / 3, count = radii->count * angles->count;
    if (first + count > MOST_NODES)
        return halo_fail(err, HALO_ERANGE,
                         "the sector needs over %d nodes for a particle of about %g Ang; expected "
                         "a narrower sector, or fewer points",
                         MOST_NODES, p->fineness->extent);
    TRY(halo_reals_add(&map->nodes, 6, &shape, err));
    shape[2] = shape[5] = 1; /* about the origin, on the detector's own axes */
    TRY(halo_reals_add(&map->weights, 3 * count, &entry, err));
    double total = sum_of(radii) * sum_of(angles);
    for (size_t j = 0; j < angles->count; j++) {
        double x = cos(angles->x[j]), y = sin(angles->x[j]);
        for (size_t k = 0; k < radii->count; k++, entry += 3) {
            entry[0] = angles->w[j] * radii->w[k] / total;
            entry[1] = radii->x[k] * x;
            entry[2] = radii->x[k] * y;
        }
    }
    return halo_map_add_row(map, point, (unsigned)first, (unsigned)count, err);
}

halo_status halo_sector_map(const halo_grid *grid, const halo_fineness *fineness, halo_map *map,
                            halo_error *err) {
    planner *p = malloc(sizeof *p);
    map->rows = calloc(grid->count, 3 * sizeof *map->rows);
    halo_status status = p && map->rows ? HALO_OK : halo_fail_memory(err);
    for (size_t i = 0; i < grid->count && status == HALO_OK; i++) {
        p->grid = grid;
        p->fineness = fineness;
        status = add_point(p, i, map, err);
    }
    free(p);
    return status;
}
