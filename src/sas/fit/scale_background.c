#include "sas/fit/scale_background.h"

#include <math.h>

#include "core/util.h"
#include "optimise/lm/jacobian.h"

enum { SCALE, BACKGROUND, MOST_SWEEPS = 100 };

/* A part's normal equations in its two values. */
typedef struct {
    size_t unknown[2]; /* SIZE_MAX if it is not free */
    double matrix[2][2], gradient[2];
} block;

/* Of the residuals, in scale and in background. */
static void slopes_at(const halo_fit_part *part, const halo_base *base, size_t i, double slope[2]) {
    double inverse = sqrt(part->weight) / part->data->dI[i];
    slope[SCALE] = inverse * base->shape[i];
    slope[BACKGROUND] = base->grid->no_background ? 0 : inverse;
}

static block block_of(const halo_objective *o, const halo_fit_part *part, const halo_base *base,
                      const double *residuals) {
    block b = {.unknown = {SIZE_MAX, SIZE_MAX}};
    for (size_t j = 0; j < o->count; j++)
        if (part->settings[j] && o->linear[j] != 0)
            b.unknown[part->settings[j]->parameter == PARAMETER_SCALE ? SCALE : BACKGROUND] = j;
    for (size_t i = 0; i < base->grid->count; i++) {
        double slope[2];
        slopes_at(part, base, i, slope);
        for (int k = 0; k < 2; k++) {
            b.gradient[k] += slope[k] * residuals[i];
            b.matrix[k][SCALE] += slope[k] * slope[SCALE];
            b.matrix[k][BACKGROUND] += slope[k] * slope[BACKGROUND];
        }
    }
    return b;
}

static double step_of(const block *b, int k, const double *steps) {
    return b->unknown[k] == SIZE_MAX ? 0 : steps[b->unknown[k]];
}

/* Gauss-Seidel: all the scales, then all the backgrounds. No two of a kind meet in one part, so
 * each half is exact, and bounds are a clamp. Returns the gain in chi2. */
static double sweep(const halo_objective *o, const block *blocks, const double *x, double *steps,
                    int k) {
    double *gradient = steps + o->count, *curvature = gradient + o->count, gain = 0;
    for (size_t j = 0; j < o->count; j++)
        gradient[j] = curvature[j] = 0;
    for (const block *b = blocks; b < blocks + o->part_count; b++) {
        if (b->unknown[k] == SIZE_MAX)
            continue;
        gradient[b->unknown[k]] += b->gradient[k] + b->matrix[k][0] * step_of(b, 0, steps) +
                                   b->matrix[k][1] * step_of(b, 1, steps);
        curvature[b->unknown[k]] += b->matrix[k][k];
    }
    for (size_t j = 0; j < o->count; j++) {
        if (!(curvature[j] > 0))
            continue;
        double step =
            fmin(fmax(steps[j] - gradient[j] / curvature[j], o->min[j] - x[j]), o->max[j] - x[j]);
        gain += curvature[j] * (step - steps[j]) * (step - steps[j]);
        steps[j] = step;
    }
    return gain;
}

static bool is_safe(const halo_objective *o, const block *blocks, const double *x,
                    const double *steps) {
    for (const block *b = blocks; b < blocks + o->part_count; b++) {
        size_t j = b->unknown[SCALE];
        if (!isfinite(b->gradient[SCALE] + b->matrix[SCALE][SCALE]) ||
            (j != SIZE_MAX && (steps[j] <= o->min[j] - x[j] || steps[j] >= o->max[j] - x[j])))
            return false;
    }
    return true;
}

static void solve(const halo_objective *o, const halo_base *bases, block *blocks, double *steps,
                  double *x, const double *residuals) {
    for (size_t p = 0, row = 0; p < o->part_count; row += bases[p++].grid->count)
        blocks[p] = block_of(o, &o->parts[p], &bases[p], residuals + row);
    double all = 0;
    for (int s = 0; s < MOST_SWEEPS; s++) {
        double gain = sweep(o, blocks, x, steps, SCALE);
        gain += sweep(o, blocks, x, steps, BACKGROUND);
        all += gain;
        if (!(gain > fmin(1e-14 * all, 1e-6)))
            break;
    }
    if (!is_safe(o, blocks, x, steps))
        return;
    for (size_t j = 0; j < o->count; j++) {
        double to = steps[j] <= o->min[j] - x[j]   ? o->min[j]
                    : steps[j] >= o->max[j] - x[j] ? o->max[j]
                                                   : x[j] + steps[j];
        x[j] = steps[j] == 0 ? x[j] : to;
    }
}

halo_status halo_solve_linear(const halo_request *request, double *x, const halo_task *task,
                              halo_error *err) {
    const halo_objective *o = request->objective;
    if (!o->linear || !halo_all_finite(request->residuals, halo_objective_rows(o)))
        return HALO_OK;
    block *blocks = calloc(1, o->part_count * sizeof *blocks + 3 * o->count * sizeof(double));
    if (!blocks)
        return halo_fail_memory(err);
    solve(o, request->bases, blocks, (double *)(blocks + o->part_count), x, request->residuals);
    free(blocks);
    return halo_requests_answer(request, 1, task, NULL, err);
}
