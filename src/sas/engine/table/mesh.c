#include "sas/engine/table/mesh.h"

#include <math.h>
#include <string.h>

#include "core/util.h"

#define DEGREE (M_PI / 180)

enum { STRETCH = 1 << 19 }; /* reals between two looks at the cancel flag */

/* A count is a sum over its steps, so it is no axis, and needs no more points at high q. */
static halo_status add_parameter(halo_mesher *from, size_t i, halo_error *err) {
    size_t slot = from->model->members[from->m].slot[i];
    const halo_parameter *p = &from->model->parameters[slot];
    halo_dispersion d = from->job->pars->dispersion[slot];
    double value = from->job->pars->value[slot];
    halo_axis *axis = &from->axes[i];
    from->dispersed |= BIT(i);
    if (!halo_job_integrates(from->model, from->job, from->m, i)) {
        d.width = d.count == PD_UNSET ? 0 : d.width;
        return halo_dispersion_points(&d, p, value, &from->work->points[i], err);
    }
    from->cutoff = 0;
    TRY(halo_axis_init(axis, &d, p, value, halo_job_refinement(from->job, slot, 0, &(double){0}),
                       err));
    axis->shape.tilt = (int)i == from->def->angles[0] ? d.width * DEGREE : 0;
    halo_axis_set_depth(axis, halo_axis_depth(from->work->tolerance, axis->refinement));
    if (halo_definition_is_count(from->def, i))
        return halo_axis_steps(axis, p->whole == WHOLE_FLOOR ? 0 : 0.5, &from->work->points[i],
                               err);
    from->integrated |= BIT(i);
    return HALO_OK;
}

halo_status halo_mesher_init(halo_mesher *from, halo_model *model, const halo_job *job, size_t m,
                             double cutoff, const halo_progress *progress, halo_error *err) {
    from->model = model; /* field by field, since the arrays are too long to clear for each set */
    from->work = model->work;
    from->job = job;
    from->progress = progress;
    from->m = m;
    from->def = &model->members[m].def;
    from->cutoff = cutoff;
    from->dispersed = from->integrated = from->coupled = from->radius_mode = 0;
    from->seeds = (halo_reals){0};
    for (size_t i = 0; i < from->def->parameter_count; i++) {
        halo_parameter_kind kind = from->def->parameters[i].kind;
        if (kind == KIND_VOLUME || (kind == KIND_ORIENTATION && job->grid->planar))
            TRY(add_parameter(from, i, err));
    }
    return HALO_OK;
}

/* Adds room for reals to the table. */
static halo_status add_reals(const halo_mesher *from, size_t count, double **added,
                             halo_error *err) {
    halo_reals *table = &from->work->table;
    if (table->count / STRETCH != (table->count + count) / STRETCH)
        TRY(halo_progress_step(from->progress, 0, err));
    return halo_reals_add(table, count, added, err);
}

static size_t seed_count(const halo_mesher *from) {
    return from->seeds.count / (2 + (size_t)__builtin_popcountll(from->def->sizes));
}

/* The rows of the product of these parameters' points, before any is left out. */
static double product_size(const halo_mesher *from, uint64_t varied) {
    double size = varied & from->coupled ? (double)seed_count(from) : 1;
    for (uint64_t left = varied & ~from->coupled; left; left &= left - 1)
        size *= (double)from->work->points[__builtin_ctzll(left)].count;
    return size;
}

/* The least share of a row that is kept. The corners of a product of tails are most of it, and add
 * next to nothing: those left out have on average far less than this. */
static double least_share(const halo_mesher *from, unsigned how, uint64_t varied) {
    uint64_t axes = varied & from->integrated;
    double depth = 0;
    if (!(how & MESH_PRUNED) || __builtin_popcountll(axes) < 2)
        return 0;
    for (; axes; axes &= axes - 1) {
        const halo_axis *axis = &from->axes[__builtin_ctzll(axes)];
        depth = MAX(depth, halo_axis_depth_at(axis, -1));
    }
    return 4 * exp(-depth) / product_size(from, varied);
}

static halo_status check_size(const halo_mesher *from, double size, halo_error *err) {
    if (size <= HALO_MOST_MESH)
        return HALO_OK;
    return halo_fail(err, HALO_ERANGE, "the dispersion mesh of %s has %.0f points; the limit is %d",
                     from->def->name, size, HALO_MOST_MESH);
}

