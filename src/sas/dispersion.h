/* The points and weights of one dispersed parameter. docs/scattering.md has the definitions. */
#ifndef HALO_SAS_DISPERSION_H
#define HALO_SAS_DISPERSION_H

#include "core/dtype.h"
#include "sas/definition.h"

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

enum { PD_DEFAULT = -1, PD_AUTO = -2, PD_MOST_POINTS = 1 << 20 };

typedef struct halo_dispersion {
    halo_pd_type type;
    double width;
    double nsigma;             /* or PD_DEFAULT */
    int count;                 /* or PD_DEFAULT, or PD_AUTO */
    halo_list values, weights; /* of PD_ARRAY; borrowed */
} halo_dispersion;

/* Starts zeroed, and is used again from call to call. */
typedef struct halo_points {
    size_t count;
    double *x, *w; /* the weights sum to 1 */
    double total;  /* what they summed to before */
    /* The weights before any point is dropped depend only on these settings, so a fit or a batch
     * that moves the centre does not compute them again. */
    halo_dispersion shaped;
    double *shape;
    size_t capacity;
} halo_points;

static inline bool halo_parameter_disperses(const halo_parameter *p) {
    return p->kind == KIND_VOLUME || p->kind == KIND_ORIENTATION;
}

/* With the count and nsigma that PD_DEFAULT stands for. */
halo_dispersion halo_dispersion_defaults(halo_pd_type type);

/* True if the points depend on refinement. */
bool halo_dispersion_is_auto(const halo_dispersion *d);

/* For an angle, the points are departures from value. Under PD_AUTO, each step of refinement
 * doubles them, and they reach as far into the tails as tolerance needs. */
halo_status halo_dispersion_points(const halo_dispersion *d, const halo_parameter *parameter,
                                   double value, unsigned refinement, double tolerance,
                                   halo_points *points, halo_error *err);

/* Scales the weights to sum to 1, and fails if there are none. */
halo_status halo_points_normalise(halo_points *points, const halo_parameter *parameter,
                                  halo_error *err);

void halo_points_free(halo_points *points);

#endif
