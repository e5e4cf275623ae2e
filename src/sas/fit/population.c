#include "sas/fit/population.h"

#include <math.h>

#include "core/text.h"
#include "core/util.h"
#include "sas/fit/amplitudes.h"
#include "sas/fit/scale_background.h"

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

static void keep_first(void *user, const char *message) {
    halo_population *p = user;
    if (!p->warning[0])
        halo_format(p->warning, sizeof p->warning, "%s", message);
}

/* movable is the points, or NULL. */
static halo_status find_costs(halo_population *p, const double *points, double *movable,
                              size_t count, halo_error *err) {
    const halo_objective *o = p->objective;
    const halo_task *task = &(halo_task){.warn = keep_first, .cancel = p->task->cancel, .user = p};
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
            p->costs[first + k] = isfinite(sum) ? sum : NAN;
        }
    }
    free(residuals);
    return status;
}

halo_status halo_population_judge(halo_population *p, double *points, size_t count,
                                  const double *amplitudes, halo_error *err) {
    const halo_task *task = &(halo_task){.cancel = p->task->cancel};
    for (size_t k = 0; k < count && amplitudes; k++)
        TRY(halo_solve_amplitudes(p->objective, amplitudes, points + k * p->objective->count, task,
                                  err));
    return find_costs(p, points, points, count, err);
}

halo_status halo_population_evolve(halo_population *p, halo_evolution *evolution, size_t most_steps,
                                   halo_error *err) {
    double *points;
    for (size_t count; (count = halo_evolution_ask(evolution, &points));) {
        size_t done = halo_evolution_progress(evolution)->generations;
        TRY(halo_task_step(p->task, (double)done, (double)most_steps, err));
        TRY(find_costs(p, points, points, count, err));
        halo_evolution_tell(evolution, p->costs);
    }
    return HALO_OK;
}

halo_status halo_population_sample(halo_population *p, halo_ensemble_problem *problem,
                                   halo_ensemble **out, halo_error *err) {
    TRY(find_costs(p, problem->start, NULL, 1, err));
    if (!isfinite(problem->cost = p->costs[0]))
        return halo_fail(err, HALO_EINVAL, "the model has no curve at the fit's best point");
    TRY(halo_ensemble_new(problem, out, err));
    const double *points;
    for (size_t count; (count = halo_ensemble_ask(*out, &points));) {
        size_t done = halo_ensemble_progress(*out)->steps;
        TRY(halo_task_step(p->task, (double)done, (double)problem->most_steps, err));
        TRY(find_costs(p, points, NULL, count, err));
        TRY(halo_ensemble_tell(*out, p->costs, err));
    }
    return HALO_OK;
}
