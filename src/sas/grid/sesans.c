/* SESANS as nodes and a linear map:
 *
 *     G(xi) - G(0) = 1/(2 pi) integral of (J0(q xi) [q <= q_accept] - 1) I(q) q dq
 *
 * I is interpolated on panels that follow the particle, and the rest is integrated exactly.
 *
 * If the range has no end, the nodes stop at some reach, and I fades smoothly into Porod's
 * a/q^4 + b/q^6, which goes on for ever. a and b are smooth averages of I, so the map stays linear,
 * and fringes cancel in both the fade and the averages. Each refinement extends the reach, which
 * exposes a curve that is not yet of that form, or never will be. */
#include <math.h>
#include <string.h>

#include "core/util.h"
#include "numeric/hankel.h"
#include "sas/grid/resolution.h"

enum { ORDER = HALO_PANEL_ORDER, MOST_PANELS = 1 << 16 };

/* In 1/Å: unrefined, the nodes span these where the model has no extent to go by. */
#define LEAST_Q 0x1p-20
#define MOST_Q 0x1p6

/* The fade runs from this share of the reach to all of it. */
#define FADE_START 0.125

/* A node within the fade. */
typedef struct {
    double faded;      /* the share of Porod's form here */
    double term[2];    /* (reach/q)^4 and (reach/q)^6 */
    double average[2]; /* the weights of I here in the coefficients of those terms */
} fade_node;

typedef struct {
    const halo_grid *grid;
    const halo_fineness *fineness;
    halo_hankel hankel;
    halo_interval core; /* what refinement 0 covers, but for its first panel */
    halo_interval *panels;
    size_t panel_count, panel_capacity;
    double reach;
    fade_node *fade; /* the last nodes */
    size_t fade_count;
} planner;

static double acceptance(const halo_grid *grid, size_t i) {
    return grid->field[GRID_Q_ACCEPT] ? grid->field[GRID_Q_ACCEPT][i] : INFINITY;
}

/* Half the length of the fade, in units of its Gaussian's width. */
static double fade_sharpness(const planner *p) { return sqrt(log(100 / p->fineness->tolerance)); }

/* Fringes do not cancel at the sharp edge of an acceptance, and Porod's form has none. This is what
 * they add there for a compact particle, as a share of the result, rounded well up. */
static double fringe_at_edge(double extent, double xi, double q_accept) {
    return 256 * pow(q_accept * extent, -3) / sqrt(fmax(q_accept * xi, 1)) /
           fmin(pow(2 * xi / extent, 2), 1);
}

static halo_interval core_of(const planner *p) {
    const halo_grid *grid = p->grid;
    const halo_fineness *f = p->fineness;
    double reach =
        f->extent > 0 ? 8 * pow(fade_sharpness(p), 2) / halo_fineness_typical(f) : MOST_Q;
    if (f->least_extent > 0)
        reach = fmax(reach, 4 / f->least_extent);
    for (const halo_feature *at = f->features.of; at < f->features.of + f->features.count; at++)
        reach = fmax(reach, (at->q + 12 * at->width) / FADE_START);
    double floor_q = fmin(LEAST_Q, 1 / f->extent);
    for (size_t i = 0; i < grid->count; i++) {
        double xi = halo_grid_at(grid, GRID_XI, i), edge = acceptance(grid, i);
        if (xi > f->longest)
            floor_q = fmin(floor_q, 1 / xi);
        if (f->extent > 0 && fringe_at_edge(halo_fineness_typical(f), xi, edge) > f->tolerance)
            reach = fmax(reach, edge);
    }
    reach = grid->open_ended ? fmax(reach, grid->q_range[0] / FADE_START) : grid->q_range[1];
    return (halo_interval){floor_q, reach};
}

static halo_status fail_size(const planner *p, halo_error *err) {
    return halo_fail(
        err, HALO_ERANGE,
        "SESANS to q = %g needs more than %d nodes or %d weights for a particle of about %g Ang at "
        "%zu points; expected fewer points, or a q_range that ends sooner or at infinity",
        p->reach, MOST_PANELS * ORDER, HALO_SESANS_WEIGHTS, p->fineness->extent, p->grid->count);
}

/* Into how many parts refinement cuts a panel at q: most in the core, and fewer further out.
 * With an extent, the later turns are mostly for the reach. With none, fringes that are not yet
 * resolved act as noise, so the first steps are long, lest two results agree by chance. */
