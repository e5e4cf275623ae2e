/* A grid as a device holds it: bare nodes and, if it has resolution, the map back to its points. */
#pragma once

#include "cl/storage.h"
#include "sas/grid/resolution.h"

typedef struct halo_plan {
    halo_device *dev;
    halo_dtype type;
    halo_fineness fineness; /* zero, for a grid with no resolution */
    size_t nodes;           /* with stretches, the most in one */
    double q_max;
    halo_storage *qx, *qy; /* with stretches, qx holds the points' shapes */
    halo_storage *rows, *weights;
    size_t mean_row; /* weights to a point */
    halo_pixel_run *stretches;
    size_t stretch_count;
    struct halo_plan *next;
} halo_plan;

/* The grid owns its plans, and keeps the last few; one lasts until the next call on that grid.
 * Without resolution, fineness is zero. Unless make is set, a plan that is not there gives NULL. */
halo_status halo_plan_get(halo_grid *grid, halo_device *dev, halo_dtype type,
                          halo_fineness fineness, bool make, const halo_task *task, halo_plan **out,
                          halo_error *err);

void halo_plans_free(halo_plan *plans);
