/* p(r) is a sum of a_j (r/r_j) B((r - r_j)/h), for cubic B-splines on the knots r_j = j h, less
 * their mirror images. So p and its slope are 0 at both ends, and each term has a transform in
 * closed form: 4 pi h sinc^4(q h/2) sinc(q r_j).
 *
 * For one Dmax, the eigenvectors of the data's curvature against the prior's make every alpha
 * cheap. All is averaged over alpha and Dmax, by their evidence. */
#include "sas/analysis/pair.h"

#include <string.h>

#include "core/threads.h"
#include "core/util.h"
#include "numeric/linear.h"
#include "sas/analysis/smooth.h"

enum { LEAST_SPLINES = 50, MOST_SPLINES = 160, ALPHAS = 72, AT_ONCE = 6, FINE = 24, COARSE = 90 };
enum { RG = HALO_PAIR_POINTS, I0, BACKGROUND, DMAX, VALUES }; /* after p at each r */

#define COARSE_STEP 1.15
#define NEGLIGIBLE 16.0 /* in surprise */

typedef struct {
    double dmax, surprise, used; /* how many values the data determine */
    halo_estimate of[VALUES];
    double *curve; /* NULL in the coarse scan, which needs only the surprise */
    bool out_of_memory;
} candidate;

typedef struct {
    const halo_observed *data;
    halo_smearing smearing;
    candidate *candidates;
    double r_max;
    double *curves; /* one for each candidate of the fine scan */
} scan;

/* Of one candidate. */
typedef struct {
    halo_smooth smooth; /* its gram becomes the eigenvectors */
    double step;
    double values[MOST_SPLINES];
    double mean[MOST_SPLINES], variance[MOST_SPLINES]; /* along each eigenvector */
    double factors[MOST_SPLINES];
    double noise; /* its variance, over what dI says; at least 1 */
} posterior;

/* work has room for three values at each node. */
static void transform_splines(const halo_smearing *s, posterior *p, double *work) {
    size_t nodes = s->node_count, count = p->smooth.data->count;
    double *now = work, *before = now + nodes, *turn = before + nodes;
    for (size_t k = 0; k < nodes; k++) {
        double phase = s->nodes[k] * p->step, sinc = sin(phase / 2) / (phase / 2);
        now[k] = 4 * M_PI * p->step * pow(sinc, 4) * sin(phase) / phase;
        before[k] = 0;
        turn[k] = 2 * cos(phase);
    }
    for (size_t j = 0; j < p->smooth.n; j++) {
        for (size_t i = 0; i < count; i++)
            p->smooth.curves[j * count + i] = halo_smeared(s, i, now) / (double)(j + 1);
        for (size_t k = 0; k < nodes; k++) {
            double next = turn[k] * now[k] - before[k];
            before[k] = now[k];
            now[k] = next;
        }
    }
}

static void average_alphas(posterior *p, candidate *c) {
    const halo_smooth *s = &p->smooth;
    double along[MOST_SPLINES], alphas[ALPHAS], misfits[ALPHAS], surprises[ALPHAS], total = 0;
    for (size_t k = 0; k < s->n; k++) {
        along[k] = halo_dot(s->gram + k * s->n, s->gradient, s->n);
        p->values[k] = fmax(p->values[k], 0);
    }
    for (size_t a = 0; a < ALPHAS; a++) {
        double alpha = alphas[a] = p->values[s->n - 1] * exp(3 - 0.5 * (double)a), explained = 0;
        surprises[a] = 0;
        for (size_t k = 0; k < s->n; k++) {
            explained += along[k] * along[k] / (p->values[k] + alpha);
            surprises[a] += log(1 + p->values[k] / alpha);
        }
        misfits[a] = halo_smooth_misfit(s, explained);
        surprises[a] += s->freedom * log(misfits[a]);
        c->surprise = fmin(c->surprise, surprises[a]);
    }
    for (size_t a = 0; a < ALPHAS; a++)
        total += exp((c->surprise - surprises[a]) / 2);
    for (size_t a = 0; a < ALPHAS; a++) {
        double weight = exp((c->surprise - surprises[a]) / 2) / total;
        double noise = halo_smooth_noise(s, misfits[a]);
        p->noise += weight * noise;
        for (size_t k = 0; k < s->n && weight > 1e-9; k++) {
            double inverse = 1 / (p->values[k] + alphas[a]), mean = along[k] * inverse;
            p->mean[k] += weight * mean;
            p->variance[k] += weight * noise * inverse;
            c->used += weight * p->values[k] * inverse;
        }
    }
    c->surprise -= 2 * log(total);
}

/* Of the sum of the factors from first to end, each times its entry of row. */
static halo_estimate estimate(const posterior *p, const double *row, size_t first, size_t end) {
    halo_estimate found = {0};
    for (size_t k = 0; k < p->smooth.n; k++) {
        double part = halo_dot(p->smooth.gram + k * p->smooth.n + first, row + first, end - first);
        found.value += part * p->mean[k];
        found.sigma += part * part * p->variance[k];
    }
    found.sigma = sqrt(found.sigma);
    return found;
}

