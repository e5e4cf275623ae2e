/* Gauss-Newton, with steps that are halved until they gain. */
#include "sas/analysis/law.h"

#include <string.h>

#include "core/util.h"

enum { N = HALO_LAW_VALUES, MOST_STEPS = 40, MOST_HALVINGS = 12 };

halo_status halo_law_fitter_init(halo_law_fitter *f, const halo_observed *data, double extent,
                                 halo_error *err) {
    *f = (halo_law_fitter){.data = *data};
    TRY(halo_smearing_init(&f->smearing, data, extent, err));
    f->at_nodes = calloc(MAX(f->smearing.node_count, data->count), (N + 1) * sizeof(double));
    return f->at_nodes ? HALO_OK : halo_fail_memory(err);
}

void halo_law_fitter_free(halo_law_fitter *f) {
    halo_smearing_free(&f->smearing);
    free(f->at_nodes);
}

/* Row k has the slopes in value k, and the last has I. */
static const double *row_of(const halo_law_fitter *f, size_t k) {
    return f->at_nodes + k * f->smearing.node_count;
}

static void compute(const halo_law_fitter *f, const halo_law *law) {
    const halo_smearing *s = &f->smearing;
    const unsigned *rows = s->map.rows;
    size_t from = rows ? SIZE_MAX : law->first, to = rows ? 0 : law->end;
    for (size_t i = law->first; i < law->end && rows; i++) {
        from = MIN(from, rows[3 * i]);
        to = MAX(to, rows[3 * i] + rows[3 * i + 1]);
    }
    for (size_t node = from; node < to; node++) {
        double values[N + 1] = {0};
        values[N] = law->at(law, s->nodes[node], values);
        for (size_t k = 0; k <= N; k++)
            f->at_nodes[k * s->node_count + node] = values[k];
    }
}

void halo_law_curve(const halo_law_fitter *f, const halo_law *law, double *curve) {
    compute(f, law);
    for (size_t i = law->first; i < law->end; i++)
        curve[i] = halo_smeared(&f->smearing, i, row_of(f, N));
}

/* Gauss-Jordan, in place. A held value has a row of zeros, and keeps it. */
static void invert(double a[N][N]) {
    for (size_t k = 0; k < N; k++) {
        double pivot = a[k][k] == 0 ? 0 : 1 / a[k][k];
        a[k][k] = 1;
        for (size_t j = 0; j < N; j++)
            a[k][j] *= pivot;
        for (size_t i = 0; i < N; i++) {
            double factor = i == k ? 0 : a[i][k];
            a[i][k] -= factor;
            for (size_t j = 0; j < N; j++)
                a[i][j] -= factor * a[k][j];
        }
    }
}

/* Sets chi2 and the covariance. Returns what is minimised, and half of its slope downhill. */
static double linearise(const halo_law_fitter *f, halo_law *law, double downhill[N]) {
    compute(f, law);
    memset(law->covariance, 0, sizeof law->covariance);
    memset(downhill, 0, N * sizeof *downhill);
    law->chi2 = 0;
    for (size_t i = law->first; i < law->end; i++) {
        double weight = 1 / f->data.dI[i], slopes[N];
        double residual = weight * (f->data.I[i] - halo_smeared(&f->smearing, i, row_of(f, N)));
        law->chi2 += residual * residual;
        for (size_t k = 0; k < N; k++)
            slopes[k] =
                law->width[k] > 0 ? weight * halo_smeared(&f->smearing, i, row_of(f, k)) : 0;
        for (size_t k = 0; k < N; k++) {
            downhill[k] += slopes[k] * residual;
            for (size_t j = 0; j < N; j++)
                law->covariance[k][j] += slopes[k] * slopes[j];
        }
    }
    double total = law->chi2;
    for (size_t k = 0; k < N; k++) {
        double weight = law->width[k] > 0 ? 1 / (law->width[k] * law->width[k]) : 0;
        double gap = law->mean[k] - law->x[k];
        law->covariance[k][k] += weight;
        downhill[k] += weight * gap;
        total += weight * gap * gap;
    }
    invert(law->covariance);
    return total;
}

void halo_law_fit(const halo_law_fitter *f, halo_law *law) {
    double downhill[N], total = linearise(f, law, downhill);
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        double step[N], gain = 0;
        for (size_t k = 0; k < N; k++) {
            step[k] = halo_dot(law->covariance[k], downhill, N);
            gain += step[k] * downhill[k];
        }
        if (!(gain > 1e-5))
            return;
        for (int halvings = 0;; halvings++) {
            if (halvings == MOST_HALVINGS)
                return;
            halo_law trial = *law;
            for (size_t k = 0; k < N; k++)
                trial.x[k] += ldexp(step[k], -halvings);
            double found = linearise(f, &trial, downhill);
            if (found < total) {
                total = found;
                *law = trial;
                break;
            }
        }
    }
}

double halo_law_freedom(const halo_law *law) {
    double freedom = (double)(law->end - law->first);
    for (size_t k = 0; k < N; k++)
        freedom -= isinf(law->width[k]) != 0;
    return fmax(freedom, 1);
}
