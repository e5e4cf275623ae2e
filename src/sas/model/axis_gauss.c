/* Where the integrand turns little across a distribution, the Gauss rule of that distribution needs
 * a third of the nodes of axis.c, which counts for much when several sizes are dispersed. It is
 * made from a rule of axis.c by Stieltjes' procedure, so it knows no type of distribution either.
 */
#include <math.h>

#include "core/util.h"
#include "sas/model/axis.h"

enum { MOST = HALO_MOST_GAUSS };

/* The orthonormal polynomials: b[n+1] p[n+1] = (y - a[n]) p[n] - b[n] p[n-1]. */
typedef struct halo_kept_shape {
    halo_axis_shape shape;
    size_t most;  /* nodes */
    double sixth; /* its mean of (x/centre)^6 */
    double a[MOST + 1], b[MOST + 1];
    enum { UNMADE, SOUND, UNSOUND } state[MOST + 1];
    halo_point rules[MOST * (MOST + 1) / 2]; /* that of n nodes starts at n (n - 1)/2 */
} family;

void halo_gauss_rules_free(halo_gauss_rules *kept) {
    for (size_t k = 0; k < HALO_KEPT_SHAPES; k++)
        free(kept->of[k]);
}

static double sixth_moment(const family *f, const halo_point *points, size_t count) {
    double sum = 0;
    for (size_t k = 0; k < count; k++) {
        double size = 1 + f->shape.width * points[k].x, square = size * size;
        sum += points[k].weight * square * square * square;
    }
    return sum;
}

/* Uses the points up: the weight of each becomes its root times p[n], and the share the same for
 * p[n-1]. */
static void find_recurrence(family *f, halo_points *points) {
    halo_point *end = points->at + points->count;
    f->most = MIN(MOST, points->count * 3 / 4);
    f->sixth = sixth_moment(f, points->at, points->count);
    for (halo_point *p = points->at; p < end; p++)
        *p = (halo_point){p->x, sqrt(p->weight), 0};
    for (size_t n = 0; n <= f->most; n++) {
        double mean = 0, norm = 0;
        for (halo_point *p = points->at; p < end; p++)
            mean += p->x * p->weight * p->weight;
        f->a[n] = mean;
        if (n == f->most)
            break;
        for (halo_point *p = points->at; p < end; p++) {
            *p = (halo_point){p->x, (p->x - mean) * p->weight - f->b[n] * p->share, p->weight};
            norm += p->weight * p->weight;
        }
        f->b[n + 1] = sqrt(norm);
        for (halo_point *p = points->at; p < end; p++)
            p->weight *= 1 / f->b[n + 1];
    }
}

static bool same_shape(const halo_axis_shape *a, const halo_axis_shape *b) {
    return a->type == b->type && a->width == b->width && a->tilt == b->tilt &&
           a->depth == b->depth && a->widest.from == b->widest.from && a->widest.to == b->widest.to;
}

/* No rule of MOST nodes can follow more than this phase across its range. */
static double highest_frequency(const halo_axis_shape *shape) {
    return 48 / (halo_axis_y(shape, shape->widest.to) - halo_axis_y(shape, shape->widest.from));
}

static halo_status find_family(const halo_axis *axis, halo_gauss_rules *kept, halo_points *scratch,
                               family **out, halo_error *err) {
    for (size_t k = 0; k < HALO_KEPT_SHAPES; k++)
        if ((*out = kept->of[k]) && same_shape(&(*out)->shape, &axis->shape))
            return HALO_OK;
    TRY(halo_axis_standard_rule(axis, highest_frequency(&axis->shape), scratch, err));
    family **slot = &kept->of[kept->next++ % HALO_KEPT_SHAPES];
    if (!*slot && !(*slot = malloc(sizeof **slot)))
        return halo_fail_memory(err);
    family *f = *out = *slot;
    f->shape = axis->shape;
    f->b[0] = 0;
    for (size_t n = 0; n <= MOST; n++)
        f->state[n] = UNMADE;
    find_recurrence(f, scratch);
    return HALO_OK;
}

/* The nodes that integrate x^6 exp(i frequency y), or 0 if there are too few. The error of n nodes
 * is (b[1] ... b[n])^2 times the Taylor coefficient of order 2n, taken where p[n]^2 has its weight.
 * In a minimum of the curve, the integral is as small as the variance of the integrand's root. */