static double pieces_at(const planner *p, double q) {
    double turns = p->fineness->refinement;
    double octaves_out = fmax(ceil(log2(fmax(q / p->core.to, p->core.from / q))), 0);
    double doublings = p->fineness->extent > 0 ? fmin(turns, 2 + turns / 2) - 2 * octaves_out
                                               : fmin(2 * turns, 4 + turns) - octaves_out / 2;
    return exp2(fmax(doublings, 0));
}

/* Refinement widens the range by one octave where the nodes grow with q, and else by many. */
static halo_status lay_panels(planner *p, halo_error *err) {
    const halo_fineness *f = p->fineness;
    int turns = (int)(f->refinement + f->wider), many = MIN(turns * (turns + 1), 24 + 2 * turns);
    double floor_q = ldexp(fmin(p->core.from, 1 / f->longest), -many);
    p->reach = ldexp(p->core.to, !p->grid->open_ended ? 0 : f->extent > 0 ? turns : many);
    double phase = halo_panel_widest(1, f->tolerance / 10);
    size_t most = MIN(MOST_PANELS, HALO_SESANS_WEIGHTS / ORDER / p->grid->count);
    double q = p->grid->q_range[0];
    while (q < p->reach) {
        if (p->panel_count == most)
            return fail_size(p, err);
        TRY(GROW(p->panels, p->panel_capacity, p->panel_count + 1, err));
        /* A width of few digits adds exactly, so that neighbouring panels can share their work. */
        double cut = halo_features_cut(&f->features, q);
        double width = fmin(q, cut - halo_features_cut_below(&f->features, q));
        width = fmin(width, phase / halo_fineness_band(f, q));
        width = fmin(width, p->reach - p->grid->q_range[0]);
        double to = fmin(q < floor_q ? floor_q : q + (float)(width / pieces_at(p, q)), cut);
        p->panels[p->panel_count++] = (halo_interval){q, fmin(to, p->reach)};
        q = to;
    }
    return HALO_OK;
}

static void porod_terms(const planner *p, double q, double term[2]) {
    double y = p->reach / q * (p->reach / q);
    term[0] = y * y;
    term[1] = y * y * y;
}

/* The coefficients are those that give I q^4 and Porod's form the same two moments under the
 * Gaussian whose integral is the fade. */
static halo_status lay_fade(planner *p, const halo_reals *nodes, halo_error *err) {
    size_t first = nodes->count;
    while (first > 0 && nodes->values[first - 1] > FADE_START * p->reach)
        first--;
    p->fade_count = nodes->count - first;
    if (!(p->fade = calloc(p->fade_count + 1, sizeof *p->fade)))
        return halo_fail_memory(err);
    double sharpness = fade_sharpness(p), moment[2][2] = {0};
    for (size_t n = first; n < nodes->count; n++) {
        fade_node *node = &p->fade[n - first];
        halo_interval panel = p->panels[n / ORDER];
        double q = nodes->values[n];
        double t = sharpness * (2 * (q / p->reach - FADE_START) / (1 - FADE_START) - 1);
        node->faded = erfc(-t) / 2;
        porod_terms(p, q, node->term);
        double step = p->hankel.rule.w[n % ORDER] * (panel.to - panel.from) / p->reach;
        node->average[0] = step * exp(-t * t) / node->term[0];
        node->average[1] = t * node->average[0];
        for (int k = 0; k < 4; k++)
            moment[k / 2][k % 2] += node->average[k / 2] * node->term[k % 2];
    }
    double determinant = moment[0][0] * moment[1][1] - moment[0][1] * moment[1][0];
    for (size_t n = 0; n < p->fade_count; n++) {
        double *average = p->fade[n].average, even = average[0], odd = average[1];
        average[0] = (moment[1][1] * even - moment[0][1] * odd) / determinant;
        average[1] = (moment[0][0] * odd - moment[1][0] * even) / determinant;
    }
    return HALO_OK;
}