static double spline(double x) {
    return (pow(fmax(2 - fabs(x), 0), 3) - 4 * pow(fmax(1 - fabs(x), 0), 3)) / 6;
}

static void summarise(const scan *s, posterior *p, candidate *c) {
    size_t n = p->smooth.n;
    double row[MOST_SPLINES], sum = 0, moment = 0;
    for (size_t i = 0; i < HALO_PAIR_POINTS; i++) {
        double x = s->r_max * (double)i / (HALO_PAIR_POINTS - 1) / p->step;
        size_t first = (size_t)fmin(fmax(x - 2, 0), (double)n), end = MIN(first + 4, n);
        for (size_t j = first; j < end; j++)
            row[j] =
                x / (double)(j + 1) * (spline(x - (double)(j + 1)) - spline(x + (double)(j + 1)));
        c->of[i] = estimate(p, row, first, end);
    }
    for (size_t j = 0; j < n; j++) {
        for (size_t k = 0; k < n; k++)
            p->factors[j] += p->smooth.gram[k * n + j] * p->mean[k];
        sum += p->factors[j];
        moment += p->factors[j] * (double)((j + 1) * (j + 1) + 1);
        row[j] = 4 * M_PI * p->step;
    }
    c->of[I0] = estimate(p, row, 0, n);
    double rg = sqrt(moment / (2 * sum)); /* in steps */
    for (size_t j = 0; j < n; j++)
        row[j] = p->step * ((double)((j + 1) * (j + 1) + 1) - 2 * rg * rg) / (4 * sum * rg);
    c->of[RG] = (halo_estimate){rg * p->step, estimate(p, row, 0, n).sigma};
    c->of[BACKGROUND] = (halo_estimate){
        halo_smooth_background(&p->smooth, p->factors),
        hypot(estimate(p, p->smooth.means, 0, n).sigma, sqrt(p->noise / p->smooth.weight))};
    c->of[DMAX] = (halo_estimate){c->dmax, 0};
    halo_smooth_add_curve(&p->smooth, p->factors, 1, c->curve);
}

/* p is even, so its second difference at 0 is twice the first factor. And p/r^2 is as smooth near 0
 * as it is a few knots out. Otherwise a spike there would stand in for background. */
static void start_as_square(double *prior, size_t n) {
    enum { KNOTS = 5 };
    static const double taps[] = {1, -2, 1};
    prior[0] += 2 * 2 - 1;
    for (size_t first = 0; first + 2 < KNOTS; first++)
        for (size_t i = first; i < first + 3; i++)
            for (size_t j = first; j < first + 3; j++)
                prior[i * n + j] += taps[i - first] * taps[j - first] *
                                    pow(KNOTS * KNOTS / (double)((i + 1) * (j + 1)), 2);
}

/* There are enough splines to reach the highest q, if there can be. */
static void try_candidate(void *user, size_t index) {
    const scan *s = user;
    candidate *c = &s->candidates[index];
    double wanted = 0.5 * s->data->q[s->data->count - 1] * (c->curve ? s->r_max : c->dmax);
    size_t n = (size_t)fmin(fmax(wanted, LEAST_SPLINES), MOST_SPLINES);
    posterior p = {.step = c->dmax / (double)(n + 2)};
    double *work = calloc(MAX(3 * s->smearing.node_count, n * (n + HALO_EIGEN_WORK)), sizeof *work);
    c->surprise = INFINITY;
    c->out_of_memory = !work || halo_smooth_init(&p.smooth, s->data, n, NULL) != HALO_OK;
    if (!c->out_of_memory) {
        transform_splines(&s->smearing, &p, work);
        halo_smooth_project(&p.smooth);
        for (size_t k = 0; k < n * n; k++)
            work[k] = halo_smooth_prior(k / n, k % n);
        start_as_square(work, n);
        if (halo_linear_eigen(p.smooth.gram, work, n, p.values, work + n * n))
            average_alphas(&p, c);
        if (c->curve && isfinite(c->surprise))
            summarise(s, &p, c);
    }
    free(p.smooth.curves);
    free(work);
}

/* They ascend. */
static halo_status try_all(scan *s, candidate *candidates, size_t count, halo_error *err) {
    TRY(halo_task_step(s->data->task, 0, 1, err));
    s->candidates = candidates;
    s->r_max = candidates[count - 1].dmax;
    halo_smearing_free(&s->smearing);
    TRY(halo_smearing_init(&s->smearing, s->data, s->r_max, err));
    halo_threads_for(count, try_candidate, s, true);
    for (size_t k = 0; k < count; k++)
        if (candidates[k].out_of_memory)
            return halo_fail_memory(err);
    return HALO_OK;
}

static size_t best_of(const candidate *candidates, size_t count) {
    size_t best = 0;
    for (size_t k = 1; k < count; k++)
        best = candidates[k].surprise < candidates[best].surprise ? k : best;
    return best;
}

