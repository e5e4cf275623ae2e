#include "sas/mesh.h"

#include <math.h>

#include "core/util.h"
#include "sas/magnetism.h"

#define DEGREE (M_PI / 180)

enum { STRETCH_ROWS = 1 << 17 }; /* between two looks at the cancel flag */

/* What the rows of one job are made from. */
typedef struct {
    halo_model *model;
    halo_workspace *work;
    const halo_job *job;
    double cutoff;
    const halo_progress *progress;
} mesher;

/* Adds room for the stretch of rows that starts at first. */
static halo_status add_stretch(const mesher *from, size_t first, size_t rows, size_t width,
                               double **added, halo_error *err) {
    if (first > 0)
        TRY(halo_progress_step(from->progress, 0, err));
    return halo_reals_add(&from->work->table, MIN(rows - first, STRETCH_ROWS) * width, added, err);
}

static void write_rows(const halo_workspace *work, uint64_t listed, uint64_t varied, size_t first,
                       size_t rows, double *table) {
    size_t width = 1 + (size_t)__builtin_popcountll(listed), column = 1, repeat = 1;
    for (size_t row = 0; row < rows; row++)
        table[row * width] = 1;
    for (uint64_t left = listed; left; left &= left - 1, column++) {
        const halo_points *points = &work->points[__builtin_ctzll(left)];
        bool varies = varied & left & -left;
        size_t n = varies ? points->count : 1, k = first / repeat % n, run = first % repeat;
        for (double *row = table; row < table + rows * width; row += width) {
            row[0] *= varies ? points->w[k] : 1;
            row[column] = points->x[k];
            if (++run == repeat) {
                run = 0;
                k = k + 1 < n ? k + 1 : 0;
            }
        }
        repeat *= n;
    }
}

/* The rows of the product of the varied parameters' points, with a column for each listed one. */
static halo_status add_rows(const mesher *from, uint64_t listed, uint64_t varied, unsigned *start,
                            unsigned *count, halo_error *err) {
    halo_workspace *work = from->work;
    size_t rows = 1, width = 1 + (size_t)__builtin_popcountll(listed);
    for (uint64_t left = varied; left; left &= left - 1)
        rows *= work->points[__builtin_ctzll(left)].count;
    *start = (unsigned)work->table.count;
    *count = (unsigned)rows;
    for (size_t first = 0; first < rows; first += STRETCH_ROWS) {
        double *table;
        TRY(add_stretch(from, first, rows, width, &table, err));
        write_rows(work, listed, varied, first, MIN(rows - first, STRETCH_ROWS), table);
    }
    return HALO_OK;
}

/* The images of the detector's x and y axes in a frame. */
typedef struct {
    double x[3], y[3];
} axes;

/* Goes over to a frame that is turned about axis 0, 1 or 2. */
static axes turned(axes in, int about, double degrees) {
    double c = cos(degrees * DEGREE), s = sin(degrees * DEGREE);
    int i = (about + 1) % 3, j = (about + 2) % 3;
    axes out = in;
    out.x[i] = c * in.x[i] + s * in.x[j];
    out.x[j] = c * in.x[j] - s * in.x[i];
    out.y[i] = c * in.y[i] + s * in.y[j];
    out.y[j] = c * in.y[j] - s * in.y[i];
    return out;
}

static void write_turn(axes frame, double weight, double *turn) {
    turn[0] = weight;
    for (int c = 0; c < 3; c++) {
        turn[1 + 2 * c] = frame.x[c];
        turn[2 + 2 * c] = frame.y[c];
    }
}

/* The particle's frame is Rz(phi) Ry(theta) Rz(psi) Rx(dphi) Ry(dtheta) Rz(dpsi). Unless a cutoff
 * is to test them, the weights sum to 1. */
