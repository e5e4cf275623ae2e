#include "sas/analysis/sizes.h"

#include <string.h>

#include "core/threads.h"
#include "core/util.h"
#include "numeric/linear.h"
#include "optimise/random.h"
#include "sas/analysis/smooth.h"

enum { N = HALO_SIZE_BINS, ALPHAS = 31, RESAMPLES = 64, MOST_EXCHANGES = 2000 };
enum { VOLFRACTION = N, MEAN, BACKGROUND, VALUES }; /* after the bins */

typedef struct {
    double x[VALUES];
    bool is_free[N];
    size_t count;           /* of those; the others are 0 */
    double log_determinant; /* of their matrix; NaN if it failed */
} solution;

/* Solves for the free bins alone. */
static void solve_free(const halo_smooth *s, double alpha, const double *gradient,
                       solution *found) {
    double matrix[N * N], own[N];
    size_t bins[N], n = 0;
    for (size_t j = 0; j < N; j++) {
        found->x[j] = 0;
        if (found->is_free[j])
            bins[n++] = j;
    }
    for (size_t j = 0; j < n; j++) {
        own[j] = gradient[bins[j]];
        for (size_t i = j; i < n; i++)
            matrix[j * n + i] = (s ? s->gram[bins[j] * N + bins[i]] : 0) +
                                alpha * halo_smooth_prior(bins[i], bins[j]);
    }
    found->count = n;
    found->log_determinant = halo_linear_solve(matrix, n, own);
    for (size_t j = 0; j < n; j++)
        found->x[bins[j]] = own[j];
}

/* Whether a bin is below 0, or is held at 0 and would gain by rising. */
static bool is_amiss(const halo_smooth *s, double alpha, const double *gradient,
                     const solution *found, size_t j) {
    double slope = gradient[j], size = fabs(slope);
    for (size_t i = 0; i < N && !found->is_free[j]; i++) {
        double term =
            (s->gram[MIN(i, j) * N + MAX(i, j)] + alpha * halo_smooth_prior(i, j)) * found->x[i];
        slope -= term;
        size += fabs(term);
    }
    return found->is_free[j] ? found->x[j] < 0 : slope > 1e-12 * size;
}

/* Non-negative least squares from the free bins that are given, by block principal pivoting (Judice
 * and Pires, Comput. Oper. Res. 21, 587). While exchanging all that are amiss does not make them
 * fewer, only the last is exchanged, which must end. */
static void solve(const halo_smooth *s, double alpha, const double *gradient, solution *found) {
    for (size_t turn = 0, fewest = N + 1, tries = 0; turn < MOST_EXCHANGES; turn++) {
        size_t amiss[N], count = 0;
        solve_free(s, alpha, gradient, found);
        for (size_t j = 0; j < N; j++)
            if (is_amiss(s, alpha, gradient, found, j))
                amiss[count++] = j;
        if (count == 0 || isnan(found->log_determinant))
            return;
        tries = count < fewest ? 0 : tries + 1;
        fewest = MIN(fewest, count);
        for (size_t k = tries > 6 ? count - 1 : 0; k < count; k++)
            found->is_free[amiss[k]] ^= true;
    }
    found->log_determinant = NAN;
}

typedef struct {
    halo_smooth smooth;
    const double *sizes;
    double alpha, noise; /* noise is how many times dI the data scatter; at least 1 */
    solution best, samples[RESAMPLES];
} search;

static void add_moments(const search *s, solution *found) {
    found->x[VOLFRACTION] = 0;
    for (size_t j = 0; j < N; j++)
        found->x[VOLFRACTION] += found->x[j];
    found->x[MEAN] = halo_dot(found->x, s->sizes, N) / found->x[VOLFRACTION];
    found->x[BACKGROUND] = halo_smooth_background(&s->smooth, found->x);
}

/* By the evidence of the bins that are not 0. It goes from smooth to rough, over ten decades, where
 * the first is far too smooth for the total volume that the data show. */
