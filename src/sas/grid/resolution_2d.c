/* 2D resolution: each point has rings of nodes over its 3 sigma ellipse. How many depends on the
 * phase that the particle's extent turns through from the centre to the rim. */
#include <math.h>

#include "core/util.h"
#include "numeric/gauss.h"
#include "sas/grid/resolution.h"

/* Points share a rule when their phases round up to the same power of 2^(1/STEPS). */
enum { STEPS = 4, LEAST_CLASS = -16 * STEPS, MOST_CLASS = 11 * STEPS, STRETCH_NODES = 1 << 21 };
enum { MOST_ISOTROPIC_CLASS = 9 * STEPS };

typedef struct {
    unsigned first, count;
} rule;

/* The order from which the harmonics of exp(i phase cos(angle)) are under limit. */
static size_t harmonics(double phase, double limit) {
    int order = (int)phase + 1;
    while (fabs(jn(order, phase)) > limit)
        order++;
    return (size_t)order;
}

static halo_status add_rule(halo_map *map, double phase, const halo_fineness *fineness, rule *out,
                            halo_error *err) {
    /* In a minimum, the mean is as small as phase^2. */
    double limit = fineness->tolerance / 30 * fmin(1, phase * phase / 9), r[HALO_MOST_RINGS],
           w[HALO_MOST_RINGS];
    /* Each refinement adds a ring and two spokes: rules that share either could agree on a wrong
     * value. */
    size_t rings = phase > 0 ? MIN(ceil_div(harmonics(phase, limit), 4) + fineness->refinement,
                                   HALO_MOST_RINGS)
                             : 1;
    halo_ring_rule(rings, r, w);
    out->first = (unsigned)(map->weights.count / 3);
    for (size_t k = 0; k < rings; k++) {
        size_t count = phase > 0 ? round_up(harmonics(phase * r[k] / 3, limit / w[k]), 2) : 1;
        count += phase > 0 ? 2 * fineness->refinement : 0;
        double *entry;
        TRY(halo_reals_add(&map->weights, 3 * count, &entry, err));
        for (size_t j = 0; j < count; j++, entry += 3) {
            double angle = 2 * M_PI * ((double)j + 0.25) / (double)count;
            entry[0] = w[k] / (double)count;
            entry[1] = r[k] * cos(angle);
            entry[2] = r[k] * sin(angle);
        }
        out->count += (unsigned)count;
    }
    return HALO_OK;
}

static halo_status add_shape(halo_map *map, const halo_grid *grid, size_t i, halo_error *err) {
    double *shape, q = halo_grid_length(grid, i);
    double along = halo_grid_at(grid, GRID_DQ, i), across = halo_grid_at(grid, GRID_DQ_PERP, i);
    TRY(halo_reals_add(&map->nodes, 6, &shape, err));
    shape[0] = halo_grid_at(grid, GRID_QX, i);
    shape[1] = halo_grid_at(grid, GRID_QY, i);
    double x = q > 0 ? shape[0] / q : 1, y = q > 0 ? shape[1] / q : 0;
    shape[2] = along * x;
    shape[3] = along * y;
    shape[4] = -across * y;
    shape[5] = across * x;
    map->q_max = fmax(map->q_max, q + 3 * fmax(along, across));
    return HALO_OK;
}

halo_status halo_map_add_row(halo_map *map, size_t i, unsigned first, unsigned count,
                             halo_error *err) {
    if (i == 0 || map->stretches[map->stretch_count - 1].nodes + count > STRETCH_NODES) {
        TRY(GROW(map->stretches, map->stretch_capacity, map->stretch_count + 1, err));
        map->stretches[map->stretch_count++] = (halo_pixel_run){.first = i};
    }
    halo_pixel_run *stretch = &map->stretches[map->stretch_count - 1];
    map->rows[3 * i] = (unsigned)stretch->nodes;
    map->rows[3 * i + 1] = count;
    map->rows[3 * i + 2] = first;
    stretch->count++;
    stretch->nodes += count;
    return HALO_OK;
}

/* On a ring of radius ratio * q, a pole at q = 0 or a magnetic pattern adds harmonics that fall as
 * ratio^n, like those of a phase 2 n ratio/e. */
static double singular_phase(double ratio, const halo_fineness *fineness) {
    double harmonic = log(fineness->tolerance / 30) / log(ratio);
    return ratio > 0 && ratio < HALO_NEAR_ZERO ? 2 / M_E * ratio * harmonic : 0;
}

halo_status halo_resolution_2d(const halo_grid *grid, const halo_fineness *fineness, halo_map *map,
                               halo_error *err) {
    rule rules[MOST_CLASS - LEAST_CLASS + 1] = {0}, unsmeared = {0};
    if (!(map->rows = calloc(grid->count, 3 * sizeof *map->rows)))
        return halo_fail_memory(err);
    for (size_t i = 0; i < grid->count; i++) {
        double rim = 3 * fmax(halo_grid_at(grid, GRID_DQ, i), halo_grid_at(grid, GRID_DQ_PERP, i));
        double band =
            halo_fineness_band(fineness, fineness->isotropic ? halo_grid_length(grid, i) - rim : 0);
        /* With no extent to go by, the curve is taken to vary on the scale of q. */
        double phase = band > 0 ? rim * band : rim / fmax(halo_grid_length(grid, i), rim + 1e-300);
        /* Refinement looks for sharp peaks, which may lie at high q too. */
        if (fineness->refinement > 0)
            phase = ldexp(fmax(phase, 0.5), (int)fineness->refinement);
        if (fineness->singular && rim > 0)
            phase += singular_phase(rim / halo_grid_length(grid, i), fineness);
        double class = fmax(ceil(STEPS * log2(phase)), LEAST_CLASS);
        if (class > (fineness->isotropic ? MOST_ISOTROPIC_CLASS : MOST_CLASS))
            return halo_fail(err, HALO_ERANGE,
                             "the resolution of point %zu is too wide for a particle of about %g "
                             "Ang; expected 3 dq times that size to be at most %d",
                             i + 1, fineness->extent, 1 << MOST_CLASS / STEPS);
        rule *r = rim > 0 ? &rules[(int)class - LEAST_CLASS] : &unsmeared;
        if (r->count == 0)
            TRY(add_rule(map, rim > 0 ? exp2(class / STEPS) : 0, fineness, r, err));
        TRY(add_shape(map, grid, i, err));
        TRY(halo_map_add_row(map, i, r->first, r->count, err));
    }
    return HALO_OK;
}
