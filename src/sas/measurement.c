#include "sas/measurement.h"

#include <math.h>
#include <stdlib.h>

/* values has room for every field of count points. */
static halo_status select_grid(const halo_selection *s, const size_t *rows, size_t count,
                               double *values, halo_grid **out, halo_error *err) {
    halo_list fields[GRID_FIELDS] = {0};
    for (int k = 0; k < GRID_FIELDS; k++, values += count) {
        bool replaced = k >= GRID_DQ && s->dq_over_q >= 0 && !s->grid->sesans;
        bool across = k == GRID_DQ_PERP && s->grid->planar; /* absent would mean "as dq" */
        if (!across && (replaced ? k != GRID_DQ : !s->grid->field[k]))
            continue;
        for (size_t i = 0; i < count; i++)
            values[i] = replaced ? s->dq_over_q * halo_grid_length(s->grid, rows[i])
                                 : halo_grid_at(s->grid, k, rows[i]);
        fields[k] = (halo_list){values, count};
    }
    TRY(halo_grid_new(fields, out, err));
    return s->grid->sesans ? halo_grid_set_q_range(*out, (halo_list){s->grid->q_range, 2}, err)
                           : HALO_OK;
}

static halo_status select_rows(const halo_selection *s, size_t *rows, double *scratch,
                               halo_measurement *m, halo_error *err) {
    if (s->grid->sesans && (s->qmin > 0 || isfinite(s->qmax) || s->dq_over_q > 0))
        return halo_fail(err, HALO_EINVAL,
                         "qmin, qmax and dq_over_q need data in q; these are SESANS, in xi");
    size_t count = 0;
    for (size_t i = 0; i < s->grid->count; i++) {
        double q = halo_grid_length(s->grid, i);
        double error = s->relative_error > 0 ? s->relative_error * fabs(s->I[i])
                       : s->dI               ? s->dI[i]
                                             : 0;
        if (q < s->qmin || q > s->qmax)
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
