/* Quadrature against J0(q xi) on a panel, at a cost that does not grow with q xi. */
#pragma once

#include "numeric/panel.h"

#define HALO_HANKEL_FAR 24.0

typedef struct halo_hankel {
    double less;
    halo_panel_rule rule;
    double legendre[HALO_PANEL_ORDER][HALO_PANEL_ORDER]; /* (2n + 1) P_n at each node */
    /* What stands for cos(phase x) and sin(phase x) at the nodes. Neighbouring panels share it. */
    double phase, cosine[HALO_PANEL_ORDER], sine[HALO_PANEL_ORDER];
} halo_hankel;

void halo_hankel_init(halo_hankel *h, double less);

/* Weights of f at the panel's nodes, for the integral of (J0(q xi) - less) f(q) q dq. The panel
 * must span no more than an octave, unless it ends below q xi = HALO_HANKEL_FAR. */
void halo_hankel_weights(halo_hankel *h, double xi, halo_interval panel,
                         double weights[HALO_PANEL_ORDER]);
