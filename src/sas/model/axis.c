/* One rule serves every distribution, limit and cut: the trapezoidal rule in a variable u with
 *
 *     2 pi du = own dt + frequency dy + crowding (dt/(t - from) + dt/(to - t)).
 *
 * Its error is the integrand's Fourier transform at one turn for each unit of u. The second term
 * takes away whatever the particle turns through, and the first leaves the transform of the density
 * itself, far out in its tail. The last is for hard ends, which it moves to infinity, along with
 * any root or pole that lies there. A whole Gaussian thus has even steps, and a lognormal has steps
 * that are even in ln x at small sizes, and in x at large ones. */
#include "sas/model/axis.h"

#include <math.h>

#include "core/util.h"

#define REFINED 1.5 /* no whole number: nested rules would share their aliases */

static double cube(double x) { return x * x * x; }

double halo_axis_y(const halo_axis_shape *shape, double t) {
    return halo_pd_is_logarithmic(shape->type) ? expm1(shape->width * t) / shape->width : t;
}

static double x_at(const halo_axis *axis, double y) {
    return MIN(MAX(axis->centre + axis->sigma * y, axis->parameter->min), axis->parameter->max);
}

double halo_axis_x(const halo_axis *axis, double t) {
    return x_at(axis, halo_axis_y(&axis->shape, t));
}

static double t_at(const halo_axis_shape *shape, double y) {
    double s = shape->width;
    return halo_pd_is_logarithmic(shape->type) ? log1p(fmax(s * y, -1)) / s : y;
}

static double t_of(const halo_axis *axis, double x) {
    double s = axis->width; /* so that 0 lies at the same t whatever the centre is */
    return t_at(&axis->shape, s != 0 ? (x / axis->centre - 1) / s : x / axis->sigma);
}

/* |x/centre|, or 1 if that is less. */
static double growth(const halo_axis_shape *shape, double y) {
    return MAX(fabs(1 + shape->width * y), 1);
}

/* The most that the integrand may be at y, over its mean. About a minimum it grows as y^2. */
static double importance(const halo_axis_shape *shape, double y) {
    double size = growth(shape, y);
    return MAX(cube(size * size), y * y / 2);
}

static double log_density(const halo_axis_shape *shape, double t) {
    return halo_pd_log_density(shape->type, shape->width, t);
}

/* Where the density is highest within the limits. */
static double mode_of(const halo_axis *axis) {
    return MIN(MAX(0, axis->limits.from), axis->limits.to);
}

/* The x between the mode and a limit at which density * x^power has fallen by exp(-drop). */
static double tail_end(const halo_axis *axis, double limit, double power, double drop) {
    const halo_axis_shape *shape = &axis->shape;
    double start = mode_of(axis), side = limit < start ? -1 : 1, top = -INFINITY, before = 0;
    double t = start, step = 0;
    for (;;) {
        t += side * step;
        double size = power > 0 ? growth(shape, halo_axis_y(shape, t)) : 1;
        double now = log_density(shape, t) + (size > 1 ? power * log(size) : 0);
        top = MAX(top, now);
        bool fallen = !(now > top - drop);
        if (fallen)
            t -= side * step * (top - drop - now) / (before - now);
        if (!(side * (limit - t) > 0))
            return limit;
        if (fallen)
            return t;
        before = now;
        step = MAX(0.25, fabs(t - start) / 16);
    }
}

double halo_axis_depth(double tolerance, unsigned refinement) {
    return log(30 / tolerance) + 1.5 * MIN(refinement, 6);
}

/* Refinement looks further into the tail of small sizes, where that is cheap. At high q it may
 * outshine all the rest, as when a size blurs a surface. */
double halo_axis_depth_at(const halo_axis *axis, double t) {
    return axis->shape.depth + (t < 0 && axis->width != 0 ? 4 * axis->refinement : 0);
}

void halo_axis_set_depth(halo_axis *axis, double depth) {
    const halo_stint *limits = &axis->limits;
    double more = axis->shape.type == PD_BOLTZMANN ? 4 : 0; /* for y^2, in long tails */
    axis->shape.depth = depth;
    double from = tail_end(axis, limits->from, 6, halo_axis_depth_at(axis, -1) + more);
    double to = tail_end(axis, limits->to, 6, depth + more);
    axis->shape.widest = (halo_stint){from, to, from == limits->from, to == limits->to};
}

