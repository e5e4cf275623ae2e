/* The curve extended to q = 0 and to infinity: its invariant, and its correlation function. */
#pragma once

#include "sas/analysis/observed.h"

enum { HALO_GAMMA_POINTS = 401 };

typedef struct halo_invariant {
    /* The caller fills in these. */
    bool correlates;
    double *curve; /* room for every point: the two extensions, smeared, and NaN between them */

    halo_estimate invariant, constant, background;
    halo_estimate ratio;          /* of the constant to the invariant */
    halo_estimate volume;         /* 2 pi^2 I0 over the invariant; NaN under a slit */
    double low_share, high_share; /* of the invariant, outside the data */
    double q_tail;
    bool fringed, steep; /* the tail follows no power law; the start does not level off */

    double x[HALO_GAMMA_POINTS], gamma[HALO_GAMMA_POINTS];
    halo_estimate long_period; /* NaN if there is none */
} halo_invariant;

halo_status halo_invariant_find(const halo_observed *data, halo_invariant *found, halo_error *err);
