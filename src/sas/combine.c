/* Arithmetic on intensities, and between those of two data sets. */
#include <math.h>
#include <stdlib.h>

#include "core/text.h"
#include "sas/reduction.h"

/* Two values of q are the same within this share, since a file may keep only six digits. */
#define SAME 1e-5

typedef struct {
    double I, dI;
} reading;

static reading reading_of(const halo_dataset *set, size_t row) {
    return (reading){set->column[DATA_I][row], halo_row_value(set, DATA_DI, row)};
}

static void add_reading(halo_dataset *set, size_t row, double value, double error) {
    double *dI = set->column[DATA_DI];
    set->column[DATA_I][row] += value;
    if (dI && dI[row] > 0)
        dI[row] = hypot(dI[row], error);
}

halo_status halo_data_adjust(const halo_dataset *set, double factor, double offset, double error,
                             halo_dataset *out, halo_error *err) {
    TRY(halo_rows_join(set, NULL, out, err));
    for (size_t i = 0; i < out->count; i++) {
        out->column[DATA_I][i] *= factor;
        if (out->column[DATA_DI])
            out->column[DATA_DI][i] *= fabs(factor);
        add_reading(out, i, offset, error);
    }
    return HALO_OK;
}

/* Below 0, 0 or above 0, as row i of a comes before row j of b, at the same point, or after it. */
static double compare_points(const halo_dataset *a, size_t i, const halo_dataset *b, size_t j) {
    if (!a->column[DATA_QX])
        return halo_row_length(a, i) - halo_row_length(b, j);
    double above = a->column[DATA_QY][i] - b->column[DATA_QY][j];
    return above != 0 ? above : a->column[DATA_QX][i] - b->column[DATA_QX][j];
}

static bool same_point(const halo_dataset *a, size_t i, const halo_dataset *b, size_t j) {
    double apart = a->column[DATA_QX] ? hypot(a->column[DATA_QX][i] - b->column[DATA_QX][j],
                                              a->column[DATA_QY][i] - b->column[DATA_QY][j])
                                      : fabs(compare_points(a, i, b, j));
    return apart <= SAME * halo_row_length(a, i);
}

static bool same_points(const halo_dataset *a, const halo_dataset *b) {
    size_t i = 0;
    while (a->count == b->count && i < a->count && same_point(a, i, b, i))
        i++;
    return i == a->count;
}

/* What source, whose rows are listed in order, has at the point of a row of set, if anything. */
static bool look_up(const halo_dataset *source, const size_t *order, const halo_dataset *set,
                    size_t row, bool interpolate, reading *out) {
    size_t after = 0;
    for (size_t end = source->count; after < end;) {
        size_t middle = after + (end - after) / 2;
        if (compare_points(source, order[middle], set, row) < 0)
            after = middle + 1;
        else
            end = middle;
    }
    size_t low = order[after - (after > 0)], high = order[after - (after == source->count)];
    double below = compare_points(set, row, source, low);
    double above = compare_points(source, high, set, row);
    size_t nearest = fabs(below) < fabs(above) ? low : high;
    *out = reading_of(source, nearest);
    if (same_point(set, row, source, nearest))
        return true;
    if (!interpolate || low == high)
        return false;
    double t = below / (below + above);
    reading a = reading_of(source, low), b = reading_of(source, high);
    *out = (reading){(1 - t) * a.I + t * b.I, hypot((1 - t) * a.dI, t * b.dI)};
    return true;
}

static halo_status subtract_rows(halo_dataset *set, const halo_dataset *background,
                                 const size_t *order, bool interpolate, size_t *rows,
                                 halo_error *err) {
    bool alike = same_points(set, background); /* then repeats of one q are paired off too */
    size_t count = 0;
    for (size_t i = 0; i < set->count; i++) {
        reading found = alike ? reading_of(background, i) : (reading){0};
        if (alike || look_up(background, order, set, i, interpolate, &found)) {
            add_reading(set, i, -found.I, found.dI);
            rows[count++] = i;
        } else if (!interpolate && !set->column[DATA_QX]) {
            return halo_fail(err, HALO_EINVAL,
                             "the background has no row at %s = %g, that of row %zu; expected the "
                             "same points, or interpolate = true",
                             set->column[DATA_XI] ? "xi" : "q", halo_row_length(set, i), i + 1);
        }
    }
    return halo_dataset_keep(set, rows, count, err);
}

halo_status halo_data_subtract(const halo_dataset *set, const halo_dataset *background,
                               bool interpolate, halo_dataset *out, halo_error *err) {
    size_t *order;
    TRY(halo_rows_join(set, NULL, out, err));
    TRY(halo_rows_order(background, &order, err));
    size_t *rows = calloc(set->count, sizeof *rows);
    halo_status status = rows ? subtract_rows(out, background, order, interpolate, rows, err)
                              : halo_fail_memory(err);
    free(rows);
    free(order);
    return status;
}

/* One step towards the f that minimises the sum of (a - f b)² / (da² + f² db²), which, unlike a
 * regression of a on b, the noise in b does not bias. From f = 0, the ratio of the sums. */
static double next_factor(const halo_dataset *set, const size_t *order, const halo_dataset *other,
                          double f, size_t *count) {
    double sum_a = 0, sum_b = 0;
    *count = 0;
    for (size_t i = 0; i < other->count; i++) {
        reading a, b = reading_of(other, i);
        if (!look_up(set, order, other, i, true, &a) || (f != 0 && (a.dI == 0 || b.dI == 0)))
            continue;
        double va = a.dI * a.dI, vb = f * f * b.dI * b.dI;
        double weight = f == 0 ? 1 : (a.I * vb + f * b.I * va) / (va + vb) / (va + vb);
        sum_a += weight * a.I;
        sum_b += weight * b.I;
        ++*count;
    }
    return *count ? sum_a / sum_b : f;
}

halo_status halo_data_overlap(const halo_dataset *set, const halo_dataset *other, double *factor,
                              halo_error *err) {
    size_t *order, count, weighed;
    TRY(halo_rows_order(set, &order, err));
    double f = next_factor(set, order, other, 0, &count), last = 0;
    for (int step = 0; step < 100 && fabs(f - last) > 1e-13 * fabs(f); step++) {
        last = f;
        f = next_factor(set, order, other, f, &weighed);
    }
    free(order);
    if (count == 0)
        return halo_fail(err, HALO_EINVAL,
                         "the data sets do not overlap; expected a common range to scale by");
    if (!(f > 0 && isfinite(f)))
        return halo_fail(err, HALO_EINVAL,
                         "the overlap gives a factor of %g; expected intensities above 0 there",
                         halo_shown(f));
    *factor = f;
    return HALO_OK;
}
