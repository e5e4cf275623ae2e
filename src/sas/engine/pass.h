/* Running jobs with their refinement as it stands, and S at the mean radius. */
#pragma once

#include "sas/engine/converge.h"

/* The arguments are those of halo_converge. If out is NULL no curve is computed: the jobs get
 * only their status, nodes and summaries. */
halo_status halo_model_pass(halo_model *model, halo_job *jobs, size_t count,
                            const halo_eval_options *options, halo_buffer **out,
                            halo_error *refusal, halo_error *err);

/* The same, with the curves in host memory. */
halo_status halo_model_pass_values(halo_model *model, halo_job *jobs, size_t count,
                                   const halo_eval_options *options, double *curves,
                                   halo_error *refusal, halo_error *err);
