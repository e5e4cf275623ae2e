/* Multiple scattering: what a sample adds to a curve by scattering a neutron again. */
#pragma once

#include "sas/engine/converge.h"

/* Zeroed, it asks for single scattering. */
typedef struct halo_multiple {
    double probability; /* that a neutron scatters at all */
    double coverage;    /* the share of those neutrons whose orders are summed */
    double q_limit;     /* in 1/Å, about which the plane fades out; or INFINITY */
} halo_multiple;

/* Refuses values out of range, and a grid, if there is one, that they do not suit. */
halo_status halo_multiple_check(const halo_multiple *multiple, const halo_grid *grid,
                                halo_error *err);

/* The most times that a neutron is taken to scatter. */
unsigned halo_multiple_orders(const halo_multiple *multiple);

/* Surveys a job before any work is spent on it, and gives it a status, which *refusal explains. */
halo_status halo_multiple_admit(halo_model *model, halo_job *job, const halo_eval_options *options,
                                const halo_multiple *multiple, halo_error *refusal,
                                halo_error *err);

/* Adds the second and higher orders to the curve of a job that has just been computed; or gives the
 * job a failure, which *refusal explains. */
halo_status halo_multiple_add(halo_model *model, halo_job *job, const halo_eval_options *options,
                              const halo_multiple *multiple, double *curve, halo_error *refusal,
                              halo_error *err);
