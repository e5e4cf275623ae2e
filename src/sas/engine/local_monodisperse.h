/* The local monodisperse approximation: each mesh point has S at its own effective radius. */
#pragma once

#include "sas/engine/converge.h"

/* A bit for each component of the job that takes it. */
unsigned halo_local_components(const halo_model *model, const halo_job *job);

/* As halo_model_pass_values, for one job that has such a component. */
halo_status halo_local_pass(halo_model *model, halo_job *job, const halo_eval_options *options,
                            double *curve, halo_error *refusal, halo_error *err);
