/* A point is an integral over |q| of integrals along arcs (polar.h), and both are adaptive. So the
 * cost of a ridge, a ring or a pole grows only as the logarithm of its sharpness.
 *
 * The nodes follow the curve, and so are not pinned. But a job of a Jacobian differs so little from
 * its base that nearly every cell is the same, and one that is not changes the point by far less
 * than the tolerance. */
#include "sas/engine/pointwise.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "core/threads.h"
#include "core/util.h"
#include "numeric/adaptive.h"
#include "numeric/gauss.h"
#include "numeric/panel.h"
#include "sas/engine/magnetism.h"
#include "sas/engine/radial_table.h"
#include "sas/engine/terms.h"
#include "sas/engine/workspace.h"
#include "sas/grid/polar.h"

enum {
    NODES = HALO_CELL_NODES,
    POINTS = 256,      /* that go side by side */
    BARE_CELLS = 2048, /* of one launch */
    RING_CELLS = 128,  /* whose circles go side by side */
    CIRCLES = RING_CELLS * NODES,
    ARC_NODES = HALO_ARC_NODES /* for the weight of an arc alone, to 1e-10 */
};

/* A pixel of a lattice that has taken so many nodes settles for less. */
#define LATTICE_NODES 50000

/* In 1/Å. Nothing in a sample is so large that its curve would still level off below this. */
#define LEAST_Q 1e-8

typedef struct {
    size_t index;
    halo_polar polar;
    double spent;     /* nodes */
    double innermost; /* the sum over its last cell that began at q = 0 */
} point;

typedef struct {
    unsigned point;
    double r;
    halo_arc arcs[HALO_MOST_ARCS];
} circle;

typedef struct {
    halo_model *model;
    halo_job *job;
    const halo_eval_options *options;
    halo_error *refusal;
    bool isotropic, lattice, loosened;
    halo_cell_rule rule;
    double cell_x[ARC_NODES], arc_x[ARC_NODES], arc_w[ARC_NODES];
    halo_adaptive outer, inner;
    const halo_adaptive_cell *cells; /* whose nodes the threads are placing */
    point points[POINTS];
    halo_integral of_points[POINTS], of_circles[CIRCLES];
    circle circles[CIRCLES];
    double qx[BARE_CELLS * NODES], qy[BARE_CELLS * NODES], weights[BARE_CELLS * NODES];
} integrator;

bool halo_pattern_is_isotropic(const halo_model *model, const halo_job *job) {
    for (size_t m = 0; m < model->member_count && job->grid->planar; m++) {
        const halo_definition *def = &model->members[m].def;
        if (def->on_detector || halo_definition_is_turned(def, true))
            return false;
    }
    return !halo_job_is_magnetic(model, job);
}

static bool is_smooth(const halo_model *model, const halo_job *job) {
    for (size_t m = 0; m < model->member_count; m++) {
        const halo_definition *def = &model->members[m].def;
        if (halo_job_uses(model, job, m) &&
            (!def->band_limited || def->functions[FN_FEATURE_Q].present))
            return false;
    }
    return true;
}

bool halo_pattern_is_singular(const halo_model *model, const halo_job *job) {
    for (size_t m = 0; m < model->member_count && job->grid->planar; m++)
        if (halo_job_uses(model, job, m) && !model->members[m].def.functions[FN_EXTENT].present)
            return true;
    return halo_job_is_magnetic(model, job);
}

bool halo_pointwise_is_wanted(const halo_model *model, const halo_job *job) {
    return job->nodes.pointwise || (job->grid->planar && job->grid->smeared && job->rough == 0 &&
                                    (halo_job_is_magnetic(model, job) || !is_smooth(model, job)));
}

bool halo_pointwise_takes_all(const halo_model *model, const halo_job *job) {
    return job->grid->smeared && job->grid->planar && halo_pattern_is_isotropic(model, job);
}

