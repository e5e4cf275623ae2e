/* Magnetic moments and polarised beams. docs/scattering.md has the definitions. */
#pragma once

#include "sas/engine/job.h"

/* Whether its grid is 2D, and some SLD of the model has a moment. */
bool halo_job_is_magnetic(const halo_model *model, const halo_job *job);

/* Adds the channels and moments of a magnetic job to the workspace, if the member has an SLD. */
halo_status halo_magnetism_add(halo_model *model, const halo_job *job, size_t member, Set *set,
                               halo_error *err);
