/* The distribution of one parameter as an evaluation uses it, with its means. */
#pragma once

#include "core/task.h"
#include "sas/model/model.h"

typedef struct halo_distribution {
    const halo_parameter *parameter; /* the model's */
    halo_points points;              /* a point's weight counts only the mesh's valid shapes */
    double number_mean;
    double volume_mean, mean_volume; /* NaN if the model has no volume */
    double lost;                     /* the share of the weight beyond the parameter's limits */
} halo_distribution;

/* The caller owns *out (halo_distribution_free). */
halo_status halo_distribution_new(halo_model *model, const halo_pars *pars, const char *name,
                                  const halo_task *task, halo_distribution **out, halo_error *err);
void halo_distribution_free(halo_distribution *distribution); /* accepts NULL */