static halo_status add_turns(const mesher *from, const halo_member *member, Set *set,
                             halo_error *err) {
    double angle[3], zero = 0, one = 1, total = from->cutoff > 0 ? 1 : 0, *turn = NULL;
    halo_points jitter[3];
    for (int a = 0; a < 3; a++) {
        int i = member->def.angles[a];
        angle[a] = i < 0 ? 0 : fmod(from->job->pars->value[member->place[i]], 360);
        jitter[a] =
            i < 0 ? (halo_points){.count = 1, .x = &zero, .w = &one} : from->work->points[i];
    }
    const halo_points *theta = &jitter[0], *phi = &jitter[1], *psi = &jitter[2];
    for (size_t j = 0; j < theta->count && from->cutoff == 0; j++)
        total += theta->w[j] * fabs(cos(theta->x[j] * DEGREE));
    set->turns = (unsigned)from->work->table.count;
    set->turn_count = (unsigned)(theta->count * phi->count * psi->count);
    axes view =
        turned(turned(turned((axes){{1, 0, 0}, {0, 1, 0}}, 2, angle[1]), 1, angle[0]), 2, angle[2]);
    for (size_t i = 0, done = 0; i < phi->count; i++) {
        axes rolled = turned(view, 0, phi->x[i]);
        for (size_t j = 0; j < theta->count; j++) {
            axes tilted = turned(rolled, 1, theta->x[j]);
            double weight = phi->w[i] * theta->w[j] * fabs(cos(theta->x[j] * DEGREE)) / total;
            for (size_t k = 0; k < psi->count; k++, done++, turn += TURN_SIZE) {
                if (done % STRETCH_ROWS == 0)
                    TRY(add_stretch(from, done, set->turn_count, TURN_SIZE, &turn, err));
                write_turn(psi->x[k] == 0 ? tilted : turned(tilted, 2, psi->x[k]),
                           weight * psi->w[k], turn);
            }
        }
    }
    return HALO_OK;
}

static halo_status find_points(const mesher *from, const halo_member *member, halo_error *err) {
    double sizes = 1, turns = 1;
    for (size_t i = 0; i < member->def.parameter_count; i++) {
        halo_parameter_kind kind = member->def.parameters[i].kind;
        halo_points *points = &from->work->points[i];
        if (kind != KIND_VOLUME && !(kind == KIND_ORIENTATION && from->job->grid->planar))
            continue;
        TRY(halo_job_points(from->model, from->job, member->place[i], points, err));
        *(kind == KIND_VOLUME ? &sizes : &turns) *= (double)points->count;
    }
    double most = from->cutoff > 0 ? sizes * turns : fmax(sizes, turns);
    if (most > HALO_MOST_MESH)
        return halo_fail(err, HALO_ERANGE,
                         "the dispersion mesh of %s has %.0f points; the limit is %d",
                         member->def.name, most, HALO_MOST_MESH);
    return HALO_OK;
}

/* A cutoff tests the weight of a whole mesh point, so under one nothing separates. */
static halo_status add_mesh(const mesher *from, const halo_member *member, Set *set,
                            halo_error *err) {
    const halo_definition *def = &member->def;
    TRY(find_points(from, member, err));
    uint64_t outer = def->sizes;
    for (unsigned f = 0; f < def->factor_count && from->cutoff == 0; f++) {
        if (def->own[f])
            TRY(add_rows(from, def->own[f], def->own[f], &set->factor[f], &set->factor_count[f],
                         err));
        outer &= ~def->own[f];
    }
    TRY(add_rows(from, def->sizes, outer, &set->outer, &set->outer_count, err));
    from->work->constant_count += (size_t)set->outer_count * def->constants;
    if (halo_definition_is_turned(def, from->job->grid->planar))
        TRY(add_turns(from, member, set, err));
    return HALO_OK;
}

static halo_status add_member(const mesher *from, size_t m, Set *set, halo_error *err) {
    const halo_member *member = &from->model->members[m];
    const halo_job *job = from->job;
    halo_workspace *work = from->work;
    double *values;
    *set =
        (Set){.values = (unsigned)work->table.count, .constants = (unsigned)work->constant_count};
    TRY(halo_reals_add(&work->table, VALUE_PARAMETERS + member->def.parameter_count, &values, err));
    values[VALUE_BACKGROUND] = halo_job_background(job);
    values[VALUE_CUTOFF] = from->cutoff;
    values[VALUE_EXTENT] = job->pinned ? job->nodes.extent[m] : 0;
    values[VALUE_WIDTH] = job->pinned ? job->nodes.width[m] : 0;
    for (size_t i = 0; i < member->def.parameter_count; i++)
        values[VALUE_PARAMETERS + i] = job->pars->value[member->place[i]];
    if (halo_job_is_magnetic(from->model, job))
        TRY(halo_magnetism_add(from->model, job, m, set, err));
    return halo_job_uses(from->model, job, m) ? add_mesh(from, member, set, err) : HALO_OK;
}

