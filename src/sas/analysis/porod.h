/* The tail of a curve: I = constant q^-power + background. */
#pragma once

#include "sas/analysis/law.h"

enum { HALO_TAIL_HEIGHT, HALO_TAIL_BACKGROUND, HALO_TAIL_POWER }; /* the law's values */

/* Fits the longest tail that follows the law, or with `whole` every point. A power of NaN is free.
 * Returns false if there is no such tail. The law is then fitted to the top octave, as if its
 * fringes were noise, and f keeps those errors, which are in spare: room for every point. */
bool halo_tail_fit(halo_law_fitter *f, double power, bool whole, double *spare, halo_law *law);

halo_estimate halo_tail_constant(const halo_law *law);

typedef struct halo_porod {
    /* The caller fills in these. */
    double held_power; /* or NaN */
    bool whole;
    double *curve; /* room for every point; filled from first on */

    halo_estimate constant, power, background;
    size_t first;
    double freedom;
    bool fringed;
} halo_porod;

halo_status halo_porod_fit(const halo_observed *data, halo_porod *found, halo_error *err);
