#include "sas/grid/polar.h"

#include "core/util.h"

#define RIM 3.0       /* of a pixel, in standard deviations */
#define THINNEST 1e-6 /* ellipse, whose mean differs from that of a line by the square of this */

/* The edges are the radii at which a circle touches the ellipse. */
static halo_polar pixel_at(const halo_grid *grid, size_t i) {
    double q = halo_grid_length(grid, i), along = halo_grid_at(grid, GRID_DQ, i);
    double across = halo_grid_at(grid, GRID_DQ_PERP, i);
    double a = fmax(along, THINNEST * across), b = fmax(across, THINNEST * along);
    halo_polar p = {.window = {.q = q, .edges = {q}, .edge_count = 1},
                    .x = q > 0 ? halo_grid_at(grid, GRID_QX, i) / q : 1,
                    .y = q > 0 ? halo_grid_at(grid, GRID_QY, i) / q : 0,
                    .mass = 1};
    if (!(fmax(a, b) > 1e-9 * q))
        return p;
    p.along = a;
    p.across = b;
    p.mass = -2 * M_PI * a * b * expm1(-RIM * RIM / 2);
    double gap = (b - a) * (b + a);
    double aside = q * a < RIM * fabs(gap) ? b * sqrt(RIM * RIM + q * q / gap) : 0;
    p.window.edges[0] = fmax(q - RIM * a, 0);
    halo_window_add_edges(&p.window, (double[]){fabs(q - RIM * a), q + RIM * a, aside}, 3);
    return p;
}

halo_polar halo_polar_at(const halo_grid *grid, size_t point) {
    if (grid->field[GRID_QX])
        return pixel_at(grid, point);
    halo_polar p = {.window = halo_window_at(grid, point),
                    .x = cos(grid->sector.angle * M_PI / 180),
                    .y = sin(grid->sector.angle * M_PI / 180),
                    .half_angle = grid->sector.width * M_PI / 360};
    p.mass = halo_window_mass(&p.window);
    return p;
}

double halo_polar_radial(const halo_polar *p, double edge, double above) {
    return (p->along > 0 ? edge + above : halo_window_density(&p->window, edge, above)) / p->mass;
}

/* exp(-square/2) within the rim, to 1e-14, in a form that a compiler can put in vectors. */
static inline double bell(double square) {
    double x = (RIM * RIM / 2 - square) / 32, e = 1; /* from -0.14 to 0.14 */
#pragma GCC unroll 9
    for (int k = 9; k > 0; k--)
        e = 1 + x * (1.0 / k) * e;
#pragma GCC unroll 4
    for (int k = 0; k < 4; k++)
        e *= e;
    return e * exp(-RIM * RIM / 4);
}

HALO_WIDE_VECTORS static void place_nodes(const halo_polar *p, double r, halo_arc arc,
                                          const double x[HALO_ARC_NODES],
                                          halo_arc_nodes *restrict out) {
    bool pixel = p->along > 0;
    double along = pixel ? 1 / p->along : 0, across = pixel ? 1 / p->across : 0;
    double gain = pixel ? 1 : 1 / (2 * p->half_angle), gap = r - arc.side * p->window.q;
    double to_x = arc.side * p->x, to_y = arc.side * p->y;
    for (size_t j = 0; j < HALO_ARC_NODES; j++) {
        double t = arc.from + (arc.to - arc.from) * x[j], step = 2 / (1 + t * t);
        double aside = r * t * step, back = aside * t;
        double u = (gap - back) * along, v = aside * across;
        out->qx[j] = (r - back) * to_x - aside * to_y;
        out->qy[j] = (r - back) * to_y + aside * to_x;
        out->weight[j] = gain * step * bell(u * u + v * v);
    }
}

void halo_polar_angular(const halo_polar *p, double r, halo_arc arc, const double x[HALO_ARC_NODES],
                        halo_arc_nodes *restrict out) {
    place_nodes(p, r, arc, x, out);
}

/* On one side of the origin, with y = 1 - cos(angle) from 0 to 1, the ellipse is where
 * A y^2 + 2 B y + C <= 0. */
static size_t add_pixel_arcs(const halo_polar *p, double r, double side, halo_arc *arcs) {
    double q = side * p->window.q, d = r - q;
    double a = 1 / (p->along * p->along), b = 1 / (p->across * p->across);
    double A = r * r * (a - b), B = r * (r * b - d * a), C = d * d * a - RIM * RIM;
    double square = r * r * b * b - a * b * d * (r + q) + RIM * RIM * (a - b);
    double y[4] = {0, 1, 1, 1};
    if (square > 0) {
        double large = -(B + copysign(r * sqrt(square), B));
        y[1] = fmin(fmax(fmin(large / A, C / large), 0), 1);
        y[2] = fmin(fmax(fmax(large / A, C / large), 0), 1);
    }
    size_t count = 0;
    for (int k = 0; k < 3; k++) {
        double middle = (y[k] + y[k + 1]) / 2, u = d - r * middle;
        if (y[k] == y[k + 1] || u * u * a + r * r * middle * (2 - middle) * b > RIM * RIM)
            continue;
        double from = sqrt(y[k] / (2 - y[k])), to = sqrt(y[k + 1] / (2 - y[k + 1]));
        arcs[count++] = (halo_arc){side, from > 0 ? from : -to, to};
        if (from > 0)
            arcs[count++] = (halo_arc){side, -to, -from};
    }
    return count;
}

size_t halo_polar_arcs(const halo_polar *p, double r, halo_arc arcs[HALO_MOST_ARCS]) {
    if (p->along > 0) {
        size_t count = add_pixel_arcs(p, r, 1, arcs);
        return count + (p->window.edges[0] == 0 ? add_pixel_arcs(p, r, -1, arcs + count) : 0);
    }
    double front = tan(fmin(p->half_angle, M_PI_2) / 2), back = tan((M_PI - p->half_angle) / 2);
    arcs[0] = (halo_arc){1, -front, front};
    arcs[1] = (halo_arc){-1, -1, -back};
    arcs[2] = (halo_arc){-1, back, 1};
    return p->half_angle > M_PI_2 ? 3 : p->half_angle > 0;
}