/* A 2D plan knows nothing of features, nor of what happens at q = 0. */
static bool is_claimed(const halo_job *job, size_t i) {
    const halo_grid *grid = job->grid;
    if (!grid->planar)
        return false;
    double q = halo_grid_length(grid, i);
    double rim = 3 * fmax(halo_grid_at(grid, GRID_DQ, i), halo_grid_at(grid, GRID_DQ_PERP, i));
    return (rim >= HALO_NEAR_ZERO * q && rim > 0 && !halo_grid_is_sector(grid)) ||
           halo_features_hide_within(&job->nodes.features, q - rim, q + rim);
}

/* What is left of the least number that has all its digits. */
static double underflow(const halo_model *model) {
    return model->work->type == HALO_F64 ? DBL_MIN / DBL_EPSILON : FLT_MIN / FLT_EPSILON;
}

void halo_warn_of_lattice(halo_model *model, const halo_task *task) {
    if (!model->work->said_loose && task)
        halo_task_warn(task, "%s is so sharp that some pixels are good to %g, not %g",
                       model->expression, HALO_LATTICE_TOLERANCE, model->work->tolerance);
    model->work->said_loose = true;
}

bool halo_values_differ(const halo_model *model, const halo_job *job, double a, double b,
                        double tolerance) {
    bool wide = model->work->type == HALO_F64;
    double noise = 8 * (wide ? DBL_EPSILON : FLT_EPSILON) * fabs(b) + underflow(model);
    double allowed = tolerance / (wide ? 2 : 1) * fabs(b - halo_job_background(job));
    return !(fabs(a - b) <= allowed + noise);
}

size_t halo_pointwise_unsettled(const halo_model *model, const halo_job *job, const double *a,
                                const double *b) {
    size_t count = 0;
    for (size_t i = 0; i < job->grid->count; i++)
        count += halo_values_differ(model, job, a[i], b[i], model->work->tolerance) &&
                 !is_claimed(job, i);
    return count;
}

/* A 1D plan has about 256 << refinement nodes in all, and a point of its own takes 128, or more
 * under a long slit. In 2D each point has 16 << refinement or more, and takes a thousand. */
bool halo_pointwise_pays(const halo_job *job, size_t unsettled) {
    unsigned turns = job->nodes.refinement[KNOB_RESOLUTION];
    size_t own = unsettled * (job->grid->field[GRID_SLIT_LENGTH] ? 512 : 128);
    return turns >= 3 && (job->grid->planar ? unsettled * 32 <= job->grid->count << turns
                                            : own <= (size_t)256 << turns || turns >= 8);
}

/* Any failure of the job stops the integrals, as HALO_ENUMERIC with the job's own status set. */
static halo_status compute(integrator *in, halo_job *job, double *values, halo_error *err) {
    job->pinned = true;
    job->summaries = NULL;
    TRY(halo_terms_pass(in->model, job, in->options, values, in->refusal, err));
    in->job->status = job->status;
    return job->status == HALO_OK ? HALO_OK : HALO_ENUMERIC;
}

/* The curve at the first count of qx and qy, times their weights. */
static halo_status compute_bare(integrator *in, size_t count, double *values, halo_error *err) {
    halo_list fields[GRID_FIELDS] = {0};
    bool planar = in->job->grid->planar;
    fields[planar ? GRID_QX : GRID_Q] = (halo_list){in->qx, count};
    fields[GRID_QY] = (halo_list){planar ? in->qy : NULL, count};
    halo_job bare = *in->job;
    bare.no_background = true;
    TRY(halo_grid_new(fields, &bare.grid, err));
    if (bare.table && bare.grid->q_min < bare.table->least)
        bare.table = NULL;
    halo_status status = compute(in, &bare, values, err);
    halo_grid_free(bare.grid);
    for (size_t n = 0; n < count && status == HALO_OK; n++)
        values[n] *= in->weights[n];
    return status;
}

static halo_status refuse_stuck(integrator *in, const point *p) {
    char name[128];
    halo_grid_name_point(in->job->grid, p->index, name, sizeof name);
    return in->job->status =
               halo_fail(in->refusal, HALO_ENUMERIC,
                         "the resolution integral of %s does not converge to %g at %s; expected a "
                         "curve that is finite there, or a larger tolerance",
                         in->model->expression, in->model->work->tolerance, name);
}