/* The rows of a product, on their way. */
typedef struct {
    const halo_mesher *from;
    size_t width, levels;
    const halo_points *points[HALO_MOST_PARAMETERS + 1]; /* the first runs fastest */
    size_t column[HALO_MOST_PARAMETERS + 1];
    double row[1 + HALO_MOST_PARAMETERS], least;
} product;

static halo_status add_run(product *p, double weight, double share, halo_error *err) {
    const halo_points *points = p->points[0];
    double *row;
    TRY(add_reals(p->from, points->count * p->width, &row, err));
    for (const halo_point *at = points->at; at < points->at + points->count; at++) {
        if (share * at->share < p->least) {
            p->from->work->table.count -= p->width;
            continue;
        }
        memcpy(row, p->row, p->width * sizeof *row);
        row[p->column[0]] = at->x;
        row[0] = weight * at->weight;
        row += p->width;
    }
    return HALO_OK;
}

static halo_status add_runs(product *p, double weight, double share, halo_error *err) {
    size_t index[HALO_MOST_PARAMETERS + 1], level = 0;
    memset(index, 0, p->levels * sizeof *index);
    while (level < p->levels) {
        double run_weight = weight, run_share = share;
        for (level = 1; level < p->levels; level++) {
            const halo_point *at = &p->points[level]->at[index[level]];
            p->row[p->column[level]] = at->x;
            run_weight *= at->weight;
            run_share *= at->share;
        }
        TRY(add_run(p, run_weight, run_share, err));
        for (level = 1; level < p->levels && ++index[level] == p->points[level]->count; level++)
            index[level] = 0;
    }
    return HALO_OK;
}

