/* R-hat and the effective sample size follow Vehtari, Gelman, Simpson, Carpenter and Bürkner
 * (arXiv:1903.08008), but that ranks are used as they are, not as normal scores. */
#include "optimise/mcmc/chain.h"

#include <math.h>

#include "core/util.h"

/* Each walker's two halves, one after another. */
typedef struct {
    double *values;
    size_t count, length;
    double within, overall; /* the mean variance of a half, and the estimate of the true one */
} halves;

/* Takes from each half its mean, and finds the variances. */
static void centre(halves *h) {
    double length = (double)h->length, count = (double)h->count, sum = 0, squares = 0;
    h->within = 0;
    for (double *half = h->values; half < h->values + h->count * h->length; half += h->length) {
        double mean, sigma;
        halo_moments(half, h->length, &mean, &sigma);
        for (size_t t = 0; t < h->length; t++)
            half[t] -= mean;
        h->within += sigma * sigma / count;
        sum += mean;
        squares += mean * mean;
    }
    h->overall = h->within * (length - 1) / length + (squares - sum * sum / count) / (count - 1);
}

/* Differences between the halves count as correlation at every lag. */
static double correlation(const halves *h, size_t lag) {
    double sum = 0;
    for (const double *half = h->values; half < h->values + h->count * h->length; half += h->length)
        for (size_t t = lag; t < h->length; t++)
            sum += half[t] * half[t - lag];
    return 1 - (h->within - sum / (double)(h->count * (h->length - 1))) / h->overall;
}

/* By Geyer's rule: pairs of lags are summed while they are positive, and made to fall. */
static double autocorrelation_time(const halves *h) {
    double time = -1, pair = INFINITY;
    for (size_t lag = 0; lag + 1 < h->length; lag += 2) {
        pair = fmin(pair, correlation(h, lag) + correlation(h, lag + 1));
        if (pair <= 0)
            break;
        time += 2 * pair;
    }
    return fmax(time, 1);
}

typedef struct {
    double value;
    size_t position; /* among the halves */
} draw;

/* Ties go by position, so walkers that never moved seem apart. */
static int compare_draws(const void *a, const void *b) {
    const draw *p = a, *q = b;
    if (p->value != q->value)
        return p->value < q->value ? -1 : 1;
    return p->position < q->position ? -1 : 1;
}

/* After the ranks come the tails, low and high, which hold one draw in so many. The far ones show
 * walkers that are still creeping along a ridge, long after the rest agree. */
static const size_t tails[] = {20, 20, 200, 200};

static void fill(halves *h, const draw *sorted, size_t series) {
    size_t total = h->count * h->length, tail = series ? ceil_div(total, tails[series - 1]) : 0;
    for (size_t rank = 0; rank < total; rank++)
        h->values[sorted[rank].position] = series == 0  ? (double)rank / (double)total
                                           : series % 2 ? rank < tail
                                                        : rank >= total - tail;
    centre(h);
}

halo_status halo_chain_mixing(halo_chain chain, bool verdict_only, halo_mixing *out,
                              halo_error *err) {
    *out = (halo_mixing){INFINITY, 0};
    if (chain.steps < 4)
        return HALO_OK;
    halves h = {.count = 2 * chain.walkers, .length = chain.steps / 2};
    size_t total = h.count * h.length;
    draw *draws = calloc(total, sizeof *draws + sizeof *h.values);
    if (!draws)
        return halo_fail_memory(err);
    h.values = (double *)(draws + total);
    for (size_t position = 0; position < total; position++) {
        size_t walker = position / (2 * h.length), step = position % (2 * h.length);
        draws[position] =
            (draw){chain.values[(step * chain.walkers + walker) * chain.stride], position};
    }
    qsort(draws, total, sizeof *draws, compare_draws);
    *out = (halo_mixing){1, (double)total};
    for (size_t series = 0; series <= COUNT_OF(tails); series++) {
        fill(&h, draws, series);
        out->rhat = fmax(out->rhat, sqrt(h.overall / h.within));
        if (!verdict_only || halo_mixing_converged(*out))
            out->ess = fmin(out->ess, (double)total / autocorrelation_time(&h));
    }
    free(draws);
    return HALO_OK;
}

void halo_moments(const double *values, size_t count, double *mean, double *sigma) {
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    *mean = sum / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - *mean) * (values[i] - *mean);
    *sigma = sqrt(squares / (double)MAX(count - 1, 1));
}

double halo_mean_where(const double *values, const double *keys, size_t count, double min,
                       double max) {
    double sum = 0, found = 0;
    for (size_t i = 0; i < count; i++)
        if (keys[i] >= min && keys[i] <= max) {
            sum += values[i];
            found++;
        }
    return sum / found;
}

static int compare_values(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

void halo_sort(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_values);
}

double halo_quantile(const double *sorted, size_t count, double share) {
    double position = share * (double)(count - 1);
    size_t below = (size_t)position, above = MIN(below + 1, count - 1);
    return sorted[below] + (position - (double)below) * (sorted[above] - sorted[below]);
}
