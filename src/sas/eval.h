/* The one entry to scattering: curves for a list of grids and parameter sets. */
#pragma once

#include "sas/multiple/multiple.h"

/* Refuses values that are out of range on any grid. */
halo_status halo_eval_check(double cutoff, const halo_multiple *multiple, halo_error *err);

/* As halo_converge, with multiple scattering and in the model's type of result. It warns of
 * settings that have no effect. */
halo_status halo_model_eval(halo_model *model, halo_job *jobs, size_t count,
                            const halo_eval_options *options, const halo_multiple *multiple,
                            halo_buffer **out, halo_error *refusal, halo_error *err);

/* The same, in the precision that the model computes in, and with no such warning. */
halo_status halo_model_compute(halo_model *model, halo_job *jobs, size_t count,
                               const halo_eval_options *options, const halo_multiple *multiple,
                               halo_buffer **out, halo_error *refusal, halo_error *err);
