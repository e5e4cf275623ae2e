/* An isotropic pattern is a function of |q|. It is computed along one ray, and every pixel, or node
 * of a pixel's resolution, is read off a table of that. */
#pragma once

#include "sas/engine/converge.h"

typedef struct halo_radial_table {
    halo_storage *reals; /* kernels/sas/layout.h says what they are */
    double least, most;  /* the |q| that it serves */
} halo_radial_table;

/* Whether a job has so many nodes that a table is worth trying. */
bool halo_radial_table_pays(const halo_model *model, const halo_job *job);

/* As halo_converge, for one job. It does without a table if none reaches the tolerance cheaply. */
halo_status halo_converge_by_table(halo_model *model, halo_job *job,
                                   const halo_eval_options *options, halo_buffer **out,
                                   halo_error *refusal, halo_error *err);
