/* The ranges of the two extensions are chosen once. Sigmas come from doing all the rest again with
 * noise added, since the tail and the background are correlated. */
#include "sas/analysis/invariant.h"

#include <string.h>

#include "core/util.h"
#include "optimise/random.h"
#include "sas/analysis/porod.h"

enum { HEIGHT, FALL }; /* the values of the start's law */
enum { IS_POROUS };
enum { LEAST_POINTS = 6, LOW_STEPS = 16, RESAMPLES = 100 };
enum { INVARIANT, CONSTANT, BACKGROUND, RATIO, VOLUME, PERIOD, VALUES };

/* What the laws themselves may be out by. The term in q^-6 leaves the constant about 3 % low. */
#define TAIL_DOUBT 0.03
#define FRINGED_DOUBT 0.15
#define START_DOUBT 0.03

typedef struct {
    halo_observed data;
    halo_law_fitter smeared, bare; /* of noisy, and of clean */
    halo_law tail, start;
    double slit;           /* its half length, or 0 */
    double *noisy, *clean; /* I with noise added; that less its background, and desmeared */
    double *spare;
    /* The integrand q^2 I, or under a slit L q I, from 0 to where the tail takes over. */
    double *q, *integrand;
    size_t count;
    double period; /* of the best curve */
} extended;

/* Guinier's, or Debye and Bueche's, whose 1/sqrt(I) is linear in q^2. */
static double start_at(const halo_law *law, double q, double *slopes) {
    double x = law->x[FALL] * q * q, root = law->setting[IS_POROUS] > 0 ? 1 / (1 + x / 2) : 1;
    slopes[HEIGHT] = law->setting[IS_POROUS] > 0 ? root * root : exp(-x);
    slopes[FALL] = -law->x[HEIGHT] * slopes[HEIGHT] * root * q * q;
    return law->x[HEIGHT] * slopes[HEIGHT];
}

/* The longest that fits, until I has fallen by half. */
static void choose_start(extended *e) {
    const halo_observed *data = &e->bare.data;
    for (size_t end = LEAST_POINTS; end == LEAST_POINTS || end <= e->tail.first; end += end / 3) {
        halo_law best;
        for (int porous = 0; porous < 2; porous++) {
            halo_law law = {.at = start_at,
                            .setting = {porous},
                            .x = {data->I[0]},
                            .width = {INFINITY, INFINITY},
                            .end = end};
            halo_law_fit(&e->bare, &law);
            if (!porous || law.chi2 < best.chi2)
                best = law;
        }
        bool usual = halo_chi2_is_usual(best.chi2 / halo_observed_scatter(data, 0, end),
                                        halo_law_freedom(&best));
        if (end > LEAST_POINTS && !(usual && fabs(best.x[FALL]) * pow(data->q[end - 1], 2) < 0.7))
            break;
        e->start = best;
    }
}

static double law_value(const halo_law *law, double q) {
    double slopes[HALO_LAW_VALUES];
    return law->at(law, q, slopes);
}

static double extended_at(const extended *e, double q) {
    const halo_observed *data = &e->data;
    size_t i = halo_observed_at(data, q);
    if (i == 0)
        return law_value(&e->start, q);
    if (i > e->tail.first)
        return law_value(&e->tail, q) - e->tail.x[HALO_TAIL_BACKGROUND];
    double share = (q - data->q[i - 1]) / (data->q[i] - data->q[i - 1]);
    return e->clean[i - 1] + share * (e->clean[i] - e->clean[i - 1]);
}

/* To first order, smearing once more changes the curve by as much again. */
static void desmear(extended *e) {
    const halo_smearing *s = &e->smeared.smearing;
    double *at_nodes = e->smeared.at_nodes;
    for (size_t node = 0; node < s->node_count; node++)
        at_nodes[node] = extended_at(e, s->nodes[node]);
    for (size_t i = 0; i <= e->tail.first; i++)
        e->clean[i] += e->clean[i] - halo_smeared(s, i, at_nodes);
}

static void extend(extended *e, bool is_first) {
    halo_law_fit(&e->smeared, &e->tail);
    for (size_t i = 0; i < e->data.count; i++)
        e->clean[i] = e->noisy[i] - e->tail.x[HALO_TAIL_BACKGROUND];
    if (is_first)
        choose_start(e);
    halo_law_fit(&e->bare, &e->start);
    if (e->data.grid->smeared && e->slit == 0) {
        desmear(e);
        halo_law_fit(&e->bare, &e->start);
    }
    e->count = LOW_STEPS + e->tail.first + 1;
    for (size_t k = 0; k < e->count; k++) {
        bool low = k < LOW_STEPS;
        double q = e->q[k] = low ? e->data.q[0] * (double)k / LOW_STEPS : e->data.q[k - LOW_STEPS];
        e->integrand[k] = q * (e->slit > 0 ? e->slit : q) *
                          (low ? law_value(&e->start, q) : e->clean[k - LOW_STEPS]);
    }
}

