#include "sas/analysis/guinier.h"

#include "core/util.h"
#include "sas/analysis/law.h"

/* With x = (q rg)^2, q^s I = I0 exp(-x/(3 - s) + c x^2 + d x^3) + excess/q^3. */
enum { I0, SQUARE, C, D, EXCESS };
enum { DIMENSIONS, MOST_X };
enum { LEAST_POINTS = 8, MOST_TURNS = 12 };

#define ALARM 4          /* sigmas */
#define LEAST_C (-0.012) /* a thin shell has -1/90, the least for a contrast of one sign */
#define VOLUME_Q_MAX 0.3 /* 1/Å, as Rambo and Tainer calibrated it */

/* The priors span real shapes. */
static const struct {
    double reach, straight_reach; /* in q rg */
    double c, c_width, d_width;
} forms[] = {
    {1.8, 1.3, 0.005, 0.02, 0.002}, {1.4, 1.0, -0.015, 0.03, 0.005}, {0.95, 0.8, -0.08, 0.1, 0.03}};

static double law_at(const halo_law *law, double q, double *slopes) {
    const double *v = law->x, s = law->setting[DIMENSIONS];
    double x = q * q * v[SQUARE], held = fmin(x, law->setting[MOST_X]);
    double power = s == 0 ? 1 : s == 1 ? 1 / q : 1 / (q * q);
    slopes[I0] = power * exp(held * held * (v[C] + v[D] * held) - x / (3 - s));
    double I = v[I0] * slopes[I0];
    slopes[SQUARE] = I * q * q * ((x == held ? x * (2 * v[C] + 3 * v[D] * x) : 0) - 1 / (3 - s));
    slopes[C] = I * held * held;
    slopes[D] = slopes[C] * held;
    slopes[EXCESS] = power / (q * q * q);
    return I + v[EXCESS] * slopes[EXCESS];
}

/* q^(s+1) I peaks where x = (3 - s)/2. The search ends where a background might take over. */
static void start(const halo_observed *data, int s, halo_law *law) {
    double peak = 0, highest = 0;
    for (size_t i = 0, span; i + 3 <= data->count; i += span) {
        double sum = 0, weights = 0;
        span = MIN(3 + i / 8, data->count - i);
        for (size_t k = i; k < i + span; k++) {
            double weight = 1 / (data->dI[k] * data->dI[k]);
            sum += weight * data->I[k] * (s > 0 ? pow(data->q[k], s) : 1);
            weights += weight;
        }
        double q = data->q[i + span / 2], I = sum / weights;
        if (I < 0.1 * law->x[I0])
            break;
        if (q * I > highest) {
            highest = q * I;
            peak = q;
            law->x[I0] = I * exp(0.5);
        }
    }
    law->x[SQUARE] = (3 - s) / (2 * peak * peak);
}

/* The range and rg settle each other. */
static bool settle(const halo_law_fitter *f, halo_law *law, double reach, bool keeps_last) {
    for (int turn = 0; turn < MOST_TURNS && law->x[SQUARE] > 0; turn++) {
        size_t end =
            keeps_last ? f->data.count : halo_observed_at(&f->data, reach / sqrt(law->x[SQUARE]));
        if (turn > MOST_TURNS / 2)
            end = MIN(end, law->end); /* or it might go round for ever */
        if (turn > 0 && end == law->end)
            break;
        if (end < law->first + LEAST_POINTS)
            return false;
        law->end = end;
        halo_law_fit(f, law);
        if (!(isfinite(law->chi2) && law->x[SQUARE] > 0 && law->x[I0] > 0))
            return false;
    }
    double reached = f->data.q[MIN(law->end, f->data.count - 1)] * sqrt(law->x[SQUARE]) / reach;
    return reached > (law->end < f->data.count ? 0.75 : 0); /* or they never agreed */
}

/* In sigmas: what an added 1/q^3 comes to. */
static double excess_of(const halo_law_fitter *f, halo_law law) {
    law.width[EXCESS] = INFINITY;
    halo_law_fit(f, &law);
    halo_estimate excess = halo_law_estimate(&law, EXCESS);
    return excess.value / excess.sigma / sqrt(fmax(law.chi2 / halo_law_freedom(&law), 1));
}

static halo_status refuse(const halo_observed *data, const char *why, halo_error *err) {
    return halo_fail(
        err, HALO_ENUMERIC,
        "there is no Guinier region from q = %.3g to %.3g: %s; expected %d or more points "
        "that level off towards q = 0, or another form",
        data->q[0], data->q[data->count - 1], why, LEAST_POINTS);
}

/* Beyond the noise, it misses the points by over a twentieth of their height. */
static bool is_far_off(const halo_observed *data, const halo_law *law) {
    double squares = 0;
    for (size_t i = law->first; i < law->end; i++)
        squares += pow(data->I[i] / data->dI[i], 2);
    return law->chi2 - 4 * halo_law_freedom(law) > squares / 400;
}

