/* Far from 0, J0(x) is a smooth amplitude times a wave. The amplitude is interpolated along with f,
 * and the wave is integrated exactly against the interpolant, as in Filon's method. */
#include "numeric/hankel.h"

#include <math.h>
#include <stdbool.h>

enum { ORDER = HALO_PANEL_ORDER };

#define FAR HALO_HANKEL_FAR

/* The terms of Hankel's expansion that err by under 1e-13 from x >= FAR on. */
static int far_terms(double x) { return x > 1200 ? 3 : x > 120 ? 6 : 14; }

void halo_hankel_init(halo_hankel *h, double less) {
    *h = (halo_hankel){.less = less, .rule = halo_panel_rule_of(ORDER), .phase = -1};
    for (int j = 0; j < ORDER; j++) {
        double before = 0, p = 1;
        for (int n = 0; n < ORDER; n++) {
            h->legendre[n][j] = (2 * n + 1) * p;
            double next = (h->legendre[n][j] * h->rule.x[j] - n * before) / (n + 1);
            before = p;
            p = next;
        }
    }
}

/* The series keeps the digits that the difference would lose. */
static double j0_less_one(double x) {
    if (x > 2)
        return j0(x) - 1;
    double sum = 0;
#pragma GCC unroll 11
    for (int k = 11; k > 0; k--)
        sum = x * x * (-0.25 / (k * k)) * (1 + sum);
    return sum;
}

/* The Gauss rule follows a slow wave as it is. Of a faster one it gets the first ORDER terms of
 * exp(i phase x) = sum (2n + 1) i^n j_n(phase) P_n(x), since the interpolant is orthogonal to the
 * rest. Above a phase of 12, the upward recurrence for j_n errs by under 1e-12. */
static void set_phase(halo_hankel *h, double phase) {
    bool slow = phase <= FAR / 2;
    h->phase = phase;
    for (int j = 0; j < ORDER; j++) {
        h->cosine[j] = slow ? cos(phase * h->rule.x[j]) : 0;
        h->sine[j] = slow ? sin(phase * h->rule.x[j]) : 0;
    }
    if (slow)
        return;
    double before = cos(phase) / phase, bessel = sin(phase) / phase;
    for (int n = 0; n < ORDER; n++) {
        double *sums = n % 2 ? h->sine : h->cosine, term = n % 4 < 2 ? bessel : -bessel;
        for (int j = 0; j < ORDER; j++)
            sums[j] += term * h->legendre[n][j];
        double next = (2 * n + 1) / phase * bessel - before;
        before = bessel;
        bessel = next;
    }
}

/* J0(x) = Re(sqrt(2/(pi x)) exp(i (x - pi/4)) sum a_k (i/x)^k), with a_k/a_(k-1) = -(2k - 1)^2/8k.
 * This gives what stands for J0(q xi) - less at the nodes. */
static void far_kernel(halo_hankel *h, double xi, halo_interval panel, const double *q,
                       double *out) {
    double phase = (panel.to - panel.from) / 2 * xi;
    if (phase != h->phase)
        set_phase(h, phase);
    double re[ORDER], im[ORDER], inverse[ORDER];
    for (int j = 0; j < ORDER; j++) {
        re[j] = 1;
        im[j] = 0;
        inverse[j] = 1 / (q[j] * xi);
    }
    for (int k = far_terms(panel.from * xi); k > 0; k--) {
        double ratio = -(2 * k - 1) * (2 * k - 1) / (8.0 * k);
        for (int j = 0; j < ORDER; j++) {
            double turned = ratio * inverse[j] * re[j];
            re[j] = 1 - ratio * inverse[j] * im[j];
            im[j] = turned;
        }
    }
    double angle = panel.from * xi + phase - M_PI_4, c = cos(angle), s = sin(angle);
    for (int j = 0; j < ORDER; j++) {
        double cosine = c * h->cosine[j] - s * h->sine[j], sine = s * h->cosine[j] + c * h->sine[j];
        out[j] = sqrt(M_2_PI * inverse[j]) * (re[j] * cosine - im[j] * sine) - h->less;
    }
}

void halo_hankel_weights(halo_hankel *h, double xi, halo_interval panel,
                         double weights[HALO_PANEL_ORDER]) {
    double half = (panel.to - panel.from) / 2, q[ORDER];
    for (size_t j = 0; j < ORDER; j++)
        q[j] = halo_panel_node(&h->rule, panel, j);
    if (panel.from * xi >= FAR)
        far_kernel(h, xi, panel, q, weights);
    else
        for (int j = 0; j < ORDER; j++)
            weights[j] = j0_less_one(q[j] * xi) + (1 - h->less);
    for (int j = 0; j < ORDER; j++)
        weights[j] *= half * h->rule.w[j] * q[j];
}
