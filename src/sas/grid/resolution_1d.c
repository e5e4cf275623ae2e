/* Pinhole and slit resolution.
 *
 * I(q) is interpolated on panels of Gauss nodes, which points share, and a point's weights are the
 * exact integrals of the interpolating polynomials against its window. The panels are equal parts
 * of the octaves of q, so they follow a power law. They are cut at the model's features, and reach
 * no further than the windows do. */
#include <math.h>

#include "core/threads.h"
#include "core/util.h"
#include "numeric/panel.h"
#include "sas/grid/resolution.h"
#include "sas/grid/window.h"

enum { ORDER = HALO_PANEL_ORDER, NARROW_ORDER = 6, FINE = HALO_PANEL_MOST_ORDER };
enum { MOST_PANELS = 1 << 16, MOST_WEIGHTS = 1 << 26 };
enum { ROUGH_PANELS = 2 }; /* to an octave; under a pinhole of 3 % they follow q x size up to 180 */
enum { STRETCH = 1 << 18 }; /* weights between two looks at the task */

typedef struct {
    const halo_fineness *fineness;
    double phase; /* a panel's width times the highest frequency */
    halo_panel_rule shared, narrow, fine;
    halo_panel_basis shared_basis, narrow_basis;
    halo_interval *panels; /* ascending */
    size_t panel_count, panel_capacity;
    const halo_grid *grid;
    halo_map *map;
    size_t first_row; /* of those that the threads are weighing */
} planner;

static halo_interval span_of(const halo_q_window *w) {
    return (halo_interval){w->edges[0], w->edges[w->edge_count - 1]};
}

/* A window much narrower than a fringe may lie in a minimum far deeper than the error of a shared
 * panel, so it gets a small one of its own. */
static bool is_narrow(const planner *p, halo_interval span) {
    return ldexp(span.to - span.from, (int)p->fineness->refinement) <= 0.02 * span.from &&
           ldexp(span.to - span.from, (int)p->fineness->refinement) *
                   halo_fineness_band(p->fineness, span.from) <=
               0.02 &&
           !halo_features_hide_within(&p->fineness->features, span.from, span.to);
}

/* Of so many equal parts of a whole, the one that holds q. */
static halo_interval piece_at(halo_interval whole, double pieces, double q) {
    double width = whole.to - whole.from, k = floor((q - whole.from) / width * pieces);
    while (k + 1 < pieces && whole.from + width * ((k + 1) / pieces) <= q)
        k++; /* q is an edge, and rounding put it below */
    return (halo_interval){whole.from + width * (k / pieces),
                           k + 1 < pieces ? whole.from + width * ((k + 1) / pieces) : whole.to};
}

/* Where the panel that starts at q ends, within a run of windows. Those below floor are one. */
static double panel_end(const planner *p, halo_interval run, double q, double floor_q) {
    const halo_features *features = &p->fineness->features;
    double cut = fmin(halo_features_cut(features, q), run.to),
           octave = ldexp(1, ilogb(fmax(q, floor_q)));
    if (q < floor_q)
        return fmin(floor_q, cut);
    double pieces = fmax(ceil(octave * halo_fineness_band(p->fineness, octave) / p->phase), 1);
    halo_interval panel = piece_at((halo_interval){octave, 2 * octave},
                                   p->fineness->rough ? ROUGH_PANELS : pieces, q);
    double turns = p->fineness->refinement, density = exp2(turns) / (panel.to - panel.from);
    panel.from = fmin(fmax(fmax(panel.from, run.from), halo_features_cut_below(features, q)), q);
    panel.to = fmin(panel.to, cut);
    /* One that is cut short needs fewer parts, but each refinement must give it new nodes. */
    return piece_at(panel, fmax(round(density * (panel.to - panel.from)), turns + 1), q).to;
}

static int by_start(const void *a, const void *b) {
    double x = ((const halo_interval *)a)->from, y = ((const halo_interval *)b)->from;
    return (x > y) - (x < y);
}

static halo_status fail_size(const planner *p, halo_error *err) {
    return halo_fail(
        err, HALO_ERANGE,
        "the resolution is too wide for a particle of about %g Ang: the integral needs "
        "more than %d nodes or %d weights",
        p->fineness->extent, MOST_PANELS * ORDER, MOST_WEIGHTS);
}

