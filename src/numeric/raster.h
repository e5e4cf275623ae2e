/* The loops of plotting: the reach of an axis, and scattered pixels as an image. */
#pragma once

#include <stdbool.h>

#include "core/error.h"

typedef struct halo_span {
    double min, max; /* min > max if it is empty */
} halo_span;

/* The span of the finite values, with their error bars, at the points where `along` is within
 * `window`. errors and along may be NULL. For a log axis only values above 0 count, and a bar
 * reaches no lower than half its value. */
halo_span halo_figure_span(const double *values, const double *errors, bool logarithmic,
                           const double *along, halo_span window, size_t count);

/* An image of square cells, with x running fastest. */
typedef struct halo_raster {
    size_t nx, ny;
    double x, y, cell; /* the centre of the first cell, and its side */
} halo_raster;

/* Covers one or more finite points with at most side by side cells. */
halo_raster halo_raster_around(const double *x, const double *y, size_t count, size_t side);

/* Gives each cell the z of the nearest point. Where no point is within the spacing of its
 * neighbours, as under a mask, the cell is NaN. */
halo_status halo_raster_paint(halo_raster raster, const double *x, const double *y, const double *z,
                              size_t count, double *cells, halo_error *err);
