/* The distribution of one parameter as an evaluation uses it, with its means. */
#ifndef HALO_SAS_HISTOGRAM_H
#define HALO_SAS_HISTOGRAM_H

#include "core/task.h"
#include "sas/model.h"

typedef struct halo_histogram {
    const halo_parameter *parameter; /* the model's */
    halo_points points;              /* a point's weight counts only the mesh's valid shapes */
    double number_mean;
    double volume_mean, mean_volume; /* NaN if the model has no volume */
    double lost;                     /* the share of the weight beyond the parameter's limits */
} halo_histogram;

/* The caller owns *out (halo_histogram_free). */
halo_status halo_histogram_new(halo_model *model, const halo_pars *pars, const char *name,
                               const halo_task *task, halo_histogram **out, halo_error *err);
void halo_histogram_free(halo_histogram *histogram); /* accepts NULL */

#endif
