/* What a model's physics may use. docs/models.md describes the contract. */
#include "halo/math/bessel.cl"
#include "halo/sas/layout.h"

typedef struct {
    real x, y;   /* a node in (0, 1), and sqrt(1 - x^2) */
    real weight; /* of x and -x together; a rule's weights sum to 1 */
    real cosine, sine;
} Node;

typedef struct {
    global const Node *nodes;
    uint limit;
    float margin;
    /* An own_average is called this many times, and the results are averaged. So it may do one
     * piece of its integral in each call, which keeps launches short. */
    uint piece, pieces;
} Rules;

/* log(100/tolerance) */
INLINE real log_accuracy(Rules rules) { return rules.margin * sqrt(2 * rules.margin) / R(1.5); }

typedef struct {
    global const Node *node;
    uint count;
} Rule;

/* A rule for the mean over [-1, 1] of a function that turns no faster than cos(degree x).
 * If the host was not told to expect that degree, the result is NaN. */
INLINE Rule gauss_rule(Rules rules, real degree) {
    float d = (float)degree;
    uint count = d < 4 * (float)rules.limit ? rule_count(d, sqrt(d), rules.margin) : UINT_MAX;
    Rule rule = {rules.nodes, 1};
    if (count <= rules.limit) {
        rule.node += rule_offset(&count);
        rule.count = count;
    }
    return rule;
}

/* The components of q on the detector, and in the particle's frame. */
typedef struct {
    realv q, qx, qy, qa, qb, qc, qab;
    const realv *sld; /* if MAGNETIC, what one spin channel sees there in place of each SLD */
} Vector;

/* For the calls that src/sas/model/codegen.c writes. */
INLINE real round_count(real x) { return floor(x + R(0.5)); }

INLINE bool is_within(real count, real most) { return count >= 0 && count <= most; }

INLINE real square(real x) { return x * x; }

INLINE real ball_volume(real radius) { return 4 * PI / 3 * radius * radius * radius; }

/* The radius of the ball that has this volume. */
INLINE real equal_ball(real volume) { return cbrt(3 / (4 * PI) * volume); }

/* The radius of the hard sphere that has a cylinder's excluded volume (Onsager 1949). */
INLINE real rod_radius(real radius, real length) {
    real sum = 2 * radius * length + (radius + length) * (PI * radius + length);
    return cbrt(R(0.75) * radius * sum) / 2;
}

/* The same for a spheroid (Isihara 1950). */
INLINE real spheroid_radius(real polar, real equatorial) {
    real large = fmax(polar, equatorial), k = fmin(polar, equatorial) / large;
    if (polar == equatorial)
        return polar;
    real x = sqrt((1 - k) * (1 + k)), cube = polar * equatorial * equatorial;
    real tail = k == 0 ? 0 : k * k * log1p((x + (1 - k)) / k) / x; /* k^2 atanh(x)/x */
    real head = cube + asin(x) / x * large * large * equatorial;
    return cbrt(2 * cube + R(1.5) * head * (1 + tail)) / 2;
}

/* Whether the shortest of three sides stands out from the others more than the longest does. */
INLINE bool is_flat(real a, real b, real c) {
    real middle = fmax(fmin(a, b), fmin(fmax(a, b), c));
    return middle - fmin(a, fmin(b, c)) > fmax(a, fmax(b, c)) - middle;
}

/* rod_radius for a box, as the cylinder whose axis is the side that stands out. */
INLINE real box_radius(real a, real b, real c) {
    real low = fmin(a, fmin(b, c)), high = fmax(a, fmax(b, c));
    real middle = fmax(fmin(a, b), fmin(fmax(a, b), c));
    return is_flat(a, b, c) ? rod_radius(sqrt(middle * high / PI), low)
                            : rod_radius(sqrt(low * middle / PI), high);
}
