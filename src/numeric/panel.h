/* Interpolating I(q) through the Gauss nodes of a panel of q. */
#pragma once

#include <stddef.h>

enum { HALO_PANEL_ORDER = 24, HALO_PANEL_MOST_ORDER = 32 };

typedef struct halo_interval {
    double from, to;
} halo_interval;

/* Gauss nodes on [-1, 1], with the barycentric weights that interpolate through them. */
typedef struct halo_panel_rule {
    size_t order;
    double x[HALO_PANEL_MOST_ORDER], w[HALO_PANEL_MOST_ORDER], barycentric[HALO_PANEL_MOST_ORDER];
} halo_panel_rule;

halo_panel_rule halo_panel_rule_of(size_t order);

static inline double halo_panel_node(const halo_panel_rule *r, halo_interval panel, size_t j) {
    return (panel.from + panel.to) / 2 + (panel.to - panel.from) / 2 * r->x[j];
}

/* In four chains, which vector units can follow. */
static inline double halo_dot(const double *a, const double *b, size_t count) {
    double sum[4] = {0};
    size_t fours = count - count % 4;
    for (size_t i = 0; i < fours; i += 4)
        for (size_t k = 0; k < 4; k++)
            sum[k] += a[i + k] * b[i + k];
    for (size_t i = fours; i < count; i++)
        sum[0] += a[i] * b[i];
    return (sum[0] + sum[1]) + (sum[2] + sum[3]);
}

/* The widest panel of HALO_PANEL_ORDER nodes that follows the fringes of a particle of that extent
 * to that share of their height; infinite if the extent is 0. */
double halo_panel_widest(double extent, double error);

/* Shares out a mass at q over the panel's nodes, as interpolation does. */
void halo_panel_deposit(const halo_panel_rule *r, halo_interval panel, double q, double mass,
                        double *weights);

/* Row k holds what the Legendre moment k of some masses gives to each node's weight. */
typedef struct halo_panel_basis {
    size_t order;
    double of[HALO_PANEL_ORDER][HALO_PANEL_ORDER];
} halo_panel_basis;

/* The rule has at most HALO_PANEL_ORDER nodes. */
void halo_panel_basis_init(halo_panel_basis *basis, const halo_panel_rule *r);

/* The same for HALO_PANEL_MOST_ORDER masses within the panel, with no division. */
void halo_panel_deposit_all(const halo_panel_basis *basis, halo_interval panel, const double *q,
                            const double *masses, double *weights);
