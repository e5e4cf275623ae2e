/* Operations on data sets, on the host. Each fills in out, an empty set that the caller owns even
 * after a failure. Errors of different rows are taken to be independent. A row with dI = 0 has no
 * known error, and a 2D set with no dq_perp has no width across q. */
#pragma once

#include "data/dataset.h"

/* ---- rows.c ---- */

/* Its edges belong to it. */
typedef struct halo_region {
    double qmin, qmax;   /* of |q| */
    double angle, width; /* a sector's middle, from +qx towards +qy, and full opening, in degrees */
    bool opposite;       /* the sector across the origin belongs to it too */
    double box[2][2];    /* the least and greatest qx, and qy */
    /* If above 0, it is the slab of this whole thickness about the line at angle, in place of a
     * sector; and qmin and qmax are along that line. */
    double thickness;
    const double *flags; /* if not NULL, it is the rows at which these are not 0 */
} halo_region;

double halo_row_length(const halo_dataset *set, size_t row); /* |q|, or xi */
double halo_row_angle(const halo_dataset *set, size_t row);  /* degrees, from 0 to under 360 */

/* A row's q as a region measures it; *across becomes its distance from the line of a slab, or 0. */
double halo_region_length(const halo_region *region, const halo_dataset *set, size_t row,
                          double *across);
bool halo_region_holds(const halo_region *region, const halo_dataset *set, size_t row);

/* A column at a row, or what stands for it if it is absent. */
double halo_row_value(const halo_dataset *set, halo_column column, size_t row);

/* The rows in order of q, of xi, or of qy and then qx. Equals keep their order. Free *out. */
halo_status halo_rows_order(const halo_dataset *set, size_t **out, halo_error *err);
int halo_rows_compare(const void *left, const void *right, void *rows_of); /* for qsort_r */
halo_status halo_rows_sort(halo_dataset *set, halo_error *err);

/* Puts the rows of set into out from that row on. The rows before it are filled in already, and
 * out->count is that of them all. */
halo_status halo_rows_put(halo_dataset *out, size_t first, const halo_dataset *set,
                          halo_error *err);
halo_status halo_rows_copy(const halo_dataset *set, halo_dataset *out, halo_error *err);

/* The rows inside the region, or those outside it. There may be none. */
halo_status halo_dataset_select(const halo_dataset *set, const halo_region *region, bool inside,
                                halo_dataset *out, halo_error *err);

/* ---- combine.c ---- */

/* factor I + offset, where error is that of the offset. */
halo_status halo_dataset_adjust(const halo_dataset *set, double factor, double offset, double error,
                                halo_dataset *out, halo_error *err);

/* Rows at which the background has no value are left out. Unless it is to be interpolated, a 1D or
 * SESANS background must have one at each. */
halo_status halo_dataset_subtract(const halo_dataset *set, const halo_dataset *background,
                                  bool interpolate, halo_dataset *out, halo_error *err);

/* The rows of set are count curves in turn, of which curve k has those from starts[k] to before
 * starts[k + 1]. Scales each but the first onto those before it, in place, by factors[k]. */
halo_status halo_dataset_match(halo_dataset *set, const size_t *starts, size_t count,
                               double *factors, halo_error *err);

/* ---- binning.c ---- */

enum { HALO_MOST_BINS = 1000000 };

/* A bin holds its lower edge, and the last also its upper one. */
typedef struct halo_bins {
    size_t count;
    const double *edges; /* count + 1, rising; if NULL, they span the region evenly */
    bool logarithmic;    /* evenly in log q */
    bool angular;        /* in place of q, they divide the angle from 0 to 360 degrees */
    bool weighted;       /* rows count by 1/dI², not equally */
} halo_bins;

/* The mean of the region's rows in each bin that has any, as a 1D set whose resolution also covers
 * the spread of their q. For angular bins, its q and dq are angles. *unknown counts the rows among
 * them with dI = 0. */
halo_status halo_dataset_bin(const halo_dataset *set, const halo_region *region,
                             const halo_bins *bins, halo_dataset *out, size_t *unknown,
                             halo_error *err);
