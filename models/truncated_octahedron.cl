/* Scaled to unit half axes, with q = (x, y, z), the half of an octahedron where Z > 0 has the
 * transform 4 (i z C - G). C and G are the second divided differences, over w = x^2, y^2 and z^2,
 * of cos(sqrt w) and of sqrt(w) sin(sqrt w). Each corner that is cut off is such a half.
 *
 * Written out, they are 0/0 at q = 0 and on every diagonal plane. So they come from the power
 * series at a small fraction of q, and then by doubling the angle, which divides by nothing. */

/* A function at the three w, and its divided differences. */
typedef struct {
    realv x, y, z, xy, yz, xyz;
} Differences;

/* Leibniz's rule */
INLINE Differences product(Differences f, Differences g) {
    return (Differences){f.x * g.x,
                         f.y * g.y,
                         f.z * g.z,
                         f.x * g.xy + f.xy * g.y,
                         f.y * g.yz + f.yz * g.z,
                         f.x * g.xyz + f.xy * g.yz + f.xyz * g.z};
}

/* w f + plus */
INLINE Differences horner_step(const realv *w, Differences f, real plus) {
    return (Differences){w[0] * f.x + plus, w[1] * f.y + plus, w[2] * f.z + plus,
                         w[0] * f.xy + f.y, w[1] * f.yz + f.z, w[0] * f.xyz + f.yz};
}

/* f + by g */
INLINE Differences combined(Differences f, real by, Differences g) {
    return (Differences){f.x + by * g.x,   f.y + by * g.y,   f.z + by * g.z,
                         f.xy + by * g.xy, f.yz + by * g.yz, f.xyz + by * g.xyz};
}

/* Returns G, and C in *c. */
INLINE realv octahedron_differences(realv x, realv y, realv z, realv *c) {
    real unit = 1;
    for (real most = max_lane(fmax(fabs(x), fmax(fabs(y), fabs(z)))); unit * most > 1;)
        unit /= 2;
    realv w[3] = {square(unit) * x * x, square(unit) * y * y, square(unit) * z * z};

    /* cos(n sqrt w) and sin(n sqrt w)/sqrt w, from n = 1 to n = 1/unit */
    Differences cos_n = {0}, sin_n = {0};
    real coefficient = R(-1 / 121645100408832000.0); /* -1/19! */
#pragma unroll
    for (int k = 9; k >= 0; k--) {
        sin_n = horner_step(w, sin_n, coefficient);
        coefficient *= 2 * k + 1;
        cos_n = horner_step(w, cos_n, coefficient);
        coefficient *= -2 * k;
    }
    for (real n = 1; n * unit < 1; n *= 2) {
        Differences sin_squared = horner_step(w, product(sin_n, sin_n), 0);
        sin_n = product(combined(sin_n, 1, sin_n), cos_n);
        cos_n = combined(product(cos_n, cos_n), -1, sin_squared);
    }
    *c = square(square(unit)) * cos_n.xyz;
    return square(unit) * unit * horner_step(w, sin_n, 0).xyz;
}

bool valid(real truncation) { return truncation >= 0 && truncation <= R(0.5); }

real volume(real radius_a, real b2a_ratio, real c2a_ratio, real truncation) {
    return R(4) / 3 * square(radius_a) * radius_a * b2a_ratio * c2a_ratio *
           (1 - 3 * square(truncation) * truncation);
}

/* The corners of a cut lie at 1 - truncation along its axis, and at truncation along another. */
INLINE real span(real a, real b, real truncation) {
    return 2 * sqrt(square(fmax(a, b) * (1 - truncation)) + square(fmin(a, b) * truncation));
}

real width(real radius_a, real b2a_ratio, real truncation) {
    return radius_a * span(1, b2a_ratio, truncation);
}

real extent(real radius_a, real b2a_ratio, real c2a_ratio, real truncation) {
    return radius_a *
           fmax(span(1, b2a_ratio, truncation), span(fmax(1, b2a_ratio), c2a_ratio, truncation));
}

realv amplitude(realv qa, realv qb, realv qc, real radius_a, real b2a_ratio, real c2a_ratio,
                real truncation, realv sld, realv sld_solvent) {
    real a = radius_a, b = a * b2a_ratio, c = a * c2a_ratio, t = truncation;
    realv axis[3] = {qa * a, qb * b, qc * c}, odd;
    realv sum = -octahedron_differences(axis[0], axis[1], axis[2], &odd);
    if (t > 0) {
        realv even = octahedron_differences(t * axis[0], t * axis[1], t * axis[2], &odd);
        for (int k = 0; k < 3; k++) {
            realv shift_cos, shift_sin = sin_cos((1 - t) * axis[k], &shift_cos);
            sum += t * t * t * (shift_cos * even + shift_sin * t * axis[k] * odd);
        }
    }
    return (sld - sld_solvent) * (8 * a * b * c) * sum;
}
