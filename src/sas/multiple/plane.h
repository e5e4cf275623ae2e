/* The detector plane of one job, over which multiple scattering convolves I with itself.
 *
 * With T the integral of I, and g the Fourier transform of I/T, what is added to I is T times the
 * inverse transform of the series m g^2/2! + m^2 g^3/3! + ... */
#pragma once

#include <complex.h>

#include "numeric/panel.h"
#include "sas/engine/converge.h"
#include "sas/grid/resolution.h"

typedef struct halo_plane {
    halo_model *model;
    const halo_job *job;
    halo_eval_options options;
    double mean; /* m, the mean number of times that a neutron scatters */
    unsigned orders;
    double q_limit;         /* or 0 */
    double extent;          /* the highest frequency in I, in Å, if it is band_limited */
    bool band_limited;      /* and there is no q_limit */
    halo_fineness fineness; /* of the job's resolution */
    double q_min, q_max;    /* of all that the resolution takes in */
} halo_plane;

/* Beyond this many times a limit on q, I has faded to under 1e-17 of itself. */
#define HALO_FADE_END 1.75

/* I over the plane, on the nodes of one level of refinement. */
typedef struct halo_sampling {
    unsigned level;
    double *values;
    double total, squares; /* the integrals of I and I^2 */
} halo_sampling;

/* There are two methods, of two steps each. The first fills in a sampling, and the caller frees its
 * values, also on failure. The second may overwrite them, and gives what is added at the job's
 * points. HALO_ERANGE means that the level needs too many nodes. */
halo_status halo_radial_sample(const halo_plane *p, halo_sampling *s, halo_error *err);
halo_status halo_radial_convolve(const halo_plane *p, halo_sampling *s, double *added,
                                 halo_error *err);
halo_status halo_lattice_sample(const halo_plane *p, halo_sampling *s, halo_error *err);
halo_status halo_lattice_convolve(const halo_plane *p, halo_sampling *s, double *added,
                                  halo_error *err);

/* Fills in the fields of the plane from extent on. */
halo_status halo_plane_survey(halo_plane *p, halo_error *err);

/* I at bare points, with no background, and faded out about q_limit unless that is 0. */
halo_status halo_plane_evaluate(const halo_plane *p, halo_grid *points, double q_limit,
                                double *values, halo_error *err);

static inline double complex halo_plane_series(const halo_plane *p, double complex g) {
    double complex sum = 0;
    for (unsigned k = p->orders; k > 1; k--)
        sum = p->mean / k * g * (1 + sum);
    return g * sum;
}

/* How far rounding may move what is added at that |q|. */
double halo_plane_noise(const halo_plane *p, const halo_sampling *s, double q);

/* A function of the plane at the job's points, with their resolution. In 1D qy is 0. */
typedef double (*halo_plane_function)(const void *user, double qx, double qy);
halo_status halo_plane_measure(const halo_plane *p, halo_plane_function pattern, const void *user,
                               double *out, halo_error *err);
