/* A job that takes several passes: a sum under SESANS, or one with a local structure factor. */
#pragma once

#include "sas/engine/converge.h"

bool halo_job_goes_by_terms(const halo_model *model, const halo_job *job);

/* As halo_model_pass_values, for one job of any kind. */
halo_status halo_terms_pass(halo_model *model, halo_job *job, const halo_eval_options *options,
                            double *curve, halo_error *refusal, halo_error *err);
