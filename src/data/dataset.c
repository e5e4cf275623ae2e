#include "data/dataset.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/text.h"
#include "core/util.h"

const char *const halo_column_names[] = {
    "q",  "I",  "dI",      "dq", "q_mean", "shadow",   "slit_length", "slit_width",
    "qx", "qy", "dq_perp", "xi", "dxi",    "q_accept", "mask",        "pixel"};

halo_status halo_datasets_add(halo_datasets *list, halo_dataset **out, halo_error *err) {
    if (list->count == HALO_MOST_DATASETS)
        return halo_fail(err, HALO_ERANGE, "the file has more than the limit of %d data sets",
                         HALO_MOST_DATASETS);
    TRY(halo_grow((void **)&list->set, &list->capacity, list->count + 1, sizeof(void *), err));
    if (!(*out = calloc(1, sizeof **out)))
        return halo_fail_memory(err);
    list->set[list->count++] = *out;
    return HALO_OK;
}

void halo_dataset_free(halo_dataset *set) {
    if (!set)
        return;
    for (int k = 0; k < DATA_COLUMNS; k++)
        free(set->column[k]);
    for (size_t i = 0; i < set->note_count; i++)
        free(set->notes[i].key);
    for (size_t i = 0; i < set->warning_count; i++)
        free(set->warnings[i]);
    free(set->lines);
    free(set->header);
    free(set->notes);
    free(set->fault);
    free(set);
}

void halo_datasets_free(halo_datasets *list) {
    if (!list)
        return;
    for (size_t i = 0; i < list->count; i++)
        halo_dataset_free(list->set[i]);
    free(list->set);
    free(list);
}

halo_status halo_dataset_column(halo_dataset *set, halo_column column, halo_error *err) {
    free(set->column[column]);
    set->column[column] = calloc(MAX(set->count, 1), sizeof(double));
    return set->column[column] ? HALO_OK : halo_fail_memory(err);
}

void halo_dataset_remove(halo_dataset *set, halo_column column) {
    free(set->column[column]);
    set->column[column] = NULL;
}

halo_status halo_dataset_keep(halo_dataset *set, const size_t *rows, size_t count,
                              halo_error *err) {
    double *spare = calloc(MAX(count, 1), sizeof *spare);
    if (!spare)
        return halo_fail_memory(err);
    for (int k = 0; k < DATA_COLUMNS; k++) {
        double *old = set->column[k];
        if (!old)
            continue;
        for (size_t i = 0; i < count; i++)
            spare[i] = old[rows[i]];
        set->column[k] = spare;
        spare = old;
    }
    free(spare);
    set->count = count;
    return HALO_OK;
}

void halo_dataset_turn_widths(halo_dataset *set) {
    double *along = set->column[DATA_DQ], *across = set->column[DATA_DQ_PERP];
    for (size_t i = 0; along && across && i < set->count; i++) {
        double qx = set->column[DATA_QX][i], qy = set->column[DATA_QY][i], q2 = qx * qx + qy * qy;
        double cos2 = q2 > 0 ? qx * qx / q2 : 1, sin2 = q2 > 0 ? qy * qy / q2 : 0;
        double x2 = along[i] * along[i], y2 = across[i] * across[i];
        along[i] = sqrt(x2 * cos2 + y2 * sin2);
        across[i] = sqrt(x2 * sin2 + y2 * cos2);
    }
}

halo_status halo_values_check(const char *name, const double *values, size_t count, bool is_error,
                              bool *zero, halo_error *err) {
    bool all_zero = true;
    for (size_t i = 0; i < count; i++) {
        all_zero &= values[i] == 0;
        if (!isfinite(values[i]) || (is_error && values[i] < 0))
            return halo_fail(err, HALO_EINVAL, "%s[%zu] is %.15g; expected a finite number%s", name,
                             i + 1, halo_shown(values[i]), is_error ? " >= 0" : "");
    }
    *zero = all_zero;
    return HALO_OK;
}

halo_status halo_dataset_note(halo_dataset *set, const char *key, const char *value,
                              const char *unit, halo_error *err) {
    if (set->note_count == HALO_MOST_NOTES || !*value)
        return HALO_OK;
    TRY(GROW(set->notes, set->note_capacity, set->note_count + 1, err));
    char *both; /* one block holds the key and the value */
    unit = unit ? unit : "";
    if (asprintf(&both, "%s%c%.1000s%s%.100s", key, '\0', value, *unit ? " " : "", unit) < 0)
        return halo_fail_memory(err);
    set->notes[set->note_count++] = (halo_note){both, both + strlen(key) + 1};
    return HALO_OK;
}

void halo_dataset_warn(halo_dataset *set, const char *format, ...) {
    char text[1024], *copy = NULL;
    if (set->warning_count < HALO_MOST_WARNINGS) {
        va_list args;
        va_start(args, format);
        halo_vformat(text, sizeof text, format, args);
        va_end(args);
        copy = strdup(text);
    }
    if (copy)
        set->warnings[set->warning_count++] = copy;
    else
        set->warnings_lost++;
}
