/* The resolution function of one 1D point, as a density in |q'|. */
#pragma once

#include "sas/grid/grid.h"

typedef struct halo_q_window {
    double q, sigma, length, width;
    /* The density is smooth from each edge to the next, and zero outside them. A slit's has a
     * square-root singularity just above an edge. With no resolution, the one edge is q. */
    double edges[6];
    size_t edge_count;
} halo_q_window;

halo_q_window halo_window_at(const halo_grid *grid, size_t point);

/* Adds those of the values that lie above the last edge, in any order. */
void halo_window_add_edges(halo_q_window *w, const double *values, size_t count);

/* The integral of the density. */
double halo_window_mass(const halo_q_window *w);

/* The density at edge + above, up to a constant factor. The two are apart to keep the digits of a
 * small distance from a singularity. */
double halo_window_density(const halo_q_window *w, double edge, double above);
