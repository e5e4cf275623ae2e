/* Multiple scattering of an isotropic curve, by a Hankel transform each way.
 *
 * The way there is the SESANS map, whose nodes in q follow the particle and run to infinity. The
 * way back takes panels of xi, halving each until it follows the series. That finds the few
 * distances at which the series is not smooth. It ends on the same nodes in q, which are then
 * interpolated. */
#include <math.h>

#include "core/util.h"
#include "numeric/hankel.h"
#include "sas/grid/multiple_memo.h"
#include "sas/multiple/plane.h"

enum { ORDER = HALO_PANEL_ORDER, MOST_PANELS = 1 << 11 };

/* The weights of one level's transforms, which take a few seconds to make. */
#define MOST_WEIGHTS 0x1p27

/* In Å. Few curves hold anything beyond the first. One that rises as 1/q needs the second. */
#define USUAL_LONGEST 0x1p20
#define MOST_LONGEST 0x1p32

static double longest_of(const halo_plane *p) {
    return p->band_limited ? fmax(USUAL_LONGEST, 2 * p->fineness.extent) : MOST_LONGEST;
}

static halo_memo_key key_of(const halo_plane *p, unsigned level, int kind, halo_interval panel) {
    halo_memo_key key = {kind, p->fineness, p->q_min, p->q_max, INFINITY, panel};
    if (p->q_limit > 0)
        key.q_end = fmax(HALO_FADE_END * p->q_limit, p->q_max);
    /* With no extent, each step takes four times the nodes, so the range gets a start. */
    key.fineness.refinement = p->band_limited ? 0 : level;
    key.fineness.wider = p->band_limited ? level : p->extent > 0 ? 0 : 2;
    key.fineness.longest = longest_of(p);
    /* The first nodes then reach twice as far as the points do. */
    if (key.fineness.least_extent == 0 || key.fineness.least_extent > 2 / p->q_max)
        key.fineness.least_extent = 2 / p->q_max;
    return key;
}

static halo_status make_sesans(halo_memo *memo, halo_grid lengths, halo_error *err) {
    lengths.q_range[1] = memo->key.q_end;
    lengths.open_ended = isinf(memo->key.q_end);
    return halo_sesans_map(&lengths, &memo->key.fineness, &memo->map, err);
}

/* With nothing accepted, SESANS is -T/(2 pi)^2. */
static halo_status get_total(const halo_plane *p, unsigned level, halo_memo **out,
                             halo_error *err) {
    TRY(halo_memo_get(p->job->grid, key_of(p, level, MEMO_TOTAL, (halo_interval){0}),
                      p->options.task, out, err));
    halo_memo *memo = *out;
    if (memo->made)
        return HALO_OK;
    double nothing = 1e-100;
    TRY(make_sesans(memo, (halo_grid){.count = 1, .field[GRID_Q_ACCEPT] = &nothing}, err));
    halo_list fields[GRID_FIELDS] = {[GRID_Q] = {memo->map.nodes.values, memo->map.nodes.count}};
    if (memo->map.q_max > 1e14)
        return HALO_ERANGE;
    TRY(halo_grid_new(fields, &memo->nodes, err));
    halo_memo_made(p->job->grid, memo);
    return HALO_OK;
}

halo_status halo_radial_sample(const halo_plane *p, halo_sampling *s, halo_error *err) {
    halo_memo *total;
    TRY(get_total(p, s->level, &total, err));
    if (!(s->values = malloc(total->nodes->count * sizeof *s->values)))
        return halo_fail_memory(err);
    TRY(halo_plane_evaluate(p, total->nodes, p->q_limit, s->values, err));
    for (size_t n = 0; n < total->nodes->count; n++) {
        double mass = -4 * M_PI * M_PI * total->map.weights.values[n] * s->values[n];
        s->total += mass;
        s->squares += fabs(mass * s->values[n]);
    }
    return HALO_OK;
}