/* The first component of a term takes the term's scale. */
static double scale_of(const mesher *from, const halo_component *c) {
    const double *given = from->job->pars->value;
    if (from->job->part == PART_S)
        return 1;
    bool first = c == from->model->components || c[-1].term != c->term;
    return (first ? given[PARAMETER_SCALE] : 1) * (c->scale ? given[c->scale] : 1) *
           (c->volfraction ? given[c->volfraction] : 1);
}

/* Tells the Sets of a component what it gives to its term, and what S takes from the form factor.
 */
static halo_status join_component(const mesher *from, size_t component, Set *form,
                                  halo_error *err) {
    static const unsigned gives[] = {[PART_I] = GIVES_PRODUCT,
                                     [PART_P] = GIVES_OWN,
                                     [PART_MEAN] = GIVES_MEAN,
                                     [PART_S] = GIVES_STRUCTURE};
    const halo_component *c = &from->model->components[component];
    const halo_job *job = from->job;
    double *table = from->work->table.values;
    table[form->values + VALUE_SCALE] = scale_of(from, c);
    form->gives = c->has_structure ? gives[job->part] : GIVES_OWN;
    if (form->gives == GIVES_OWN || form->gives == GIVES_MEAN)
        return HALO_OK;
    Set *structure = form + 1;
    form->radius_mode = halo_pars_mode(job->pars, c->radius_mode);
    structure->follows = form->radius_mode > 0 ? FOLLOWS_RADIUS : 0;
    if (job->whole)
        table[structure->values + VALUE_PARAMETERS + STRUCTURE_VOLFRACTION] =
            halo_job_effective(from->model, job, job->whole, component, STRUCTURE_VOLFRACTION);
    else
        structure->follows |= FOLLOWS_VOLUME;
    if (job->part != PART_I || halo_pars_mode(job->pars, c->structure_mode) != MODE_BETA)
        return HALO_OK;
    form->gives = GIVES_BETA;
    if (job->grid->planar)
        return halo_fail(
            err, HALO_EINVAL,
            "%s is 1; expected 0 or 2 on a 2D grid, as the beta approximation is for 1D",
            from->model->parameters[c->structure_mode].name);
    return HALO_OK;
}

halo_status halo_mesh_add(halo_model *model, const halo_job *job, double cutoff,
                          const halo_progress *progress, halo_error *err) {
    halo_workspace *work = model->work;
    mesher from = {model, work, job, cutoff, progress};
    TRY(GROW(work->sets, work->set_capacity, work->set_count + model->member_count, err));
    Set *sets = work->sets + work->set_count;
    for (size_t m = 0; m < model->member_count; m++)
        TRY(add_member(&from, m, &sets[m], err));
    for (size_t c = 0, term = SIZE_MAX; c < model->component_count; c++) {
        const halo_component *component = &model->components[c];
        if (!halo_job_uses(model, job, component->form))
            continue;
        TRY(join_component(&from, c, &sets[component->form], err));
        sets[component->form].starts_term = component->term != term;
        term = component->term;
    }
    if (work->table.count > INT32_MAX)
        return halo_fail(err, HALO_ERANGE, "the meshes of %s hold %zu values; the limit is %d",
                         model->expression, work->table.count, INT32_MAX);
    work->set_count += model->member_count;
    return HALO_OK;
}

size_t halo_mesh_size(const Set *set) {
    size_t size = set->outer_count;
    for (int f = 0; f < MOST_FACTORS; f++)
        size *= MAX(set->factor_count[f], 1);
    return size;
}
