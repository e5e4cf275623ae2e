#include "sas/analysis/smooth.h"

#include <stdlib.h>
#include <string.h>

#include "numeric/linear.h"

halo_status halo_smooth_init(halo_smooth *s, const halo_observed *data, size_t n, halo_error *err) {
    *s = (halo_smooth){.data = data, .n = n};
    if (!(s->curves = calloc((n + 1) * data->count + n * (n + 2), sizeof(double))))
        return halo_fail_memory(err);
    s->target = s->curves + n * data->count;
    s->gram = s->target + data->count;
    s->gradient = s->gram + n * n;
    s->means = s->gradient + n;
    return HALO_OK;
}

static double centre(const halo_smooth *s, double *values) {
    const double *dI = s->data->dI;
    double mean = 0;
    for (size_t i = 0; i < s->data->count && s->data->fits_background; i++)
        mean += values[i] / (dI[i] * dI[i]);
    mean /= s->weight;
    for (size_t i = 0; i < s->data->count; i++)
        values[i] = (values[i] - mean) / dI[i];
    return mean;
}

void halo_smooth_project(halo_smooth *s) {
    size_t count = s->data->count;
    s->weight = s->data->fits_background ? 0 : INFINITY;
    for (size_t i = 0; i < count; i++)
        s->weight += 1 / (s->data->dI[i] * s->data->dI[i]);
    s->freedom = (double)(count - s->data->fits_background);
    s->mean = centre(s, memcpy(s->target, s->data->I, count * sizeof(double)));
    s->squares = halo_dot(s->target, s->target, count);
    for (size_t j = 0; j < s->n; j++) {
        s->means[j] = centre(s, s->curves + j * count);
        s->gradient[j] = halo_dot(s->curves + j * count, s->target, count);
    }
    halo_linear_gram(s->curves, count, s->n, s->gram);
}

double halo_smooth_background(const halo_smooth *s, const double *factors) {
    return s->mean - halo_dot(s->means, factors, s->n);
}

void halo_smooth_add_curve(const halo_smooth *s, const double *factors, double share,
                           double *curve) {
    size_t count = s->data->count;
    for (size_t i = 0; i < count; i++) {
        double sum = 0;
        for (size_t j = 0; j < s->n; j++)
            sum += factors[j] * s->curves[j * count + i];
        curve[i] += share * (s->mean + sum * s->data->dI[i]);
    }
}