/* A panel of q that the points reach. */
typedef struct {
    halo_interval q;
    double allowed; /* the error that one panel of xi may make here */
    double added[ORDER];
} row;

typedef struct {
    const halo_plane *plane;
    const halo_sampling *sampling;
    halo_hankel hankel;
    const halo_reals *nodes;
    row *rows;
    size_t row_count, first_node, panels;
} transform;

/* The rows that the points reach. Where I has a minimum, about m times its mean is added. */
static halo_status lay_rows(transform *t, halo_error *err) {
    const halo_plane *p = t->plane;
    const halo_panel_rule *rule = &t->hankel.rule;
    if (!(t->rows = calloc(t->nodes->count / ORDER, sizeof *t->rows)))
        return halo_fail_memory(err);
    for (size_t n = 0; n < t->nodes->count; n += ORDER) {
        const double *q = t->nodes->values + n;
        double middle = (q[0] + q[ORDER - 1]) / 2, half = (q[ORDER - 1] - middle) / -rule->x[0];
        if (middle + half < p->q_min * (1 - 1e-9)) {
            t->first_node += ORDER;
            continue;
        }
        double mean = fabs(halo_dot(rule->w, t->sampling->values + n, ORDER)) / 2;
        t->rows[t->row_count++] =
            (row){.q = {middle - half, middle + half},
                  .allowed = p->fineness.tolerance / 8 * fmin(p->mean, 1) * mean +
                             halo_plane_noise(p, t->sampling, middle)};
        if (middle + half >= p->q_max)
            break;
    }
    return HALO_OK;
}

static halo_status find_series(const transform *t, halo_interval panel, double series[ORDER],
                               halo_error *err) {
    const halo_plane *p = t->plane;
    halo_memo *memo;
    TRY(halo_memo_get(p->job->grid, key_of(p, t->sampling->level, MEMO_FORWARD, panel),
                      p->options.task, &memo, err));
    if (!memo->made) {
        double xi[ORDER];
        for (size_t j = 0; j < ORDER; j++)
            xi[j] = halo_panel_node(&t->hankel.rule, panel, j);
        TRY(make_sesans(memo, (halo_grid){.count = ORDER, .field[GRID_XI] = xi}, err));
        halo_memo_made(p->job->grid, memo);
    }
    for (size_t j = 0, count = t->nodes->count; j < ORDER; j++) {
        double sesans = halo_dot(memo->map.weights.values + j * count, t->sampling->values, count);
        series[j] = creal(halo_plane_series(p, 1 + 4 * M_PI * M_PI * sesans / t->sampling->total));
    }
    halo_memo_done(p->job->grid, memo);
    return HALO_OK;
}

/* Whether an error of that size in the series, over the panel, is small enough at every q. J0 falls
 * as a root, and its waves cancel but at the ends. */
static bool is_harmless(const transform *t, halo_interval panel, double error) {
    double width = panel.to - panel.from;
    error *= fabs(t->sampling->total) / (2 * M_PI) * panel.to * width;
    for (const row *r = t->rows; r < t->rows + t->row_count; r++)
        if (!(error <=
              r->allowed * sqrt(fmax(r->q.from * panel.to, 1)) * fmax(r->q.from * width / 2, 1)))
            return false;
    return true;
}

/* The last two Legendre coefficients stand for what interpolation misses. Under 1e-14 of the
 * series' slope, they are rounding. */
static bool is_followed(const transform *t, halo_interval panel, const double series[ORDER]) {
    const halo_hankel *h = &t->hankel;
    double weighted[ORDER], most = 0;
    for (size_t j = 0; j < ORDER; j++) {
        weighted[j] = h->rule.w[j] / 2 * series[j];
        most = fmax(most, fabs(series[j]));
    }
    double missed = fabs(halo_dot(h->legendre[ORDER - 1], weighted, ORDER)) +
                    fabs(halo_dot(h->legendre[ORDER - 2], weighted, ORDER));
    return missed <= 1e-14 * (sqrt(t->plane->mean * most) + t->plane->orders * most) ||
           is_harmless(t, panel, missed);
}

