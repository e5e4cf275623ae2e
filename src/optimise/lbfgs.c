#include "optimise/lbfgs.h"

#include <lbfgs.h>
#include <math.h>
#include <string.h>

#include "core/util.h"

enum { PAIRS = 100, WINDOW = 10 };

typedef struct {
    const halo_lbfgs_problem *problem;
    const halo_task *task;
    double *best, last, recent[WINDOW]; /* the values after the last steps */
    halo_lbfgs_result *result;
    bool refused;
    halo_status status;
    halo_error *err;
} search;

/* The library cannot be stopped within a line search, so after a failure it is given plateaus. */
static double evaluate(void *user, const double *x, double *gradient, int n, double step) {
    (void)step;
    search *s = user;
    halo_lbfgs_result *r = s->result;
    bool first = r->evaluations == 0;
    double value = INFINITY;
    if (s->status == HALO_OK && !first)
        s->status =
            halo_task_step(s->task, (double)r->steps, (double)s->problem->most_steps, s->err);
    if (s->status == HALO_OK) {
        r->evaluations++;
        s->status = s->problem->evaluate(s->problem->user, x, &value, gradient, s->err);
    }
    bool refused = s->status == HALO_ERANGE && !first;
    if (s->status != HALO_OK) {
        s->refused |= refused;
        s->status = refused ? HALO_OK : s->status;
        memset(gradient, 0, (size_t)n * sizeof *gradient);
        return INFINITY;
    }
    if (first || value < r->value) {
        r->value = value;
        memcpy(s->best, x, (size_t)n * sizeof *x);
    }
    return value;
}

static int after_step(void *user, const double *x, const double *gradient, double value,
                      double x_norm, double gradient_norm, double step, int n, int k, int trials) {
    (void)x, (void)gradient, (void)x_norm, (void)gradient_norm, (void)step, (void)n, (void)k,
        (void)trials;
    search *s = user;
    halo_lbfgs_result *r = s->result;
    double *old = &s->recent[r->steps++ % WINDOW];
    double enough = s->problem->relative * fabs(value) + s->problem->absolute;
    bool stalled = r->steps > 1 && s->last - value <= 1e-6 * enough; /* the rest is rounding */
    r->converged = stalled || (r->steps > WINDOW && *old - value <= enough);
    *old = s->last = value;
    s->refused = false;
    return r->converged || r->steps >= s->problem->most_steps;
}

halo_status halo_lbfgs_minimise(const halo_lbfgs_problem *problem, const halo_task *task, double *x,
                                halo_lbfgs_result *out, halo_error *err) {
    *out = (halo_lbfgs_result){.value = INFINITY};
    search s = {.problem = problem, .task = task, .best = x, .result = out, .err = err};
    double *trial = lbfgs_malloc((int)problem->n);
    if (!trial)
        return halo_fail_memory(err);
    lbfgs_parameter_t settings;
    lbfgs_parameter_init(&settings);
    settings.m = PAIRS;
    settings.epsilon = 0;
    settings.linesearch = LBFGS_LINESEARCH_BACKTRACKING_WOLFE; /* it can step back from infinity */
    settings.max_linesearch = 20;
    /* A line search that fails starts afresh, until even steepest descent gains nothing. */
    while (s.status == HALO_OK && !out->converged && out->steps < problem->most_steps) {
        size_t before = out->steps;
        memcpy(trial, x, problem->n * sizeof *x);
        int code = lbfgs((int)problem->n, trial, NULL, evaluate, after_step, &s, &settings);
        if (code == LBFGSERR_OUTOFMEMORY)
            s.status = halo_fail_memory(err);
        if (s.status == HALO_OK && out->steps == before) {
            out->blocked = s.refused;
            out->converged = !s.refused;
            break;
        }
    }
    lbfgs_free(trial);
    return s.status;
}
