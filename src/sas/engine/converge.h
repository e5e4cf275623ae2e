/* The engine's entry: single scattering, with every integral taken to the model's tolerance. */
#pragma once

#include "array/buffer.h"
#include "core/task.h"
#include "sas/engine/job.h"

typedef struct halo_eval_options {
    double cutoff;
    const halo_task *task;
} halo_eval_options;

/* Gives the caller the curves, one after another, in a flat buffer on the model's device.
 * HALO_OK means that each job has its status; *refusal, which may be NULL, explains the first
 * that failed. */
halo_status halo_converge(halo_model *model, halo_job *jobs, size_t count,
                          const halo_eval_options *options, halo_buffer **out, halo_error *refusal,
                          halo_error *err);

/* The same, with the curves in host memory. */
halo_status halo_converge_values(halo_model *model, halo_job *jobs, size_t count,
                                 const halo_eval_options *options, double *curves,
                                 halo_error *refusal, halo_error *err);

/* Such a buffer, for the host to fill. */
halo_status halo_jobs_buffer(const halo_model *model, const halo_job *jobs, size_t count,
                             halo_buffer **out, halo_error *err);
