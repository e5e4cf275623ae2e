/* The lattice factor Z of a cubic paracrystal, and its mean over directions.
 *
 * Z is the product over the three primitive vectors of sinh(e)/(cosh(e) - cos(x)), where x is the
 * phase along the vector and e = -log E. It has ridges of width e, which is tiny at low q, so no
 * fixed rule can average it. But about the axis (1, 1, 1) the phases are h + rho cos(phi + 120 k)
 * and e is constant, so a ring is a short sum of residues. One adaptive integral is left. */
#ifndef HALO_PARACRYSTAL
#define HALO_PARACRYSTAL
#include "halo/math/complex.cl"

/* In units of the cell's side, vector k is diagonal (1, 1, 1) + own along axis k. */
typedef struct {
    real side, diagonal, own;
    int spheres; /* in a cell */
} Lattice;

/* cosh(e) - cos(x), where nothing cancels for small e and x. gap is cosh(e) - 1. */
INLINE Complex ridge(realv gap, Complex x) {
    realv c, s = sin_cos(x.re / 2, &c), grown = expm1(fabs(x.im));
    realv ratio = grown / (2 + 2 * grown), excess = grown * ratio; /* cosh(x.im) - 1 */
    return complex_of(gap - excess + 2 * s * s * (1 + excess),
                      2 * s * c * copysign(ratio * (2 + grown), x.im));
}

/* sinh(e), and cosh(e) - 1 in *gap. Z is 1 within 6 exp(-e). */
INLINE realv ridge_height(realv e, realv *gap) {
    realv grown = expm1(fmin(e, R(40))), ratio = grown / (2 + 2 * grown);
    *gap = grown * ratio;
    return ratio * (2 + grown);
}

/* The mean round a ring. The first factor has poles where rho cos(phi) = p = 2 pi m - h + i e; the
 * others' poles, and those at -i e, give the same. Terms beyond reach add under 1/1000 of the
 * tolerance, and from e = flat on the mean is taken as 1. */
INLINE realv ring_mean(realv h, realv rho, realv e, real flat, real *poles) {
    realv gap, height = ridge_height(e, &gap), sum = 0, depth = R(1.16) * e + R(0.48) * flat;
    realv reach = e < flat ? sqrt(rho * rho + depth * depth) : (realv)-1;
    Complex p = complex_of(0, e);
    for (realv m = ceil((h - reach) / (2 * PI)); any_lane((p.re = 2 * PI * m - h) <= reach);
         m += 1) {
        Complex w = complex_root(complex_of((rho - p.re) * (rho + p.re) + e * e, -2 * p.re * e));
        Complex centre = complex_of(h - p.re / 2, -e / 2), apart = scaled(w, sqrt(R(0.75)));
        Complex others = times(ridge(gap, plus(centre, apart)), ridge(gap, minus(centre, apart)));
        sum += p.re <= reach ? reciprocal(times(others, w)).re : (realv)0;
        ++*poles;
    }
    return e < flat ? 6 * height * height * sum : (realv)1;
}

/* Half of the Gauss-Legendre rule of order 16: a node, its weight, and the weights that give the
 * coefficients of the orthonormal polynomials of degree 14 and 15. */
constant real panel_rule[8][4] = {
    {0.0950125098376374, 0.0947253052275343, -0.0202485568897016, -0.1066165682056766},
    {0.2816035507792589, 0.0913017075224618, 0.0567918435911975, 0.1008925860044391},
    {0.4580167776572274, 0.0845782596975013, -0.0823634239606317, -0.0899631013589388},
    {0.6178762444026438, 0.0747979944082884, 0.0924209851650855, 0.0748308207522972},
    {0.7554044083550030, 0.0623144856277670, -0.0859481193688500, -0.0569204436726799},
    {0.8656312023878318, 0.0475792558412463, 0.0657587107615794, 0.0380042180025614},
    {0.9445750230732326, 0.0311267619693237, -0.0380555491261162, -0.0201554708744081},
    {0.9894009349916499, 0.0135762297058771, 0.0116441098274373, 0.0058876961609237},
};

/* Each lane steps from the axis to the equator in panels of its own. A panel is kept if its top
 * coefficients are small beside its mean, as its error is then about their square, or if it is
 * far narrower than a ridge. None is so wide that a faint ripple could pass for converged.
 * Relative error: a tenth of the tolerance. A piece too sharp for 0.1 s of work gives NaN.
 * On the axis h = along, and on the equator rho = across; e is damping times the sum of x^2. */
