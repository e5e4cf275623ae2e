/* A data set with its grid, which is what a script holds and a fit is given. It never changes. */
#pragma once

#include "data/dataset.h"
#include "sas/grid/grid.h"

typedef struct halo_data {
    halo_grid *grid;
    halo_dataset *set;    /* its columns of points and widths are the grid's own memory */
    const double *I, *dI; /* the set's; dI is NULL if it is absent or 0 throughout */
} halo_data;

/* On success these take *set, and leave NULL there. The first puts it on a grid that there is. The
 * second makes one from its columns, with the sector or range of q of like, which may be NULL. */
halo_status halo_data_on(halo_grid *grid, halo_dataset **taken, halo_data **out, halo_error *err);
halo_status halo_data_new(halo_dataset **set, const halo_grid *like, halo_data **out,
                          halo_error *err);
void halo_data_free(halo_data *data); /* accepts NULL */

/* The column that holds each field of a grid. */
extern const halo_column halo_grid_columns[GRID_FIELDS];
