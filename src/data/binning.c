/* Means over bins of q or of angle. The mean of several rows has as its resolution function the
 * mean of theirs, so its variance is the mean of their variances plus the variance of their q. */
#include <math.h>
#include <stdlib.h>

#include "core/text.h"
#include "core/util.h"
#include "data/reduction.h"
#include "numeric/spaced.h"

/* What is averaged. The widths are squared. */
enum { MEAN_X, MEAN_I, MEAN_DX, MEAN_LENGTH, MEAN_WIDTH, MEAN_CENTRE, MEAN_SHADOW, MEANS };

typedef struct {
    double weight, mean[MEANS];
    double spread, variance; /* sums of weight (x - mean)² and of (weight dI)² */
} bin;

/* West's update, by which equal values have exactly their own mean, and no spread. */
static void add_row(bin *b, const double value[MEANS], double dI, double weight) {
    double before = value[MEAN_X] - b->mean[MEAN_X];
    b->weight += weight;
    for (int k = 0; k < MEANS; k++)
        b->mean[k] += (value[k] - b->mean[k]) * (weight / b->weight);
    b->spread += weight * before * (value[MEAN_X] - b->mean[MEAN_X]);
    b->variance += (weight * dI) * (weight * dI);
}

/* A slab is a slit, whose half length is twice the mean distance from its line. */
static void read_row(const halo_dataset *set, size_t row, const halo_region *region, bool angular,
                     double value[MEANS]) {
    double across, q = halo_region_length(region, set, row, &across);
    double width = halo_row_value(set, DATA_SLIT_WIDTH, row);
    double dx = angular ? halo_row_value(set, DATA_DQ_PERP, row) / q / M_PI * 180
                        : halo_row_value(set, DATA_DQ, row);
    value[MEAN_X] = angular ? halo_row_angle(set, row) : q;
    value[MEAN_I] = set->column[DATA_I][row];
    value[MEAN_DX] = dx * dx;
    value[MEAN_LENGTH] = halo_row_value(set, DATA_SLIT_LENGTH, row) + 2 * across;
    value[MEAN_WIDTH] = region->thickness > 0 ? 3 * dx * dx : width * width;
    value[MEAN_CENTRE] = halo_row_value(set, DATA_Q_MEAN, row);
    value[MEAN_SHADOW] = halo_row_value(set, DATA_SHADOW, row);
}

/* The origin has no angle and no logarithm. */
static bool counts(const halo_dataset *set, size_t row, const halo_region *region,
                   const halo_bins *bins) {
    double across;
    return halo_region_holds(region, set, row) &&
           !((bins->angular || bins->logarithmic) &&
             halo_region_length(region, set, row, &across) <= 1e-12 * across);
}

/* An end that the region leaves open is that of the rows. */
static void space_edges(const halo_dataset *set, const halo_region *region, const halo_bins *bins,
                        double *edges) {
    double least = INFINITY, most = 0;
    for (size_t i = 0; i < set->count && !bins->angular; i++) {
        if (counts(set, i, region, bins)) {
            double across, q = halo_region_length(region, set, i, &across);
            least = fmin(least, q);
            most = fmax(most, q);
        }
    }
    bool bounded = bins->logarithmic ? region->qmin > 0 : region->qmin >= 0;
    least = bins->angular ? 0 : bounded ? region->qmin : least;
    most = bins->angular ? 360 : isfinite(region->qmax) ? region->qmax : most;
    halo_spaced(least, most, bins->count + 1, bins->logarithmic, edges);
}

/* Each interval has two bins, since no one resolution stands for both a pinhole and a slit. */
static void fill_bins(const halo_dataset *set, const halo_region *region, const halo_bins *bins,
                      const double *edges, bin *all, size_t *unknown) {
    for (size_t i = 0; i < set->count; i++) {
        double value[MEANS], dI = halo_row_value(set, DATA_DI, i);
        if (!counts(set, i, region, bins))
            continue;
        read_row(set, i, region, bins->angular, value);
        if (!(value[MEAN_X] >= edges[0] && value[MEAN_X] <= edges[bins->count]))
            continue;
        *unknown += set->column[DATA_DI] && dI == 0;
        bool slit = value[MEAN_LENGTH] + value[MEAN_WIDTH] + region->thickness > 0;
        if (!bins->weighted || dI > 0)
            add_row(&all[2 * count_below(edges + 1, bins->count - 1,
                                         nextafter(value[MEAN_X], INFINITY)) +
                         slit],
                    value, dI, bins->weighted ? 1 / (dI * dI) : 1);
    }
}

/* A slit of half width W has the variance W²/3. */
static void put_bin(const bin *b, bool slit, halo_dataset *out, size_t row) {
    double spread = fmax(b->spread / b->weight, 0);
    const double values[DATA_COLUMNS] = {[DATA_Q] = b->mean[MEAN_X],
                                         [DATA_I] = b->mean[MEAN_I],
                                         [DATA_DI] = sqrt(b->variance) / b->weight,
                                         [DATA_DQ] = slit ? 0 : sqrt(b->mean[MEAN_DX] + spread),
                                         [DATA_SLIT_LENGTH] = b->mean[MEAN_LENGTH],
                                         [DATA_SLIT_WIDTH] =
                                             slit ? sqrt(b->mean[MEAN_WIDTH] + 3 * spread) : 0,
                                         [DATA_Q_MEAN] = b->mean[MEAN_CENTRE],
                                         [DATA_SHADOW] = b->mean[MEAN_SHADOW]};
    for (int k = 0; k < DATA_COLUMNS; k++)
        if (out->column[k])
            out->column[k][row] = values[k];
}

static halo_status put_bins(const halo_dataset *set, const bin *all, size_t count,
                            halo_dataset *out, halo_error *err) {
    static const bool made[DATA_COLUMNS] = {
        [DATA_Q] = true,  [DATA_I] = true,           [DATA_DI] = true,
        [DATA_DQ] = true, [DATA_SLIT_LENGTH] = true, [DATA_SLIT_WIDTH] = true};
    out->count = 0;
    for (size_t k = 0; k < count; k++)
        out->count += all[k].weight > 0;
    if (out->count == 0)
        return HALO_OK;
    for (int k = 0; k < DATA_COLUMNS; k++)
        if (made[k] || (set->column[k] && (k == DATA_Q_MEAN || k == DATA_SHADOW)))
            TRY(halo_dataset_column(out, k, err));
    for (size_t k = 0, row = 0; k < count; k++)
        if (all[k].weight > 0)
            put_bin(&all[k], k % 2, out, row++);
    return halo_rows_sort(out, err);
}

halo_status halo_dataset_bin(const halo_dataset *set, const halo_region *region,
                             const halo_bins *bins, halo_dataset *out, size_t *unknown,
                             halo_error *err) {
    for (size_t k = 0; bins->edges && k < bins->count; k++)
        if (!(bins->edges[k] < bins->edges[k + 1]))
            return halo_fail(err, HALO_EINVAL, "bins[%zu] is %g; expected edges that rise", k + 2,
                             halo_shown(bins->edges[k + 1]));
    bin *all = calloc(2 * (bins->count + 1), sizeof *all);
    double *even = calloc(bins->count + 1, sizeof *even);
    halo_status status = all && even ? HALO_OK : halo_fail_memory(err);
    if (status == HALO_OK) {
        if (!bins->edges)
            space_edges(set, region, bins, even);
        *unknown = 0;
        fill_bins(set, region, bins, bins->edges ? bins->edges : even, all, unknown);
        status = put_bins(set, all, 2 * bins->count, out, err);
    }
    free(even);
    free(all);
    return status;
}
