#include "sas/costs.h"

#include <math.h>

#include "core/util.h"
#include "sas/linear.h"

enum { MOST_RESIDUALS = 1 << 24 }; /* at one time */

/* Answers a request a point at a time, so that each has bases of its own; but in one launch. */
static halo_status answer_moved(const halo_request *all, double *points, const halo_task *task,
                                halo_error *err) {
    const halo_objective *o = all->objective;
    size_t rows = halo_objective_rows(o);
    halo_request *each = calloc(all->count, sizeof *each);
    if (!each)
        return halo_fail_memory(err);
    halo_status status = HALO_OK;
    for (size_t k = 0; k < all->count && status == HALO_OK; k++) {
        each[k] = (halo_request){.objective = o,
                                 .points = points + k * o->count,
                                 .count = 1,
                                 .residuals = all->residuals + k * rows};
        status = halo_bases_new(o, &each[k].bases, err);
    }
    if (status == HALO_OK)
        status = halo_requests_answer(each, all->count, task, NULL, err);
    for (size_t k = 0; k < all->count; k++) {
        if (status == HALO_OK)
            status = halo_solve_linear(&each[k], points + k * o->count, task, err);
        free(each[k].bases);
    }
    free(each);
    return status;
}

/* movable is the points, or NULL. */
static halo_status find_costs(const halo_objective *o, const double *points, double *movable,
                              size_t count, double *costs, const halo_task *task, halo_error *err) {
    size_t rows = halo_objective_rows(o), most = MAX(MIN(count, MOST_RESIDUALS / rows), 1);
    double *residuals = calloc(most * rows, sizeof *residuals);
    halo_status status = residuals ? HALO_OK : halo_fail_memory(err);
    for (size_t first = 0; first < count && status == HALO_OK; first += most) {
        halo_request request = {.objective = o,
                                .points = points + first * o->count,
                                .count = MIN(most, count - first),
                                .residuals = residuals};
        status = movable ? answer_moved(&request, movable + first * o->count, task, err)
                         : halo_requests_answer(&request, 1, task, NULL, err);
        for (size_t k = 0; k < request.count && status == HALO_OK; k++) {
            double sum = 0;
            for (size_t i = 0; i < rows; i++)
                sum += residuals[k * rows + i] * residuals[k * rows + i];
            costs[first + k] = isfinite(sum) ? sum : NAN;
        }
    }
    free(residuals);
    return status;
}

halo_status halo_costs_at(const halo_objective *objective, const double *points, size_t count,
                          double *costs, const halo_task *task, halo_error *err) {
    return find_costs(objective, points, NULL, count, costs, task, err);
}

halo_status halo_costs_least(const halo_objective *objective, double *points, size_t count,
                             double *costs, const halo_task *task, halo_error *err) {
    return find_costs(objective, points, points, count, costs, task, err);
}
