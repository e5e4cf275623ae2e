#include "sas/atoms/series.h"

#include "core/util.h"
#include "numeric/wide.h"

/* Past its turning point, J falls as Airy's function does (DLMF 10.19.8). */
double halo_order_for(double x, double error) {
    double digits = log(1 / error);
    return x + pow(3 * digits, 2.0 / 3) / 2 * cbrt(x) + digits / 6;
}

halo_series halo_series_of(double q_max, double extent, double error) {
    return (halo_series){
        .q_max = q_max, .count = (size_t)fmin(halo_order_for(q_max * extent, error) / 2 + 2, 1e15)};
}

void halo_series_place(halo_series *series, double *memory) {
    series->q = memory;
    series->weights = memory + series->count;
    for (size_t k = 0; k < series->count; k++) {
        double angle = M_PI * ((double)k + 0.5) / (double)series->count;
        series->q[k] = series->q_max * sin(angle / 2);
        series->weights[k] = k % 2 ? -sin(angle) : sin(angle);
    }
}

/* At a node itself, its term is so large that no other counts. */
HALO_FUSED static void interpolate(const halo_series *s, const double *values, const double *q,
                                   size_t count, double *out) {
    enum { RUN = 64 };
    for (size_t first = 0; first < count; first += RUN) {
        double above[RUN] = {0}, below[RUN] = {0}, tiny = 1e-40 * s->q_max * s->q_max;
        size_t length = MIN(RUN, count - first);
        for (size_t k = 0; k < s->count; k++)
            for (size_t i = 0; i < length; i++) {
                double term =
                    s->weights[k] / ((q[first + i] - s->q[k]) * (q[first + i] + s->q[k]) + tiny);
                above[i] += term * values[k];
                below[i] += term;
            }
        for (size_t i = 0; i < length; i++)
            out[first + i] = above[i] / below[i];
    }
}

void halo_series_read(const halo_series *series, const double *values, const double *q,
                      size_t count, double *out) {
    interpolate(series, values, q, count, out);
}
