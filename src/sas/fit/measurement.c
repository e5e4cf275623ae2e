#include "sas/fit/measurement.h"

#include <math.h>
#include <stdlib.h>

static bool gives_width(const halo_selection *s, int field) {
    return (field == GRID_SLIT_LENGTH  ? s->slit_length
            : field == GRID_SLIT_WIDTH ? s->slit_width
                                       : s->dq_over_q + s->dq) > 0;
}

static double new_width(const halo_selection *s, int field, size_t row) {
    if (field == GRID_SLIT_LENGTH || field == GRID_SLIT_WIDTH)
        return field == GRID_SLIT_LENGTH ? s->slit_length : s->slit_width;
    return hypot(s->dq_over_q * halo_grid_length(s->grid, row), s->dq);
}

/* values has room for every field of count points. */
static halo_status select_grid(const halo_selection *s, const size_t *rows, size_t count,
                               double *values, halo_grid **out, halo_error *err) {
    if (count == s->grid->count && !s->replaces_resolution && !s->sector) {
        *out = halo_grid_retain(s->grid);
        return HALO_OK;
    }
    halo_list fields[GRID_FIELDS] = {0};
    for (int k = 0; k < GRID_FIELDS; k++, values += count) {
        bool replaced = s->replaces_resolution && k >= GRID_DQ && k != GRID_Q_ACCEPT;
        bool wanted = k == GRID_DQ_PERP ? s->grid->field[GRID_QX] != NULL /* absent is "as dq" */
                      : replaced        ? gives_width(s, k)
                                        : s->grid->field[k] != NULL;
        for (size_t i = 0; i < count && wanted; i++)
            values[i] = replaced ? new_width(s, k, rows[i]) : halo_grid_at(s->grid, k, rows[i]);
        fields[k] = (halo_list){wanted ? values : NULL, count};
    }
    TRY(halo_grid_new(fields, out, err));
    if (s->sector || halo_grid_is_sector(s->grid))
        TRY(halo_grid_set_sector(*out, s->sector ? *s->sector : s->grid->sector, err));
    return s->grid->sesans ? halo_grid_set_q_range(*out, (halo_list){s->grid->q_range, 2}, err)
                           : HALO_OK;
}

static bool in_range(const halo_selection *s, size_t row) {
    double q = halo_grid_length(s->grid, row);
    return q >= s->qmin && q <= s->qmax;
}

static void choose_errors(const halo_selection *s, halo_measurement *m) {
    m->relative_error = s->relative_error;
    m->absolute_error = s->absolute_error;
    if (s->dI || s->relative_error > 0 || s->absolute_error > 0)
        return;
    double largest = 0;
    bool positive = !s->grid->sesans;
    for (size_t i = 0; i < s->grid->count; i++) {
        if (in_range(s, i)) {
            largest = fmax(largest, fabs(s->I[i]));
            positive = positive && s->I[i] > 0;
        }
    }
    *(positive ? &m->relative_error : &m->absolute_error) =
        HALO_ASSUMED_ERROR * (positive ? 1 : largest);
}

static halo_status select_rows(const halo_selection *s, size_t *rows, double *scratch,
                               halo_measurement *m, halo_error *err) {
    if (s->grid->sesans && (s->qmin > 0 || isfinite(s->qmax) ||
                            s->dq_over_q + s->dq + s->slit_length + s->slit_width > 0))
        return halo_fail(err, HALO_EINVAL,
                         "qmin, qmax and resolution need data in q; these are SESANS, in xi");
    choose_errors(s, m);
    bool replaced = m->relative_error > 0 || m->absolute_error > 0 || !s->dI;
    size_t count = 0;
    for (size_t i = 0; i < s->grid->count; i++) {
        double error = replaced ? hypot(m->relative_error * s->I[i], m->absolute_error) : s->dI[i];
        if (!in_range(s, i))
            continue;
        if (!isfinite(s->I[i] + error))
            return halo_fail(err, HALO_EINVAL,
                             "row %zu has I = %g and dI = %g; expected finite numbers", i + 1,
                             s->I[i], error);
        if (error <= 0) {
            m->unweighted++;
            continue;
        }
        m->shadowed += s->shadow && s->shadow[i] < 1;
        m->I[count] = s->I[i];
        m->dI[count] = error;
        rows[count++] = i;
    }
    if (count == 0)
        return halo_fail(
            err, HALO_EINVAL,
            "no row with dI > 0 lies from qmin = %g to qmax = %g; the data have q from %g to %g",
            s->qmin, s->qmax, s->grid->q_min, s->grid->q_max);
    return select_grid(s, rows, count, scratch, &m->grid, err);
}

halo_status halo_measurement_new(const halo_selection *selection, halo_measurement **out,
                                 halo_error *err) {
    size_t all = selection->grid->count, *rows = calloc(all, sizeof *rows);
    double *scratch = calloc(all, GRID_FIELDS * sizeof *scratch);
    halo_measurement *m = calloc(1, sizeof *m);
    if (m) {
        m->I = calloc(all, sizeof *m->I);
        m->dI = calloc(all, sizeof *m->dI);
    }
    halo_status status = rows && scratch && m && m->I && m->dI
                             ? select_rows(selection, rows, scratch, m, err)
                             : halo_fail_memory(err);
    free(rows);
    free(scratch);
    if (status == HALO_OK)
        *out = m;
    else
        halo_measurement_free(m);
    return status;
}

void halo_measurement_free(halo_measurement *measurement) {
    if (!measurement)
        return;
    halo_grid_free(measurement->grid);
    free(measurement->I);
    free(measurement->dI);
    free(measurement);
}

void halo_measurement_reach(const halo_measurement *measurement, double *least, double *most) {
    const halo_grid *grid = measurement->grid;
    *least = *most = 0;
    for (size_t i = 0; i < grid->count; i++) {
        double q = grid->sesans ? 0.5 / halo_grid_at(grid, GRID_XI, i) : halo_grid_length(grid, i);
        if (q > 0 && isfinite(q)) {
            *least = *most > 0 ? fmin(*least, q) : q;
            *most = fmax(*most, q);
        }
    }
}
