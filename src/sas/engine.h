/* The engine's one entry: curves for a list of grids and parameter sets. */
#ifndef HALO_SAS_ENGINE_H
#define HALO_SAS_ENGINE_H

#include "array/buffer.h"
#include "core/task.h"
#include "sas/job.h"

/* Zeroed, it asks for single scattering. */
typedef struct halo_multiple {
    double probability; /* that a neutron scatters at all */
    double coverage;    /* the share of those neutrons whose orders are summed */
    double q_limit;     /* in 1/Å, about which the plane fades out; or INFINITY */
} halo_multiple;

typedef struct halo_eval_options {
    double cutoff;
    const halo_task *task;
    halo_multiple multiple;
} halo_eval_options;

/* Refuses values that are out of range on any grid. */
halo_status halo_eval_options_check(const halo_eval_options *options, halo_error *err);

/* Gives the caller the curves, one after another, in a flat buffer on the model's device.
 * HALO_OK means that each job has its status; *refusal, which may be NULL, explains the first
 * that failed. */
halo_status halo_model_eval(halo_model *model, halo_job *jobs, size_t count,
                            const halo_eval_options *options, halo_buffer **out,
                            halo_error *refusal, halo_error *err);

/* The same, in the precision that the model computes in, and with no warning of idle settings. */
halo_status halo_model_compute(halo_model *model, halo_job *jobs, size_t count,
                               const halo_eval_options *options, halo_buffer **out,
                               halo_error *refusal, halo_error *err);

#endif
