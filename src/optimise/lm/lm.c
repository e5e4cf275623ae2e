/* Moré's trust-region method (Lecture Notes in Mathematics 630, 105), on cminpack's qrfac, lmpar
 * and covar. Bounds are an active set: an unknown that the gradient holds against its bound sits
 * the step out, and a step that would cross a bound is cut short there. */
#include "optimise/lm/lm.h"

#include <cminpack.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "optimise/lm/condense_rows.h"
#include "optimise/lm/jacobian.h"
#include "optimise/lm/secant_hessian.h"

enum { WORK_VECTORS = 3, MANY_UNKNOWNS = 16 };

struct halo_lm {
    halo_lm_problem problem;
    halo_lm_state state;
    enum { AT_START, DIFFERENCING, TRYING } phase;
    halo_jacobian jacobian;
    halo_secant secant;
    bool augmented;         /* the trial in hand comes of it */
    double *points, *scale; /* scale: the greatest norm that each column has had */
    double radius, damping; /* of the trust region, in scaled units */
    bool settled,
        refused; /* the last step gained nothing; a trial since the Jacobian was refused */

    /* The columns of the moving unknowns are Q R, pivoted; projected is Q' times the residuals. */
    int moving, *which, *pivot, *pivoted; /* pivoted: the unknown of each column of R */
    double *qr, *projected;
    double predicted, step_norm; /* of the trial in hand */
    double *step, *moving_scale, *work[WORK_VECTORS];
};

static double *carve(double **memory, size_t count) { return (*memory += count) - count; }

halo_status halo_lm_new(const halo_lm_problem *problem, halo_lm **out, halo_error *err) {
    size_t n = problem->n, m = problem->m;
    halo_lm *lm = calloc(1, sizeof *lm);
    if (!lm)
        return halo_fail_memory(err);
    double *memory = lm->state.x =
        calloc(2 * m * (n + 1) + n * (4 * n + 7 + WORK_VECTORS), sizeof *memory);
    lm->which = calloc(3 * n, sizeof *lm->which);
    lm->jacobian.columns = calloc(n, sizeof *lm->jacobian.columns);
    if (!memory || !lm->which || !lm->jacobian.columns) {
        halo_lm_free(lm);
        return halo_fail_memory(err);
    }
    lm->problem = *problem;
    lm->jacobian.problem = &lm->problem;
    lm->pivot = lm->which + n;
    lm->pivoted = lm->pivot + n;
    memcpy(carve(&memory, n), problem->start, n * sizeof *memory);
    lm->state.residuals = carve(&memory, m);
    lm->projected = carve(&memory, m);
    lm->jacobian.matrix = carve(&memory, m * n);
    lm->qr = carve(&memory, m * n);
    lm->points = memcpy(carve(&memory, 2 * n * n), problem->start, n * sizeof *memory);
    lm->secant.n = n;
    lm->secant.matrix = carve(&memory, n * n);
    lm->secant.work = carve(&memory, n * n);
    lm->secant.step = carve(&memory, n);
    lm->secant.before = carve(&memory, n);
    lm->secant.across = carve(&memory, n);
    lm->scale = carve(&memory, n);
    lm->step = carve(&memory, n);
    lm->moving_scale = carve(&memory, n);
    for (int k = 0; k < WORK_VECTORS; k++)
        lm->work[k] = carve(&memory, n);
    *out = lm;
    return HALO_OK;
}

void halo_lm_free(halo_lm *lm) {
    if (!lm)
        return;
    free(lm->state.x);
    free(lm->which);
    free(lm->jacobian.columns);
    free(lm);
}

const halo_lm_state *halo_lm_progress(const halo_lm *lm) { return &lm->state; }

