#include "numeric/panel.h"

#include <math.h>

#include "numeric/gauss.h"

halo_panel_rule halo_panel_rule_of(size_t order) {
    halo_panel_rule r = {.order = order};
    halo_legendre_rule(order, -1, 1, r.x, r.w);
    for (size_t j = 0; j < order; j++)
        r.barycentric[j] = (j % 2 ? -1 : 1) * sqrt((1 - r.x[j] * r.x[j]) * r.w[j]);
    return r;
}

/* Interpolating cos(phase x) on [-1, 1] through n nodes errs by about (phase/2)^n/n!. */
double halo_panel_widest(double extent, double error) {
    double phase = 2 * pow(tgamma(HALO_PANEL_ORDER + 1) * error, 1.0 / HALO_PANEL_ORDER);
    return extent > 0 ? 2 * phase / extent : INFINITY;
}

void halo_panel_deposit(const halo_panel_rule *r, halo_interval panel, double q, double mass,
                        double *weights) {
    double x = (2 * q - panel.from - panel.to) / (panel.to - panel.from);
    double share[HALO_PANEL_MOST_ORDER], total = 0;
    for (size_t j = 0; j < r->order; j++)
        share[j] = r->barycentric[j] / (x - r->x[j] + 1e-100); /* x may be a node */
    for (size_t j = 0; j < r->order; j++)
        total += share[j];
    mass /= total;
    for (size_t j = 0; j < r->order; j++)
        weights[j] += mass * share[j];
}
