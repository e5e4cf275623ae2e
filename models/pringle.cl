#include "halo/sas/cylinder.cl"

#define ORDERS 32         /* of the series, that are summed at a time */
#define MOST_STEPS R(1e7) /* of the recurrences; more would take too long for one launch */

real volume(real radius, real thickness) { return cylinder_volume(radius, thickness); }

real extent(real radius, real thickness, real alpha, real beta) {
    real height = square(radius) * (fmax(fabs(alpha), fabs(beta)) + fabs(beta));
    return cylinder_diagonal(radius, height + thickness);
}

/* The integrand is even in r, and turns no faster than the steepest parabola across the disc. */
real inner_extent(real radius, real alpha, real beta) {
    return radius * sqrt(1 + square(2 * radius * (fabs(alpha) + fabs(beta))));
}

real effective_radius(int mode, real radius, real thickness) {
    return cylinder_effective_radius(mode, radius, thickness);
}

/* Above this order, Jn is lost in the tolerance at every argument up to x. */
INLINE real last_order(real x, Rules rules) { return x + rules.margin * (cbrt(x) + R(0.2)); }

/* The mean round the axis of |F|^2 for the sheet without its thickness. Each An is an integral over
 * u = (r/radius)^2 from 0 to 1, where both Bessel functions are smooth. */
realv sheet(realv q, realv qab, realv qc, real radius, real alpha, real beta, Rules rules) {
    realv across = qab * radius, bowl = qc * alpha * square(radius);
    realv saddle = fabs(qc * beta) * square(radius), sum = 0;
    Rule rule = gauss_rule(rules, max_lane(q) * inner_extent(radius, alpha, beta));
    int orders =
        1 + (int)fmin(last_order(max_lane(saddle), rules), last_order(max_lane(across), rules) / 2);
    if ((real)rule.count * orders * (1 + max_lane(saddle + across) / ORDERS) > MOST_STEPS)
        return NAN;
    for (int first = 0; first < orders; first += ORDERS) {
        int count = min(ORDERS, orders - first);
        realv re[ORDERS], im[ORDERS], j_saddle[ORDERS], j_across[ORDERS];
        for (int n = 0; n < count; n++)
            re[n] = im[n] = 0;
        for (uint k = 0; k < 2 * rule.count; k++) {
            Node node = rule.node[k / 2];
            real u = (1 + (k % 2 ? node.x : -node.x)) / 2;
            bessel_orders(saddle * u, first, 1, count, j_saddle);
            bessel_orders(across * sqrt(u), 2 * first, 2, count, j_across);
            realv c, s = sin_cos(bowl * u, &c);
            for (int n = 0; n < count; n++) {
                realv size = node.weight / 2 * j_saddle[n] * j_across[n];
                re[n] += size * c;
                im[n] += size * s;
            }
        }
        for (int n = 0; n < count; n++)
            sum += (first + n == 0 ? 1 : 2) * (re[n] * re[n] + im[n] * im[n]);
    }
    return square(PI * square(radius)) * sum;
}

/* It takes radius so that a launch can end between the sheets of two radii. */
realv axial(realv qc, real radius, real thickness, realv sld, realv sld_solvent) {
    realv line = (sld - sld_solvent) * line_amplitude(qc, thickness);
    return R(1e-4) * line * line;
}
