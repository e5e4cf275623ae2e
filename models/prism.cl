/* The cross-section takes its own mean round the axis, where its n-fold symmetry saves nodes. */
#include "halo/sas/cylinder.cl"

#define real2 JOIN(real, 2)

bool valid(real n_sides) { return n_sides >= 3 && n_sides <= 1000; }

real volume(real radius_average, real length) { return cylinder_volume(radius_average, length); }

INLINE real circumradius(real n, real radius_average) {
    return radius_average * sqrt(2 * PI / (n * sinpi(2 / n)));
}

real inner_extent(real n_sides, real radius_average) {
    return 2 * circumradius(n_sides, radius_average);
}

real extent(real n_sides, real radius_average, real length) {
    return cylinder_diagonal(circumradius(n_sides, radius_average), length);
}

/* The cosine and sine of a sum of angles. */
INLINE real2 add_angles(real2 a, real2 b) {
    return (real2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

INLINE real2 angle_of(real half_turns) { return (real2)(cospi(half_turns), sinpi(half_turns)); }

/* The sum over edges of Wuttke (2021), as a share of the area. x is q times the apothem, and y is q
 * times half an edge. normal is that of the first edge, from q. Opposite edges are conjugate. */
INLINE realv polygon_squared(realv x, realv y, int n, real2 normal, real2 next) {
    int edges = n % 2 ? n : n / 2;
    realv even = 0, odd = 0;
    for (int j = 0; j < edges; j++, normal = add_angles(normal, next)) {
        realv edge = normal.x * sinc(y * normal.y), c, s = sin_cos(x * normal.x, &c);
        even += edge * s;
        odd += edge * c;
    }
    return (even * even + n % 2 * odd * odd) * (R(4) / (edges * edges));
}

realv section(realv qab, real n_sides, real radius_average, realv sld, realv sld_solvent,
              Rules rules) {
    int n = (int)n_sides, fold = n % 2 ? 2 * n : n;
    real radius = circumradius(n_sides, radius_average);
    Rule quarter = gauss_rule(rules, max_lane(qab) * 2 * radius);
    int count = (2 * quarter.count + fold - 1) / fold; /* midpoints from one mirror to the next */
    real2 half_side = angle_of(1 / n_sides), normal = angle_of(R(0.5) / (fold * count));
    real2 next = add_angles(half_side, half_side), step = add_angles(normal, normal);
    /* The odd sum cancels towards q = 0, so stop where the form is 1 but for rounding. */
    realv phase = fmax(qab * radius, 4 * sqrt(REAL_EPSILON)), x = phase * half_side.x, sum = 0;
    for (int k = 0; k < count; k++, normal = add_angles(normal, step))
        sum += polygon_squared(x, phase * half_side.y, n, normal, next);
    realv forward = R(0.01) * (sld - sld_solvent) * (PI * square(radius_average)) / x;
    return forward * forward * sum / count + 0 * quarter.node->weight; /* NaN if the rule is */
}

realv axis(realv qc, real length) {
    realv line = line_amplitude(qc, length);
    return line * line;
}
