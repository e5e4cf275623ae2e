/* Arithmetic on intensities, and between those of two data sets. */
#include <math.h>
#include <stdlib.h>

#include "core/text.h"
#include "data/reduction.h"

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

static void scale_rows(halo_dataset *set, size_t first, size_t end, double factor) {
    for (size_t i = first; i < end; i++) {
        set->column[DATA_I][i] *= factor;
        if (set->column[DATA_DI])
            set->column[DATA_DI][i] *= fabs(factor);
    }
}

halo_status halo_dataset_adjust(const halo_dataset *set, double factor, double offset, double error,
                                halo_dataset *out, halo_error *err) {
    TRY(halo_rows_copy(set, out, err));
    scale_rows(out, 0, out->count, factor);
    for (size_t i = 0; i < out->count; i++)
        add_reading(out, i, offset, error);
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

/* What source has at the point of a row of set, if anything. low and high are its rows on either
 * side of that point; beyond its ends, they are the same. */
static bool read_between(const halo_dataset *source, size_t low, size_t high,
                         const halo_dataset *set, size_t row, bool interpolate, reading *out) {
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

/* The same for a source whose rows are listed in order. */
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
    return read_between(source, low, high, set, row, interpolate, out);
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

halo_status halo_dataset_subtract(const halo_dataset *set, const halo_dataset *background,
                                  bool interpolate, halo_dataset *out, halo_error *err) {
    size_t *order;
    TRY(halo_rows_copy(set, out, err));
    TRY(halo_rows_order(background, &order, err));
    size_t *rows = calloc(set->count, sizeof *rows);
    halo_status status = rows ? subtract_rows(out, background, order, interpolate, rows, err)
                              : halo_fail_memory(err);
    free(rows);
    free(order);
    return status;
}

#define NO_ROW SIZE_MAX

/* Of a row: the first of its curve, and the nearest rows of earlier curves below and above it. */
typedef struct {
    size_t start, side[2];
} neighbours;

/* Each search skips what earlier ones have passed, so together they take linear time. */
static void find_neighbours(const halo_dataset *set, const size_t *order, neighbours *of) {
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0, last = NO_ROW; i < set->count; i++) {
            size_t row = order[side ? set->count - 1 - i : i];
            while (last != NO_ROW && last >= of[row].start)
                last = of[last].side[side];
            of[row].side[side] = last;
            last = row;
        }
    }
    /* Repeats of a measurement all go by the first, or their factors would drift. */
    for (size_t i = 1, first = order[0]; i < set->count; i++) {
        if (compare_points(set, first, set, order[i]) != 0)
            first = order[i];
        else if (first < of[order[i]].start)
            of[order[i]].side[0] = first;
    }
}

/* One step towards the f that minimises the sum of (a - f b)² / (da² + f² db²), which, unlike a
 * regression of a on b, the noise in b does not bias. From f = 0, the ratio of the sums. */
static double next_factor(const halo_dataset *set, const neighbours *of, size_t first, size_t end,
                          double f, size_t *count) {
    double sum_a = 0, sum_b = 0;
    *count = 0;
    for (size_t i = first; i < end; i++) {
        const size_t *side = of[i].side;
        reading a, b = reading_of(set, i);
        if (!read_between(set, side[side[0] == NO_ROW], side[side[1] != NO_ROW], set, i, true,
                          &a) ||
            (f != 0 && (a.dI == 0 || b.dI == 0)))
            continue;
        double va = a.dI * a.dI, vb = f * f * b.dI * b.dI;
        double weight = f == 0 ? 1 : (a.I * vb + f * b.I * va) / (va + vb) / (va + vb);
        sum_a += weight * a.I;
        sum_b += weight * b.I;
        ++*count;
    }
    return *count ? sum_a / sum_b : f;
}

static halo_status match_curve(halo_dataset *set, const neighbours *of, const size_t *starts,
                               size_t k, double *factor, halo_error *err) {
    size_t count, weighed;
    double f = next_factor(set, of, starts[k], starts[k + 1], 0, &count), last = 0;
    for (int step = 0; step < 100 && fabs(f - last) > 1e-13 * fabs(f); step++) {
        last = f;
        f = next_factor(set, of, starts[k], starts[k + 1], f, &weighed);
    }
    if (count == 0)
        return halo_fail(err, HALO_EINVAL,
                         "others[%zu] and the data sets before it do not overlap; expected a "
                         "common range to scale by",
                         k);
    if (!(f > 0 && isfinite(f)))
        return halo_fail(err, HALO_EINVAL,
                         "the overlap of others[%zu] gives a factor of %g; expected intensities "
                         "above 0 there",
                         k, halo_shown(f));
    scale_rows(set, starts[k], starts[k + 1], *factor = f);
    return HALO_OK;
}

halo_status halo_dataset_match(halo_dataset *set, const size_t *starts, size_t count,
                               double *factors, halo_error *err) {
    size_t *order = NULL;
    neighbours *of = calloc(set->count, sizeof *of);
    halo_status status = of ? halo_rows_order(set, &order, err) : halo_fail_memory(err);
    if (status == HALO_OK) {
        for (size_t k = 0; k < count; k++)
            for (size_t i = starts[k]; i < starts[k + 1]; i++)
                of[i].start = starts[k];
        find_neighbours(set, order, of);
    }
    for (size_t k = 1; k < count && status == HALO_OK; k++)
        status = match_curve(set, of, starts, k, &factors[k], err);
    free(order);
    free(of);
    return status;
}