halo_status halo_axis_init(halo_axis *axis, const halo_dispersion *d, const halo_parameter *p,
                           double value, unsigned refinement, halo_error *err) {
    TRY(halo_dispersion_check(d, p, value, err));
    bool angle = p->kind == KIND_ORIENTATION;
    double width = angle ? 0 : copysign(d->width, value);
    /* A fit that varies the width then keeps its Gauss rules. */
    double rounded = copysign(ceil(32 * fabs(width)) / 32, width);
    *axis = (halo_axis){
        .parameter = p,
        .width = width,
        .centre = angle ? 0 : value,
        .sigma = halo_dispersion_sigma(d, p, value),
        .refinement = refinement,
        .shape = {.type = d->type, .width = halo_pd_is_logarithmic(d->type) ? width : rounded}};
    double most = d->nsigma == PD_UNSET ? INFINITY : d->nsigma;
    most = d->type == PD_UNIFORM ? 1 : d->type == PD_RECTANGLE ? fmin(most, sqrt(3)) : most;
    axis->limits.from = fmax(t_of(axis, p->min), t_at(&axis->shape, -most));
    axis->limits.to = fmin(t_of(axis, p->max), t_at(&axis->shape, most));
    if (!(axis->limits.from < axis->limits.to && log_density(&axis->shape, mode_of(axis)) > -600))
        return halo_points_normalise(&(halo_points){0}, p, err);
    return HALO_OK;
}

/* The terms of du, each over 2 pi. */
typedef struct {
    const halo_axis *axis;
    double own, frequency, crowding;
    double floor; /* exp(floor) is the density at the mode */
    bool singular;
    halo_stint stint;
} mapping;

/* The frequency at which the transform of the density, times x^6, has fallen to exp(-depth). That
 * is bounded by moving the path of integration off the real line, as far as the density and the
 * mapping allow. */
static double own_frequency(const halo_axis_shape *shape, double depth) {
    double s = fabs(shape->width), shift = sqrt(2 * depth);
    switch (shape->type) {
    case PD_GAUSSIAN:
        return sqrt(2 * depth + 6 * log1p(MIN(s * s, 0.1) * 2 * depth));
    case PD_LOGNORMAL:
        shift = fmin(shift, 2.5 / s);
        return depth / shift + shift / 2;
    case PD_SCHULZ: {
        double z = 1 / (s * s) + 6, angle = fmin(shift / sqrt(z), 1.3);
        return s * (depth - z / 2 * log1p(-sin(angle) * sin(angle))) / angle;
    }
    default: /* these have hard ends */
        return 2;
    }
}

static mapping mapping_of(const halo_axis *axis, const halo_demand *demand) {
    double depth = axis->shape.depth;
    double scale = pow(REFINED, axis->refinement) / (2 * M_PI);
    double own = own_frequency(&axis->shape, depth + 1.5) * (demand->blurred ? M_SQRT2 : 1);
    /* A hard end needs a crowding of depth/pi, which tests/c/axis_rules.c shows is enough. */
    return (mapping){.axis = axis,
                     .own = scale * own,
                     .frequency = scale * (demand->frequency + axis->shape.tilt),
                     .crowding = scale * (depth + 5) / 3,
                     .floor = log_density(&axis->shape, mode_of(axis)),
                     .singular = demand->singular};
}

typedef struct {
    double t, y, u, slope, bend;
} station;

static station station_at(const mapping *m, double t) {
    const halo_axis_shape *shape = &m->axis->shape;
    double y = halo_axis_y(shape, t), s = halo_pd_is_logarithmic(shape->type) ? shape->width : 0;
    double turning = m->frequency * (1 + s * y);
    station at = {t, y, m->own * t + m->frequency * y, m->own + turning, s * turning};
    if (!m->stint.hard_from && !m->stint.hard_to)
        return at;
    double below = m->stint.hard_from ? 1 / (t - m->stint.from) : 0;
    double above = m->stint.hard_to ? 1 / (m->stint.to - t) : 0;
    at.u += m->crowding * log((above > 0 ? above : 1) / (below > 0 ? below : 1));
    at.slope += m->crowding * (below + above);
    at.bend += m->crowding * (above * above - below * below);
    return at;
}

