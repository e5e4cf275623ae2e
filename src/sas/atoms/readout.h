/* From a tabulated curve to the points of a data set: with their resolution, over dI, and less the
 * part that a flat background can take up. What is left to fit is linear. */
#pragma once

#include "core/task.h"
#include "sas/atoms/series.h"
#include "sas/grid/data.h"

typedef struct halo_readout {
    halo_series series;
    size_t count;       /* of points */
    double *matrix;     /* [node][point + 1]; the last column is the part along flat */
    double *measured;   /* such a row for I */
    double *flat, unit; /* 1/dI, as a vector of length 1; and the background that it is */
} halo_readout;

/* The data are 1D, and have dI. The caller frees out->matrix. */
halo_status halo_readout_init(halo_readout *out, const halo_data *data, double extent, double error,
                              const halo_task *task, halo_error *err);

/* So many curves at the nodes, to rows of count + 1. */
void halo_readout_apply(const halo_readout *r, const double *curves, size_t count, double *rows);
