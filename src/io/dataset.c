/* The row policy, which is the same for every format. */
#include "io/dataset.h"

#include <math.h>

#include "core/text.h"
#include "core/util.h"

const char *const halo_column_names[] = {"q",      "I",      "dI",          "dq",
                                         "q_mean", "shadow", "slit_length", "slit_width"};

void halo_dataset_warn(halo_dataset *set, const char *format, ...) {
    if (set->warning_count < HALO_MOST_WARNINGS) {
        va_list args;
        va_start(args, format);
        halo_vformat(set->warnings[set->warning_count], sizeof *set->warnings, format, args);
        va_end(args);
    }
    set->warning_count++;
}

void halo_dataset_remove(halo_dataset *set, halo_column column) {
    free(set->column[column]);
    set->column[column] = NULL;
}

void halo_dataset_free(halo_dataset *set) {
    if (!set)
        return;
    for (int k = 0; k < DATA_COLUMNS; k++)
        free(set->column[k]);
    free(set->title);
    free(set->header);
    free(set);
}

/* Removes the optional columns that hold nothing but NaN or, if asked, nothing but zeros. */
static void remove_empty(halo_dataset *set, bool zeros) {
    for (int k = DATA_DI; k < DATA_COLUMNS; k++) {
        const double *values = set->column[k];
        size_t i = 0;
        while (values && i < set->count && (zeros ? values[i] == 0 : isnan(values[i])))
            i++;
        if (i == set->count)
            halo_dataset_remove(set, k);
    }
}

/* The column for which the row is dropped, or -1. */
static int fault_of(const halo_dataset *set, size_t row) {
    for (int k = 0; k < DATA_COLUMNS; k++)
        if (set->column[k] && !isfinite(set->column[k][row]))
            return k;
    return set->column[DATA_Q][row] > 0 ? -1 : DATA_Q;
}

static halo_status select_rows(halo_dataset *set, const char *path, const size_t *lines,
                               size_t *rows, size_t *kept, halo_error *err) {
    char reason[64] = "";
    size_t line = 0;
    for (size_t i = 0; i < set->count; i++) {
        int fault = fault_of(set, i);
        if (fault >= 0 && !line) {
            double value = set->column[fault][i];
            line = lines[i];
            halo_format(reason, sizeof reason, isnan(value) ? "%s has no value" : "%s is %g",
                        halo_column_names[fault], value);
        }
        if (fault >= 0)
            continue;
        for (int k = DATA_DI; k < DATA_COLUMNS; k++)
            if (k != DATA_Q_MEAN && k != DATA_SHADOW && set->column[k] && set->column[k][i] < 0)
                return halo_fail(err, HALO_EINVAL, "%s:%zu: %s is %g; expected >= 0", path,
                                 lines[i], halo_column_names[k], set->column[k][i]);
        rows[(*kept)++] = i;
    }
    if (*kept == 0)
        return halo_fail(err, HALO_EINVAL,
                         "%s:%zu: %s, and no other row is usable; expected finite values and q > 0",
                         path, line, reason);
    if (line)
        halo_dataset_warn(
            set, "%s:%zu: %s; dropped %zu of %zu rows for a value that is not finite or q <= 0",
            path, line, reason, set->count - *kept, set->count);
    return HALO_OK;
}

static int by_q(const void *left, const void *right, void *values) {
    const double *q = values;
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return q[a] != q[b] ? (q[a] > q[b]) - (q[a] < q[b]) : (a > b) - (a < b);
}

static halo_status keep_rows(halo_dataset *set, const size_t *rows, size_t count, halo_error *err) {
    for (int k = 0; k < DATA_COLUMNS; k++) {
        if (!set->column[k])
            continue;
        double *values = calloc(count, sizeof *values);
        if (!values)
            return halo_fail_memory(err);
        for (size_t i = 0; i < count; i++)
            values[i] = set->column[k][rows[i]];
        free(set->column[k]);
        set->column[k] = values;
    }
    set->dropped += set->count - count;
    set->count = count;
    return HALO_OK;
}

halo_status halo_dataset_tidy(halo_dataset *set, const char *path, const size_t *lines,
                              halo_error *err) {
    size_t *rows = calloc(set->count, sizeof *rows), kept = 0;
    if (!rows)
        return halo_fail_memory(err);
    remove_empty(set, false);
    halo_status status = select_rows(set, path, lines, rows, &kept, err);
    if (status == HALO_OK) {
        qsort_r(rows, kept, sizeof *rows, by_q, set->column[DATA_Q]);
        status = keep_rows(set, rows, kept, err);
    }
    free(rows);
    remove_empty(set, true);
    return status;
}
