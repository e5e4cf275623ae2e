#include "data/clean.h"

#include <math.h>

#include "core/pages.h"
#include "core/text.h"
#include "core/util.h"
#include "data/pixels.h"
#include "data/reduction.h"
#include "data/units.h"

enum {
    WIDTHS = DATA_BIT(DQ) | DATA_BIT(DQ_PERP) | DATA_BIT(SLIT_LENGTH) | DATA_BIT(SLIT_WIDTH),
    AXES = DATA_BIT(Q) | DATA_BIT(QX) | DATA_BIT(QY),
    LIKE_Q = AXES | DATA_BIT(Q_MEAN) | WIDTHS,
    LIKE_I = DATA_BIT(I) | DATA_BIT(DI),
    NEVER_NEGATIVE = WIDTHS | DATA_BIT(DI) | DATA_BIT(DXI),
    OPTIONAL = NEVER_NEGATIVE | DATA_BIT(Q_MEAN) | DATA_BIT(SHADOW) | DATA_BIT(MASK),
};

typedef struct {
    char text[1024];
} row_name;

static row_name name_row(const halo_dataset *set, const char *name, size_t row) {
    row_name at;
    if (set->lines)
        halo_format(at.text, sizeof at.text, "%s:%u", name, set->lines[row]);
    else
        halo_format(at.text, sizeof at.text, "%s: row %zu", name, row + 1);
    return at;
}

/* q = 4π sin(θ)/λ. A width in angle follows its slope. */
static halo_status convert_angles(halo_dataset *set, const char *name, double given,
                                  halo_error *err) {
    double wavelength = given ? given : set->wavelength, *q = set->column[DATA_Q];
    if (!(wavelength > 0))
        return halo_fail(
            err, HALO_EINVAL,
            "%s: the file has angles and no wavelength, so it gives no q; expected the option "
            "wavelength (--wavelength), in Ang",
            name);
    if (given && set->wavelength && fabs(given / set->wavelength - 1) > 2e-3)
        halo_dataset_warn(set, "%s: the file has the wavelength %g Ang, but the option's is used",
                          name, set->wavelength);
    for (size_t i = 0; i < set->count; i++) {
        double theta = q[i] * set->angle / 2;
        if (theta > M_PI_2 && isfinite(theta))
            return halo_fail(
                err, HALO_EINVAL,
                "%s: the angle 2 theta is %g degrees; expected at most 180, or the option columns",
                name_row(set, name, i).text, theta * 360 / M_PI);
        if (set->column[DATA_DQ])
            set->column[DATA_DQ][i] *= 2 * M_PI / wavelength * cos(theta) * set->angle;
        q[i] = 4 * M_PI / wavelength * (theta > 0 ? sin(theta) : theta);
    }
    set->unit[DATA_Q] = set->unit[DATA_DQ] = 1;
    return HALO_OK;
}

/* Curves in 1/nm mostly end between 3 and 8, but wide-angle ones in 1/Å reach 7. */
static halo_status check_unstated(halo_dataset *set, const char *name, bool implied,
                                  halo_error *err) {
    double most = 0;
    for (int k = 0; k < DATA_COLUMNS; k++)
        for (size_t i = 0; AXES >> k & 1 && set->column[k] && i < set->count; i++)
            most = fabs(set->column[k][i]) > most && isfinite(set->column[k][i])
                       ? fabs(set->column[k][i])
                       : most;
    if (most <= 2 && !set->mentions_nm)
        return HALO_OK;
    char doubt[64];
    halo_format(doubt, sizeof doubt, most > 2 ? "q reaches %g" : "it speaks of 1/nm", most);
    if (!(set->implied = implied))
        return halo_fail(
            err, HALO_EINVAL,
            "%s: the file states no unit of q, and %s; expected the option q_unit (--q-unit), "
            "such as \"1/nm\" or \"1/A\"",
            name, doubt);
    halo_dataset_warn(
        set,
        "%s: the file states no unit of q, and %s; it is read in 1/A, as it was for the saved fit",
        name, doubt);
    return HALO_OK;
}

/* Leaves q in a unit that is known, and reports the options that have no effect. */
static halo_status settle_axis(halo_dataset *set, const char *name, const halo_reading *options,
                               halo_error *err) {
    bool stated = set->unit[set->column[DATA_QX] ? DATA_QX : DATA_Q] != 0;
    if (options->columns[DATA_I] && !set->chosen)
        halo_dataset_warn(
            set, "%s: the format names its own columns, so the option columns has no effect", name);
    if (options->q_unit && (set->angle || set->column[DATA_XI]))
        halo_dataset_warn(set, "%s: q_unit has no effect on %s", name,
                          set->angle ? "angles" : "SESANS data");
    if (set->angle)
        return convert_angles(set, name, options->wavelength, err);
    if (options->wavelength)
        halo_dataset_warn(set, "%s: the file has no angles, so wavelength has no effect", name);
    return stated || options->q_unit ? HALO_OK
                                     : check_unstated(set, name, options->implies_angstrom, err);
}

