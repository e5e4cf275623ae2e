/* A curve taken apart: each component's own, and for FORM@STRUCTURE its P, S and beta. */
#pragma once

#include "sas/engine/converge.h"

/* Curves have the grid's resolution and no background; those that do not apply are NULL. The first
 * component of a term has the term's scale, in its I and P. */
typedef struct halo_component_parts {
    double *I, *P, *S, *beta;
    double radius, volfraction;  /* that S was given */
    double volume, shell_volume; /* the means of the form factor's */
} halo_component_parts;

typedef struct halo_parts {
    double *I; /* as halo_model_eval gives it */
    halo_component_parts of[HALO_MOST_MEMBERS];
} halo_parts;

/* How many curves halo_model_parts may need room for. */
size_t halo_parts_count(const halo_model *model);

/* The curves of *out point into memory, which the caller owns. */
halo_status halo_model_parts(halo_model *model, halo_grid *grid, const halo_pars *pars,
                             const halo_eval_options *options, double *memory, halo_parts *out,
                             halo_error *err);

/* The means of F and of F^2 of a form factor alone, as halo_curve_moments describes them. */
halo_status halo_model_moments(halo_model *model, halo_job job, const halo_eval_options *options,
                               double *mean, double *square, halo_volumes *out, halo_error *err);
