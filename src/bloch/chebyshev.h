/* The Chebyshev series of exp(i t A) for each tile: how many steps and terms, and their
 * coefficients. */
#pragma once

#include "bloch/tiles.h"

/* The host's half of the table (kernels/bloch/layout.h). */
typedef struct halo_chebyshev {
    Tile *tiles; /* with all but their couplings */
    double *reals;
    size_t real_count, real_capacity;
    size_t steps, most_terms;
    bool real; /* so is every term */
} halo_chebyshev;

/* For count tiles from first, and a state that has been checked. The caller frees *out, even after
 * a failure. */
halo_status halo_chebyshev_make(const halo_pattern *pattern, const halo_crystal_state *state,
                                size_t first, size_t count, halo_chebyshev *out, halo_error *err);
void halo_chebyshev_free(halo_chebyshev *series);
