#include "sas/model/dispersion.h"

#include <math.h>

#include "core/util.h"

const char *const halo_pd_type_names[] = {"gaussian", "rectangle", "uniform", "lognormal",
                                          "schulz",   "boltzmann", "array",   NULL};

double halo_pd_log_density(halo_pd_type type, double width, double t) {
    double u = t * width;
    switch (type) {
    case PD_GAUSSIAN:
    case PD_LOGNORMAL:
        return -t * t / 2;
    case PD_SCHULZ: /* (u - expm1(u))/width^2, which cancels for a narrow one */
        return fabs(u) < 1e-3 ? -t * t / 2 * (1 + u / 3 * (1 + u / 4 * (1 + u / 5)))
                              : (u - expm1(u)) / (width * width);
    case PD_BOLTZMANN:
        return -fabs(t);
    default:
        return 0;
    }
}

double halo_pd_usual_nsigma(halo_pd_type type) {
    return type == PD_UNIFORM             ? 1
           : type == PD_RECTANGLE         ? 1.73205
           : halo_pd_is_logarithmic(type) ? 8
                                          : 3;
}

double halo_dispersion_sigma(const halo_dispersion *d, const halo_parameter *p, double value) {
    return p->kind == KIND_ORIENTATION ? d->width : d->width * fabs(value);
}

void halo_points_free(halo_points *points) {
    free(points->at);
    free(points->shape);
    *points = (halo_points){0};
}

static halo_status make_room(halo_points *points, size_t count, halo_error *err) {
    points->count = 0;
    return GROW(points->at, points->capacity, count, err);
}

static void keep_if_inside(halo_points *points, const halo_parameter *p, double x, double weight) {
    if (x >= p->min && x <= p->max && weight > 0)
        points->at[points->count++] = (halo_point){x, weight, 1};
}

/* The logarithm of the density in x, at (x - c)/sigma. */
static double log_density(const halo_dispersion *d, double deviations) {
    if (halo_pd_is_logarithmic(d->type)) {
        double u = log1p(deviations * d->width);
        return u > -INFINITY ? halo_pd_log_density(d->type, d->width, u / d->width) - u : -INFINITY;
    }
    if (d->type == PD_RECTANGLE && fabs(deviations) > sqrt(3))
        return -INFINITY;
    return halo_pd_log_density(d->type, d->width, deviations);
}

static halo_status shape_weights(const halo_dispersion *d, halo_points *points, halo_error *err) {
    const halo_dispersion *was = &points->shaped;
    if (was->type == d->type && was->count == d->count && was->nsigma == d->nsigma &&
        (was->width == d->width || !halo_pd_is_logarithmic(d->type)))
        return HALO_OK;
    TRY(GROW(points->shape, points->shape_capacity, (size_t)d->count, err));
    double top = -INFINITY;
    for (int k = 0; k < d->count; k++) {
        points->shape[k] = log_density(d, d->nsigma * (2.0 * k / (d->count - 1) - 1));
        top = fmax(top, points->shape[k]);
    }
    for (int k = 0; k < d->count; k++)
        points->shape[k] = exp(points->shape[k] - top);
    points->shaped = *d;
    return HALO_OK;
}

static halo_status even_points(halo_dispersion d, const halo_parameter *p, double centre,
                               double sigma, halo_points *points, halo_error *err) {
    if (d.nsigma == PD_UNSET || d.type == PD_UNIFORM)
        d.nsigma = halo_pd_usual_nsigma(d.type);
    TRY(make_room(points, (size_t)d.count, err));
    TRY(shape_weights(&d, points, err));
    double first = centre - d.nsigma * sigma, last = centre + d.nsigma * sigma;
    double step = (last - first) / (d.count - 1);
    for (int k = 0; k < d.count; k++) {
        double x = k == d.count - 1 ? last : first + k * step;
        if (x >= 1e-8 || !halo_pd_is_logarithmic(d.type))
            keep_if_inside(points, p, x, points->shape[k]);
    }
    return HALO_OK;
}

static halo_status given_points(const halo_dispersion *d, const halo_parameter *p,
                                halo_points *points, halo_error *err) {
    if (d->values.count == 0 || d->values.count != d->weights.count)
        return halo_fail(err, HALO_EINVAL,
                         "%s_pd_values has %zu values and %s_pd_weights %zu; expected the same "
                         "number, and at least 1",
                         p->name, d->values.count, p->name, d->weights.count);
    TRY(make_room(points, d->values.count, err));
    for (size_t k = 0; k < d->values.count; k++)
        keep_if_inside(points, p, d->values.values[k], d->weights.values[k]);
    return HALO_OK;
}

static bool is_one_point(const halo_dispersion *d, const halo_parameter *p, double value) {
    return halo_dispersion_sigma(d, p, value) == 0 || d->count == 0 || d->count == 1;
}

halo_status halo_dispersion_check(const halo_dispersion *d, const halo_parameter *p, double value,
                                  halo_error *err) {
    if (d->type != PD_ARRAY && (d->values.values || d->weights.values))
        return halo_fail(err, HALO_EINVAL,
                         "%s_pd_type is \"%s\"; expected \"array\", as values or weights are given",
                         p->name, halo_pd_type_names[d->type]);
    if (halo_pd_is_logarithmic(d->type) && !is_one_point(d, p, value) &&
        (p->kind == KIND_ORIENTATION || value <= 0))
        return halo_fail(err, HALO_EINVAL, "%s_pd_type is \"%s\", which is for positive sizes only",
                         p->name, halo_pd_type_names[d->type]);
    return HALO_OK;
}

halo_status halo_dispersion_points(const halo_dispersion *d, const halo_parameter *p, double value,
                                   halo_points *points, halo_error *err) {
    double centre = p->kind == KIND_ORIENTATION ? 0 : value;
    TRY(halo_dispersion_check(d, p, value, err));
    if (d->type == PD_ARRAY) {
        TRY(given_points(d, p, points, err));
    } else if (is_one_point(d, p, value)) {
        TRY(make_room(points, 1, err));
        points->at[points->count++] = (halo_point){centre, 1, 1};
    } else {
        TRY(even_points(*d, p, centre, halo_dispersion_sigma(d, p, value), points, err));
    }
    return halo_points_normalise(points, p, err);
}

halo_status halo_points_normalise(halo_points *points, const halo_parameter *p, halo_error *err) {
    double total = 0;
    for (size_t k = 0; k < points->count; k++)
        total += points->at[k].weight;
    if (!(total > 0 && isfinite(total)))
        return halo_fail(
            err, HALO_EINVAL,
            "the distribution of %s has no point with weight within its limits, %g to %g", p->name,
            p->min, p->max);
    points->total = total;
    double share = 1 / total;
    for (size_t k = 0; k < points->count; k++)
        points->at[k].weight *= share;
    return HALO_OK;
}
