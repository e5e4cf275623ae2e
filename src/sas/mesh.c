#include "sas/mesh.h"

#include <math.h>

#include "core/util.h"
#include "sas/workspace.h"

#define DEGREE (M_PI / 180)

/* The rows of the product of the varied parameters' points, with a column for each listed one. */
static halo_status add_rows(halo_workspace *work, uint64_t listed, uint64_t varied, unsigned *start,
                            unsigned *count, halo_error *err) {
    size_t rows = 1, width = 1 + (size_t)__builtin_popcountll(listed), column = 1, repeat = 1;
    for (uint64_t left = varied; left; left &= left - 1)
        rows *= work->points[__builtin_ctzll(left)].count;
    *start = (unsigned)work->table.count;
    *count = (unsigned)rows;
    double *table;
    TRY(halo_reals_add(&work->table, rows * width, &table, err));
    for (size_t row = 0; row < rows; row++)
        table[row * width] = 1;
    for (uint64_t left = listed; left; left &= left - 1, column++) {
        const halo_points *points = &work->points[__builtin_ctzll(left)];
        bool varies = varied & left & -left;
        size_t n = varies ? points->count : 1, k = 0, run = 0;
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

/* The particle's frame is Rz(phi) Ry(theta) Rz(psi) Rx(dphi) Ry(dtheta) Rz(dpsi). */
static halo_status add_turns(halo_workspace *work, const halo_definition *def, const double *values,
                             bool normalise, Set *set, halo_error *err) {
    double angle[3], zero = 0, one = 1, *turn, total = 0;
    halo_points jitter[3];
    for (int a = 0; a < 3; a++) {
        int place = def->angles[a];
        angle[a] = place < 0 ? 0 : fmod(values[place], 360);
        jitter[a] =
            place < 0 ? (halo_points){.count = 1, .x = &zero, .w = &one} : work->points[place];
    }
    const halo_points *theta = &jitter[0], *phi = &jitter[1], *psi = &jitter[2];
    set->turns = (unsigned)work->table.count;
    set->turn_count = (unsigned)(theta->count * phi->count * psi->count);
    TRY(halo_reals_add(&work->table, (size_t)set->turn_count * TURN_SIZE, &turn, err));
    axes view =
        turned(turned(turned((axes){{1, 0, 0}, {0, 1, 0}}, 2, angle[1]), 1, angle[0]), 2, angle[2]);
    for (size_t i = 0; i < phi->count; i++) {
        axes rolled = turned(view, 0, phi->x[i]);
        for (size_t j = 0; j < theta->count; j++) {
            axes tilted = turned(rolled, 1, theta->x[j]);
            double weight = phi->w[i] * theta->w[j] * fabs(cos(theta->x[j] * DEGREE));
            for (size_t k = 0; k < psi->count; k++, turn += TURN_SIZE) {
                axes frame = psi->x[k] == 0 ? tilted : turned(tilted, 2, psi->x[k]);
                total += turn[0] = weight * psi->w[k];
                for (int c = 0; c < 3; c++) {
                    turn[1 + 2 * c] = frame.x[c];
                    turn[2 + 2 * c] = frame.y[c];
                }
            }
        }
    }
    for (size_t t = 0; normalise && t < set->turn_count; t++)
        work->table.values[set->turns + t * TURN_SIZE] /= total;
    return HALO_OK;
}

static halo_status find_points(halo_model *model, const halo_member *member, const halo_job *job,
                               double cutoff, halo_error *err) {
    halo_workspace *work = model->work;
    double sizes = 1, turns = 1;
    for (size_t i = 0; i < member->def.parameter_count; i++) {
        const halo_parameter *p = &member->def.parameters[i];
        if (p->kind != KIND_VOLUME && !(p->kind == KIND_ORIENTATION && job->grid->planar))
            continue;
        TRY(halo_dispersion_points(&job->pars->dispersion[member->first + i], p,
                                   job->pars->value[member->first + i], job->nodes.refinement[i],
                                   work->tolerance, &work->points[i], err));
        *(p->kind == KIND_VOLUME ? &sizes : &turns) *= (double)work->points[i].count;
    }
    double most = cutoff > 0 ? sizes * turns : fmax(sizes, turns);
    if (most > HALO_MOST_MESH)
        return halo_fail(err, HALO_ERANGE,
                         "the dispersion mesh of %s has %.0f points; the limit is %d",
                         member->def.name, most, HALO_MOST_MESH);
    return HALO_OK;
}

static halo_status add_values(halo_model *model, size_t m, const halo_job *job, double cutoff,
                              halo_error *err) {
    const halo_member *member = &model->members[m];
    const double *given = job->pars->value;
    double *values;
    TRY(halo_reals_add(&model->work->table, VALUE_PARAMETERS + member->def.parameter_count, &values,
                       err));
    values[VALUE_SCALE] = given[PARAMETER_SCALE];
    if (model->member_count > 1)
        values[VALUE_SCALE] *= given[model->members[1].first + 1]; /* volfraction */
    values[VALUE_BACKGROUND] = job->grid->no_background ? 0 : given[PARAMETER_BACKGROUND];
    values[VALUE_CUTOFF] = m == 0 ? cutoff : 0;
    values[VALUE_EXTENT] = job->pinned ? job->nodes.extent[m] : 0;
    values[VALUE_WIDTH] = job->pinned ? job->nodes.width[m] : 0;
    for (size_t i = 0; i < member->def.parameter_count; i++)
        values[VALUE_PARAMETERS + i] = given[member->first + i];
    return HALO_OK;
}

/* A cutoff tests the weight of a whole mesh point, so under one nothing separates. */
static halo_status add_member(halo_model *model, size_t m, const halo_job *job, double cutoff,
                              Set *set, halo_error *err) {
    halo_workspace *work = model->work;
    const halo_member *member = &model->members[m];
    const halo_definition *def = &member->def;
    TRY(find_points(model, member, job, cutoff, err));
    *set =
        (Set){.values = (unsigned)work->table.count, .constants = (unsigned)work->constant_count};
    TRY(add_values(model, m, job, cutoff, err));
    uint64_t outer = def->sizes;
    for (unsigned f = 0; f < def->factor_count && cutoff == 0; f++) {
        if (def->own[f])
            TRY(add_rows(work, def->own[f], def->own[f], &set->factor[f], &set->factor_count[f],
                         err));
        outer &= ~def->own[f];
    }
    TRY(add_rows(work, def->sizes, outer, &set->outer, &set->outer_count, err));
    work->constant_count += (size_t)set->outer_count * def->constants;
    if (def->oriented && job->grid->planar)
        TRY(add_turns(work, def, job->pars->value + member->first, cutoff == 0, set, err));
    return HALO_OK;
}

halo_status halo_mesh_add(halo_model *model, const halo_job *job, double cutoff, halo_error *err) {
    halo_workspace *work = model->work;
    const double *values = job->pars->value;
    bool beta = model->beta_mode && values[model->beta_mode] != 0;
    if (beta && job->grid->planar)
        return halo_fail(err, HALO_EINVAL,
                         "structure_factor_mode is 1; expected 0 on a 2D grid, as the beta "
                         "approximation is for 1D");
    TRY(GROW(work->sets, work->set_capacity, work->set_count + model->member_count, err));
    Set *sets = work->sets + work->set_count;
    for (size_t m = 0; m < model->member_count; m++)
        TRY(add_member(model, m, job, cutoff, &sets[m], err));
    sets[0].beta = beta;
    sets[0].radius_mode = model->radius_mode ? (unsigned)values[model->radius_mode] : 0;
    work->set_count += model->member_count;
    return HALO_OK;
}

size_t halo_mesh_size(const Set *set) {
    size_t size = set->outer_count;
    for (int f = 0; f < MOST_FACTORS; f++)
        size *= MAX(set->factor_count[f], 1);
    return size;
}