/* The rows of the product of the varied sizes' points, with a column for each listed one. */
static halo_status add_rows(const halo_mesher *from, unsigned how, uint64_t listed, uint64_t varied,
                            unsigned *start, unsigned *count, halo_error *err) {
    static halo_point one = {0, 1, 1};
    static const halo_points none = {.at = &one, .count = 1};
    TRY(check_size(from, product_size(from, varied), err));
    product p;
    p.from = from;
    p.width = 1 + (size_t)__builtin_popcountll(listed);
    p.levels = 0;
    p.least = least_share(from, how, varied);
    for (uint64_t left = listed; left; left &= left - 1) {
        size_t i = (size_t)__builtin_ctzll(left), column = halo_column_of(listed, i);
        const halo_points *points = &from->work->points[i];
        bool runs = varied & ~from->coupled & BIT(i);
        p.row[column] = runs ? points->at[0].x : halo_mesher_value(from, i);
        p.points[p.levels] = points;
        p.column[p.levels] = column;
        p.levels += runs && points->count > 1;
    }
    if (p.levels == 0) {
        p.points[0] = &none;
        p.column[p.levels++] = 0;
    }
    size_t first = from->work->table.count;
    if (!(varied & from->coupled))
        TRY(add_runs(&p, 1, 1, err));
    size_t sizes = (size_t)__builtin_popcountll(from->def->sizes);
    for (size_t k = 0; varied & from->coupled && k < seed_count(from); k++) {
        const double *seed = from->seeds.values + k * (sizes + 2);
        for (uint64_t left = from->coupled; left; left &= left - 1) {
            size_t i = (size_t)__builtin_ctzll(left);
            p.row[halo_column_of(listed, i)] = seed[halo_column_of(from->def->sizes, i)];
        }
        TRY(add_runs(&p, seed[0], seed[sizes + 1], err));
    }
    *start = (unsigned)first;
    *count = (unsigned)((from->work->table.count - first) / p.width);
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
 * is to test them, the weights sum to 1. Those of an axis already have the factor |cos dtheta|. */
static halo_status add_turns(const halo_mesher *from, unsigned how, Mesh *mesh, halo_error *err) {
    halo_point one = {0, 1, 1};
    halo_points jitter[3];
    halo_reals *table = &from->work->table;
    uint64_t angles = from->dispersed & ~from->def->sizes;
    double angle[3], total = from->cutoff > 0 ? 1 : 0, least = least_share(from, how, angles);
    for (int a = 0; a < 3; a++) {
        int i = from->def->angles[a];
        angle[a] = i < 0 ? 0 : fmod(halo_mesher_value(from, (size_t)i), 360);
        jitter[a] = i < 0 ? (halo_points){.at = &one, .count = 1} : from->work->points[i];
    }
    const halo_points *theta = &jitter[0], *phi = &jitter[1], *psi = &jitter[2];
    double tilt =
        from->def->angles[0] >= 0 && from->integrated & BIT(from->def->angles[0]) ? 0 : DEGREE;
    for (size_t j = 0; j < theta->count && from->cutoff == 0; j++)
        total += theta->at[j].weight * fabs(cos(theta->at[j].x * tilt));
    size_t first = table->count;
    axes view =
        turned(turned(turned((axes){{1, 0, 0}, {0, 1, 0}}, 2, angle[1]), 1, angle[0]), 2, angle[2]);
    for (const halo_point *f = phi->at; f < phi->at + phi->count; f++) {
        axes rolled = turned(view, 0, f->x);
        for (const halo_point *t = theta->at; t < theta->at + theta->count; t++) {
            axes tilted = turned(rolled, 1, t->x);
            double weight = f->weight * t->weight * fabs(cos(t->x * tilt)) / total, *turn;
            for (const halo_point *s = psi->at; s < psi->at + psi->count; s++) {
                if (f->share * t->share * s->share < least)
                    continue;
                TRY(add_reals(from, TURN_SIZE, &turn, err));
                write_turn(s->x == 0 ? tilted : turned(tilted, 2, s->x), weight * s->weight, turn);
            }
        }
    }
    mesh->turns = (unsigned)first;
    mesh->turn_count = (unsigned)((table->count - first) / TURN_SIZE);
    return HALO_OK;
}

size_t halo_mesh_visited(const Mesh *mesh) {
    size_t size = mesh->outer_count;
    for (int f = 0; f < MOST_FACTORS; f++)
        size *= rows_to_visit(mesh->factor_count[f], mesh->ascending, f);
    return size;
}

/* Whether a factor's rows are the ascending points of one axis, all of them valid or none. */
static bool is_ascending(const halo_mesher *from, unsigned f) {
    uint64_t axis = from->def->own[f] & from->integrated & ~from->coupled;
    return __builtin_popcountll(axis) == 1 && !(axis & halo_definition_cut_sizes(from->def, 0)) &&
           product_size(from, from->def->own[f] & ~axis) == 1;
}

/* A cutoff tests the weight of a whole mesh point, so under one nothing separates. Nor does a
 * factor that has only some of the coupled sizes. */
halo_status halo_mesh_write(const halo_mesher *from, unsigned how, Mesh *mesh, halo_error *err) {
    const halo_definition *def = from->def;
    uint64_t outer = def->sizes;
    double visited = 1,
           turns = how & MESH_TURNED ? product_size(from, from->dispersed & ~outer) : 1;
    *mesh = (Mesh){0};
    for (unsigned f = 0; f < def->factor_count && from->cutoff == 0 && !(how & MESH_FLAT); f++) {
        uint64_t own = def->own[f];
        if (!own || (own & from->coupled && from->coupled & ~own))
            continue;
        TRY(add_rows(from, how, own, own, &mesh->factor[f], &mesh->factor_count[f], err));
        mesh->ascending |= (unsigned)(how & MESH_PRUNED && is_ascending(from, f)) << f;
        visited *= rows_to_visit(mesh->factor_count[f], mesh->ascending, (int)f);
        outer &= ~own;
    }
    visited *= product_size(from, outer);
    TRY(check_size(from, from->cutoff > 0 ? visited * turns : MAX(visited, turns), err));
    TRY(add_rows(from, how, def->sizes, outer, &mesh->outer, &mesh->outer_count, err));
    mesh->constants = (unsigned)from->work->constant_count + TIER_SIZE;
    from->work->constant_count += TIER_SIZE + (size_t)mesh->outer_count * def->constants;
    if (how & MESH_TURNED && halo_definition_is_turned(def, from->job->grid->planar))
        TRY(add_turns(from, how, mesh, err));
    return HALO_OK;
}
