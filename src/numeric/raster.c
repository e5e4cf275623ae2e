#include "numeric/raster.h"

#include <math.h>

#include "core/util.h"

static const halo_span everywhere = {-INFINITY, INFINITY};

halo_span halo_figure_span(const double *values, const double *errors, bool logarithmic,
                           const double *along, halo_span window, size_t count) {
    halo_span span = {INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        double value = values[i], bar = errors && isfinite(errors[i]) ? fabs(errors[i]) : 0;
        bool seen = !along || (along[i] >= window.min && along[i] <= window.max);
        if (!seen || !isfinite(value) || (logarithmic && value <= 0))
            continue;
        span.min = fmin(span.min, logarithmic ? fmax(value - bar, value / 2) : value - bar);
        span.max = fmax(span.max, value + bar);
    }
    return span;
}

halo_raster halo_raster_around(const double *x, const double *y, size_t count, size_t side) {
    halo_span xs = halo_figure_span(x, NULL, false, NULL, everywhere, count);
    halo_span ys = halo_figure_span(y, NULL, false, NULL, everywhere, count);
    double width = xs.max - xs.min, height = ys.max - ys.min, longest = fmax(width, height);
    if (longest == 0)
        longest = 1e-3;
    /* The spacing of a full lattice: half of it is the margin. */
    double pitch = sqrt(width * height) / fmax(sqrt((double)count) - 1, 1);
    pitch = fmax(pitch, longest / (double)count);
    double cell = (longest + pitch) / (double)side;
    double nx = fmin(fmax(round((width + pitch) / cell), 2), (double)side);
    double ny = fmin(fmax(round((height + pitch) / cell), 2), (double)side);
    return (halo_raster){(size_t)nx, (size_t)ny, xs.min + (width - (nx - 1) * cell) / 2,
                         ys.min + (height - (ny - 1) * cell) / 2, cell};
}

/* How many points lie in each tile of a raster. A border of empty tiles spares tests at the edge.
 */
typedef struct {
    double side; /* in cells */
    size_t across;
    double *counts;
} tiling;

static double *tile_at(const tiling *tiles, double u, double v) {
    size_t i = (size_t)(fmax(u, 0) / tiles->side), j = (size_t)(fmax(v, 0) / tiles->side);
    return &tiles->counts[(MIN(j, tiles->across - 3) + 1) * tiles->across +
                          MIN(i, tiles->across - 3) + 1];
}

/* In cells. Banks of a detector differ in pitch, so it is local: that of the fullest tile nearby,
 * since a mask or an edge may cut the point's own. */
static double spacing_at(const tiling *tiles, double u, double v) {
    const double *corner = tile_at(tiles, u, v) - tiles->across - 1;
    double most = 1;
    for (size_t k = 0; k < 9; k++)
        most = MAX(most, corner[k / 3 * tiles->across + k % 3]);
    return tiles->side / sqrt(most);
}

halo_status halo_raster_paint(halo_raster raster, const double *x, const double *y, const double *z,
                              size_t count, double *cells, halo_error *err) {
    size_t area = raster.nx * raster.ny, longest = MAX(raster.nx, raster.ny);
    size_t across = (size_t)ceil(sqrt((double)count) / 8); /* about 64 points to a tile */
    tiling tiles = {(double)longest / (double)across, across + 2, NULL};
    double *nearest = calloc(area + tiles.across * tiles.across, sizeof *nearest);
    if (!nearest)
        return halo_fail_memory(err);
    tiles.counts = nearest + area;
    for (size_t k = 0; k < area; k++) {
        cells[k] = NAN;
        nearest[k] = INFINITY;
    }
    for (size_t k = 0; k < count; k++)
        ++*tile_at(&tiles, (x[k] - raster.x) / raster.cell, (y[k] - raster.y) / raster.cell);
    for (size_t k = 0; k < count; k++) {
        double u = (x[k] - raster.x) / raster.cell, v = (y[k] - raster.y) / raster.cell;
        double reach = 0.75 * spacing_at(&tiles, u, v); /* leaves no gap in pixels up to 2 by 1 */
        reach = fmax(reach, 0.5);
        for (long j = MAX(lround(ceil(v - reach)), 0);
             j < (long)raster.ny && (double)j <= v + reach; j++) {
            for (long i = MAX(lround(ceil(u - reach)), 0);
                 i < (long)raster.nx && (double)i <= u + reach; i++) {
                size_t at = (size_t)j * raster.nx + (size_t)i;
                double distance = pow((double)i - u, 2) + pow((double)j - v, 2);
                if (distance < nearest[at]) {
                    nearest[at] = distance;
                    cells[at] = z[k];
                }
            }
        }
    }
    free(nearest);
    return HALO_OK;
}