/* Halley's method, which from the node before does not step over an end. */
static station advance(const mapping *m, station at, double u) {
    for (int k = 0; k < 8 && fabs(u - at.u) > 1e-13 * (1 + fabs(u)); k++) {
        double step = (u - at.u) / at.slope, t = at.t + step / (1 + step * at.bend / at.slope / 2);
        if (!(t > m->stint.from && (t < m->stint.to || !m->stint.hard_to)))
            break;
        at = station_at(m, t);
    }
    return at;
}

static double density_at(const mapping *m, double t) {
    const halo_axis_shape *shape = &m->axis->shape;
    return exp(log_density(shape, t) - m->floor) *
           (shape->tilt > 0 ? fabs(cos(shape->tilt * t)) : 1);
}

/* How near the nodes come to a hard end. */
static double gap_at(const mapping *m, double t) {
    const halo_axis_shape *shape = &m->axis->shape;
    double gap = exp(m->floor - halo_axis_depth_at(m->axis, t) - log_density(shape, t)) /
                 importance(shape, halo_axis_y(shape, t));
    return MAX(MIN(gap, 0.1) * MIN(m->stint.to - m->stint.from, 1), 1e-14 * MAX(fabs(t), 1));
}

static void absorb(halo_point *into, const halo_point *point) {
    into->weight += point->weight;
    if (into->weight > 0)
        into->x += (point->x - into->x) * (point->weight / into->weight);
}

/* The nodes that crowd at an end are so close that their mean can stand for most of them. Merges
 * those from *end on in that direction into the last of them, and returns how many are left over.
 */
static size_t merge_end(const mapping *m, halo_point *end, ptrdiff_t direction, size_t count) {
    const halo_axis_shape *shape = &m->axis->shape;
    double rate = 2 * M_PI * m->frequency + 2 + 4 * fabs(shape->width), start = end->x,
           mass = end->weight;
    double limit =
        exp(-halo_axis_depth_at(m->axis, start)) * MIN(shape->widest.to - shape->widest.from, 1);
    size_t merged = 0;
    for (halo_point *next = end + direction; merged + 1 < count; next += direction, merged++) {
        double phase = rate * fabs(next->x - start);
        mass += next->weight;
        if (mass * importance(shape, next->x) * (m->singular ? sqrt(phase) : phase * phase / 8) >
            limit)
            break;
        absorb(next, next - direction);
    }
    return merged;
}

static halo_status add_stint(const mapping *m, halo_points *points, halo_error *err) {
    const halo_stint *stint = &m->stint;
    double from = stint->from + (stint->hard_from ? gap_at(m, stint->from) : 0);
    double to = stint->to - (stint->hard_to ? gap_at(m, stint->to) : 0);
    if (!(from < to))
        return HALO_OK;
    station at = station_at(m, from);
    double span = station_at(m, to).u - at.u, first = at.u + fmod(span, 1) / 2;
    if (!(span + (double)points->count < PD_MOST_POINTS))
        return halo_fail(err, HALO_ERANGE,
                         "the distribution of %s is too wide for this q: it reaches %.3g, and its "
                         "integral takes %.3g points; the limit is %d",
                         m->axis->parameter->name, halo_axis_x(m->axis, to), span, PD_MOST_POINTS);
    size_t count = (size_t)span + 1;
    TRY(GROW(points->at, points->capacity, points->count + count, err));
    halo_point *added = points->at + points->count;
    for (size_t k = 0; k < count; k++) {
        at = advance(m, at, first + (double)k);
        added[k] = (halo_point){.x = at.y, .weight = density_at(m, at.t) / at.slope};
    }
    count -= merge_end(m, added + count - 1, -1, count);
    for (size_t k = merge_end(m, added, 1, count); k < count; k++)
        points->at[points->count++] = added[k];
    return HALO_OK;
}

