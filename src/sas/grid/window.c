#include "sas/grid/window.h"

#include <math.h>

#define BELOW 2.5 /* a pinhole's window, in standard deviations */
#define ABOVE 3.0
#define BAND 0.02 /* of the point's q: left out round q' = 0 */

void halo_window_add_edges(halo_q_window *w, const double *values, size_t count) {
    for (size_t k = 0; k < count; k++) {
        double next = INFINITY;
        for (size_t i = 0; i < count; i++)
            next = values[i] > w->edges[w->edge_count - 1] ? fmin(next, values[i]) : next;
        if (isfinite(next))
            w->edges[w->edge_count++] = next;
    }
}

halo_q_window halo_window_at(const halo_grid *grid, size_t point) {
    double q = halo_grid_at(grid, GRID_Q, point);
    halo_q_window w = {q,
                       halo_grid_at(grid, GRID_DQ, point),
                       halo_grid_at(grid, GRID_SLIT_LENGTH, point),
                       halo_grid_at(grid, GRID_SLIT_WIDTH, point),
                       {0},
                       1};
    if (w.sigma > 0) {
        w.edges[0] = fmax(q - BELOW * w.sigma, BAND * q);
        /* The first is the end of what is folded over from q' < 0. */
        halo_window_add_edges(&w, (double[]){BELOW * w.sigma - q, q + ABOVE * w.sigma}, 2);
    } else {
        /* Where a circle about the origin meets a corner of the slit, or its far side. */
        double near = fabs(q - w.width), far = q + w.width, side = w.width > q ? w.length : 0;
        double corners[] = {near, side, far, hypot(near, w.length), hypot(far, w.length)};
        w.edges[0] = fmax(q - w.width, 0);
        halo_window_add_edges(&w, corners, 5);
    }
    if (w.edges[w.edge_count - 1] - w.edges[0] < 1e-9 * q) /* too narrow to change any digit */
        w = (halo_q_window){.q = q, .edges = {q}, .edge_count = 1};
    return w;
}

double halo_window_mass(const halo_q_window *w) {
    if (w->sigma == 0)
        return (w->width > 0 ? 2 * w->width : 1) * (w->length > 0 ? w->length : 1);
    double unit = M_SQRT2 * w->sigma, below = erf(BELOW / M_SQRT2);
    double own = erf(ABOVE / M_SQRT2) - erf((w->edges[0] - w->q) / unit);
    return unit / M_2_SQRTPI * (own + fmax(below - erf((w->edges[0] + w->q) / unit), 0));
}

/* The angle from the axis at which the circle of radius edge + above has that coordinate. */
static double angle_to(double coordinate, double edge, double above) {
    double size = fabs(coordinate), beyond = fmax((edge - size) + above, 0);
    return atan2(sqrt(beyond * (edge + above + size)), coordinate);
}

double halo_window_density(const halo_q_window *w, double edge, double above) {
    double r = edge + above;
    if (w->sigma > 0) {
        double t = ((edge - w->q) + above) / w->sigma, folded = (r + w->q) / w->sigma;
        return exp(-t * t / 2) + (folded < BELOW ? exp(-folded * folded / 2) : 0);
    }
    if (w->length == 0)
        return r < w->width - w->q ? 2 : 1;
    if (w->width == 0)
        return r / sqrt(((edge - w->q) + above) * (r + w->q));
    /* The length of the circle's arc within |x - q| <= width and 0 <= y <= length. */
    double from = angle_to(w->q + w->width, edge, above),
           to = angle_to(w->q - w->width, edge, above);
    double cut = angle_to(w->length, edge, above); /* y > length within this of the y axis */
    return r * (to - from - fmax(fmin(to, M_PI_2 + cut) - fmax(from, M_PI_2 - cut), 0));
}
