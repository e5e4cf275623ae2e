/* Gauss quadrature. */
#pragma once

#include <stddef.h>

/* Positive node k (from 0, descending) of the Gauss-Legendre rule of an even order, as the angle
 * whose cosine it is. Weights over both signs sum to 2. Errors are under 1e-12, and the cost is
 * constant above order 512. */
double halo_legendre_node(size_t order, size_t k, double *weight);

/* The whole rule of an even order on [from, to], ascending. */
void halo_legendre_rule(size_t order, double from, double to, double *x, double *w);

enum { HALO_MOST_RINGS = 560 };

/* The rule of count <= HALO_MOST_RINGS radii for the weight r exp(-r^2/2) on [0, 3] and functions
 * of r^2. The weights sum to 1. */
void halo_ring_rule(size_t count, double *r, double *w);