/* Lays panels under the spans, which it sorts. */
static halo_status lay_panels(planner *p, halo_interval *spans, size_t count, halo_error *err) {
    double least = INFINITY, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = fmin(least, spans[i].from > 0 ? spans[i].from : spans[i].to / 16);
        most = fmax(most, spans[i].to);
    }
    /* Only a window that reaches 0 needs a floor. Refinement lowers it, to expose a divergence. */
    least = fmax(fmin(least, p->phase / p->fineness->extent), most * 1e-12);
    double floor_q = count ? ldexp(1, ilogb(least) - 2 * (int)p->fineness->refinement) : 0;
    qsort(spans, count, sizeof *spans, by_start);
    for (size_t i = 0; i < count;) {
        halo_interval run = spans[i++];
        for (; i < count && spans[i].from <= run.to; i++)
            run.to = fmax(run.to, spans[i].to);
        for (double q = run.from; q < run.to;) {
            if (p->panel_count == MOST_PANELS)
                return fail_size(p, err);
            TRY(GROW(p->panels, p->panel_capacity, p->panel_count + 1, err));
            double end = panel_end(p, run, q, floor_q);
            p->panels[p->panel_count++] = (halo_interval){q, end};
            q = end;
        }
    }
    return HALO_OK;
}

/* The part of a panel that lies from edge e of the window to the next. A slit is integrated in
 * t = sqrt(q' - edge), on steps that shrink toward the edge until its neighbour looks far away. */
static void integrate_piece(const planner *p, const halo_q_window *w, size_t e,
                            const halo_panel_rule *r, halo_interval panel, double *weights) {
    double edge = w->edges[e];
    double from = fmax(panel.from, edge) - edge, to = fmin(panel.to, w->edges[e + 1]) - edge;
    if (from >= to)
        return;
    const halo_panel_basis *basis = r == &p->shared ? &p->shared_basis : &p->narrow_basis;
    double q[FINE], masses[FINE];
    if (w->length == 0) {
        for (size_t k = 0; k < FINE; k++) {
            double above = halo_panel_node(&p->fine, (halo_interval){from, to}, k);
            q[k] = edge + above;
            masses[k] = halo_window_density(w, edge, above) * p->fine.w[k] * (to - from) / 2;
        }
        halo_panel_deposit_all(basis, panel, q, masses, weights);
        return;
    }
    double gap = e > 0 ? edge - w->edges[e - 1] : edge, near = fmax(sqrt(gap), 1e-6 * sqrt(to));
    halo_interval t = {sqrt(to), 0};
    while (t.from > sqrt(from)) {
        t.to = t.from;
        t.from = fmax(t.to > near ? t.to / 4 : 0, sqrt(from));
        for (size_t k = 0; k < FINE; k++) {
            double root = halo_panel_node(&p->fine, t, k),
                   step = root * p->fine.w[k] * (t.to - t.from);
            q[k] = edge + root * root;
            masses[k] = halo_window_density(w, edge, root * root) * step;
        }
        halo_panel_deposit_all(basis, panel, q, masses, weights);
    }
}

static void integrate_panel(const planner *p, const halo_q_window *w, const halo_panel_rule *r,
                            halo_interval panel, double *weights) {
    double width = panel.to - panel.from;
    for (size_t e = 0; e + 1 < w->edge_count; e++) {
        double edge = w->edges[e];
        bool smooth =
            r->order == ORDER && panel.from - edge >= width && panel.to <= w->edges[e + 1];
        if (!smooth)
            integrate_piece(p, w, e, r, panel, weights);
        for (size_t j = 0; smooth && j < ORDER; j++) /* the panel's own rule is then exact */
            weights[j] += r->w[j] * width / 2 *
                          halo_window_density(w, edge, halo_panel_node(r, panel, j) - edge);
    }
}

static halo_status add_nodes(halo_map *map, const halo_panel_rule *r, halo_interval panel,
                             halo_error *err) {
    double *nodes;
    TRY(halo_reals_add(&map->nodes, r->order, &nodes, err));
    for (size_t j = 0; j < r->order; j++)
        nodes[j] = halo_panel_node(r, panel, j);
    map->q_max = fmax(map->q_max, panel.to);
    return HALO_OK;
}