static size_t count_nodes(const family *f, double width, double frequency) {
    static const double choose[] = {1, 6, 15, 20, 15, 6, 1};
    double s = fabs(width), wave[2 * MOST + 1] = {1}, norm = f->b[1] * f->b[1];
    double limit = exp(-f->shape.depth) * fmin(norm * (frequency * frequency / 2 + 9 * s * s), 1);
    for (size_t n = 2, known = 0; n <= f->most; n++) {
        for (; known < 2 * n; known++)
            wave[known + 1] = wave[known] * frequency / (double)(known + 1);
        double size = MAX(fabs(1 + width * f->a[n]), 1), coefficient = 0, power = 1;
        for (size_t j = 0; j <= 6; j++) {
            coefficient =
                coefficient * size + (j <= 2 * n ? choose[j] * power * wave[2 * n - j] : 0);
            power *= s;
        }
        norm *= f->b[n] * f->b[n];
        if (norm * coefficient <= limit)
            return n;
    }
    return 0;
}

/* The zeros of p[n], from the highest down, by Newton's method with those found divided out. */
static void make_rule(const family *f, size_t n, halo_point *rule) {
    double y = -INFINITY, inverse[MOST + 1];
    for (size_t k = 0; k < n; k++) {
        y = MAX(y, f->a[k] + f->b[k] + (k + 1 < n ? f->b[k + 1] : 0)); /* Gershgorin's bound */
        inverse[k] = 1 / f->b[k + 1];
    }
    double enough = fmax(exp(-f->shape.depth) / 100, 1e-13) * f->b[1];
    for (size_t k = n; k-- > 0;) {
        double squares = 1, step = INFINITY;
        for (int tries = 0; tries < 100 && fabs(step) > enough; tries++) {
            double p = 1, before = 0, slope = 0, slope_before = 0, found = 0;
            squares = 0;
            for (size_t j = 0; j < n; j++) {
                double next = ((y - f->a[j]) * p - f->b[j] * before) * inverse[j];
                double next_slope =
                    (p + (y - f->a[j]) * slope - f->b[j] * slope_before) * inverse[j];
                squares += p * p;
                before = p, p = next;
                slope_before = slope, slope = next_slope;
            }
            for (size_t j = k + 1; j < n; j++)
                found += 1 / (y - rule[j].x);
            y -= step = p / (slope - p * found);
        }
        rule[k] = (halo_point){.x = y, .weight = 1 / squares};
        y -= k + 1 < n ? 0.7 * (rule[k + 1].x - y) : f->b[1] / 64;
    }
}

/* NULL if rounding has spoilt it, as it does for the far nodes of a long tail. */
static const halo_point *rule_of(family *f, size_t n) {
    halo_point *rule = f->rules + n * (n - 1) / 2;
    if (f->state[n] == UNMADE) {
        make_rule(f, n, rule);
        double total = 0, limit = exp(-f->shape.depth) + 1e-13;
        bool sound = n < 4 || fabs(sixth_moment(f, rule, n) / f->sixth - 1) < limit;
        for (size_t k = 0; k < n; k++) {
            total += rule[k].weight;
            sound = sound && (k == 0 || rule[k].x > rule[k - 1].x);
        }
        f->state[n] = sound && fabs(total - 1) < limit ? SOUND : UNSOUND;
    }
    return f->state[n] == SOUND ? rule : NULL;
}

halo_status halo_axis_short_rule(const halo_axis *axis, const halo_demand *demand,
                                 halo_gauss_rules *kept, halo_points *points, halo_error *err) {
    const halo_point *rule = NULL;
    size_t count = 0;
    if (axis->refinement == 0 && demand->frequency <= highest_frequency(&axis->shape)) {
        family *f;
        TRY(find_family(axis, kept, points, &f, err));
        count = count_nodes(f, axis->width, demand->frequency);
        rule = count > 0 ? rule_of(f, count) : NULL;
    }
    if (!rule)
        return halo_axis_rule(axis, demand, NULL, 0, points, err);
    TRY(GROW(points->at, points->capacity, count, err));
    for (points->count = 0; points->count < count; points->count++)
        points->at[points->count] = rule[points->count];
    return halo_axis_points(axis, points, err);
}
