/* Each octave of q has 2^level equal cells, each with a polynomial through its Chebyshev nodes. A
 * round computes all the nodes as one job, and raises the levels that were too low. So the final
 * table is on one set of the job's nodes, and a job that is pinned to them gets the same cells. */
#include "sas/engine/radial_table.h"

#include <math.h>
#include <string.h>

#include "core/util.h"
#include "sas/engine/pointwise.h"
#include "sas/engine/terms.h"
#include "sas/engine/workspace.h"

enum {
    ORDER = RADIAL_ORDER,
    MOST_NODES = 1 << 18,
    USUAL_NODES = 32, /* of a pixel's resolution, or of a model's own integral */
    DEPTH = 20        /* octaves below the width of a pixel whose resolution reaches q = 0 */
};

/* Beside a zero no relative error can be had. This share of the cell's height is rounding. */
#define ROUNDING 1e-12

typedef struct {
    halo_model *model;
    halo_job job; /* on the ray */
    halo_eval_options options;
    halo_radial_table table;
    size_t octaves, budget, head; /* the nodes that it may have; the reals before its cells */
    double lowest;                /* the q that stands for all below the last octave */
    double cosine[ORDER][ORDER];  /* Chebyshev polynomial k at node j */
    halo_reals q, reals;
} builder;

static bool is_costly(const halo_model *model, const halo_job *job, bool *integrates) {
    bool dispersed = false;
    for (const halo_member *m = model->members; m < model->members + model->member_count; m++) {
        *integrates |= m->def.functions[FN_INNER_EXTENT].present;
        for (size_t i = 0; i < m->def.parameter_count; i++)
            dispersed |=
                m->def.sizes & BIT(i) && (job->pars->dispersion[m->slot[i]].width > 0 ||
                                          job->pars->dispersion[m->slot[i]].type == PD_ARRAY);
    }
    return dispersed || *integrates || job->grid->smeared;
}

bool halo_radial_table_pays(const halo_model *model, const halo_job *job) {
    const halo_workspace *work = model->work;
    const halo_grid *grid = job->grid;
    bool integrates = false;
    if (!grid->field[GRID_QX] || work->type != HALO_F64 || !halo_pattern_is_isotropic(model, job) ||
        halo_job_goes_by_terms(model, job) || !is_costly(model, job, &integrates))
        return false;
    size_t nodes = grid->count * (grid->smeared ? USUAL_NODES : 1);
    return (!job->pinned || job->nodes.tabulated) && nodes >= 4096 &&
           nodes * (integrates ? USUAL_NODES : 1) >= 16 * work->fill * work->lanes[0];
}

static void find_range(builder *b, const halo_grid *grid) {
    double least = grid->smeared ? INFINITY : grid->q_least, most = grid->q_max;
    for (size_t i = 0; i < grid->count && grid->smeared; i++) {
        double q = halo_grid_length(grid, i);
        double rim = 3 * fmax(halo_grid_at(grid, GRID_DQ, i), halo_grid_at(grid, GRID_DQ_PERP, i));
        least = MIN(least, MAX(q - rim, ldexp(rim, -DEPTH)));
        most = MAX(most, q + rim);
    }
    b->table.most = most * (1 + 1e-9);
    b->octaves =
        (size_t)fmin(fmax(ceil(log2(b->table.most / least) + 1e-9), 1), RADIAL_OCTAVES + 1);
    b->table.least = ldexp(b->table.most, -(int)b->octaves);
    b->lowest = grid->smeared ? b->table.least : grid->q_min;
    b->head = RADIAL_HEAD + RADIAL_ROW * b->octaves;
    b->budget = MIN(grid->count * (grid->smeared ? USUAL_NODES : 1) / 4, MOST_NODES);
}

static halo_status place_nodes(builder *b, const uint8_t *levels, halo_error *err) {
    double *row, *q;
    b->q.count = b->reals.count = 0;
    TRY(halo_reals_add(&b->reals, b->head, &row, err));
    row[RADIAL_SCALE] = 1 / b->table.most;
    row[RADIAL_LEAST] = ldexp(1, -(int)b->octaves);
    row += RADIAL_HEAD;
    for (int octave = 0; octave < (int)b->octaves; octave++, row += RADIAL_ROW) {
        size_t cells = (size_t)1 << levels[octave];
        double width = ldexp(1, -1 - octave - levels[octave]);
        row[RADIAL_LEVEL] = levels[octave];
        row[RADIAL_FIRST] = (double)(b->head + b->q.count);
        row[RADIAL_STRETCH] = 2 / width;
        TRY(halo_reals_add(&b->q, cells * ORDER, &q, err));
        for (size_t cell = 0; cell < cells; cell++)
            for (size_t j = 0; j < ORDER; j++)
                *q++ = b->table.most * width * ((double)(cells + cell) + (1 + b->cosine[1][j]) / 2);
    }
    TRY(halo_reals_add(&b->q, 1, &q, err));
    *q = b->lowest;
    return HALO_OK;
}