static void choose_alpha(search *s) {
    const halo_smooth *smooth = &s->smooth;
    double along = 0, curvature = 0, least = INFINITY;
    solution now = {0};
    for (size_t j = 0; j < N; j++) {
        now.is_free[j] = true;
        along += smooth->gradient[j];
        for (size_t i = j; i < N; i++)
            curvature += (i == j ? 1 : 2) * smooth->gram[j * N + i];
    }
    double volume = N * fabs(along) / curvature;
    for (int turn = 0; turn < 3; turn++) {
        solve(smooth, 1e6 / (volume * volume), smooth->gradient, &now);
        add_moments(s, &now);
        volume = now.x[VOLFRACTION] > 0 ? now.x[VOLFRACTION] : volume;
    }
    for (int a = 0; a < ALPHAS; a++) {
        double alpha = pow(10, 9 - a / 3.0) / (volume * volume);
        solve(smooth, alpha, smooth->gradient, &now);
        solution prior = now;
        solve_free(NULL, alpha, smooth->gradient, &prior);
        double misfit = halo_smooth_misfit(smooth, halo_dot(smooth->gradient, now.x, N));
        double surprise =
            smooth->freedom * log(misfit) + now.log_determinant - prior.log_determinant;
        if (surprise > least + 40)
            break;
        if (surprise < least) {
            least = surprise;
            s->best = now;
            s->alpha = alpha;
            s->noise = sqrt(halo_smooth_noise(smooth, misfit));
        }
    }
}

/* The prior's rows get noise too, or the band would leave out the bias of smoothing. */
static void resample(void *user, size_t k) {
    search *s = user;
    const halo_smooth *smooth = &s->smooth;
    size_t count = smooth->data->count;
    halo_random random = {.seed = k};
    double gradient[N], rough[N + 2];
    for (size_t j = 0; j < N + 2; j++)
        rough[j] = s->noise * sqrt(s->alpha) * halo_random_normal(&random);
    for (size_t j = 0; j < N; j++)
        gradient[j] = smooth->gradient[j] + rough[j] - 2 * rough[j + 1] + rough[j + 2];
    for (size_t i = 0; i < count; i++) {
        double noise = s->noise * halo_random_normal(&random);
        for (size_t j = 0; j < N; j++)
            gradient[j] += noise * smooth->curves[j * count + i];
    }
    solution *sample = memcpy(&s->samples[k], &s->best, sizeof *sample);
    solve(smooth, s->alpha, gradient, sample);
    add_moments(s, sample);
    sample->x[BACKGROUND] += s->noise * halo_random_normal(&random) / sqrt(smooth->weight);
}

static halo_estimate estimate(const search *s, size_t v) {
    double sum = 0, count = 0;
    for (const solution *sample = s->samples; sample < s->samples + RESAMPLES; sample++) {
        if (isnan(sample->log_determinant + sample->x[v]))
            continue;
        sum += pow(sample->x[v] - s->best.x[v], 2);
        count++;
    }
    return (halo_estimate){s->best.x[v], sqrt(sum / count)};
}

static halo_status find(search *s, halo_sizes *found, halo_error *err) {
    const halo_observed *data = s->smooth.data;
    memcpy(s->smooth.curves, found->curves, N * data->count * sizeof(double));
    halo_smooth_project(&s->smooth);
    choose_alpha(s);
    add_moments(s, &s->best);
    TRY(halo_task_step(data->task, 1, 2, err));
    if (s->best.x[VOLFRACTION] > 0)
        halo_threads_for(RESAMPLES, resample, s, true);
    found->volfraction = estimate(s, VOLFRACTION);
    if (!(found->volfraction.value > found->volfraction.sigma))
        return halo_fail(err, HALO_ENUMERIC,
                         "the data determine no volume of these sizes; expected a contrast that is "
                         "not 0, and a min and max that their range of q can tell");
    for (size_t j = 0; j < N; j++) {
        found->volume[j] = s->best.x[j];
        found->dvolume[j] = estimate(s, j).sigma;
    }
    found->volume_mean = estimate(s, MEAN);
    found->background = estimate(s, BACKGROUND);
    found->freedom = s->smooth.freedom - fmin((double)s->best.count, s->smooth.freedom) / 2;
    halo_smooth_add_curve(&s->smooth, s->best.x, 1, found->curve);
    return HALO_OK;
}

halo_status halo_sizes_find(const halo_observed *data, halo_sizes *found, halo_error *err) {
    TRY(halo_linear_load(err));
    search *s = calloc(1, sizeof *s);
    if (!s)
        return halo_fail_memory(err);
    s->sizes = found->sizes;
    halo_status status = halo_smooth_init(&s->smooth, data, N, err);
    if (status == HALO_OK)
        status = find(s, found, err);
    free(s->smooth.curves);
    free(s);
    return status;
}
