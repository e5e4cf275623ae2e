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
    return hypot(s->dq_over_q * halo_grid_length(s->data->grid, row), s->dq);
}

/* Gives the set, which has I and dI, the points and widths of its rows. */
static halo_status add_points(const halo_selection *s, const size_t *rows, halo_dataset *set,
                              halo_error *err) {
    const halo_grid *grid = s->data->grid;
    for (int k = 0; k < GRID_FIELDS; k++) {
        bool replaced = s->replaces_resolution && k >= GRID_DQ && k != GRID_Q_ACCEPT;
        bool wanted = k == GRID_DQ_PERP ? grid->field[GRID_QX] != NULL /* absent is "as dq" */
                      : replaced        ? gives_width(s, k)
                                        : grid->field[k] != NULL;
        if (wanted)
            TRY(halo_dataset_column(set, halo_grid_columns[k], err));
        for (size_t i = 0; i < set->count && wanted; i++)
            set->column[halo_grid_columns[k]][i] =
                replaced ? new_width(s, k, rows[i]) : halo_grid_at(grid, k, rows[i]);
    }
    return HALO_OK;
}

static bool in_range(const halo_selection *s, size_t row) {
    double q = halo_grid_length(s->data->grid, row);
    return q >= s->qmin && q <= s->qmax;
}

static void choose_errors(const halo_selection *s, halo_measurement *m) {
    m->relative_error = s->relative_error;
    m->absolute_error = s->absolute_error;
    if (s->data->dI || s->relative_error > 0 || s->absolute_error > 0 || s->counting_error > 0)
        return;
    double largest = 0;
    bool positive = !s->data->grid->sesans;
    for (size_t i = 0; i < s->data->grid->count; i++) {
        if (in_range(s, i)) {
            largest = fmax(largest, fabs(s->data->I[i]));
            positive = positive && s->data->I[i] > 0;
        }
    }
    *(positive ? &m->relative_error : &m->absolute_error) =
        HALO_ASSUMED_ERROR * (positive ? 1 : largest);
}

static void note_reach(const halo_grid *grid, size_t row, halo_measurement *m) {
    double q = grid->sesans ? 0.5 / halo_grid_at(grid, GRID_XI, row) : halo_grid_length(grid, row);
    if (q > 0 && isfinite(q)) {
        m->q_least = m->q_most > 0 ? fmin(m->q_least, q) : q;
        m->q_most = fmax(m->q_most, q);
    }
}

/* Leaves I and dI in the set, which starts with room for every row. */
static halo_status select_rows(const halo_selection *s, size_t *rows, halo_dataset *set,
                               halo_measurement *m, halo_error *err) {
    const halo_data *data = s->data;
    const double *shadow = data->set->column[DATA_SHADOW];
    if (data->grid->sesans && (s->qmin > 0 || isfinite(s->qmax) ||
                               s->dq_over_q + s->dq + s->slit_length + s->slit_width > 0))
        return halo_fail(err, HALO_EINVAL,
                         "qmin, qmax and resolution need data in q; these are SESANS, in xi");
    TRY(halo_dataset_column(set, DATA_I, err));
    TRY(halo_dataset_column(set, DATA_DI, err));
    choose_errors(s, m);
    bool replaced =
        m->relative_error > 0 || m->absolute_error > 0 || s->counting_error > 0 || !data->dI;
    set->count = 0;
    for (size_t i = 0; i < data->grid->count; i++) {
        double error =
            replaced ? hypot(m->relative_error * data->I[i], m->absolute_error) : data->dI[i];
        if (s->counting_error > 0)
            error = hypot(error, s->counting_error * sqrt(fabs(data->I[i])));
        if (!in_range(s, i))
            continue;
        if (!isfinite(data->I[i] + error))
            return halo_fail(err, HALO_EINVAL,
                             "row %zu has I = %g and dI = %g; expected finite numbers", i + 1,
                             data->I[i], error);
        if (error <= 0) {
            m->unweighted++;
            continue;
        }
        m->shadowed += shadow && shadow[i] < 1;
        note_reach(data->grid, i, m);
        set->column[DATA_I][set->count] = data->I[i];
        set->column[DATA_DI][set->count] = error;
        rows[set->count++] = i;
    }
    if (set->count == 0)
        return halo_fail(
            err, HALO_EINVAL,
            "no row with dI > 0 lies from qmin = %g to qmax = %g; the data have q from %g to %g",
            s->qmin, s->qmax, data->grid->q_min, data->grid->q_max);
    return HALO_OK;
}

static halo_status measure(const halo_selection *s, size_t *rows, halo_dataset **set,
                           halo_measurement *m, halo_data **out, halo_error *err) {
    halo_grid *grid = s->data->grid;
    (*set)->count = grid->count;
    TRY(select_rows(s, rows, *set, m, err));
    if ((*set)->count == grid->count && !s->replaces_resolution && !s->sector)
        return m->relative_error + m->absolute_error + s->counting_error > 0
                   ? halo_data_on(grid, set, out, err)
                   : HALO_OK;
    TRY(add_points(s, rows, *set, err));
    TRY(halo_data_new(set, grid, out, err));
    return s->sector ? halo_grid_set_sector((*out)->grid, *s->sector, err) : HALO_OK;
}

halo_status halo_measure(const halo_selection *selection, halo_measurement *about, halo_data **out,
                         halo_error *err) {
    size_t *rows = calloc(selection->data->grid->count, sizeof *rows);
    halo_dataset *set = calloc(1, sizeof *set);
    *about = (halo_measurement){0};
    *out = NULL;
    halo_status status =
        rows && set ? measure(selection, rows, &set, about, out, err) : halo_fail_memory(err);
    free(rows);
    halo_dataset_free(set);
    if (status != HALO_OK) {
        halo_data_free(*out);
        *out = NULL;
    }
    return status;
}
