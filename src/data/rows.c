/* Choosing, ordering and joining the rows of data sets. */
#include <math.h>
#include <stdlib.h>

#include "core/util.h"
#include "data/reduction.h"

double halo_row_length(const halo_dataset *set, size_t row) {
    if (!set->column[DATA_QX])
        return set->column[set->column[DATA_XI] ? DATA_XI : DATA_Q][row];
    double x = set->column[DATA_QX][row], y = set->column[DATA_QY][row];
    return sqrt(x * x + y * y);
}

double halo_row_angle(const halo_dataset *set, size_t row) {
    double x = halo_row_value(set, DATA_QX, row), y = halo_row_value(set, DATA_QY, row);
    return fmod(atan2(y, x) / M_PI * 180 + 360, 360);
}

double halo_region_length(const halo_region *region, const halo_dataset *set, size_t row,
                          double *across) {
    double q = halo_row_length(set, row);
    *across = 0;
    if (region->thickness == 0)
        return q;
    double turn = (halo_row_angle(set, row) - region->angle) / 180 * M_PI;
    *across = q * fabs(sin(turn));
    return q * (region->opposite ? fabs(cos(turn)) : cos(turn));
}

bool halo_region_holds(const halo_region *region, const halo_dataset *set, size_t row) {
    if (region->flags)
        return region->flags[row] != 0;
    double across, q = halo_region_length(region, set, row, &across);
    double turn = region->opposite ? 180 : 360;
    for (int k = 0; k < 2; k++) {
        double along = halo_row_value(set, k ? DATA_QY : DATA_QX, row);
        if (along < region->box[k][0] || along > region->box[k][1])
            return false;
    }
    if (!(q >= region->qmin && q <= region->qmax))
        return false;
    if (region->thickness > 0)
        return q >= 0 && across <= region->thickness / 2 * (1 + 1e-9);
    /* A detector has whole lines of pixels on an edge at 45 degrees: rounding must lose none. */
    return region->width >= turn || fabs(remainder(halo_row_angle(set, row) - region->angle,
                                                   turn)) <= region->width / 2 + 1e-9;
}

double halo_row_value(const halo_dataset *set, halo_column column, size_t row) {
    if (set->column[column])
        return set->column[column][row];
    if (column == DATA_Q_MEAN)
        return halo_row_length(set, row);
    return column == DATA_SHADOW ? 1 : column == DATA_Q_ACCEPT ? INFINITY : 0;
}

int halo_rows_compare(const void *left, const void *right, void *rows_of) {
    static const halo_column keys[] = {DATA_Q, DATA_XI, DATA_QY, DATA_QX};
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    for (size_t k = 0; k < COUNT_OF(keys); k++) {
        const double *key = ((const halo_dataset *)rows_of)->column[keys[k]];
        if (key && key[a] != key[b])
            return key[a] < key[b] ? -1 : 1;
    }
    return (a > b) - (a < b);
}

halo_status halo_rows_order(const halo_dataset *set, size_t **out, halo_error *err) {
    size_t *rows = calloc(MAX(set->count, 1), sizeof *rows);
    if (!rows)
        return halo_fail_memory(err);
    for (size_t i = 0; i < set->count; i++)
        rows[i] = i;
    qsort_r(rows, set->count, sizeof *rows, halo_rows_compare, (void *)set);
    *out = rows;
    return HALO_OK;
}

halo_status halo_rows_sort(halo_dataset *set, halo_error *err) {
    size_t *rows;
    TRY(halo_rows_order(set, &rows, err));
    halo_status status = halo_dataset_keep(set, rows, set->count, err);
    free(rows);
    return status;
}

halo_status halo_rows_put(halo_dataset *out, size_t first, const halo_dataset *set,
                          halo_error *err) {
    for (int k = 0; k < DATA_COLUMNS; k++) {
        if (set->column[k] && !out->column[k]) {
            double *column = calloc(out->count, sizeof *column);
            if (!column)
                return halo_fail_memory(err);
            for (size_t i = 0; i < first; i++)
                column[i] = halo_row_value(out, k, i);
            out->column[k] = column;
        }
        for (size_t i = 0; out->column[k] && i < set->count; i++)
            out->column[k][first + i] = halo_row_value(set, k, i);
    }
    return HALO_OK;
}

halo_status halo_rows_copy(const halo_dataset *set, halo_dataset *out, halo_error *err) {
    for (int k = 0; k < DATA_COLUMNS; k++) /* a call that ran out of memory is made again */
        halo_dataset_remove(out, k);
    out->count = set->count;
    return halo_rows_put(out, 0, set, err);
}

halo_status halo_dataset_select(const halo_dataset *set, const halo_region *region, bool inside,
                                halo_dataset *out, halo_error *err) {
    TRY(halo_rows_copy(set, out, err));
    size_t *rows = calloc(set->count, sizeof *rows), count = 0;
    if (!rows)
        return halo_fail_memory(err);
    for (size_t i = 0; i < set->count; i++)
        if (halo_region_holds(region, set, i) == inside)
            rows[count++] = i;
    halo_status status = halo_dataset_keep(out, rows, count, err);
    free(rows);
    return status;
}