/* The first panel that ends above q. */
static size_t first_panel(const planner *p, double q) {
    size_t low = 0, high = p->panel_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (p->panels[middle].to > q)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static const halo_panel_rule *rule_for(const planner *p, const halo_q_window *w) {
    static const halo_panel_rule single = {.order = 1};
    return w->edge_count == 1 ? &single : is_narrow(p, span_of(w)) ? &p->narrow : &p->shared;
}

/* Gives a point its nodes, and room for its weights. */
static halo_status add_row(const planner *p, size_t i, halo_error *err) {
    halo_q_window w = halo_window_at(p->grid, i);
    halo_interval span = span_of(&w);
    const halo_panel_rule *r = rule_for(p, &w);
    halo_map *map = p->map;
    unsigned *row = map->rows + 3 * i;
    size_t count = 1;
    if (r == &p->shared) {
        size_t first = first_panel(p, span.from);
        while (first + count < p->panel_count && p->panels[first + count].from < span.to)
            count++;
        row[0] = (unsigned)(first * ORDER);
    } else {
        row[0] = (unsigned)map->nodes.count;
        TRY(add_nodes(map, r, span, err));
    }
    row[1] = (unsigned)(count * r->order);
    row[2] = (unsigned)map->weights.count;
    double *weights;
    return map->weights.count + row[1] > MOST_WEIGHTS
               ? fail_size(p, err)
               : halo_reals_add(&map->weights, row[1], &weights, err);
}

static void weigh_row(void *user, size_t k) {
    const planner *p = user;
    halo_q_window w = halo_window_at(p->grid, p->first_row + k);
    const halo_panel_rule *r = rule_for(p, &w);
    const unsigned *row = p->map->rows + 3 * (p->first_row + k);
    double *weights = p->map->weights.values + row[2], total = 0;
    weights[0] = r->order == 1;
    for (size_t j = 0; j < row[1]; j += r->order)
        integrate_panel(p, &w, r, r == &p->shared ? p->panels[(row[0] + j) / ORDER] : span_of(&w),
                        weights + j);
    for (size_t j = 0; j < row[1]; j++)
        total += weights[j];
    double inverse = 1 / total;
    for (size_t j = 0; j < row[1]; j++)
        weights[j] *= inverse;
}

static halo_status build(planner *p, const halo_grid *grid, halo_interval *spans, halo_map *map,
                         halo_error *err) {
    size_t wide = 0;
    for (size_t i = 0; i < grid->count; i++) {
        halo_q_window w = halo_window_at(grid, i);
        spans[wide] = span_of(&w);
        wide += !is_narrow(p, spans[wide]);
    }
    TRY(GROW(p->panels, p->panel_capacity, 1, err));
    TRY(lay_panels(p, spans, wide, err));
    for (size_t k = 0; k < p->panel_count; k++)
        TRY(add_nodes(map, &p->shared, p->panels[k], err));
    for (size_t count; p->first_row < grid->count; p->first_row += count) {
        size_t weights = map->weights.count;
        TRY(halo_task_step(&map->task, 0, 1, err));
        for (count = 0;
             p->first_row + count < grid->count && map->weights.count - weights < STRETCH; count++)
            TRY(add_row(p, p->first_row + count, err));
        halo_threads_for(count, weigh_row, p, false);
    }
    return HALO_OK;
}

halo_status halo_resolution_1d(const halo_grid *grid, const halo_fineness *fineness, halo_map *map,
                               halo_error *err) {
    /* A minimum may lie 1e4 times below its neighbourhood. Refinement changes the narrow rule too,
     * which would otherwise agree with itself. */
    planner p = {.fineness = fineness,
                 .phase = halo_panel_widest(1, 1e-4 * fineness->tolerance),
                 .shared = halo_panel_rule_of(ORDER),
                 .narrow = halo_panel_rule_of(NARROW_ORDER + 2 * MIN(fineness->refinement, 8)),
                 .fine = halo_panel_rule_of(FINE),
                 .grid = grid,
                 .map = map};
    halo_panel_basis_init(&p.shared_basis, &p.shared);
    halo_panel_basis_init(&p.narrow_basis, &p.narrow);
    halo_interval *spans = calloc(grid->count, sizeof *spans);
    map->rows = calloc(grid->count, 3 * sizeof *map->rows);
    halo_status status =
        spans && map->rows ? build(&p, grid, spans, map, err) : halo_fail_memory(err);
    free(spans);
    free(p.panels);
    return status;
}
