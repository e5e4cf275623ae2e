#include "optimise/lm/jacobian.h"

#include <math.h>

double halo_typical_size(const halo_lm_problem *problem, const double *x, size_t j) {
    double size = fmax(fabs(x[j]), 0.01 * fabs(problem->start[j]));
    return size > 0 ? size : 0.01 * fmin(problem->max[j] - problem->min[j], 1);
}

void halo_jacobian_begin(halo_jacobian *jac) {
    for (size_t j = 0; j < jac->problem->n; j++)
        jac->columns[j] = (halo_difference){.floor = jac->columns[j].floor, .wanted = true};
}

static void choose_steps(const halo_lm_problem *problem, const double *x, size_t j,
                         halo_difference *c) {
    double relative = halo_is_coarse(problem) ? 1e-3 : 1e-7;
    double step = fmax(relative * halo_typical_size(problem, x, j), c->floor);
    double above = c->no_up ? 0 : problem->max[j] - x[j],
           below = c->no_down ? 0 : x[j] - problem->min[j];
    bool both = halo_is_coarse(problem) && above >= step && below >= step;
    bool upward = above >= step || above >= below;
    c->up = both || upward ? fmin(x[j] + step, problem->max[j]) - x[j] : 0;
    c->down = both || !upward ? x[j] - fmax(x[j] - step, problem->min[j]) : 0;
}

size_t halo_jacobian_ask(halo_jacobian *jac, const double *x, double *points) {
    size_t n = jac->problem->n, count = 0;
    for (size_t j = 0; j < n; j++) {
        halo_difference *c = &jac->columns[j];
        if (!c->wanted)
            continue;
        choose_steps(jac->problem, x, j, c);
        for (int side = 0; side < 2; side++) {
            double step = side ? -c->down : c->up;
            for (size_t k = 0; k < n && step != 0; k++)
                points[count * n + k] = x[k] + (k == j ? step : 0);
            count += step != 0;
        }
    }
    return count;
}

bool halo_all_finite(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

/* A refused side is not tried again. A step that is lost in the noise grows; if the residuals never
 * move, the column is zero. */
static void take_column(const halo_lm_problem *problem, halo_difference *c, const double *upper,
                        const double *lower, double *column) {
    bool up_refused = !halo_all_finite(upper, problem->m),
         down_refused = !halo_all_finite(lower, problem->m);
    double change = 0, step = c->up + c->down, noise = problem->epsilon * problem->magnitude;
    for (size_t i = 0; i < problem->m; i++) {
        double difference = up_refused || down_refused ? 0 : upper[i] - lower[i];
        change += difference * difference;
        column[i] = step > 0 ? difference / step : 0;
    }
    change = sqrt(change);
    c->no_up |= up_refused;
    c->no_down |= down_refused;
    bool clear = change > (halo_is_coarse(problem) ? 1e2 : 1e5) * noise;
    c->wanted = !clear && !(c->no_up && c->no_down) && ++c->tries < 4;
    if (c->wanted && !up_refused && !down_refused)
        c->floor = fmax(c->up, c->down) * (halo_is_coarse(problem) ? 8 : 200);
    if (!c->wanted && !clear)
        c->floor = 0;
    for (size_t i = 0; i < problem->m && change <= 4 * noise; i++)
        column[i] = 0;
}

bool halo_jacobian_tell(halo_jacobian *jac, const double *base, const double *residuals) {
    size_t m = jac->problem->m;
    bool complete = true;
    for (size_t j = 0; j < jac->problem->n; j++) {
        halo_difference *c = &jac->columns[j];
        if (!c->wanted)
            continue;
        const double *upper = c->up != 0 ? residuals : base;
        residuals += c->up != 0 ? m : 0;
        const double *lower = c->down != 0 ? residuals : base;
        residuals += c->down != 0 ? m : 0;
        take_column(jac->problem, c, upper, lower, jac->matrix + j * m);
        complete = complete && !c->wanted;
    }
    return complete;
}
