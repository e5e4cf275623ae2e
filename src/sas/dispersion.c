#include "sas/dispersion.h"

#include <math.h>
#include <stdlib.h>

#include "sas/gauss.h"

const char *const halo_pd_type_names[] = {"gaussian", "rectangle", "uniform", "lognormal",
                                          "schulz",   "boltzmann", "array",   NULL};

static bool positive_only(halo_pd_type type) { return type == PD_LOGNORMAL || type == PD_SCHULZ; }

halo_dispersion halo_dispersion_defaults(halo_pd_type type) {
    double nsigma = type == PD_UNIFORM ? 1 : type == PD_RECTANGLE ? 1.73205 : 3;
    return positive_only(type) ? (halo_dispersion){.type = type, .count = 80, .nsigma = 8}
                               : (halo_dispersion){.type = type, .count = 35, .nsigma = nsigma};
}

void halo_points_free(halo_points *points) {
    free(points->x);
    *points = (halo_points){0};
}

static halo_status make_room(halo_points *points, size_t count, halo_error *err) {
    points->count = 0;
    if (points->x && count <= points->capacity)
        return HALO_OK;
    halo_points_free(points);
    if (!(points->x = calloc(count + 1, 3 * sizeof(double))))
        return halo_fail_memory(err);
    points->w = points->x + count;
    points->shape = points->w + count;
    points->capacity = count;
    return HALO_OK;
}

static void keep_if_inside(halo_points *points, const halo_parameter *p, double x, double w) {
    if (x >= p->min && x <= p->max && w > 0) {
        points->x[points->count] = x;
        points->w[points->count++] = w;
    }
}

/* The logarithm of the density in ln(x/c), at t = ln(x/c)/width. */
static double log_density_in_log(const halo_dispersion *d, double t) {
    double u = t * d->width;
    return d->type == PD_LOGNORMAL ? -t * t / 2 : (u - expm1(u)) / (d->width * d->width);
}

/* The logarithm of the density in x, at t = (x - c)/sigma. */
static double log_density(const halo_dispersion *d, double t) {
    if (positive_only(d->type)) {
        double u = log1p(t * d->width);
        return t * d->width > -1 ? log_density_in_log(d, u / d->width) - u : -INFINITY;
    }
    if (d->type == PD_RECTANGLE && fabs(t) > sqrt(3))
        return -INFINITY;
    return d->type == PD_GAUSSIAN ? -t * t / 2 : d->type == PD_BOLTZMANN ? -fabs(t) : 0;
}

static void shape_weights(const halo_dispersion *d, halo_points *points) {
    const halo_dispersion *was = &points->shaped;
    if (was->type == d->type && was->count == d->count && was->nsigma == d->nsigma &&
        (was->width == d->width || !positive_only(d->type)))
        return;
    double top = -INFINITY;
    for (int k = 0; k < d->count; k++) {
        points->shape[k] = log_density(d, d->nsigma * (2.0 * k / (d->count - 1) - 1));
        top = fmax(top, points->shape[k]);
    }
    for (int k = 0; k < d->count; k++)
        points->shape[k] = exp(points->shape[k] - top);
    points->shaped = *d;
}

static halo_status even_points(const halo_dispersion *d, const halo_parameter *p, double centre,
                               double sigma, halo_points *points, halo_error *err) {
    TRY(make_room(points, (size_t)d->count, err));
    shape_weights(d, points);
    double first = centre - d->nsigma * sigma, last = centre + d->nsigma * sigma;
    double step = (last - first) / (d->count - 1);
    for (int k = 0; k < d->count; k++) {
        double x = k == d->count - 1 ? last : first + k * step;
        if (x >= 1e-8 || !positive_only(d->type))
            keep_if_inside(points, p, x, points->shape[k]);
    }
    return HALO_OK;
}

/* How far, in t and on one side, the density times x^power stays within exp(-drop) of its peak. */
static double reach(const halo_dispersion *d, double side, double power, double drop) {
    if (d->type == PD_UNIFORM || d->type == PD_RECTANGLE)
        return d->type == PD_UNIFORM ? 1 : sqrt(3);
    double t = 0, top = 0, now = 0;
    while (now > top - drop && t < 1000) {
        t += 0.25;
        now = positive_only(d->type) ? log_density_in_log(d, side * t) + power * t * d->width
                                     : log_density(d, t) + power * log1p(t * d->width);
        top = fmax(top, now);
    }
    return t;
}