static halo_status compute_nodes(builder *b, halo_error *err) {
    double *values;
    TRY(halo_reals_add(&b->reals, b->q.count, &values, err));
    halo_list fields[GRID_FIELDS] = {
        [GRID_QX] = {b->q.values, b->q.count}, [GRID_QY] = {values, b->q.count}}; /* still zeros */
    TRY(halo_grid_new(fields, &b->job.grid, err));
    halo_status status = halo_converge_values(b->model, &b->job, 1, &b->options, values, NULL, err);
    halo_grid_free(b->job.grid);
    b->reals.values[RADIAL_BELOW] = values[b->q.count - 1];
    return status;
}

/* Turns a cell's values into the coefficients of powers. Returns its error over what it may have.
 */
static double fit_cell(const builder *b, double *values) {
    double series[ORDER] = {0}, swing = 0, before[ORDER] = {0}, now[ORDER] = {1};
    for (size_t k = 0; k < ORDER; k++) {
        for (size_t j = 0; j < ORDER; j++)
            series[k] += values[j] * b->cosine[k][j] * (k ? 2.0 : 1.0) / ORDER;
        swing += k ? fabs(series[k]) : 0;
    }
    memset(values, 0, ORDER * sizeof *values);
    for (size_t k = 0; k < ORDER; k++) {
        for (size_t n = ORDER; n-- > 0;) { /* now holds Chebyshev polynomial k */
            double next = (n ? (k ? 2 : 1) * now[n - 1] : 0) - before[n];
            values[n] += series[k] * now[n];
            before[n] = now[n];
            now[n] = next;
        }
    }
    double least = fmax(fabs(series[0]) - swing, 0), height = fabs(series[0]) + swing;
    return (fabs(series[ORDER - 2]) + fabs(series[ORDER - 1])) /
           (b->model->work->tolerance / 8 * least + ROUNDING * height + 1e-290);
}

/* Halving a cell whose curve is resolved makes its error a thousand times less. */
static size_t raise_levels(builder *b, uint8_t *levels, bool *settled) {
    double *values = b->reals.values + b->head;
    const double *q = b->q.values;
    size_t nodes = 0;
    *settled = true;
    for (size_t octave = 0; octave < b->octaves; nodes += (size_t)ORDER << levels[octave++]) {
        double worst = 0;
        for (size_t cell = 0; cell >> levels[octave] == 0; cell++, values += ORDER, q += ORDER) {
            worst = fmax(worst, fit_cell(b, values));
            if (halo_features_hide_within(&b->job.nodes.features, q[ORDER - 1], q[0]))
                worst = fmax(worst, 1e6);
        }
        if (b->job.pinned || worst <= 1)
            continue;
        levels[octave] += (uint8_t)fmin(ceil(log10(worst) / 3), 3);
        *settled = false;
    }
    return nodes;
}

/* Leaves b->table.reals NULL if there is to be no table. */
static halo_status build(builder *b, halo_error *err) {
    uint8_t levels[RADIAL_OCTAVES] = {0};
    if (b->job.pinned)
        memcpy(levels, b->job.nodes.levels, sizeof levels);
    for (size_t k = 0; k < ORDER; k++)
        for (size_t j = 0; j < ORDER; j++)
            b->cosine[k][j] = cos(M_PI * (double)k * ((double)j + 0.5) / ORDER);
    for (bool settled = false; !settled;) {
        TRY(place_nodes(b, levels, err));
        TRY(compute_nodes(b, err));
        if (b->job.status != HALO_OK || raise_levels(b, levels, &settled) > b->budget)
            return HALO_OK;
    }
    memcpy(b->job.nodes.levels, levels, sizeof levels);
    b->job.nodes.tabulated = true;
    size_t bytes = b->reals.count * sizeof(double);
    TRY(halo_storage_new(b->model->work->dev, bytes, &b->table.reals, err));
    return halo_storage_write(b->table.reals, 0, b->reals.values, bytes, true, err);
}

halo_status halo_converge_by_table(halo_model *model, halo_job *job,
                                   const halo_eval_options *options, halo_buffer **out,
                                   halo_error *refusal, halo_error *err) {
    halo_subtask quiet;
    builder b = {.model = model,
                 .job = *job,
                 .options = {options->cutoff,
                             halo_subtask_begin(&quiet, options->task, (double)job->grid->count)}};
    b.job.no_background = true;
    b.job.nodes.pointwise = false;
    find_range(&b, job->grid);
    halo_status status =
        b.octaves <= RADIAL_OCTAVES && job->grid->q_max > 0 ? build(&b, err) : HALO_OK;
    if (b.table.reals && !job->pinned)
        job->nodes = b.job.nodes;
    job->table = b.table.reals ? &b.table : NULL;
    if (status == HALO_OK)
        status = halo_converge(model, job, 1, options, out, refusal, err);
    job->table = NULL;
    halo_storage_release(b.table.reals);
    free(b.q.values);
    free(b.reals.values);
    return status;
}
