/* Magnetic moments and polarised beams. docs/scattering.md has the definitions. */
#ifndef HALO_SAS_MAGNETISM_H
#define HALO_SAS_MAGNETISM_H

#include "sas/job.h"

/* From halo_model.first_magnetic on come the beam's parameters, and then those of each SLD. */
enum { BEAM_INITIAL, BEAM_FINAL, BEAM_THETA, BEAM_PHI, BEAM_PARAMETERS };
enum { MOMENT_M0, MOMENT_THETA, MOMENT_PHI, MOMENT_PARAMETERS };

extern const halo_parameter halo_beam_parameters[BEAM_PARAMETERS];
extern const halo_parameter halo_moment_parameters[MOMENT_PARAMETERS];

/* A bit for each parameter of kind sld, and for each factor that takes one. */
uint64_t halo_definition_slds(const halo_definition *def);
unsigned halo_definition_sld_factors(const halo_definition *def);

/* Whether its grid is 2D, and some SLD of the model has a moment. */
bool halo_job_is_magnetic(const halo_model *model, const halo_job *job);

/* Adds the channels and moments of a magnetic job to the workspace, if the member has an SLD. */
halo_status halo_magnetism_add(halo_model *model, const halo_job *job, size_t member, Set *set,
                               halo_error *err);

#endif
