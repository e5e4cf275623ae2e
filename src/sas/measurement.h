/* The rows of a data set that a fit uses, with the errors and resolution that it uses. */
#ifndef HALO_SAS_MEASUREMENT_H
#define HALO_SAS_MEASUREMENT_H

#include "sas/grid.h"

typedef struct halo_selection {
    const halo_grid *grid;
    const double *I, *dI, *shadow; /* at each point of it; the last two may be NULL */
    double qmin, qmax;
    double relative_error; /* if above 0, dI is this share of |I| */
    double dq_over_q;      /* if not negative, the resolution is a pinhole of this share of q */
} halo_selection;

typedef struct halo_measurement {
    halo_grid *grid;
    double *I, *dI;
    size_t unweighted, shadowed; /* rows in range left out for dI <= 0; rows used with shadow < 1 */
} halo_measurement;

/* The caller owns *out (halo_measurement_free). */
halo_status halo_measurement_new(const halo_selection *selection, halo_measurement **out,
                                 halo_error *err);
void halo_measurement_free(halo_measurement *measurement); /* accepts NULL */

#endif