/* Adds the nodes of a stint, which is split where the density itself has a corner. */
static halo_status add_between_corners(mapping m, halo_stint stint, halo_points *points,
                                       halo_error *err) {
    const halo_axis_shape *shape = &m.axis->shape;
    double quarter = M_PI_2 / shape->tilt, peak = shape->type == PD_BOLTZMANN ? 0 : NAN;
    const double corners[] = {-3 * quarter, -quarter, peak, quarter, 3 * quarter};
    for (size_t k = 0; k < COUNT_OF(corners); k++) {
        if (!(corners[k] > stint.from && corners[k] < stint.to))
            continue;
        m.stint = (halo_stint){stint.from, corners[k], stint.hard_from, true};
        TRY(add_stint(&m, points, err));
        stint = (halo_stint){corners[k], stint.to, true, stint.hard_to};
    }
    m.stint = stint;
    return add_stint(&m, points, err);
}

halo_status halo_axis_points(const halo_axis *axis, halo_points *points, halo_error *err) {
    TRY(halo_points_normalise(points, axis->parameter, err));
    if (mode_of(axis) != 0)
        points->total *= exp(log_density(&axis->shape, mode_of(axis)));
    for (halo_point *p = points->at; p < points->at + points->count; p++) {
        p->share = p->weight * importance(&axis->shape, p->x);
        p->x = x_at(axis, p->x);
    }
    return HALO_OK;
}

halo_status halo_axis_standard_rule(const halo_axis *axis, double frequency, halo_points *points,
                                    halo_error *err) {
    points->count = 0;
    TRY(add_between_corners(mapping_of(axis, &(halo_demand){.frequency = frequency}),
                            axis->shape.widest, points, err));
    return halo_points_normalise(points, axis->parameter, err);
}

/* At high q a large particle counts for less, so a long tail can be cut shorter. */
static halo_stint stint_for(const halo_axis *axis, const halo_demand *demand) {
    const halo_axis_shape *shape = &axis->shape;
    halo_stint stint = shape->widest;
    if (!(halo_axis_has_long_tail(axis) && demand->settled < halo_axis_x(axis, stint.to)))
        return stint;
    double early = (6 - demand->power) * log(fmax(demand->settled / axis->centre, 1));
    double to = tail_end(axis, stint.to, demand->power, shape->depth + early);
    return (halo_stint){stint.from, to, stint.hard_from, stint.hard_to && to == stint.to};
}

halo_status halo_axis_rule(const halo_axis *axis, const halo_demand *demand, const double *cuts,
                           size_t cut_count, halo_points *points, halo_error *err) {
    mapping m = mapping_of(axis, demand);
    halo_stint rest = stint_for(axis, demand);
    points->count = 0;
    for (size_t k = 0; k < cut_count; k++) {
        double t = t_of(axis, cuts[k]);
        if (!(t > rest.from && t < rest.to))
            continue;
        TRY(add_between_corners(m, (halo_stint){rest.from, t, rest.hard_from, true}, points, err));
        rest = (halo_stint){t, rest.to, true, rest.hard_to};
    }
    TRY(add_between_corners(m, rest, points, err));
    return halo_axis_points(axis, points, err);
}

halo_status halo_axis_steps(const halo_axis *axis, double offset, halo_points *points,
                            halo_error *err) {
    mapping m = mapping_of(axis, &(halo_demand){0});
    halo_stint widest = axis->shape.widest;
    double first = floor(halo_axis_x(axis, widest.from) - offset) + offset;
    double steps = ceil(halo_axis_x(axis, widest.to) - first);
    if (!(steps < PD_MOST_POINTS))
        return halo_fail(err, HALO_ERANGE,
                         "the distribution of %s has %.3g values; the limit is %d",
                         axis->parameter->name, steps, PD_MOST_POINTS);
    points->count = 0;
    for (size_t k = 0; k < (size_t)MAX(steps, 1); k++) {
        double from = t_of(axis, first + (double)k), to = t_of(axis, first + (double)k + 1);
        halo_stint step = {MAX(from, widest.from), MIN(to, widest.to),
                           from > widest.from || widest.hard_from,
                           to < widest.to || widest.hard_to};
        size_t own = points->count;
        TRY(add_between_corners(m, step, points, err));
        while (points->count > own + 1)
            absorb(&points->at[own], &points->at[--points->count]);
    }
    return halo_axis_points(axis, points, err);
}
