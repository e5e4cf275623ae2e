#include "sas/multiple/plane.h"

#include <math.h>

#include "core/util.h"
#include "sas/engine/workspace.h"
#include "sas/grid/multiple_memo.h"

static void find_extents(halo_plane *p) {
    const halo_model *model = p->model;
    halo_extents extents = halo_job_extents(model, p->job);
    p->extent = extents.most;
    p->band_limited = p->q_limit == 0 && p->extent > 0;
    for (size_t m = 0; m < model->member_count; m++)
        p->band_limited = p->band_limited && model->members[m].def.band_limited;
    p->fineness = (halo_fineness){.extent = halo_power_of_two_above(extents.most),
                                  .tolerance = model->work->tolerance,
                                  .refinement = p->job->nodes.refinement[KNOB_RESOLUTION],
                                  .least_extent = halo_power_of_two_above(extents.least),
                                  .features = p->job->nodes.features};
}

static halo_status get_resolution(const halo_plane *p, const halo_map **out, halo_error *err) {
    halo_grid *grid = p->job->grid;
    halo_memo *memo;
    TRY(halo_memo_get(grid, (halo_memo_key){MEMO_RESOLUTION, .fineness = p->fineness},
                      p->options.task, &memo, err));
    *out = &memo->map;
    if (memo->made)
        return HALO_OK;
    TRY((grid->planar ? halo_resolution_2d : halo_resolution_1d)(grid, &p->fineness, &memo->map,
                                                                 err));
    halo_memo_made(grid, memo);
    return HALO_OK;
}

halo_status halo_plane_survey(halo_plane *p, halo_error *err) {
    const halo_map *map = NULL;
    find_extents(p);
    if (p->job->grid->smeared)
        TRY(get_resolution(p, &map, err));
    p->q_min = map && p->job->grid->planar ? 0 : p->job->grid->q_min;
    for (size_t n = 0; map && p->q_min > 0 && n < map->nodes.count; n++)
        p->q_min = fmin(p->q_min, map->nodes.values[n]);
    p->q_max = fmax(map ? map->q_max : p->job->grid->q_max, 1e-9);
    return HALO_OK;
}

halo_status halo_plane_evaluate(const halo_plane *p, halo_grid *points, double q_limit,
                                double *values, halo_error *err) {
    halo_job job = {.grid = points,
                    .pars = p->job->pars,
                    .nodes = p->job->nodes,
                    .pinned = true,
                    .no_background = true};
    TRY(halo_converge_values(p->model, &job, 1, &p->options, values, err, err));
    TRY(job.status);
    for (size_t i = 0; i < points->count && q_limit > 0; i++)
        values[i] *= erfc(8 * (halo_grid_length(points, i) / q_limit - 1)) / 2;
    return HALO_OK;
}

/* The transform of a central peak, which has that height and width, is rounded at each node. Those
 * errors cancel more as q rises. */
double halo_plane_noise(const halo_plane *p, const halo_sampling *s, double q) {
    double height = s->squares / fabs(s->total), width = sqrt(fabs(s->total) / height / M_PI);
    return s->total == 0 ? 0 : 1e-14 * expm1(p->mean) * height * pow(1 + q / width, -1.5);
}

/* These two read a map as the kernels of kernels/sas/engine/compose.cl do. */
static halo_status smear(const halo_map *map, size_t count, halo_plane_function pattern,
                         const void *user, double *out, halo_error *err) {
    double *values = malloc(map->nodes.count * sizeof *values);
    if (!values)
        return halo_fail_memory(err);
    for (size_t n = 0; n < map->nodes.count; n++)
        values[n] = pattern(user, map->nodes.values[n], 0);
    for (size_t i = 0; i < count; i++) {
        const unsigned *row = map->rows + 3 * i;
        out[i] = halo_dot(values + row[0], map->weights.values + row[2], row[1]);
    }
    free(values);
    return HALO_OK;
}

static double gather(const halo_map *map, size_t i, halo_plane_function pattern, const void *user) {
    const unsigned *row = map->rows + 3 * i;
    const double *shape = map->nodes.values + 6 * i;
    const double *entry = map->weights.values + 3 * (size_t)row[2];
    double sum = 0;
    for (unsigned n = 0; n < row[1]; n++, entry += 3)
        sum += entry[0] * pattern(user, shape[0] + entry[1] * shape[2] + entry[2] * shape[4],
                                  shape[1] + entry[1] * shape[3] + entry[2] * shape[5]);
    return sum;
}

halo_status halo_plane_measure(const halo_plane *p, halo_plane_function pattern, const void *user,
                               double *out, halo_error *err) {
    const halo_grid *grid = p->job->grid;
    const halo_map *map = NULL;
    if (grid->smeared)
        TRY(get_resolution(p, &map, err));
    if (map && !grid->planar)
        return smear(map, grid->count, pattern, user, out, err);
    for (size_t i = 0; i < grid->count; i++) {
        if (i % (map ? 64 : 1 << 16) == 0)
            TRY(halo_task_step(p->options.task, 0, 1, err));
        out[i] = map ? gather(map, i, pattern, user)
                     : pattern(user, halo_grid_at(grid, grid->planar ? GRID_QX : GRID_Q, i),
                               halo_grid_at(grid, GRID_QY, i));
    }
    return HALO_OK;
}