static halo_status add_inverse(transform *t, halo_interval panel, const double series[ORDER],
                               halo_error *err) {
    const halo_plane *p = t->plane;
    size_t count = t->row_count * ORDER;
    halo_memo *memo;
    TRY(halo_memo_get(p->job->grid, key_of(p, t->sampling->level, MEMO_INVERSE, panel),
                      p->options.task, &memo, err));
    if (!memo->made) {
        double *weights;
        TRY(halo_reals_add(&memo->map.weights, count * ORDER, &weights, err));
        for (size_t n = 0; n < count; n++)
            halo_hankel_weights(&t->hankel, t->nodes->values[t->first_node + n], panel,
                                weights + n * ORDER);
        halo_memo_made(p->job->grid, memo);
    }
    for (size_t n = 0; n < count; n++)
        t->rows[n / ORDER].added[n % ORDER] +=
            t->sampling->total / (2 * M_PI) *
            halo_dot(memo->map.weights.values + n * ORDER, series, ORDER);
    halo_memo_done(p->job->grid, memo);
    return HALO_OK;
}

static halo_status add_panel(transform *t, halo_interval panel, halo_error *err) {
    if (panel.from > 0 || panel.to * t->rows[t->row_count - 1].q.to <= HALO_HANKEL_FAR) {
        double series[ORDER];
        if (++t->panels > MOST_PANELS ||
            (double)(t->panels * ORDER * t->nodes->count) > MOST_WEIGHTS)
            return HALO_ERANGE;
        TRY(halo_task_step(t->plane->options.task, 0, 1, err));
        TRY(find_series(t, panel, series, err));
        if (is_followed(t, panel, series))
            return add_inverse(t, panel, series, err);
    }
    double middle = (panel.from + panel.to) / 2;
    TRY(add_panel(t, (halo_interval){middle, panel.to}, err));
    return add_panel(t, (halo_interval){panel.from, middle}, err);
}

static double interpolate(const void *user, double qx, double qy) {
    const transform *t = user;
    double q = sqrt(qx * qx + qy * qy), weights[ORDER] = {0};
    const row *r = t->rows;
    for (size_t left = t->row_count; left > 1; left -= left / 2)
        r += r[left / 2].q.from <= q ? left / 2 : 0;
    halo_panel_deposit(&t->hankel.rule, r->q, q, 1, weights);
    return halo_dot(weights, r->added, ORDER);
}

/* The xi at which the series has ended. A band limit may be only that of the fringes, as for an
 * endless rod, so it too is tried. */
static halo_status find_end(const transform *t, double *end, halo_error *err) {
    const halo_plane *p = t->plane;
    *end = p->band_limited ? p->fineness.extent : USUAL_LONGEST;
    while (*end < longest_of(p)) {
        halo_interval beyond = {*end, 2 * *end};
        double series[ORDER];
        TRY(find_series(t, beyond, series, err));
        if (is_harmless(t, beyond, sqrt(halo_dot(series, series, ORDER) / ORDER)))
            return HALO_OK;
        *end *= 2;
    }
    return HALO_ERANGE;
}

static halo_status run(transform *t, double *added, halo_error *err) {
    const halo_plane *p = t->plane;
    halo_memo *total;
    TRY(get_total(p, t->sampling->level, &total, err));
    t->nodes = &total->map.nodes;
    TRY(lay_rows(t, err));
    double end;
    TRY(find_end(t, &end, err));
    TRY(add_panel(t, (halo_interval){0, end}, err));
    return halo_plane_measure(p, interpolate, t, added, err);
}

halo_status halo_radial_convolve(const halo_plane *p, halo_sampling *s, double *added,
                                 halo_error *err) {
    transform t = {.plane = p, .sampling = s};
    halo_hankel_init(&t.hankel, 0);
    halo_status status = run(&t, added, err);
    free(t.rows);
    return status;
}
