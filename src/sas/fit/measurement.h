/* The rows of a data set that a fit uses, with the errors and resolution that it uses. */
#pragma once

#include "sas/grid/data.h"

/* Where nothing gives dI, it is this share of |I|. Data that touch or cross 0, as SESANS does,
 * would then be ruled by a few rows, so they get this share of the largest |I| throughout. */
#define HALO_ASSUMED_ERROR 0.01

typedef struct halo_selection {
    const halo_data *data;
    double qmin, qmax;
    /* If any is above 0, they replace dI, in quadrature: a share of |I|, a constant, and a multiple
     * of the root of |I|. */
    double relative_error, absolute_error, counting_error;
    /* If set, these replace the resolution. The first two add in quadrature. */
    bool replaces_resolution;
    double dq_over_q, dq, slit_length, slit_width;
    const halo_sector *sector; /* if not NULL, it replaces the grid's */
} halo_selection;

typedef struct halo_measurement {
    double relative_error, absolute_error; /* as given, or as assumed */
    size_t unweighted, shadowed; /* rows in range left out for dI <= 0; rows used with shadow < 1 */
    double q_least, q_most;      /* of |q| above 0, or for SESANS of 1/(2 xi); 0 if there is none */
} halo_measurement;

/* The caller owns *out, which is NULL if the data serve as they are. It shares their grid, with its
 * plans, if only the errors change. */
halo_status halo_measure(const halo_selection *selection, halo_measurement *about, halo_data **out,
                         halo_error *err);