static double trapezoids(const extended *e, size_t count) {
    double sum = 0;
    for (size_t k = 1; k < count; k++)
        sum += (e->integrand[k] + e->integrand[k - 1]) * (e->q[k] - e->q[k - 1]) / 2;
    return sum;
}

/* L times the integral of q I_smeared is that of q^2 I min(1, L/q), which lacks K/2L. */
static double tail_beyond(const extended *e, double q) {
    double L = e->slit;
    return halo_tail_constant(&e->tail).value * (L > 0 ? (atan(L / q) / q + 1 / L) / 2 : 1 / q);
}

static double sine_integral(double x) {
    int steps = 2 * (int)ceil(2 * fmin(x, 1e4) + 1);
    double step = x / steps, sum = 1 + sin(x) / x;
    for (int k = 1; k < steps; k++)
        sum += (k % 2 ? 4 : 2) * sin(k * step) / (k * step);
    return sum * step / 3;
}

/* The integrand is linear between its points, and that is transformed exactly. */
static double transform(const extended *e, double x) {
    double end = e->q[e->count - 1], sum = e->integrand[e->count - 1] * sin(end * x) / x;
    for (size_t k = 1; k < e->count; k++) {
        double half = (e->q[k] - e->q[k - 1]) * x / 2;
        sum -= (e->integrand[k] - e->integrand[k - 1]) * sin((e->q[k] + e->q[k - 1]) * x / 2) *
               (half > 0 ? sin(half) / half : 1) / x;
    }
    return sum + tail_beyond(e, end) * (cos(end * x) - end * x * (M_PI_2 - sine_integral(end * x)));
}

/* The top of the parabola through three points about x. */
static double summit_near(const extended *e, double x) {
    double step = x / 100, before = transform(e, x - step), after = transform(e, x + step);
    return x + step * (after - before) / (2 * (2 * transform(e, x) - before - after));
}

static void correlate(extended *e, double invariant, halo_invariant *found) {
    size_t peak = LOW_STEPS;
    for (size_t k = peak; k < e->count; k++)
        peak = e->integrand[k] > e->integrand[peak] ? k : peak;
    double lowest = 0, *gamma = found->gamma;
    gamma[0] = 1;
    for (size_t k = 1; k < HALO_GAMMA_POINTS; k++) {
        found->x[k] = 4 * (2 * M_PI / e->q[peak]) * (double)k / (HALO_GAMMA_POINTS - 1);
        gamma[k] = transform(e, found->x[k]) / invariant;
    }
    for (size_t k = 1; k + 1 < HALO_GAMMA_POINTS && isnan(e->period); k++) {
        lowest = fmin(lowest, gamma[k]);
        if (lowest < -0.02 && gamma[k] > 0 && gamma[k] > gamma[k - 1] && gamma[k] >= gamma[k + 1])
            e->period = summit_near(e, found->x[k]);
    }
}

static void measure(const extended *e, double values[VALUES]) {
    values[INVARIANT] = trapezoids(e, e->count) + tail_beyond(e, e->q[e->count - 1]);
    values[CONSTANT] = halo_tail_constant(&e->tail).value;
    values[BACKGROUND] = e->tail.x[HALO_TAIL_BACKGROUND];
    values[RATIO] = values[CONSTANT] / values[INVARIANT];
    values[VOLUME] = e->slit > 0 ? NAN : 2 * M_PI * M_PI * e->start.x[HEIGHT] / values[INVARIANT];
    values[PERIOD] = isnan(e->period) ? NAN : summit_near(e, e->period);
}

static void describe(extended *e, double invariant, halo_invariant *found) {
    const halo_observed *data = &e->data;
    found->q_tail = data->q[e->tail.first];
    found->low_share = trapezoids(e, LOW_STEPS + 1) / invariant;
    found->high_share = tail_beyond(e, data->q[data->count - 1]) / invariant;
    found->steep = !(e->start.x[FALL] * data->q[0] * data->q[0] < 0.7);
    for (size_t i = 0; i < data->count; i++)
        found->curve[i] =
            i < e->start.end ? law_value(&e->start, data->q[i]) + data->I[i] - e->clean[i] : NAN;
    halo_law_curve(&e->smeared, &e->tail, found->curve);
}

static halo_status resample(extended *e, const double best[VALUES], double variance[VALUES],
                            halo_error *err) {
    halo_random random = {0};
    for (int k = 0; k < RESAMPLES; k++) {
        double values[VALUES];
        TRY(halo_task_step(e->data.task, k, RESAMPLES, err));
        for (size_t i = 0; i < e->data.count; i++)
            e->noisy[i] = e->data.I[i] + e->data.dI[i] * halo_random_normal(&random);
        extend(e, false);
        measure(e, values);
        for (size_t v = 0; v < VALUES; v++)
            variance[v] += pow(values[v] - best[v], 2) / RESAMPLES;
    }
    return HALO_OK;
}

