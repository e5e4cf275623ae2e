#include "sas/fit/amplitudes.h"

#include <math.h>
#include <string.h>

#include "core/util.h"
#include "optimise/lm/jacobian.h"

enum { SWEEPS = 40 }; /* a start needs no more, and Levenberg-Marquardt does the rest */

/* The least that a term keeps, in the root of chi2. */
#define FAINTEST 3.0

typedef struct {
    size_t unknown;
    const double *column; /* the residuals' slope */
    double squares, step;
} term;

/* Coordinate descent from the first point, whose residuals come first. */
static void descend(const halo_objective *o, term *terms, size_t count, double *x,
                    double *residuals) {
    size_t rows = halo_objective_rows(o);
    for (size_t k = 0; k < count; k++) {
        double *column = residuals + (k + 1) * rows;
        for (size_t i = 0; i < rows; i++) {
            column[i] = (column[i] - residuals[i]) / terms[k].step;
            terms[k].squares += column[i] * column[i];
        }
        terms[k].column = column;
    }
    for (size_t turn = 0; turn < SWEEPS * count; turn++) {
        const term *t = &terms[turn % count];
        size_t j = t->unknown;
        double slope = 0;
        for (size_t i = 0; i < rows; i++)
            slope += t->column[i] * residuals[i];
        if (!(t->squares > 0))
            continue;
        double least = o->min[j] == 0 ? FAINTEST / sqrt(t->squares) : o->min[j];
        double to = fmin(fmax(x[j] - slope / t->squares, least), o->max[j]);
        for (size_t i = 0; i < rows; i++)
            residuals[i] += (to - x[j]) * t->column[i];
        x[j] = to;
    }
}

static halo_status solve(const halo_objective *o, term *terms, size_t count, double *x,
                         double *points, const halo_task *task, halo_error *err) {
    size_t n = o->count;
    memcpy(points, x, n * sizeof *x);
    for (const term *t = terms; t < terms + count; t++)
        points[t->unknown] = fmin(fmax(0, o->min[t->unknown]), o->max[t->unknown]);
    for (size_t k = 0; k < count; k++) {
        size_t j = terms[k].unknown;
        double *point = memcpy(points + (k + 1) * n, points, n * sizeof *x);
        point[j] += terms[k].step = o->max[j] > point[j] ? fmin(1, o->max[j] - point[j]) : -1;
    }
    halo_request request = {.objective = o,
                            .points = points,
                            .count = count + 1,
                            .residuals = points + (count + 1) * n};
    TRY(halo_requests_answer(&request, 1, task, NULL, err));
    if (halo_all_finite(request.residuals, (count + 1) * halo_objective_rows(o)))
        descend(o, terms, count, memcpy(x, points, n * sizeof *x), request.residuals);
    return HALO_OK;
}

halo_status halo_solve_amplitudes(const halo_objective *o, const double *amplitudes, double *x,
                                  const halo_task *task, halo_error *err) {
    term *terms = calloc(o->count, sizeof *terms);
    size_t count = 0;
    for (size_t j = 0; j < o->count && terms; j++)
        if (amplitudes[j] != 0)
            terms[count++].unknown = j;
    double *points = malloc((count + 1) * (o->count + halo_objective_rows(o)) * sizeof *points);
    halo_status status =
        terms && points ? solve(o, terms, count, x, points, task, err) : halo_fail_memory(err);
    free(terms);
    free(points);
    return status;
}