static void convert_units(halo_dataset *set, const char *name, double q_unit) {
    double stated = set->unit[set->column[DATA_QX] ? DATA_QX : DATA_Q];
    if (q_unit && stated && q_unit != stated)
        halo_dataset_warn(set, "%s: the file gives q another unit than q_unit, which is used",
                          name);
    for (int k = 0; k < DATA_COLUMNS; k++) {
        double own = set->unit[k], divisor = 0;
        if (LIKE_I >> k & 1)
            divisor = (own ? own : set->unit[DATA_I]) / HALO_CENTIMETRE;
        else if (LIKE_Q >> k & 1)
            divisor = q_unit ? q_unit : own ? own : stated;
        else if ((DATA_BIT(XI) | DATA_BIT(DXI)) >> k & 1 && (own || set->unit[DATA_XI]))
            divisor = 1 / (own ? own : set->unit[DATA_XI]);
        else if (k == DATA_Q_ACCEPT)
            divisor = own;
        if (set->column[k] && divisor != 0 && divisor != 1)
            for (size_t i = 0; i < set->count; i++)
                set->column[k][i] /= divisor;
    }
}

/* A negative dq is a slit length, and the mean q and shadow beside it are filler. */
static halo_status separate_slit(halo_dataset *set, halo_error *err) {
    double *dq = set->column[DATA_DQ], *mean = set->column[DATA_Q_MEAN],
           *shadow = set->column[DATA_SHADOW];
    size_t slits = 0, pinholes = 0;
    for (size_t i = 0; dq && i < set->count; i++) {
        slits += dq[i] < 0;
        pinholes += dq[i] > 0;
    }
    if (slits == 0 || !set->column[DATA_Q] || set->column[DATA_SLIT_LENGTH])
        return HALO_OK;
    TRY(halo_dataset_column(set, DATA_SLIT_LENGTH, err));
    for (size_t i = 0; i < set->count; i++) {
        if (!(dq[i] < 0))
            continue;
        set->column[DATA_SLIT_LENGTH][i] = -dq[i];
        dq[i] = 0;
        if (mean)
            mean[i] = set->column[DATA_Q][i];
        if (shadow)
            shadow[i] = 1;
    }
    if (pinholes == 0) {
        halo_dataset_remove(set, DATA_Q_MEAN);
        halo_dataset_remove(set, DATA_SHADOW);
    }
    return HALO_OK;
}

/* Removes the optional columns that hold nothing but NaN or, if asked, nothing but zeros. Zeros in
 * dq_perp stay, since a grid would take dq for an absent one. */
static void remove_empty(halo_dataset *set, bool zeros) {
    unsigned optional = OPTIONAL & ~(zeros ? DATA_BIT(DQ_PERP) : 0);
    for (int k = 0; k < DATA_COLUMNS; k++) {
        const double *values = optional >> k & 1 ? set->column[k] : NULL;
        size_t i = 0;
        while (values && i < set->count && (zeros ? values[i] == 0 : isnan(values[i])))
            i++;
        if (values && i == set->count)
            halo_dataset_remove(set, k);
    }
}

/* An error or width of -1 throughout means that there is none. */
static void remove_unknown(halo_dataset *set) {
    for (int k = 0; k < DATA_COLUMNS; k++) {
        const double *values = NEVER_NEGATIVE >> k & 1 ? set->column[k] : NULL;
        size_t i = 0;
        while (values && i < set->count && values[i] == -1)
            i++;
        if (values && i == set->count)
            halo_dataset_remove(set, k);
    }
}

/* A few negative errors cost their rows. A column with many, as one of residuals, is no error. */
static void remove_signed(halo_dataset *set, const char *name) {
    const double *mask = set->column[DATA_MASK];
    for (int k = 0; k < DATA_COLUMNS; k++) {
        const double *values = NEVER_NEGATIVE >> k & 1 ? set->column[k] : NULL;
        size_t negative = 0;
        for (size_t i = 0; values && i < set->count; i++)
            negative += values[i] < 0 && !(mask && mask[i] != 0);
        if (3 * negative <= set->count)
            continue;
        halo_dataset_warn(
            set,
            "%s: %s is negative in %zu of %zu rows, so it is no error or width, and is left out",
            name, halo_column_names[k], negative, set->count);
        halo_dataset_remove(set, k);
    }
}