/* A tail with fringes follows no law well enough to be judged. */
static halo_status check_power(const extended *e, halo_error *err) {
    halo_law_fitter plain = {e->data, e->smeared.smearing, e->smeared.at_nodes};
    halo_law law = e->tail;
    law.width[HALO_TAIL_POWER] = 3;
    halo_law_fit(&plain, &law);
    halo_estimate power = halo_law_estimate(&law, HALO_TAIL_POWER);
    double scatter = law.chi2 / halo_law_freedom(&law);
    if (scatter < 3 && power.value + 3 * power.sigma * sqrt(fmax(scatter, 1)) < 3 &&
        law.x[HALO_TAIL_HEIGHT] > 0)
        return halo_fail(err, HALO_ENUMERIC,
                         "the tail falls as q^-%.1f, which has no finite invariant; expected two "
                         "phases with a sharp boundary, and data that reach their q^-4",
                         power.value);
    return HALO_OK;
}

static halo_status find(extended *e, halo_invariant *found, halo_error *err) {
    double best[VALUES], variance[VALUES] = {0};
    found->fringed = !halo_tail_fit(&e->smeared, 4, false, e->spare, &e->tail);
    TRY(check_power(e, err));
    extend(e, true);
    measure(e, best);
    if (!(best[INVARIANT] > 0 && isfinite(best[INVARIANT])))
        return halo_fail(
            err, HALO_ENUMERIC,
            "the curve less its background has no invariant above 0; expected one that "
            "falls to the background, or a lower background");
    if (found->correlates) {
        correlate(e, best[INVARIANT], found);
        best[PERIOD] = e->period;
    }
    describe(e, best[INVARIANT], found);
    double doubt = found->fringed ? FRINGED_DOUBT : TAIL_DOUBT;
    double of_start = found->low_share * (found->steep ? 1 : START_DOUBT);
    double of_whole = hypot(doubt * found->high_share, of_start);
    const double doubts[VALUES] = {[INVARIANT] = of_whole,
                                   [CONSTANT] = doubt,
                                   [RATIO] = hypot(doubt * (1 - found->high_share), of_start),
                                   [VOLUME] = of_whole};
    TRY(resample(e, best, variance, err));
    halo_estimate *estimates[] = {&found->invariant, &found->constant, &found->background,
                                  &found->ratio,     &found->volume,   &found->long_period};
    for (size_t v = 0; v < VALUES; v++)
        *estimates[v] = (halo_estimate){best[v], hypot(sqrt(variance[v]), doubts[v] * best[v])};
    return HALO_OK;
}

static halo_status find_slit(const halo_observed *data, bool correlates, double *length,
                             halo_error *err) {
    *length = halo_grid_at(data->grid, GRID_SLIT_LENGTH, 0);
    for (size_t i = 0; i < data->count; i++)
        if (fabs(halo_grid_at(data->grid, GRID_SLIT_LENGTH, i) - *length) > 1e-3 * *length)
            return halo_fail(err, HALO_EINVAL,
                             "the slit's length changes at q = %g; expected one for all points",
                             data->q[i]);
    if (correlates && *length > 0)
        return halo_fail(err, HALO_EINVAL,
                         "a slit's curve has no correlation function; expected a pinhole, or none");
    return HALO_OK;
}

halo_status halo_invariant_find(const halo_observed *data, halo_invariant *found, halo_error *err) {
    size_t count = data->count, middle = count / 2;
    extended e = {.data = *data, .period = NAN};
    TRY(find_slit(data, found->correlates, &e.slit, err));
    if (!(e.noisy = calloc(5 * count + 2 * (size_t)LOW_STEPS, sizeof(double))))
        return halo_fail_memory(err);
    e.clean = e.noisy + count;
    e.spare = e.clean + count;
    e.q = e.spare + count;
    e.integrand = e.q + count + LOW_STEPS;
    memcpy(e.noisy, data->I, count * sizeof(double));
    /* Desmearing needs nodes as close as the points, or it would add noise. */
    double spacing = (data->q[middle + 2] - data->q[middle - 2]) / 4;
    double extent = e.slit > 0 ? 0 : fmin(M_PI / spacing, 2000 / data->q[count - 1]);
    halo_status status = halo_law_fitter_init(&e.smeared, data, extent, err);
    e.smeared.data.I = e.noisy;
    e.bare = (halo_law_fitter){*data, {.nodes = data->q, .node_count = count}, e.smeared.at_nodes};
    e.bare.data.I = e.clean;
    if (status == HALO_OK)
        status = find(&e, found, err);
    halo_law_fitter_free(&e.smeared);
    free(e.noisy);
    return status;
}