/* Gauss rules between the kinks of the integrand, in t, out to where the tails are negligible.
 * At low q a particle counts with its volume squared, so the upper tail is weighed with x^6. */
static halo_status converging_points(const halo_dispersion *d, const halo_parameter *p,
                                     double centre, double sigma, unsigned refinement,
                                     double tolerance, halo_points *points, halo_error *err) {
    bool angle = p->kind == KIND_ORIENTATION, in_log = positive_only(d->type);
    double drop = log(1000 / tolerance) + 4 * refinement; /* a tail may hide a bright streak */
    double low = in_log ? log(fmax(p->min, 0) / centre) / d->width : (p->min - centre) / sigma;
    double high = in_log ? log(p->max / centre) / d->width : (p->max - centre) / sigma;
    low = fmax(low, -reach(d, -1, 0, drop));
    high = fmin(high, reach(d, 1, angle ? 0 : 6, drop));
    double cuts[5];
    size_t panels = 0, order = (size_t)24 << refinement;
    const double kinks[] = {angle ? -90 / sigma : NAN, d->type == PD_BOLTZMANN ? 0 : NAN,
                            angle ? 90 / sigma : NAN}; /* |cos| weighs the jitter in theta */
    cuts[0] = low;
    for (int i = 0; i < 3; i++)
        if (kinks[i] > low && kinks[i] < high)
            cuts[++panels] = kinks[i];
    cuts[++panels] = high;
    TRY(make_room(points, panels * order, err));
    for (size_t i = 0; i < panels && low < high; i++) {
        double *t = points->x + i * order, *w = points->w + i * order;
        halo_legendre_rule(order, cuts[i], cuts[i + 1], t, w);
        for (size_t k = 0; k < order; k++)
            keep_if_inside(points, p,
                           in_log ? centre * exp(t[k] * d->width) : centre + t[k] * sigma,
                           w[k] * exp(in_log ? log_density_in_log(d, t[k]) : log_density(d, t[k])));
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

bool halo_dispersion_is_auto(const halo_dispersion *d) {
    return d->count == PD_AUTO && d->width > 0 && d->type != PD_ARRAY;
}

halo_status halo_dispersion_points(const halo_dispersion *d, const halo_parameter *parameter,
                                   double value, unsigned refinement, double tolerance,
                                   halo_points *points, halo_error *err) {
    bool angle = parameter->kind == KIND_ORIENTATION;
    double centre = angle ? 0 : value, sigma = angle ? d->width : d->width * fabs(value);
    if (d->type == PD_ARRAY) {
        TRY(given_points(d, parameter, points, err));
    } else if (d->values.values || d->weights.values) {
        return halo_fail(err, HALO_EINVAL,
                         "%s_pd_type is \"%s\"; expected \"array\", as values or weights are given",
                         parameter->name, halo_pd_type_names[d->type]);
    } else if (sigma == 0 || d->count == 0 || d->count == 1) {
        TRY(make_room(points, 1, err));
        points->x[0] = centre;
        points->total = points->w[points->count++] = 1;
        return HALO_OK;
    } else if (positive_only(d->type) && centre <= 0) {
        return halo_fail(err, HALO_EINVAL, "%s_pd_type is \"%s\", which is for positive sizes only",
                         parameter->name, halo_pd_type_names[d->type]);
    } else if (d->count == PD_AUTO) {
        TRY(converging_points(d, parameter, centre, sigma, refinement, tolerance, points, err));
    } else {
        halo_dispersion full = *d, usual = halo_dispersion_defaults(d->type);
        if (full.count == PD_DEFAULT)
            full.count = usual.count;
        if (full.nsigma == PD_DEFAULT || d->type == PD_UNIFORM)
            full.nsigma = usual.nsigma;
        TRY(even_points(&full, parameter, centre, sigma, points, err));
    }
    return halo_points_normalise(points, parameter, err);
}

halo_status halo_points_normalise(halo_points *points, const halo_parameter *parameter,
                                  halo_error *err) {
    double total = 0;
    for (size_t k = 0; k < points->count; k++)
        total += points->w[k];
    if (!(total > 0 && isfinite(total)))
        return halo_fail(
            err, HALO_EINVAL,
            "the distribution of %s has no point with weight within its limits, %g to %g",
            parameter->name, parameter->min, parameter->max);
    points->total = total;
    double share = 1 / total;
    for (size_t k = 0; k < points->count; k++)
        points->w[k] *= share;
    return HALO_OK;
}