/* Returns whether the law holds from its first point on, with no sign of aggregates. */
static bool holds(const halo_law_fitter *f, halo_guinier *g, halo_law *law) {
    int s = g->dimensions;
    if (!settle(f, law, forms[s].reach, false) || is_far_off(&f->data, law))
        return false;
    double excess = excess_of(f, *law);
    halo_estimate c = halo_law_estimate(law, C);
    g->repelled = excess < -ALARM || (s == 0 && c.value + 3 * c.sigma < LEAST_C);
    return f->data.q[law->first] * sqrt(law->x[SQUARE]) < 0.55 * forms[s].reach &&
           (g->repelled || (excess < ALARM && c.value < forms[s].c + 2.5 * forms[s].c_width));
}

/* Drops first points until no aggregate shows. Each try starts from the same rg, since aggregates
 * draw the range down to their own. */
static halo_status search(const halo_law_fitter *f, halo_guinier *g, halo_law *law,
                          halo_error *err) {
    int s = g->dimensions;
    double reach = forms[s].reach;
    halo_law fresh = {.at = law_at,
                      .setting = {s, 2 * reach * reach},
                      .x = {[C] = forms[s].c},
                      .mean = {[C] = forms[s].c},
                      .width = {INFINITY, INFINITY, forms[s].c_width, forms[s].d_width}};
    start(&f->data, s, &fresh);
    fresh.end = halo_observed_at(&f->data, reach / sqrt(fresh.x[SQUARE]));
    for (; fresh.first <= fresh.end / 2; fresh.first += 1 + fresh.end / 32) {
        *law = fresh;
        if (!holds(f, g, law))
            continue;
        halo_law whole = *law;
        whole.first = 0;
        double excess = law->first > 0 ? excess_of(f, whole) : 0;
        g->aggregated = law->first > 0 && !g->repelled && excess > 0;
        bool usual = halo_chi2_is_usual(law->chi2 / 4, halo_law_freedom(law));
        if (excess > -ALARM && (usual || law->first == 0)) /* no range cures repulsion */
            return HALO_OK;
    }
    *law = fresh;
    law->first = 0;
    return refuse(&f->data,
                  "too few points lie below q = 1/rg, or strong repulsion or aggregates bend them",
                  err);
}

/* I0 over the integral of q I. In the range of the fit that is of the law, less its residuals. */
static halo_estimate correlation_volume(const halo_observed *data, const halo_law *law,
                                        const double *curve) {
    enum { STEPS = 16 };
    double slopes[HALO_LAW_VALUES], step = data->q[law->first] / STEPS, sum = 0, variance = 0;
    for (int k = 0; k < STEPS; k++)
        sum += step * (k + 0.5) * step * law_at(law, (k + 0.5) * step, slopes);
    size_t end = MAX(halo_observed_at(data, VOLUME_Q_MAX * (1 + 1e-9)), law->end);
    for (size_t i = law->first; i < end; i++) {
        double q = data->q[i], width = data->q[MIN(i + 1, end - 1)] - data->q[i - (i > law->first)];
        double I = data->I[i] + (i < law->end ? law_at(law, q, slopes) - curve[i] : 0);
        sum += q * width / 2 * I;
        variance += pow(q * width / 2 * data->dI[i], 2);
    }
    halo_estimate forward = halo_law_estimate(law, I0);
    double volume = forward.value / sum;
    return (halo_estimate){volume,
                           volume * hypot(forward.sigma / forward.value, sqrt(variance) / sum)};
}

static halo_status fit(const halo_law_fitter *f, halo_guinier *g, halo_error *err) {
    halo_law law;
    bool given = !g->curvature && g->keeps_first && g->keeps_last;
    halo_status status = search(f, g, &law, err);
    if (!given)
        TRY(status);
    if (!g->curvature) {
        law.x[C] = law.x[D] = law.width[C] = law.width[D] = 0;
        law.first = g->keeps_first ? 0 : law.first;
        if (!settle(f, &law, forms[g->dimensions].straight_reach, g->keeps_last))
            return refuse(&f->data, "too few points lie in the range, or they do not fall", err);
    }
    halo_estimate square = halo_law_estimate(&law, SQUARE);
    if (!(square.value > 3 * square.sigma))
        return refuse(&f->data, "the curve falls by no more than its noise", err);
    halo_law_curve(f, &law, g->curve);
    g->rg = (halo_estimate){sqrt(square.value), square.sigma / (2 * sqrt(square.value))};
    g->I0 = halo_law_estimate(&law, I0);
    if (g->dimensions == 0)
        g->volume = correlation_volume(&f->data, &law, g->curve);
    g->first = law.first;
    g->end = law.end;
    g->freedom = halo_law_freedom(&law);
    return HALO_OK;
}

halo_status halo_guinier_fit(const halo_observed *data, halo_guinier *found, halo_error *err) {
    halo_law_fitter fitter;
    halo_status status = halo_law_fitter_init(&fitter, data, 0, err);
    if (status == HALO_OK)
        status = fit(&fitter, found, err);
    halo_law_fitter_free(&fitter);
    return status;
}