/* The evidence rises steeply up to the true Dmax, and then falls slowly. */
static halo_status bracket(scan *s, candidate *coarse, halo_interval *range, halo_error *err) {
    const halo_observed *data = s->data;
    double least = M_PI / data->q[data->count - 1];
    double most = fmin(4 * M_PI / data->q[0], 2 * MOST_SPLINES * least);
    size_t count = 0, best = 0;
    while (count == 0 || (count < COARSE && coarse[count - 1].dmax < most &&
                          (count < best + 4 ||
                           coarse[count - 1].surprise < coarse[best].surprise + NEGLIGIBLE))) {
        for (size_t k = count; k < count + AT_ONCE; k++)
            coarse[k].dmax = least * pow(COARSE_STEP, (double)k);
        TRY(try_all(s, coarse + count, AT_ONCE, err));
        best = best_of(coarse, count += AT_ONCE);
    }
    if (best == 0 || coarse[best].dmax > most / COARSE_STEP)
        return halo_fail(
            err, HALO_ENUMERIC,
            "no Dmax from %.3g to %.3g Ang fits; expected particles of a size that q "
            "from %.3g to %.3g can tell, or a qmin above what larger ones add, or dmax",
            least, most, data->q[0], data->q[data->count - 1]);
    size_t first = best, last = best;
    while (first > 0 && coarse[first].surprise < coarse[best].surprise + NEGLIGIBLE)
        first--;
    while (last + 1 < count && coarse[last].surprise < coarse[best].surprise + NEGLIGIBLE)
        last++;
    *range = (halo_interval){coarse[first].dmax, coarse[last].dmax};
    return HALO_OK;
}

static void average(const scan *s, const candidate *fine, size_t count, halo_distances *found) {
    double weights[FINE], total = 0, reach = 0;
    halo_estimate of[VALUES] = {0};
    found->surprise = fine[best_of(fine, count)].surprise;
    found->freedom = (double)(s->data->count - s->data->fits_background);
    for (size_t k = 0; k < count; k++) {
        weights[k] = exp((found->surprise - fine[k].surprise) / 2);
        total += weights[k] = weights[k] > 1e-4 ? weights[k] : 0;
    }
    for (size_t k = 0; k < count; k++) {
        weights[k] /= total;
        reach = weights[k] > 0 ? fine[k].dmax : reach;
        found->freedom -= weights[k] * fine[k].used;
        for (size_t i = 0; i < s->data->count; i++)
            found->curve[i] += weights[k] * fine[k].curve[i];
        for (size_t v = 0; v < VALUES && weights[k] > 0; v++)
            of[v].value += weights[k] * fine[k].of[v].value;
    }
    for (size_t v = 0; v < VALUES; v++) {
        for (size_t k = 0; k < count; k++)
            if (weights[k] > 0)
                of[v].sigma += weights[k] * (pow(fine[k].of[v].sigma, 2) +
                                             pow(fine[k].of[v].value - of[v].value, 2));
        of[v].sigma = sqrt(of[v].sigma);
    }
    for (size_t i = 0; i < HALO_PAIR_POINTS && (i == 0 || found->r[i - 1] < reach); i++) {
        found->r[i] = s->r_max * (double)i / (HALO_PAIR_POINTS - 1);
        found->p[i] = of[i].value;
        found->dp[i] = of[i].sigma;
        found->count = i + 1;
    }
    found->rg = of[RG];
    found->I0 = of[I0];
    found->background = of[BACKGROUND];
    found->dmax = of[DMAX];
}

static halo_status find(scan *s, candidate *candidates, halo_distances *found, halo_error *err) {
    halo_interval range = {found->held_dmax, found->held_dmax};
    size_t count = isnan(found->held_dmax) ? FINE : 1;
    if (count > 1)
        TRY(bracket(s, candidates, &range, err));
    for (size_t k = 0; k < count; k++)
        candidates[k] =
            (candidate){.dmax = range.from * pow(range.to / range.from, (double)k / (FINE - 1)),
                        .curve = s->curves + k * s->data->count};
    TRY(try_all(s, candidates, count, err));
    if (!isfinite(candidates[best_of(candidates, count)].surprise))
        return halo_fail(err, HALO_ENUMERIC,
                         "there is no p(r) for a Dmax of %.3g; expected a curve that is not flat",
                         range.to);
    average(s, candidates, count, found);
    return HALO_OK;
}

halo_status halo_distances_find(const halo_observed *data, halo_distances *found, halo_error *err) {
    TRY(halo_linear_load(err));
    scan s = {.data = data};
    candidate *candidates = calloc(COARSE, sizeof *candidates);
    s.curves = calloc(FINE * data->count, sizeof *s.curves);
    halo_status status =
        candidates && s.curves ? find(&s, candidates, found, err) : halo_fail_memory(err);
    halo_smearing_free(&s.smearing);
    free(candidates);
    free(s.curves);
    return status;
}
