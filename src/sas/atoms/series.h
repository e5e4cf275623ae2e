/* A tabulated curve. I(q) is even, and holds no frequency above the particle's extent, so a
 * polynomial in q^2 through a few Chebyshev nodes gives it everywhere up to q_max. */
#pragma once

#include <stddef.h>

typedef struct halo_series {
    double q_max;
    size_t count;
    double *q, *weights; /* ascending, and barycentric */
} halo_series;

/* The order beyond which the Bessel functions of x are under the error. */
double halo_order_for(double x, double error);

/* The error is a share of the curve's largest value. */
halo_series halo_series_of(double q_max, double extent, double error);

/* Gives it its nodes, in memory for twice its count. */
void halo_series_place(halo_series *series, double *memory);

/* The curve that has those values at the nodes. */
void halo_series_read(const halo_series *series, const double *values, const double *q,
                      size_t count, double *out);
