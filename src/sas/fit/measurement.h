/* The rows of a data set that a fit uses, with the errors and resolution that it uses. */
#ifndef HALO_SAS_FIT_MEASUREMENT_H
#define HALO_SAS_FIT_MEASUREMENT_H

#include "sas/grid/grid.h"

/* Where nothing gives dI, it is this share of |I|. Data that touch or cross 0, as SESANS does,
 * would then be ruled by a few rows, so they get this share of the largest |I| throughout. */
#define HALO_ASSUMED_ERROR 0.01

typedef struct halo_selection {
    halo_grid *grid;
    const double *I, *dI, *shadow; /* at each point of it; the last two may be NULL */
    double qmin, qmax;
    /* If either is above 0, they replace dI: a share of |I| and a constant, in quadrature. */
    double relative_error, absolute_error;
    /* If set, these replace the resolution. The first two add in quadrature. */
    bool replaces_resolution;
    double dq_over_q, dq, slit_length, slit_width;
    const halo_sector *sector; /* if not NULL, it replaces the grid's */
} halo_selection;

typedef struct halo_measurement {
    halo_grid *grid; /* the selection's own, with its plans, if nothing changes it */
    double *I, *dI;
    double relative_error, absolute_error; /* as given, or as assumed */
    size_t unweighted, shadowed; /* rows in range left out for dI <= 0; rows used with shadow < 1 */
} halo_measurement;

/* The caller owns *out (halo_measurement_free). */
halo_status halo_measurement_new(const halo_selection *selection, halo_measurement **out,
                                 halo_error *err);
void halo_measurement_free(halo_measurement *measurement); /* accepts NULL */

/* The least and the greatest |q| above 0, or for SESANS of 1/(2 xi). Both are 0 if there is none.
 */
void halo_measurement_reach(const halo_measurement *measurement, double *least, double *most);

#endif