/* Point i's weights of I at the nodes of a panel, but for the factor 1/(2 pi). */
static void integrate_panel(planner *p, size_t i, halo_interval panel, double weights[ORDER]) {
    const halo_panel_rule *r = &p->hankel.rule;
    double edge = acceptance(p->grid, i);
    if (panel.to <= edge) {
        halo_hankel_weights(&p->hankel, halo_grid_at(p->grid, GRID_XI, i), panel, weights);
    } else if (panel.from >= edge) {
        for (size_t j = 0; j < ORDER; j++)
            weights[j] = -(panel.to - panel.from) / 2 * r->w[j] * halo_panel_node(r, panel, j);
    } else {
        halo_interval pieces[] = {{panel.from, edge}, {edge, panel.to}};
        double masses[ORDER];
        memset(weights, 0, ORDER * sizeof *weights);
        for (size_t k = 0; k < COUNT_OF(pieces); k++) {
            integrate_panel(p, i, pieces[k], masses);
            for (size_t j = 0; j < ORDER; j++)
                halo_panel_deposit(r, panel, halo_panel_node(r, pieces[k], j), masses[j], weights);
        }
    }
}

/* Point i's integrals of Porod's terms beyond the reach. They fall as 1/q^2 once the kernel is no
 * longer small, so 20 more octaves leave out 1e-12 of them. */
static void integrate_beyond(planner *p, size_t i, double integral[2]) {
    double kernel_rises = fmin(1 / fabs(halo_grid_at(p->grid, GRID_XI, i)), acceptance(p->grid, i));
    int octaves = 20 + (int)fmin(fmax(log2(kernel_rises / p->reach), 0), 60);
    for (int k = 0; k < octaves; k++) {
        halo_interval panel = {ldexp(p->reach, k), ldexp(p->reach, k + 1)};
        double weights[ORDER], term[2];
        integrate_panel(p, i, panel, weights);
        for (size_t j = 0; j < ORDER; j++) {
            porod_terms(p, halo_panel_node(&p->hankel.rule, panel, j), term);
            integral[0] += weights[j] * term[0];
            integral[1] += weights[j] * term[1];
        }
    }
}

/* Turns point i's weights within the fade into those of the integral to infinity. */
static void extend_row(planner *p, size_t i, double *weights) {
    double integral[2] = {0};
    integrate_beyond(p, i, integral);
    for (size_t n = 0; n < p->fade_count; n++) {
        double handed_over = weights[n] * p->fade[n].faded;
        integral[0] += handed_over * p->fade[n].term[0];
        integral[1] += handed_over * p->fade[n].term[1];
        weights[n] -= handed_over;
    }
    for (size_t n = 0; n < p->fade_count; n++)
        weights[n] += integral[0] * p->fade[n].average[0] + integral[1] * p->fade[n].average[1];
}

static halo_status build(planner *p, halo_map *map, halo_error *err) {
    const halo_grid *grid = p->grid;
    p->core = core_of(p);
    TRY(lay_panels(p, err));
    size_t count = p->panel_count * ORDER;
    double *nodes, *weights;
    TRY(halo_reals_add(&map->nodes, count, &nodes, err));
    for (size_t n = 0; n < count; n++)
        nodes[n] = halo_panel_node(&p->hankel.rule, p->panels[n / ORDER], n % ORDER);
    map->q_max = p->reach;
    if (grid->open_ended)
        TRY(lay_fade(p, &map->nodes, err));
    if (!(map->rows = calloc(grid->count, 3 * sizeof *map->rows)))
        return halo_fail_memory(err);
    TRY(halo_reals_add(&map->weights, grid->count * count, &weights, err));
    for (size_t i = 0; i < grid->count; i++, weights += count) {
        TRY(halo_task_step(&map->task, 0, 1, err));
        map->rows[3 * i + 1] = (unsigned)count;
        map->rows[3 * i + 2] = (unsigned)(i * count);
        for (size_t k = 0; k < p->panel_count; k++)
            integrate_panel(p, i, p->panels[k], weights + k * ORDER);
        if (grid->open_ended)
            extend_row(p, i, weights + count - p->fade_count);
        for (size_t n = 0; n < count; n++)
            weights[n] *= M_1_PI / 2;
    }
    return HALO_OK;
}

halo_status halo_sesans_map(const halo_grid *grid, const halo_fineness *fineness, halo_map *map,
                            halo_error *err) {
    planner p = {.grid = grid, .fineness = fineness};
    halo_hankel_init(&p.hankel, 1);
    halo_status status = build(&p, map, err);
    free(p.panels);
    free(p.fade);
    return status;
}