/* The column for which a row is dropped, or DATA_COLUMNS. A mask comes before any other. */
static halo_column fault_of(const halo_dataset *set, unsigned present, size_t row) {
    double *const *column = set->column;
    if (column[DATA_MASK] && column[DATA_MASK][row] != 0)
        return DATA_MASK;
    for (; present; present &= present - 1) {
        halo_column k = __builtin_ctz(present);
        double value = column[k][row];
        if (isfinite(value) ? value < 0 && NEVER_NEGATIVE >> k & 1
                            : !(k == DATA_Q_ACCEPT && value > 0))
            return k;
    }
    if (column[DATA_QX])
        return column[DATA_QX][row] != 0 || column[DATA_QY][row] != 0 ? DATA_COLUMNS : DATA_QX;
    halo_column axis = column[DATA_XI] ? DATA_XI : DATA_Q;
    return column[axis][row] > 0 ? DATA_COLUMNS : axis;
}

static halo_status select_rows(halo_dataset *set, const char *name, size_t *rows, size_t *kept,
                               halo_error *err) {
    size_t masked = 0, bad = 0, first_bad = 0;
    unsigned present = 0;
    for (int k = 0; k < DATA_COLUMNS; k++)
        present |= (unsigned)(set->column[k] != NULL) << k;
    for (size_t i = 0; i < set->count; i++) {
        halo_column fault = fault_of(set, present, i);
        if (fault == DATA_COLUMNS)
            rows[(*kept)++] = i;
        else if (fault == DATA_MASK)
            masked++;
        else if (bad++ == 0)
            first_bad = i;
    }
    if (masked == set->count)
        return halo_fail(err, HALO_EINVAL, "%s: %s", name,
                         masked ? "every row is masked" : "the data set has no rows");
    if (masked)
        halo_dataset_warn(set, "%s: dropped %zu of %zu rows, which the file masks", name, masked,
                          set->count);
    if (bad) {
        halo_column fault = fault_of(set, present, first_bad);
        double value = set->column[fault][first_bad];
        const char *axis = set->column[DATA_XI] ? "xi" : "q";
        char reason[64];
        halo_format(reason, sizeof reason, isnan(value) ? "%s has no value" : "%s is %g",
                    fault == DATA_QX && value == 0 ? "|q|" : halo_column_names[fault], value);
        row_name at = name_row(set, name, first_bad);
        if (*kept == 0)
            return halo_fail(
                err, HALO_EINVAL,
                "%s: %s, and no other row is usable; expected finite values and %s > 0", at.text,
                reason, axis);
        halo_dataset_warn(set,
                          "%s: %s; dropped %zu of %zu rows for a value that is not finite, a "
                          "negative error or %s <= 0",
                          at.text, reason, bad, set->count, axis);
    }
    return HALO_OK;
}

/* Returns whether any row moved. */
static bool sort_rows(halo_dataset *set, size_t *rows, size_t count) {
    const double *q = set->column[DATA_Q];
    size_t i = 1;
    while (i < count && q[rows[i - 1]] <= q[rows[i]])
        i++;
    if (i < count)
        qsort_r(rows, count, sizeof *rows, halo_rows_compare, set);
    return i < count;
}

halo_status halo_dataset_clean(halo_dataset *set, const char *name, const halo_reading *options,
                               halo_error *err) {
    double *const *column = set->column;
    if (!column[DATA_I] ||
        !(column[DATA_Q] || column[DATA_XI] || (column[DATA_QX] && column[DATA_QY])))
        return halo_fail(err, HALO_EINVAL, "%s: the data set has no %s", name,
                         column[DATA_I] ? "q" : "I");
    remove_unknown(set);
    TRY(settle_axis(set, name, options, err));
    convert_units(set, name, set->angle ? 0 : options->q_unit);
    remove_empty(set, false);
    TRY(separate_slit(set, err));
    remove_signed(set, name);
    if (column[DATA_QX])
        TRY(halo_pixels_arrange(set, err));
    size_t bytes = MAX(set->count, 1) * sizeof(size_t), kept = 0;
    size_t *rows = halo_huge_pages(malloc(bytes), bytes);
    if (!rows)
        return halo_fail_memory(err);
    halo_status status = select_rows(set, name, rows, &kept, err);
    if (status == HALO_OK) {
        bool moved = column[DATA_Q] && sort_rows(set, rows, kept);
        set->dropped += set->count - kept;
        if (moved || kept < set->count)
            status = halo_dataset_keep(set, rows, kept, err);
    }
    free(rows);
    remove_empty(set, true);
    return status;
}