/* Names the first point that reaches q = 0, and a qmin, rounded up, that leaves out them all. */
static halo_status refuse_pole(integrator *in) {
    const halo_grid *grid = in->job->grid;
    char name[128];
    double qmin = 0;
    size_t first = 0;
    for (size_t i = grid->count; i-- > 0;) {
        if (halo_polar_at(grid, i).window.edges[0] == 0) {
            first = i;
            qmin = fmax(qmin, 1.01 * fmax(halo_grid_length(grid, i), LEAST_Q));
        }
    }
    halo_grid_name_point(grid, first, name, sizeof name);
    return in->job->status = halo_fail(in->refusal, HALO_ENUMERIC,
                                       "%s is infinite within %s, whose resolution reaches q = 0; "
                                       "expected it left out, as by qmin = %.3g",
                                       in->model->expression, name, qmin);
}

static void place_on_arc(void *user, size_t k) {
    integrator *in = user;
    const halo_adaptive_cell cell = in->cells[k];
    const circle *c = &in->circles[cell.integral];
    halo_arc_nodes nodes;
    halo_polar_angular(&in->points[c->point].polar, c->r,
                       (halo_arc){c->arcs[cell.piece].side, cell.from, cell.to}, in->cell_x,
                       &nodes);
    memcpy(in->qx + k * NODES, nodes.qx, NODES * sizeof(double));
    memcpy(in->qy + k * NODES, nodes.qy, NODES * sizeof(double));
    memcpy(in->weights + k * NODES, nodes.weight, NODES * sizeof(double));
}

static halo_status along_arcs(void *user, const halo_adaptive_cell *cells, size_t count,
                              double *values, halo_error *err) {
    integrator *in = user;
    for (size_t k = 0; k < count; k++)
        in->points[in->circles[cells[k].integral].point].spent += NODES;
    in->cells = cells;
    halo_threads_for(count, place_on_arc, in, false);
    return compute_bare(in, count * NODES, values, err);
}

/* From edge k to the next, r goes as sin^2 of s from 0 to 1, which smooths the square roots that a
 * weight has at both. Returns the weight of node j, and its radius in *r. */
static double radial_node(const integrator *in, const halo_adaptive_cell *cell, size_t j,
                          double *r) {
    const halo_polar *p = &in->points[cell->integral].polar;
    *r = p->window.q;
    if (p->window.edge_count == 1)
        return 1;
    double edge = p->window.edges[cell->piece], width = p->window.edges[cell->piece + 1] - edge;
    bool at_zero = edge == 0 && cell->from == 0 && j == 0; /* where I may be infinite */
    double s = cell->from + (cell->to - cell->from) * in->rule.x[at_zero ? 1 : j];
    double sine = sin(M_PI_2 * s), above = width * sine * sine;
    *r = edge + above;
    return at_zero ? 0 : halo_polar_radial(p, edge, above) * width * M_PI * sine * cos(M_PI_2 * s);
}

static double weight_of_circle(const integrator *in, const halo_polar *p, double r) {
    halo_arc arcs[HALO_MOST_ARCS];
    size_t count = p->along > 0 ? halo_polar_arcs(p, r, arcs) : 0;
    double sum = p->along > 0 ? 0 : 1;
    for (const halo_arc *arc = arcs; arc < arcs + count; arc++) {
        halo_arc half = {arc->side, fmax(arc->from, 0), arc->to}; /* the rest is its mirror image */
        halo_arc_nodes nodes;
        if (half.to <= half.from)
            continue;
        halo_polar_angular(p, r, half, in->arc_x, &nodes);
        sum += 2 * (half.to - half.from) * halo_dot(in->arc_w, nodes.weight, ARC_NODES);
    }
    return sum;
}

static void place_on_ray(void *user, size_t k) {
    integrator *in = user;
    const halo_polar *p = &in->points[in->cells[k].integral].polar;
    for (size_t j = 0, n = k * NODES; j < NODES; j++, n++) {
        double r, weight = radial_node(in, &in->cells[k], j, &r);
        in->qx[n] = r * p->x;
        in->qy[n] = r * p->y;
        in->weights[n] = weight * weight_of_circle(in, p, r);
    }
}

