#include "sas/analysis/porod.h"

#include "core/util.h"

enum { HEIGHT = HALO_TAIL_HEIGHT, BACKGROUND = HALO_TAIL_BACKGROUND, POWER = HALO_TAIL_POWER };
enum { PIVOT }; /* the q at which the law has its height */
enum { LEAST_POINTS = 8 };

#define WIDENING 1.07 /* in q, at each step */
#define MARGIN 1.5    /* the next term is too small to see, and yet not negligible, this far on */

static double law_at(const halo_law *law, double q, double *slopes) {
    double log_ratio = log(law->setting[PIVOT] / q);
    slopes[HEIGHT] = exp(law->x[POWER] * log_ratio);
    slopes[BACKGROUND] = 1;
    slopes[POWER] = law->x[HEIGHT] * slopes[HEIGHT] * log_ratio;
    return law->x[HEIGHT] * slopes[HEIGHT] + law->x[BACKGROUND];
}

/* The weak prior only keeps a flat stretch from losing the power. */
static halo_law fit_from(const halo_law_fitter *f, double power, size_t first) {
    halo_law law = {.at = law_at,
                    .setting = {f->data.q[first]},
                    .x = {[POWER] = isnan(power) ? 3.5 : power},
                    .mean = {[POWER] = 3.5},
                    .width = {INFINITY, f->data.fits_background ? INFINITY : 0},
                    .first = first,
                    .end = f->data.count};
    halo_law_fit(f, &law);
    law.width[POWER] = isnan(power) ? 3 : 0;
    halo_law_fit(f, &law);
    return law;
}

static bool stands_out(const halo_law *law) {
    halo_estimate height = halo_law_estimate(law, HEIGHT), power = halo_law_estimate(law, POWER);
    return height.value > 3 * height.sigma && power.sigma < 1 && power.value > 0;
}

/* Fringes have a spread of about 0.7 of their mean. */
static void fit_fringes(halo_law_fitter *f, double power, size_t first, double *spare,
                        halo_law *law) {
    const double *dI = f->data.dI;
    *law = fit_from(f, isnan(power) ? 4 : power, first);
    for (int turn = 0; turn < 3; turn++) {
        halo_law_curve(f, law, spare);
        for (size_t i = first; i < f->data.count; i++)
            spare[i] = hypot(dI[i], 0.7 * (spare[i] - law->x[BACKGROUND]));
        f->data.dI = spare;
        *law = fit_from(f, turn < 2 && isnan(power) ? 4 : power, first);
    }
}

bool halo_tail_fit(halo_law_fitter *f, double power, bool whole, double *spare, halo_law *law) {
    const halo_observed *data = &f->data;
    size_t count = data->count, latest = count - LEAST_POINTS, best = whole ? 0 : count;
    for (size_t first = latest; best > 0;) {
        *law = fit_from(f, power, first);
        if (!halo_chi2_is_usual(law->chi2 / halo_observed_scatter(data, first, count),
                                halo_law_freedom(law))) {
            if (count - first > 2 * (count - best) + LEAST_POINTS || first == 0)
                break; /* a few points may fail by chance */
        } else {
            best = first;
        }
        first = MIN(halo_observed_at(data, data->q[first] / WIDENING), first - 1);
    }
    double top = data->q[count - 1];
    if (best > 0 && (best == count || data->q[best] * MARGIN > top / WIDENING)) {
        fit_fringes(f, power, MIN(halo_observed_at(data, top / 2), latest), spare, law);
        return false;
    }
    *law = fit_from(f, power,
                    best > 0 ? MIN(halo_observed_at(data, data->q[best] * MARGIN), latest) : 0);
    if (best > 0 && !stands_out(law))
        *law = fit_from(f, power, best); /* the margin has left only background */
    return true;
}

halo_estimate halo_tail_constant(const halo_law *law) {
    double scale = pow(law->setting[PIVOT], law->x[POWER]);
    double slope = law->x[HEIGHT] * log(law->setting[PIVOT]);
    double variance = law->covariance[HEIGHT][HEIGHT] + 2 * slope * law->covariance[HEIGHT][POWER] +
                      slope * slope * law->covariance[POWER][POWER];
    return (halo_estimate){scale * law->x[HEIGHT], scale * sqrt(variance)};
}

static halo_status fit(halo_law_fitter *f, halo_porod *p, halo_error *err) {
    const halo_observed data = f->data;
    halo_law law;
    p->fringed = !halo_tail_fit(f, p->held_power, p->whole, p->curve, &law);
    p->power = halo_law_estimate(&law, POWER);
    if (!stands_out(&law))
        return halo_fail(err, HALO_ENUMERIC,
                         "no power law stands above the background and the noise from q = %.3g to "
                         "%.3g; expected a lower qmin, or the power or the background to be given",
                         data.q[law.first], data.q[data.count - 1]);
    p->constant = halo_tail_constant(&law);
    p->background = halo_law_estimate(&law, BACKGROUND);
    p->first = law.first;
    p->freedom = halo_law_freedom(&law);
    halo_law_curve(f, &law, p->curve);
    return HALO_OK;
}

halo_status halo_porod_fit(const halo_observed *data, halo_porod *found, halo_error *err) {
    halo_law_fitter fitter;
    halo_status status = halo_law_fitter_init(&fitter, data, 0, err);
    if (status == HALO_OK)
        status = fit(&fitter, found, err);
    halo_law_fitter_free(&fitter);
    return status;
}
