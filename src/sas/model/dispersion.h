/* The distribution of one parameter, and its points where the user counts or lists them.
 * docs/scattering.md has the definitions, and axis.h the points of an integral. */
#pragma once

#include "core/dtype.h"
#include "sas/model/definition.h"

typedef enum {
    PD_GAUSSIAN,
    PD_RECTANGLE,
    PD_UNIFORM,
    PD_LOGNORMAL,
    PD_SCHULZ,
    PD_BOLTZMANN,
    PD_ARRAY
} halo_pd_type;

extern const char *const halo_pd_type_names[];

enum { PD_UNSET = -1, PD_MOST_POINTS = 1 << 20 };

typedef struct halo_dispersion {
    halo_pd_type type;
    double width;
    double nsigma;             /* or PD_UNSET */
    int count;                 /* or PD_UNSET, for the integral */
    halo_list values, weights; /* of PD_ARRAY; borrowed */
} halo_dispersion;

typedef struct halo_point {
    double x, weight;
    double share; /* the most that it can add to a curve, as a fraction; 1 if that is not known */
} halo_point;

/* Starts zeroed, and is used again from call to call. */
typedef struct halo_points {
    halo_point *at; /* the weights sum to 1 */
    size_t count, capacity;
    double total; /* what they summed to before */
    /* The weights before any point is dropped depend only on these settings, so a fit or a batch
     * that moves the centre does not compute them again. */
    halo_dispersion shaped;
    double *shape;
    size_t shape_capacity;
} halo_points;

static inline bool halo_parameter_disperses(const halo_parameter *p) {
    return p->kind == KIND_VOLUME || p->kind == KIND_ORIENTATION;
}

/* Whether the type is a distribution of ln x. */
static inline bool halo_pd_is_logarithmic(halo_pd_type type) {
    return type == PD_LOGNORMAL || type == PD_SCHULZ;
}

/* The logarithm of the density in t, which is 0 at t = 0. t is (x - c)/sigma, or for a logarithmic
 * type ln(x/c)/width. */
double halo_pd_log_density(halo_pd_type type, double width, double t);

/* How far a number of points reaches, unless _pd_nsigma says. */
double halo_pd_usual_nsigma(halo_pd_type type);

/* The sigma of a parameter with that value. */
double halo_dispersion_sigma(const halo_dispersion *d, const halo_parameter *p, double value);

static inline bool halo_dispersion_is_integral(const halo_dispersion *d, const halo_parameter *p,
                                               double value) {
    return d->count == PD_UNSET && d->width > 0 && d->type != PD_ARRAY &&
           halo_dispersion_sigma(d, p, value) > 0;
}

/* Refuses settings that do not go together. */
halo_status halo_dispersion_check(const halo_dispersion *d, const halo_parameter *p, double value,
                                  halo_error *err);

/* The points of a distribution that is a sum. For an angle, they are departures from value. */
halo_status halo_dispersion_points(const halo_dispersion *d, const halo_parameter *p, double value,
                                   halo_points *points, halo_error *err);

/* Scales the weights to sum to 1, and fails if there are none. */
halo_status halo_points_normalise(halo_points *points, const halo_parameter *p, halo_error *err);

void halo_points_free(halo_points *points);
