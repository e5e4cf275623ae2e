/* With S inside the sum over the mesh, a component is a mean of monodisperse curves:
 *
 *     sum(w F^2 S)/sum(w Vs) = sum(w Vs * F^2 S/Vs)/sum(w Vs).
 *
 * Its term is linear in it, and so is resolution. So each mesh point is a job for that term alone,
 * on the nodes of the whole mesh, and the host takes the mean. */
#include "sas/engine/local_monodisperse.h"

#include <stdlib.h>
#include <string.h>

#include "core/util.h"
#include "sas/engine/pass.h"
#include "sas/engine/table/mesh.h"

enum { MOST_JOBS = 512, MOST_VALUES = 1 << 22 }; /* of one pass */

typedef struct {
    halo_model *model;
    halo_job *job; /* the caller's */
    const halo_eval_options *options;
    halo_error *refusal;
    halo_summaries whole;
    unsigned local;                     /* the components of the term in hand that are walked */
    halo_reals rows[HALO_MOST_MEMBERS]; /* the flat mesh of each, */
    size_t counts[HALO_MOST_MEMBERS];   /* and its points */
    double cutoff;
    size_t room; /* for this many mesh points in each of the following */
    halo_copies copies;
    double weights[MOST_JOBS], *curves;
    double *sum, total; /* over the mesh so far */
} walk;

unsigned halo_local_components(const halo_model *model, const halo_job *job) {
    unsigned local = 0;
    for (size_t c = 0; c < model->component_count; c++)
        local |= halo_job_is_local(model, job, c) ? 1U << c : 0;
    return local;
}

/* The table is free between two passes. */
static halo_status copy_mesh(walk *w, halo_mesher *mesher, size_t component, halo_error *err) {
    halo_workspace *work = w->model->work;
    const halo_grid *grid = w->job->grid;
    unsigned mode = halo_pars_mode(w->job->pars, w->model->components[component].radius_mode);
    halo_reals *rows = &w->rows[component];
    Mesh mesh;
    double *copy;
    work->table.count = rows->count = 0;
    TRY(halo_tiers_flat(mesher, mode, grid->smeared ? 0 : grid->q_min, grid->q_max, &mesh, err));
    TRY(halo_reals_add(rows, work->table.count, &copy, err));
    memcpy(copy, work->table.values, work->table.count * sizeof *copy);
    w->counts[component] = mesh.outer_count;
    w->cutoff = MIN(w->cutoff, mesher->cutoff);
    return HALO_OK;
}

static halo_status find_points(walk *w, size_t *size, halo_error *err) {
    double product = 1;
    halo_progress progress = {w->options->task, 0, 1};
    w->cutoff = w->options->cutoff;
    EACH_BIT(c, w->local) {
        halo_mesher mesher;
        halo_status status =
            halo_mesher_init(&mesher, w->model, w->job, w->model->components[c].form,
                             w->options->cutoff, &progress, err);
        if (status == HALO_OK)
            status = copy_mesh(w, &mesher, c, err);
        free(mesher.seeds.values);
        TRY(status);
        product *= (double)w->counts[c];
    }
    if (product > HALO_MOST_MESH)
        return halo_fail(err, HALO_ERANGE,
                         "the factors with structure_factor_mode = 2 have %.0f mesh points "
                         "together; the limit is %d",
                         product, HALO_MOST_MESH);
    *size = (size_t)product;
    return HALO_OK;
}

/* Makes job k of the pass that of a mesh point, and returns false if the cutoff drops it. */
static bool aim(walk *w, size_t k, size_t point, unsigned term) {
    halo_pars *pars = halo_copies_set(&w->copies, k, w->job);
    w->weights[k] = 1;
    EACH_BIT(c, w->local) {
        const halo_member *form = &w->model->members[w->model->components[c].form];
        const double *row =
            w->rows[c].values + point % w->counts[c] * (w->rows[c].count / w->counts[c]);
        w->weights[k] *= *row++;
        EACH_BIT(i, form->def.sizes) { halo_pars_fix(pars, form->slot[i], *row++); }
        point /= w->counts[c];
    }
    halo_job *job = &w->copies.jobs[k];
    job->pinned = job->no_background = true;
    job->omitted |= ~term;
    job->whole = &w->whole;
    return w->weights[k] > w->cutoff;
}

