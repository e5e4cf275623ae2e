/* The amounts of some molecules, none below 0, that with a flat background fit a curve best. */
#pragma once

#include "sas/atoms/molecule.h"
#include "sas/grid/data.h"

enum { HALO_MOST_STATES = 8, HALO_MOST_MIXED = 5000 };

typedef struct halo_mixer halo_mixer;

/* Tabulates each molecule, and keeps none. The caller frees *out, also on failure. */
halo_status halo_mixer_new(halo_molecule *const *molecules, size_t count, const halo_data *data,
                           const halo_task *task, halo_mixer **out, halo_error *err);
void halo_mixer_free(halo_mixer *mix); /* accepts NULL */

size_t halo_mixer_points(const halo_mixer *mix);
size_t halo_mixer_count(const halo_mixer *mix);

/* Over the chosen ones, at those parameters of the solvent. Gives their amounts, as volume
 * fractions, and (curve - I)/dI; returns the background. */
double halo_mixer_solve(halo_mixer *mix, const double *parameters, const size_t *chosen,
                        size_t count, double *amounts, double *residuals);

typedef struct halo_subset {
    double chi2;
    size_t count, members[HALO_MOST_STATES]; /* ascending */
} halo_subset;

/* The best subsets of at most so many states, in which each has an amount. It tries them all while
 * that is cheap, and then grows the best. *count is the room in out, and then how many it holds. */
halo_status halo_mixer_subsets(halo_mixer *mix, const double *parameters, size_t states,
                               const halo_task *task, halo_subset *out, size_t *count,
                               halo_error *err);