static double dot(const double *a, const double *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static double *column_of(const halo_lm *lm, double *matrix, size_t j) {
    return matrix + j * lm->problem.m;
}

/* Factors the first lm->moving columns of lm->qr in place, and projects the residuals. */
static void factor(halo_lm *lm) {
    size_t m = lm->problem.m;
    double *diagonal = lm->work[0];
    memcpy(lm->projected, lm->state.residuals, m * sizeof *lm->projected);
    if (lm->moving >= MANY_UNKNOWNS)
        m = halo_condense_rows(lm->qr, lm->projected, m, (size_t)lm->moving, lm->pivot);
    qrfac((int)m, lm->moving, lm->qr, (int)lm->problem.m, 1, lm->pivot, lm->moving, diagonal,
          lm->work[1], lm->work[2]);
    for (size_t k = 0; k < (size_t)lm->moving; k++) {
        double *reflector = column_of(lm, lm->qr, k);
        double along =
            reflector[k] != 0 ? dot(reflector + k, lm->projected + k, m - k) / reflector[k] : 0;
        for (size_t i = k; i < m; i++)
            lm->projected[i] -= along * reflector[i];
        reflector[k] = diagonal[k];
    }
}

static double scaled_size(const halo_lm *lm) {
    double sum = 0;
    for (size_t j = 0; j < lm->problem.n; j++)
        sum += pow(lm->scale[j] * halo_typical_size(&lm->problem, lm->state.x, j), 2);
    return sqrt(sum);
}

/* A change of chi2 that rounding could explain, or that moves no unknown by 1e-3 sigma. */
static double negligible(const halo_lm *lm) {
    double noise = lm->problem.epsilon * lm->problem.magnitude,
           mean = lm->state.chi2 / (double)lm->problem.m;
    return 1e-6 * fmin(mean, 10) + noise * (noise + sqrt(mean));
}

static double column_error(const halo_lm *lm) { return halo_is_coarse(&lm->problem) ? 1e-3 : 2e-6; }

/* No step gains any more. In f32 that may be rounding, so the Gauss-Newton step must also be under
 * a tenth of a sigma, in the directions that the columns determine. */
static halo_lm_outcome at_rest(const halo_lm *lm) {
    double gain = 0, mean = lm->state.chi2 / (double)lm->problem.m;
    for (size_t k = 0; k < (size_t)lm->moving && halo_is_coarse(&lm->problem); k++) {
        const double *r = column_of(lm, lm->qr, k);
        if (fabs(r[k]) > column_error(lm) * sqrt(dot(r, r, k + 1)))
            gain += lm->projected[k] * lm->projected[k];
    }
    return gain > 0.01 * fmax(mean, 1) ? LM_STALLED : LM_CONVERGED;
}

static double restrained(const halo_lm *lm, size_t j, double wanted) {
    const halo_lm_problem *p = &lm->problem;
    if (!p->growth || p->growth[j] == 0)
        return wanted;
    double x = lm->state.x[j], most = p->growth[j] * fmax(fabs(x), p->small[j]);
    return fmin(fmax(wanted, p->min[j] > 0 && x > p->small[j] ? x / p->growth[j] : -most), most);
}

/* A far bound is only approached: landing on one, such as a size of 0, may leave no gradient. */
static double bounded(const halo_lm *lm, size_t j, double wanted) {
    const halo_lm_problem *p = &lm->problem;
    double x = lm->state.x[j], inside = fmin(fmax(wanted, p->min[j]), p->max[j]);
    bool far = fabs(inside - x) > 0.1 * halo_typical_size(p, lm->state.x, j);
    return inside != wanted && far ? x + 0.9 * (inside - x) : inside;
}

/* Puts the step within the trust region into lm->points, and what it should gain. */
static void aim(halo_lm *lm) {
    const double *x = lm->state.x;
    lmpar(lm->moving, lm->qr, (int)lm->problem.m, lm->pivot, lm->moving_scale, lm->projected,
          lm->radius, &lm->damping, lm->step, lm->work[0], lm->work[1], lm->work[2]);
    memcpy(lm->points, x, lm->problem.n * sizeof *x);
    double norm = 0;
    for (int k = 0; k < lm->moving; k++) {
        size_t j = (size_t)lm->which[k];
        norm += pow(lm->scale[j] * lm->step[k], 2);
        lm->points[j] = bounded(lm, j, restrained(lm, j, x[j] - lm->step[k]));
        lm->step[k] = lm->points[j] - x[j];
    }
    lm->step_norm = sqrt(norm);
    lm->predicted = 0;
    for (int i = 0; i < lm->moving; i++) {
        double change = 0;
        for (int k = i; k < lm->moving; k++)
            change += column_of(lm, lm->qr, (size_t)k)[i] * lm->step[lm->pivot[k] - 1];
        lm->predicted -= change * (2 * lm->projected[i] + change);
    }
}

static void propose(halo_lm *lm) {
    lm->phase = TRYING;
    while (lm->radius > 1e-12 * scaled_size(lm)) {
        aim(lm);
        if (lm->predicted > 0)
            return;
        lm->radius = fmin(lm->radius, lm->step_norm) / 2; /* a bound spoilt the step */
    }
    lm->state.outcome = lm->refused ? LM_BLOCKED : at_rest(lm);
}

static void find_gradient(const halo_lm *lm, const double *residuals, double *gradient) {
    for (size_t j = 0; j < lm->problem.n; j++)
        gradient[j] = dot(column_of(lm, lm->jacobian.matrix, j), residuals, lm->problem.m);
}

/* Factors the columns of the unknowns that may move, and returns what Gauss-Newton would gain. */
static double linearise(halo_lm *lm) {
    const halo_lm_problem *p = &lm->problem;
    const double *x = lm->state.x, *gradient = lm->secant.before;
    lm->moving = 0;
    lm->augmented = false;
    for (size_t j = 0; j < p->n; j++) {
        const double *column = column_of(lm, lm->jacobian.matrix, j);
        double norm = sqrt(dot(column, column, p->m));
        lm->scale[j] = fmax(lm->scale[j], norm);
        if (norm == 0 || (x[j] <= p->min[j] && gradient[j] > 0) ||
            (x[j] >= p->max[j] && gradient[j] < 0))
            continue;
        memcpy(column_of(lm, lm->qr, (size_t)lm->moving), column, p->m * sizeof *column);
        lm->moving_scale[lm->moving] = lm->scale[j];
        lm->which[lm->moving++] = (int)j;
    }
    if (lm->moving > 0)
        factor(lm);
    return dot(lm->projected, lm->projected, (size_t)lm->moving);
}

static void augment(halo_lm *lm) {
    for (int k = 0; k < lm->moving; k++)
        lm->pivoted[k] = lm->which[lm->pivot[k] - 1];
    lm->augmented = halo_secant_augment(&lm->secant, lm->pivoted, (size_t)lm->moving, lm->qr,
                                        lm->problem.m, lm->projected);
}

/* The secant only speeds the way. Whether the fit has ended is for Gauss-Newton to say. */
static void take_jacobian(halo_lm *lm) {
    double *gradient = lm->step;
    find_gradient(lm, lm->state.residuals, gradient);
    if (lm->state.steps > 0)
        halo_secant_update(&lm->secant, gradient);
    memcpy(lm->secant.before, gradient, lm->problem.n * sizeof *gradient);
    double gain = linearise(lm);
    if (lm->state.steps == 0)
        lm->radius = fmax(scaled_size(lm), 0.1 * sqrt(lm->state.chi2));
    if (gain <= negligible(lm)) {
        lm->state.outcome = at_rest(lm);
    } else if (lm->settled) {
        lm->state.outcome = lm->refused ? LM_BLOCKED : at_rest(lm);
    } else if (lm->state.steps >= lm->problem.most_steps) {
        lm->state.outcome = LM_OUT_OF_STEPS;
    } else {
        lm->refused = false;
        if (lm->secant.trusted)
            augment(lm);
        propose(lm);
    }
}

static void accept(halo_lm *lm, const double *residuals, double chi2) {
    memcpy(lm->state.x, lm->points, lm->problem.n * sizeof *lm->points);
    memcpy(lm->state.residuals, residuals, lm->problem.m * sizeof *residuals);
    lm->state.chi2 = chi2;
    lm->state.started = true;
    lm->phase = DIFFERENCING;
    halo_jacobian_begin(&lm->jacobian);
}

/* The secant serves once a step gains under a fifth of chi2 (Fletcher and Xu, IMA J. Numer. Anal.
 * 7, 371), unless it foretold that gain worse. In f32, the columns are too coarse to learn from. */
static void note_step(halo_lm *lm, const double *residuals, double gain) {
    halo_secant *s = &lm->secant;
    for (size_t j = 0; j < s->n; j++)
        s->step[j] = lm->points[j] - lm->state.x[j];
    find_gradient(lm, residuals, s->across);
    double own = halo_secant_along(s, s->step), plain = lm->predicted + (lm->augmented ? own : 0);
    s->trusted = !halo_is_coarse(&lm->problem) && gain < 0.2 * lm->state.chi2 &&
                 (!lm->augmented || fabs(plain - own - gain) <= 2 * fabs(plain - gain));
}

static void judge_trial(halo_lm *lm, const double *residuals, double chi2) {
    double gain = isfinite(chi2) ? lm->state.chi2 - chi2 : -INFINITY, ratio = gain / lm->predicted;
    bool tiny = !lm->augmented && lm->predicted <= negligible(lm) && gain <= negligible(lm);
    bool cramped = ratio > 0.75 && ratio < 2 && !lm->refused; /* a longer step would gain more */
    lm->refused |= !isfinite(chi2);
    if (ratio < 0.25)
        lm->radius = fmin(lm->radius, lm->step_norm) * (ratio < -10 ? 0.2 : 0.5);
    else if (ratio > 0.75 || lm->damping == 0)
        lm->radius = 3 * lm->step_norm;
    if (ratio > 1e-4) {
        lm->settled = tiny && !cramped;
        lm->state.steps++;
        note_step(lm, residuals, gain);
        accept(lm, residuals, chi2);
    } else if (tiny) {
        lm->state.outcome = lm->refused ? LM_BLOCKED : at_rest(lm);
    } else {
        if (lm->augmented)
            linearise(lm);
        propose(lm);
    }
}

size_t halo_lm_ask(halo_lm *lm, const double **points, bool *nearby) {
    *points = lm->points;
    *nearby = lm->phase == DIFFERENCING;
    if (lm->state.outcome != LM_RUNNING)
        return 0;
    size_t count = *nearby ? halo_jacobian_ask(&lm->jacobian, lm->state.x, lm->points) : 1;
    lm->state.evaluations += count;
    return count;
}

double *halo_lm_trial(halo_lm *lm) { return lm->points; }

void halo_lm_tell(halo_lm *lm, const double *residuals) {
    if (lm->phase == DIFFERENCING) {
        if (halo_jacobian_tell(&lm->jacobian, lm->state.residuals, residuals))
            take_jacobian(lm);
        return;
    }
    double chi2 = dot(residuals, residuals, lm->problem.m);
    if (lm->phase == TRYING)
        judge_trial(lm, residuals, chi2);
    else if (isfinite(chi2))
        accept(lm, residuals, chi2);
    else
        lm->state.outcome = LM_NO_START;
}

/* Flags each unknown whose column is, within tolerance, a combination of others, and those others.
 * covar alone would give the others the small variances that they have when it is held fixed. */
static void flag_undetermined(const halo_lm *lm, double tolerance, double *flags) {
    size_t n = lm->problem.n, rank = 0;
    double *mix = lm->work[0];
    while (rank < n && fabs(column_of(lm, lm->qr, rank)[rank]) > tolerance)
        rank++;
    memset(flags, 0, n * sizeof *flags);
    for (size_t k = rank; k < n; k++) {
        flags[lm->pivot[k] - 1] = 1;
        for (size_t i = rank; i-- > 0;) {
            mix[i] = column_of(lm, lm->qr, k)[i];
            for (size_t l = i + 1; l < rank; l++)
                mix[i] -= column_of(lm, lm->qr, l)[i] * mix[l];
            mix[i] /= column_of(lm, lm->qr, i)[i];
            if (fabs(mix[i]) > sqrt(tolerance))
                flags[lm->pivot[i] - 1] = 1;
        }
    }
}

void halo_lm_covariance(halo_lm *lm, double *covariance, bool *idle) {
    size_t n = lm->problem.n, m = lm->problem.m;
    double *norms = lm->moving_scale, *undetermined = lm->step;
    for (size_t j = 0; j < n; j++) {
        const double *column = column_of(lm, lm->jacobian.matrix, j);
        norms[j] = sqrt(dot(column, column, m));
        idle[j] = norms[j] == 0;
        for (size_t i = 0; i < m; i++)
            column_of(lm, lm->qr, j)[i] = norms[j] > 0 ? column[i] / norms[j] : 0;
    }
    lm->moving = (int)n;
    factor(lm);
    double tolerance = column_error(lm);
    flag_undetermined(lm, tolerance, undetermined);
    covar((int)n, lm->qr, (int)m, lm->pivot, tolerance, lm->work[0]);
    for (size_t j = 0; j < n; j++)
        for (size_t k = 0; k < n; k++)
            covariance[j * n + k] = undetermined[j] + undetermined[k] == 0
                                        ? column_of(lm, lm->qr, j)[k] / (norms[j] * norms[k])
                                        : (j == k ? INFINITY : NAN);
}

double halo_lm_shift(halo_lm *lm, const double *residuals, size_t *which) {
    const halo_lm_problem *p = &lm->problem;
    const double *norms = lm->moving_scale, *undetermined = lm->step, *x = lm->state.x;
    double *before = lm->work[0], *after = lm->work[1], most = 0;
    find_gradient(lm, lm->state.residuals, before);
    find_gradient(lm, residuals, after);
    for (size_t j = 0; j < p->n; j++) {
        if (undetermined[j] != 0 || x[j] <= p->min[j] || x[j] >= p->max[j])
            continue;
        const double *covariance = column_of(lm, lm->qr, j); /* of columns with a norm of 1 */
        double shift = 0;
        for (size_t k = 0; k < p->n; k++)
            shift += norms[k] > 0 ? covariance[k] * (after[k] - before[k]) / norms[k] : 0;
        shift = fabs(shift) / sqrt(covariance[j]);
        if (shift > most) {
            most = shift;
            *which = j;
        }
    }
    return most;
}
