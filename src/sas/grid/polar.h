/* The resolution of any point in polar coordinates about q = 0: a range of |q|, and the arcs of
 * each circle that it weights. A model's rings and corners then lie along one coordinate, and
 * its pole at the end of the other. */
#pragma once

#include <math.h>

#include "sas/grid/window.h"

typedef struct halo_polar {
    halo_q_window window; /* of a pixel, only q and the edges */
    double along, across; /* a pixel's standard deviations, or 0 */
    double x, y;          /* the direction of its middle */
    double half_angle;    /* of a sector, in radians */
    double mass;          /* the integral of the density */
} halo_polar;

halo_polar halo_polar_at(const halo_grid *grid, size_t point);

/* The directions side (x, y) turned by 2 atan(t), for t from one number to another. */
typedef struct halo_arc {
    double side, from, to;
} halo_arc;

enum { HALO_MOST_ARCS = 8 };

/* The arcs of the circle of radius r. Those of a pixel come in mirrored pairs, if they do not cross
 * its axis. A 1D point, or a sector with no opening, has none. */
size_t halo_polar_arcs(const halo_polar *p, double r, halo_arc arcs[HALO_MOST_ARCS]);

/* The weight is the product of these two: one of r = edge + above, and one of t on an arc. */
double halo_polar_radial(const halo_polar *p, double edge, double above);

enum { HALO_ARC_NODES = 24 };

typedef struct halo_arc_nodes {
    double qx[HALO_ARC_NODES], qy[HALO_ARC_NODES], weight[HALO_ARC_NODES];
} halo_arc_nodes;

/* x has their places, from 0 to 1. */
void halo_polar_angular(const halo_polar *p, double r, halo_arc arc, const double x[HALO_ARC_NODES],
                        halo_arc_nodes *restrict out);
