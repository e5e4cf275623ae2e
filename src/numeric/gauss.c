#include "numeric/gauss.h"

#include <math.h>

/* Zero k (from 0) of J0: McMahon's expansion, polished where it is not yet exact. */
static double bessel_zero(size_t k) {
    double beta = ((double)k + 0.75) * M_PI, b = 1 / (8 * beta);
    double zero = beta + b * (1 - b * b * (124.0 / 3 - b * b * 120928.0 / 15));
    for (int i = 0; i < 3 && k < 30; i++)
        zero += j0(zero) / j1(zero);
    return zero;
}

/* P(cos theta) of that order, and in *slope its derivative by theta. */
static double legendre(size_t order, double theta, double *slope) {
    double x = cos(theta), before = 1, p = x;
    for (size_t n = 2; n <= order; n++) {
        double product = x * p, next = product + (1 - 1 / (double)n) * (product - before);
        before = p;
        p = next;
    }
    *slope = (double)order * (x * p - before) / sin(theta);
    return p;
}

/* Olver's uniform expansion (DLMF 18.16.8), whose error falls as order^-4; then Newton's method. */
double halo_legendre_node(size_t order, size_t k, double *weight) {
    double rho = (double)order + 0.5, zero = bessel_zero(k), psi = zero / rho;
    double cot = 1 / tan(psi), small = 1 / (8 * rho * rho), theta = psi + small * (cot - 1 / psi);
    if (order > 512) {
        double stretch = psi < 1e-3 ? -1.0 / 3 : 1 / (psi * psi) - 1 - cot * cot, j = j1(zero);
        *weight = 2 * sin(theta) * (1 + small * stretch) / (rho * zero * j * j);
        return theta;
    }
    double slope = 1, step = 1;
    while (fabs(step) * rho > 1e-7) {
        step = legendre(order, theta, &slope) / slope;
        slope *= 1 + step / tan(theta); /* at the new angle, by Legendre's equation */
        theta -= step;
    }
    *weight = 2 / (slope * slope);
    return theta;
}

void halo_legendre_rule(size_t order, double from, double to, double *x, double *w) {
    double middle = (from + to) / 2, half = (to - from) / 2;
    for (size_t k = 0; k < order / 2; k++) {
        double weight, offset = half * cos(halo_legendre_node(order, k, &weight));
        x[k] = middle - offset;
        x[order - 1 - k] = middle + offset;
        w[k] = w[order - 1 - k] = half * weight;
    }
}

/* Stieltjes' procedure: the recurrence b[n+1] p[n+1] = (t - a[n]) p[n] - b[n] p[n-1] of the
 * polynomials that are orthonormal under exp(-t/2) on [0, 9]. */
static void ring_recurrence(size_t count, double *a, double *b) {
    enum { MOST = 2 * HALO_MOST_RINGS + 32 };
    double t[MOST] = {0}, w[MOST] = {0}, p[MOST], before[MOST] = {0}, total = 0;
    size_t order = 2 * count + 32;
    halo_legendre_rule(order, 0, 9, t, w);
    for (size_t i = 0; i < order; i++) {
        w[i] *= exp(-t[i] / 2);
        total += w[i];
        p[i] = 1;
    }
    b[0] = 0;
    for (size_t n = 0; n < count; n++) {
        double mean = 0, norm = 0;
        for (size_t i = 0; i < order; i++)
            mean += w[i] * t[i] * p[i] * p[i];
        a[n] = mean / total;
        for (size_t i = 0; i < order; i++) {
            double next = (t[i] - a[n]) * p[i] - b[n] * before[i];
            before[i] = p[i];
            p[i] = next;
            norm += w[i] * next * next;
        }
        b[n + 1] = sqrt(norm / total);
        for (size_t i = 0; i < order; i++)
            p[i] /= b[n + 1];
    }
}

/* Sturm's count of the zeros of p[count] above t, and Christoffel's weight at t. */
static size_t zeros_above(size_t count, const double *a, const double *b, double t,
                          double *weight) {
    double before = 0, p = 1, squares = 0;
    size_t changes = 0;
    for (size_t n = 0; n < count; n++) {
        double next = ((t - a[n]) * p - b[n] * before) / b[n + 1];
        changes += (next < 0) != (p < 0);
        squares += p * p;
        before = p;
        p = next;
    }
    *weight = 1 / squares;
    return changes;
}

void halo_ring_rule(size_t count, double *r, double *w) {
    double a[HALO_MOST_RINGS], b[HALO_MOST_RINGS + 1];
    ring_recurrence(count, a, b);
    for (size_t k = 0; k < count; k++) {
        double low = 0, high = 9;
        for (int i = 0; i < 56; i++) {
            double t = (low + high) / 2;
            *(zeros_above(count, a, b, t, &w[k]) >= count - k ? &low : &high) = t;
        }
        r[k] = sqrt(low);
    }
}