/* Where the direction plays no part. */
static halo_status on_one_ray(integrator *in, const halo_adaptive_cell *cells, size_t count,
                              double *values, halo_error *err) {
    in->cells = cells;
    halo_threads_for(count, place_on_ray, in, false);
    return compute_bare(in, count * NODES, values, err);
}

static halo_status round_circles(integrator *in, const halo_adaptive_cell *cells, size_t count,
                                 double *values, halo_error *err) {
    for (unsigned n = 0; n < count * NODES; n++) {
        circle *c = &in->circles[n];
        c->point = cells[n / NODES].integral;
        values[n] = radial_node(in, &cells[n / NODES], n % NODES, &c->r);
        in->of_circles[n] = (halo_integral){.tolerance = in->of_points[c->point].tolerance};
        size_t arcs = halo_polar_arcs(&in->points[c->point].polar, c->r, c->arcs);
        for (unsigned k = 0; k < arcs; k++)
            TRY(halo_adaptive_add(&in->inner, n, k, c->arcs[k].from, c->arcs[k].to, err));
    }
    TRY(halo_adaptive_run(&in->inner, err));
    if (in->inner.stuck)
        return refuse_stuck(in, &in->points[in->circles[in->inner.culprit].point]);
    for (size_t n = 0; n < count * NODES; n++)
        values[n] *= in->of_circles[n].value;
    return HALO_OK;
}

/* An integral diverges if its innermost cell gives no less for being halved. */
static halo_status watch(integrator *in, const halo_adaptive_cell *cell, const double *values) {
    point *p = &in->points[cell->integral];
    if (in->lattice && p->spent > LATTICE_NODES &&
        in->of_points[cell->integral].tolerance < HALO_LATTICE_TOLERANCE / 2) {
        in->of_points[cell->integral].tolerance = HALO_LATTICE_TOLERANCE / 2;
        in->loosened = true;
    }
    if (p->polar.window.edges[cell->piece] > 0 || cell->from > 0)
        return HALO_OK;
    double r, before = p->innermost;
    radial_node(in, cell, 1, &r);
    p->innermost = fabs(cell->to * halo_dot(in->rule.w, values, NODES));
    return r < LEAST_Q / 100 && before > 0 && p->innermost > 0.95 * before ? refuse_pole(in)
                                                                           : HALO_OK;
}

static halo_status over_radii(void *user, const halo_adaptive_cell *cells, size_t count,
                              double *values, halo_error *err) {
    integrator *in = user;
    TRY((in->isotropic ? on_one_ray : round_circles)(in, cells, count, values, err));
    for (size_t k = 0; k < count; k++)
        TRY(watch(in, &cells[k], values + k * NODES));
    return HALO_OK;
}

/* The first cells end where the model's features say. */
static halo_status add_point(integrator *in, unsigned k, size_t index, halo_error *err) {
    in->points[k] = (point){.index = index, .polar = halo_polar_at(in->job->grid, index)};
    in->of_points[k] = (halo_integral){.tolerance = in->model->work->tolerance / 2};
    const halo_q_window *w = &in->points[k].polar.window;
    if (w->edge_count == 1)
        return halo_adaptive_add(&in->outer, k, 0, 0, 1, err);
    for (unsigned e = 0; e + 1 < w->edge_count; e++) {
        double edge = w->edges[e], end = w->edges[e + 1];
        for (double r = edge, from = 0; r < end;) {
            r = fmin(halo_features_cut(&in->job->nodes.features, r), end);
            double to = asin(sqrt((r - edge) / (end - edge))) / M_PI_2;
            TRY(halo_adaptive_add(&in->outer, k, e, from, to, err));
            from = to;
        }
    }
    return HALO_OK;
}