INLINE realv lattice_mean(realv along, realv across, real damping, Rules rules) {
    const real most_poles = R(5e5), flat = log_accuracy(rules) + R(6.6);
    real allowed = clamp(500 * exp(-log_accuracy(rules)), R(1e-10), R(1e-4));
    real arc = PI / 2 / rules.pieces, start = arc * rules.piece;
    realv least_e = damping * fmin(3 * along * along, R(1.5) * across * across);
    realv narrow = least_e / (16 * (along + across)), wide = 24 / (along + across);
    realv step = fmin(wide / 2, R(0.5));
    realv left = least_e > 0 && least_e < flat ? (realv)arc : (realv)0, total = 0;
    real poles = any_lane(across > most_poles / 16) ? most_poles : 0;
    while (any_lane(left > 0) && poles < most_poles) {
        realv mean = 0, even = 0, odd = 0;
        step = fmin(step, fmin(left, wide));
        for (int k = 0; k < 16; k++) {
            constant real *node = panel_rule[k / 2];
            real sign = k % 2 ? -1 : 1;
            realv c, s = sin_cos(start + left - step / 2 * (1 + sign * node[0]), &c);
            realv h = along * s, rho = across * c, e = damping * (3 * h * h + R(1.5) * rho * rho);
            realv value = c * ring_mean(h, rho, left > 0 ? e : (realv)flat, flat, &poles);
            mean += node[1] * value;
            even += node[2] * value;
            odd += sign * node[3] * value;
        }
        realv noise = R(1e-3) * fmin(least_e * least_e, R(1)) / (1 + across); /* dropped poles */
        realv excess = (fabs(even) + fabs(odd)) / (allowed * (fabs(mean) + noise));
        total += excess < 1 || step <= narrow ? step * mean : (realv)0;
        left -= excess < 1 || step <= narrow ? step : (realv)0;
        step = fmax(step * clamp(R(0.8) * sqrt(rsqrt(sqrt(excess))), R(0.25), R(2)), narrow);
    }
    return left > 0 || along == 0 ? (realv)NAN : least_e < flat ? total * rules.pieces : (realv)1;
}

/* It sets the number of pieces, which a sharp lattice needs more of. */
INLINE real lattice_reach(real dnn, real d_factor) {
    return PLANAR ? 0 : dnn * fmin(R(0.01) / fabs(d_factor), R(4));
}

/* The first two Bragg peaks of the powder, by h^2 + k^2 + l^2. Refinement sees the broader ones.
 */
INLINE real bragg_q(Lattice cell, int n, real dnn) {
    int squares = n > 2 ? 0 : cell.spheres < 4 ? n * cell.spheres : n + 2;
    return 2 * PI * sqrt((real)squares) / (cell.side * dnn);
}

/* That of a ridge there, near enough for all three lattices. */
INLINE real bragg_width(Lattice cell, int n, real dnn, real d_factor) {
    return square(d_factor * bragg_q(cell, n, dnn)) * dnn / 2;
}

/* Z, or in 1D its mean, times the spheres in a unit of volume. */
INLINE realv lattice_factor(Lattice cell, realv qa, realv qb, realv qc, real dnn, real d_factor,
                            Rules rules) {
    real side = cell.side * dnn, damping = square(d_factor / cell.side) / 2;
    real density = cell.spheres / (side * side * side);
#if PLANAR
    realv common = side * cell.diagonal * (qa + qb + qc), own = side * cell.own;
    realv x[3] = {common + own * qa, common + own * qb, common + own * qc}, gap, Z = density;
    realv height = ridge_height(damping * (x[0] * x[0] + x[1] * x[1] + x[2] * x[2]), &gap);
#pragma unroll
    for (int k = 0; k < 3; k++) {
        realv s = sine(x[k] / 2);
        Z *= height / (gap + 2 * s * s);
    }
    return Z;
#else
    return density * lattice_mean(qc * (side * fabs(3 * cell.diagonal + cell.own) / sqrt(R(3))),
                                  qc * (side * fabs(cell.own) * sqrt(R(2) / 3)), damping, rules);
#endif
}

/* 1e-4 F^2, times the volume that makes the density a packing fraction. */
INLINE realv packed_spheres(realv q, real radius, realv contrast) {
    realv F = R(0.01) * contrast * ball_volume(radius) * ball_form(q * radius);
    return ball_volume(radius) * F * F;
}

#endif