static halo_status add_points(walk *w, size_t count, halo_error *err) {
    size_t points = w->job->grid->count;
    TRY(halo_model_pass_values(w->model, w->copies.jobs, count, w->options, w->curves, w->refusal,
                               err));
    for (size_t k = 0; k < count && w->job->status == HALO_OK; k++) {
        w->job->status = w->copies.jobs[k].status;
        double weight = w->weights[k];
        for (unsigned left = w->local; left; left &= left - 1)
            weight *= w->copies.summaries[k]
                          .of[w->model->components[__builtin_ctz(left)].form][SUM_SHELL];
        w->total += weight;
        for (size_t i = 0; i < points && weight != 0; i++) /* an invalid shape has no curve */
            w->sum[i] += weight * w->curves[k * points + i];
    }
    return HALO_OK;
}

static halo_status add_term(walk *w, unsigned term, double *curve, halo_error *err) {
    size_t size = 0;
    w->total = 0;
    halo_error why;
    halo_status status = w->job->status = find_points(w, &size, &why);
    bool stops = status == HALO_ECANCELLED || halo_is_fault(status);
    if (status != HALO_OK)
        halo_error_set(stops ? err : w->refusal, status, "%s", why.message);
    if (stops)
        return status;
    for (size_t point = 0; point < size && w->job->status == HALO_OK;) {
        size_t count = 0;
        while (point < size && count < w->room)
            count += aim(w, count, point++, term);
        TRY(add_points(w, count, err));
    }
    for (size_t i = 0; i < w->job->grid->count; i++) {
        curve[i] += w->total != 0 ? w->sum[i] / w->total : 0;
        w->sum[i] = 0;
    }
    return HALO_OK;
}

static halo_status add_terms(walk *w, double *curve, halo_error *err) {
    halo_model *model = w->model;
    halo_job *job = w->job, rest = *job;
    unsigned local = halo_local_components(model, job);
    rest.summaries = &w->whole;
    TRY(halo_model_pass(model, &rest, 1, w->options, NULL, w->refusal, err));
    job->nodes = rest.nodes;
    job->status = rest.status;
    if (job->summaries)
        *job->summaries = w->whole;
    for (size_t i = 0; i < job->grid->count; i++)
        curve[i] = halo_job_background(job);

    rest.summaries = NULL;
    rest.pinned = true;
    for (size_t t = 0; t < model->term_count; t++)
        rest.omitted |= halo_model_term(model, t) & local ? halo_model_term(model, t) : 0;
    if (job->status == HALO_OK && ~rest.omitted & (BIT(model->component_count) - 1)) {
        TRY(halo_model_pass_values(model, &rest, 1, w->options, curve, w->refusal, err));
        job->status = rest.status;
    }
    for (size_t t = 0; t < model->term_count && job->status == HALO_OK; t++) {
        w->local = halo_model_term(model, t) & local;
        if (w->local)
            TRY(add_term(w, halo_model_term(model, t), curve, err));
    }
    return HALO_OK;
}

halo_status halo_local_pass(halo_model *model, halo_job *job, const halo_eval_options *options,
                            double *curve, halo_error *refusal, halo_error *err) {
    size_t points = job->grid->count, room = MIN(ceil_div(MOST_VALUES, points), MOST_JOBS);
    walk w = {.model = model,
              .job = job,
              .options = options,
              .refusal = refusal,
              .room = room,
              .curves = malloc(room * points * sizeof *w.curves),
              .sum = calloc(points, sizeof *w.sum)};
    halo_status status = halo_copies_init(&w.copies, model, room, err);
    if (status == HALO_OK)
        status = w.curves && w.sum ? add_terms(&w, curve, err) : halo_fail_memory(err);
    for (size_t c = 0; c < model->component_count; c++)
        free(w.rows[c].values);
    halo_copies_free(&w.copies);
    free(w.curves);
    free(w.sum);
    return status;
}