static halo_status integrate(integrator *in, const bool *chosen, double *curve, halo_error *err) {
    for (size_t i = 0, count = in->job->grid->count; i < count;) {
        unsigned points = 0;
        for (; i < count && points < POINTS; i++)
            if (chosen[i])
                TRY(add_point(in, points++, i, err));
        TRY(halo_adaptive_run(&in->outer, err));
        if (in->outer.stuck)
            return refuse_stuck(in, &in->points[in->outer.culprit]);
        for (unsigned k = 0; k < points; k++)
            curve[in->points[k].index] = in->of_points[k].value + halo_job_background(in->job);
    }
    return HALO_OK;
}

/* Among thousands of points some agree by chance, so a point must have agreed twice running. */
static halo_status choose(integrator *in, const double *curve, double *earlier, bool *chosen,
                          halo_error *err) {
    const halo_job *job = in->job;
    size_t count = job->grid->count;
    bool all = job->status != HALO_OK;
    in->job->status = HALO_OK;
    for (size_t i = 0; i < count; i++)
        chosen[i] = all || is_claimed(job, i);
    for (int back = 1; back <= 2 && job->nodes.pointwise && !all; back++, earlier += count) {
        halo_job coarser = *job;
        coarser.nodes.refinement[KNOB_RESOLUTION] -= back;
        TRY(compute(in, &coarser, earlier, err));
        for (size_t i = 0; i < count; i++)
            chosen[i] |= halo_values_differ(in->model, job, earlier[i], curve[i],
                                            in->model->work->tolerance);
        curve = earlier;
    }
    return HALO_OK;
}

static halo_status finish(integrator *in, double *curve, double *earlier, bool *chosen,
                          halo_error *err) {
    const halo_grid *grid = in->job->grid;
    in->isotropic = !grid->planar || halo_pattern_is_isotropic(in->model, in->job) ||
                    (halo_grid_is_sector(grid) && grid->sector.width == 0);
    for (size_t m = 0; m < in->model->member_count; m++)
        in->lattice |= in->model->members[m].def.own_average;
    in->lattice &= in->model->work->tolerance >= 1e-6; /* a caller who asks for more will wait */
    halo_cell_rule_init(&in->rule);
    for (size_t j = 0; j < ARC_NODES; j++)
        in->cell_x[j] = in->rule.x[MIN(j, NODES - 1)];
    halo_legendre_rule(ARC_NODES, 0, 1, in->arc_x, in->arc_w);
    in->inner = (halo_adaptive){.rule = &in->rule,
                                .integrand = along_arcs,
                                .user = in,
                                .most_at_once = BARE_CELLS,
                                .negligible = underflow(in->model),
                                .integrals = in->of_circles};
    in->outer = in->inner;
    in->outer.integrand = over_radii;
    in->outer.most_at_once = in->isotropic ? BARE_CELLS : RING_CELLS;
    in->outer.integrals = in->of_points;
    TRY(choose(in, curve, earlier, chosen, err));
    TRY(integrate(in, chosen, curve, err));
    if (in->loosened)
        halo_warn_of_lattice(in->model, in->options->task);
    return HALO_OK;
}

halo_status halo_pointwise_finish(halo_model *model, halo_job *job,
                                  const halo_eval_options *options, double *curve,
                                  halo_error *refusal, halo_error *err) {
    bool too_large = job->status == HALO_ERANGE && halo_pointwise_takes_all(model, job);
    if (!too_large && (job->status != HALO_OK || !halo_pointwise_is_wanted(model, job)))
        return HALO_OK;
    integrator *in = malloc(sizeof *in);
    double *earlier = malloc(2 * job->grid->count * sizeof *earlier);
    bool *chosen = malloc(job->grid->count * sizeof *chosen);
    halo_status status = in && earlier && chosen ? HALO_OK : halo_fail_memory(err);
    if (status == HALO_OK) {
        in->model = model;
        in->job = job;
        in->options = options;
        in->refusal = refusal;
        in->lattice = in->loosened = false;
        in->outer = in->inner = (halo_adaptive){0};
        status = finish(in, curve, earlier, chosen, err);
        free(in->outer.cells);
        free(in->inner.cells);
        status = job->status != HALO_OK ? HALO_OK : status;
    }
    free(in);
    free(earlier);
    free(chosen);
    return status;
}
