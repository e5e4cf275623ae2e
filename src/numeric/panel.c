#include "numeric/panel.h"

#include <math.h>

#include "core/util.h"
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

void halo_panel_basis_init(halo_panel_basis *basis, const halo_panel_rule *r) {
    *basis = (halo_panel_basis){.order = r->order};
    for (size_t j = 0; j < r->order; j++) {
        double now = 1, before = 0;
        for (int k = 0; k < (int)r->order; k++) {
            double next = ((2 * k + 1) * r->x[j] * now - k * before) / (k + 1);
            basis->of[k][j] = (k + 0.5) * r->w[j] * now;
            before = now;
            now = next;
        }
    }
}

HALO_WIDE_VECTORS static void deposit_moments(const halo_panel_basis *basis, halo_interval panel,
                                              const double *q, const double *masses,
                                              double *weights) {
    enum { COUNT = HALO_PANEL_MOST_ORDER, QUARTER = COUNT / 4 };
    double x[COUNT], now[COUNT], before[COUNT] = {0}, shares[HALO_PANEL_ORDER] = {0};
    double stretch = 1 / (panel.to - panel.from);
    for (size_t i = 0; i < COUNT; i++) {
        x[i] = ((q[i] - panel.from) + (q[i] - panel.to)) * stretch;
        now[i] = masses[i];
    }
    for (int k = 0; k < (int)basis->order; k++) {
        double fall = k / (k + 1.0), part[QUARTER];
        for (size_t i = 0; i < QUARTER; i++)
            part[i] = (now[i] + now[i + 8]) + (now[i + 16] + now[i + 24]);
        double moment = ((part[0] + part[4]) + (part[1] + part[5])) +
                        ((part[2] + part[6]) + (part[3] + part[7]));
        for (size_t j = 0; j < HALO_PANEL_ORDER; j++)
            shares[j] += moment * basis->of[k][j];
        for (size_t i = 0; i < COUNT; i++) {
            double next = (1 + fall) * x[i] * now[i] - fall * before[i];
            before[i] = now[i];
            now[i] = next;
        }
    }
    for (size_t j = 0; j < basis->order; j++)
        weights[j] += shares[j];
}

void halo_panel_deposit_all(const halo_panel_basis *basis, halo_interval panel, const double *q,
                            const double *masses, double *weights) {
    deposit_moments(basis, panel, q, masses, weights);
}
