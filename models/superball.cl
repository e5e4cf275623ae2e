/* With m = 2 exponent_p and unit half axes, the outline of the shape is x^m + y^m = 1. The slice at
 * the height x is that same outline, scaled by y. So one rule along it serves both integrals:
 *   F = 8 int dx y^2 cos(qc x) int dx' y' cos(qa y x') sinc(qb y y')
 *
 * The outline is singular at its ends, and has a sharp corner when m is large. The variable u, with
 * x^m = 1/(1 + exp(-1.5 sinh u)), smooths both away, so the trapezoidal rule in u converges
 * geometrically (Takahasi and Mori's double-exponential method). */

#define BLOCK 32        /* nodes that are held at a time; a multiple of LANES */
#define MOST_NODES 2000 /* more would take too long for one launch */

typedef struct {
    real m, start, step;
    int count;
} Outline;

typedef struct {
    real x[BLOCK], y[BLOCK], area[BLOCK]; /* area is y dx */
    int count;
} Arc;

/* The step was fitted to the error of F, for m from 0.2 to 2000 and q length_a up to 200. */
INLINE Outline outline_rule(real m, real degree, Rules rules) {
    real depth = rules.margin * sqrt(rules.margin); /* about log(300/tolerance) */
    real step = 2 * PI / (depth * (R(0.75) + R(0.3) * log1p(1 / m)) + R(0.68) * degree);
    real below = asinh(((depth + 4) * m + 3) / R(1.5));
    real above = asinh((depth + 4 + log1p(1 / m)) / (1 + 1 / m) / R(1.5));
    return (Outline){m, -below, step, (int)((below + above) / step) + 2};
}

/* The nodes from first on. Here the lanes are nodes. */
INLINE void trace(Arc *arc, Outline outline, int first) {
    arc->count = min(BLOCK, outline.count - first);
    for (int k = 0; k < BLOCK; k++)
        arc->x[k] = outline.start + (first + k) * outline.step;
    for (int k = 0; k < arc->count; k += LANES) {
        realv rise = exp(load_lanes(arc->x + k)), fall = 1 / rise;
        realv t = R(0.75) * (rise - fall), dt = R(0.75) * (rise + fall) * outline.step;
        realv shared = log(1 + exp(-fabs(t)));
        realv log_xm = fmin(t, 0) - shared, log_ym = fmin(-t, 0) - shared;
        realv x = exp(log_xm / outline.m), y = exp(log_ym / outline.m);
        store_lanes(x, arc->x + k);
        store_lanes(y, arc->y + k);
        store_lanes(y * x * exp(log_ym) / outline.m * dt, arc->area + k);
    }
}

bool valid(real exponent_p) { return exponent_p > 0; }

real volume(real length_a, real exponent_p) {
    real k = 1 / (2 * exponent_p);
    return square(length_a) * length_a * exp(3 * lgamma(1 + k) - lgamma(1 + 3 * k));
}

/* The longer of an axis and the diagonal, in that many dimensions. */
INLINE real diameter(real dimensions, real length, real exponent) {
    return length * fmax(1, pow(dimensions, (1 - 1 / exponent) / 2));
}

real width(real length_a, real exponent_p) { return diameter(2, length_a, exponent_p); }

real extent(real length_a, real exponent_p) { return diameter(3, length_a, exponent_p); }

real inner_extent(real length_a) { return length_a / 2; }

real effective_radius(int mode, real length_a, real exponent_p) {
    real k = 1 / (2 * exponent_p);
    switch (mode) {
    case 1:
        return length_a * sqrt(R(0.3)) * exp(lgamma(3 * k) - (lgamma(k) + lgamma(5 * k)) / 2);
    case 2:
        return equal_ball(volume(length_a, exponent_p));
    default:
        return length_a / 2;
    }
}

realv amplitude(realv q, realv qa, realv qb, realv qc, real length_a, real exponent_p, realv sld,
                realv sld_solvent, Rules rules) {
    real radius = length_a / 2;
    Outline outline = outline_rule(2 * exponent_p, max_lane(q) * radius, rules);
    if (outline.count > MOST_NODES)
        return NAN;
    Arc heights, slice;
    realv sum = 0;
    for (int outer = 0; outer < outline.count; outer += BLOCK) {
        trace(&heights, outline, outer);
        for (int inner = 0; inner < outline.count; inner += BLOCK) {
            trace(&slice, outline, inner);
            for (int j = 0; j < heights.count; j++) {
                realv a = qa * (radius * heights.y[j]), b = qb * (radius * heights.y[j]), part = 0;
                for (int k = 0; k < slice.count; k++)
                    part += slice.area[k] * cosine(a * slice.x[k]) * sinc(b * slice.y[k]);
                sum += heights.area[j] * heights.y[j] * cosine(qc * (radius * heights.x[j])) * part;
            }
        }
    }
    return (sld - sld_solvent) * (square(length_a) * length_a) * sum;
}
