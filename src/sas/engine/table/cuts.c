/* Integrals that run into invalid shapes, or into another formula of the physics.
 *
 * Only the device knows where that is, so it searches lines through the sizes
 * (kernels/sas/engine/cuts.cl). The innermost integral is split at the cuts of its own line, which
 * makes it a smooth function of the outer sizes, but where a cut leaves its range through a hard
 * end. So the outer integrals are split at the cuts of the lines through those ends. */
#include <math.h>
#include <string.h>

#include "array/buffer.h"
#include "core/util.h"
#include "sas/engine/table/mesh.h"

enum { MOST_LINES = 1 << 20, MOST_KEPT = 32 /* cuts of one integral */ };

typedef struct {
    halo_mesher *from;
    size_t sizes, pitch;
    halo_reals lines, grown; /* the table of find_cuts; the next seeds */
} search;

static search search_of(halo_mesher *from) {
    size_t sizes = (size_t)__builtin_popcountll(from->def->sizes);
    return (search){.from = from, .sizes = sizes, .pitch = 1 + sizes + MOST_CUTS};
}

static size_t column_of(const search *s, size_t i) {
    return halo_column_of(s->from->def->sizes, i);
}

/* Where size i has its points, at a fraction of the way from the least to the largest. */
static double along(const halo_mesher *from, size_t i, double fraction) {
    const halo_points *points = &from->work->points[i];
    if (!(from->integrated & BIT(i)))
        return points->at[lround(fraction * (double)(points->count - 1))].x;
    const halo_stint *widest = &from->axes[i].shape.widest;
    return halo_axis_x(&from->axes[i], widest->from + fraction * (widest->to - widest->from));
}

static size_t parameter_room(const search *s) { return MAX(s->from->def->parameter_count, 2); }

static double *line_at(const search *s, size_t k) {
    return s->lines.values + parameter_room(s) + k * s->pitch;
}

static halo_status start_lines(search *s, size_t count, halo_error *err) {
    double *table;
    if (count > MOST_LINES)
        return halo_fail(
            err, HALO_ERANGE,
            "the valid shapes of %s depend on too many dispersed sizes; expected fewer",
            s->from->def->name);
    s->lines.count = 0;
    TRY(halo_reals_add(&s->lines, parameter_room(s) + count * s->pitch, &table, err));
    for (size_t i = 0; i < s->from->def->parameter_count; i++)
        table[i] = halo_mesher_value(s->from, i);
    return HALO_OK;
}

/* Searches the lines along size i, and leaves on each only the cuts that lie clear of its ends. */
static halo_status find_cuts(search *s, size_t i, halo_error *err) {
    halo_mesher *from = s->from;
    halo_workspace *work = from->work;
    double low = along(from, i, 0), high = along(from, i, 1);
    unsigned count = (unsigned)((s->lines.count - parameter_room(s)) / s->pitch),
             size = (unsigned)i;
    unsigned geometric = from->integrated & BIT(i) && low > 1e-30 &&
                         halo_pd_is_logarithmic(from->axes[i].shape.type);
    for (size_t k = 0; k < count; k++) {
        line_at(s, k)[0] = fmax(low, high);
        line_at(s, k)[column_of(s, i)] = fmin(low, high);
    }
    TRY(halo_progress_step(from->progress, 0, err));
    TRY(halo_workspace_build_member(from->model, from->m, VARIANT_CUTS, from->progress->task, err));
    TRY(halo_storage_reserve(&work->lines, work->dev, s->lines.count * halo_dtype_size(work->type),
                             false, err));
    halo_buffer view = {.storage = work->lines,
                        .count = s->lines.count,
                        .type = work->type,
                        .shape = {1, {s->lines.count}}};
    const halo_arg args[] = {ARG_STORAGE(work->lines), ARG_VALUE(count), ARG_VALUE(size),
                             ARG_VALUE(geometric), ARG_VALUE(from->radius_mode)};
    TRY(halo_buffer_set(&view, 0, view.count, s->lines.values, err));
    TRY(halo_kernel_launch(work->prepare[from->m][VARIANT_CUTS],
                           &(halo_range){.global = {count, 1, 1}, .group = {work->group, 1, 1}},
                           args, COUNT_OF(args), err));
    TRY(halo_buffer_get(&view, 0, view.count, s->lines.values, err));
    for (size_t k = 0; k < count; k++) {
        double *cuts = line_at(s, k) + 1 + s->sizes;
        for (size_t c = 0; c < MOST_CUTS; c++)
            if (cuts[c] - fmin(low, high) < 1e-12 * fabs(halo_mesher_value(from, i)))
                cuts[c] = NAN;
    }
    return HALO_OK;
}

/* How many lines of a lattice along size i are cut. That grows with the slope of a cut against this
 * size, in units of its width (Crofton's formula). */
static halo_status count_cut_lines(search *s, uint64_t varied, size_t i, size_t *cut,
                                   halo_error *err) {
    size_t others = (size_t)__builtin_popcountll(varied) - 1;
    size_t side = others < 3 ? 15 : others < 6 ? 4 : 2;
    size_t count = (size_t)fmin(pow((double)side, (double)others), 2 * MOST_LINES);
    TRY(start_lines(s, count, err));
    for (size_t k = 0; k < count; k++) {
        size_t rest = k;
        EACH_BIT(j, s->from->def->sizes) {
            bool runs = varied & ~BIT(i) & BIT(j);
            line_at(s, k)[column_of(s, j)] =
                along(s->from, j, runs ? (double)(rest % side) / (double)(side - 1) : 0.5);
            rest /= runs ? side : 1;
        }
    }
    TRY(find_cuts(s, i, err));
    *cut = 0;
    for (size_t k = 0; k < count; k++)
        for (size_t c = 0; c < MOST_CUTS; c++)
            *cut += !isnan(line_at(s, k)[1 + s->sizes + c]);
    return HALO_OK;
}

/* Sums come first. The size that meets the cuts most squarely comes last, so that as the others
 * move by a sigma, its cut moves by less than one. */
static halo_status couple(search *s, uint64_t varied, int first, halo_error *err) {
    halo_mesher *from = s->from;
    size_t score[HALO_MOST_PARAMETERS], count = 0;
    EACH_BIT(i, varied) {
        TRY(count_cut_lines(s, varied, i, &score[i], err));
        if (score[i] == 0)
            continue;
        score[i] = (int)i == first ? 0 : from->integrated & BIT(i) ? score[i] + 1 : 1;
        size_t k = count++;
        for (; k > 0 && score[from->order[k - 1]] > score[i]; k--)
            from->order[k] = from->order[k - 1];
        from->order[k] = (uint8_t)i;
        from->coupled |= BIT(i);
    }
    from->coupled = from->coupled & from->integrated ? from->coupled : 0;
    return HALO_OK;
}

halo_status halo_cuts_couple(halo_mesher *from, unsigned radius_mode, int first, halo_error *err) {
    uint64_t varied = 0;
    from->coupled = 0;
    from->radius_mode = radius_mode;
    EACH_BIT(i, halo_definition_cut_sizes(from->def, radius_mode)) {
        varied |= from->integrated & BIT(i) || from->work->points[i].count > 1 ? BIT(i) : 0;
    }
    if (!(varied & from->integrated))
        return HALO_OK;
    search s = search_of(from);
    halo_status status = couple(&s, varied, first, err);
    free(s.lines.values);
    return status;
}

/* Mark k of size i, of which there are three: its ends, and its mode. Returns whether the density
 * has a step or a corner there. */
static bool find_mark(const halo_mesher *from, size_t i, size_t k, double *x) {
    const halo_axis *axis = &from->axes[i];
    *x = k < 2 ? along(from, i, (double)k) : halo_mesher_value(from, i);
    if (!(from->integrated & BIT(i)))
        return true;
    return k == 0   ? axis->shape.widest.hard_from
           : k == 1 ? axis->shape.widest.hard_to
                    : axis->shape.type == PD_BOLTZMANN;
}

/* Moves a line to one combination of the marks of the sizes after that level, and returns whether
 * they all are hard. */
static bool aim_at_marks(const search *s, size_t level, size_t combination, double *line) {
    bool hard = true;
    for (size_t k = level + 1; k < (size_t)__builtin_popcountll(s->from->coupled); k++) {
        size_t i = s->from->order[k];
        hard &= find_mark(s->from, i, combination % 3, &line[column_of(s, i)]);
        combination /= 3;
    }
    return hard;
}

static size_t count_near(const search *s, size_t first, size_t lines, double cut, double near) {
    size_t count = 0;
    for (size_t k = first; k < first + lines; k++)
        for (size_t c = 0; c < MOST_CUTS; c++)
            count += fabs(line_at(s, k)[1 + s->sizes + c] - cut) <= near;
    return count;
}

/* The cuts of one seed's lines that no inner integral smooths away, in ascending order: those at
 * hard marks, and those that several lines share, which the inner sizes do not move. */
static size_t gather_cuts(const search *s, size_t level, size_t first, size_t lines, double *cuts) {
    double near = 1e-6 * s->from->axes[s->from->order[level]].sigma;
    size_t count = 0;
    for (size_t k = 0; k < lines; k++) {
        double *line = line_at(s, first + k);
        bool hard = aim_at_marks(s, level, k, line);
        for (const double *cut = line + 1 + s->sizes; cut < line + s->pitch; cut++) {
            size_t position = 0;
            while (position < count && cuts[position] < *cut - near)
                position++;
            if (isnan(*cut) || count == MOST_KEPT ||
                (position < count && cuts[position] <= *cut + near) ||
                !(hard || count_near(s, first, lines, *cut, near) > 1))
                continue;
            memmove(cuts + position + 1, cuts + position, (count++ - position) * sizeof *cuts);
            cuts[position] = *cut;
        }
    }
    return count;
}

static halo_status add_children(search *s, const double *seed, size_t i, halo_error *err) {
    const halo_points *points = &s->from->work->points[i];
    size_t width = s->sizes + 2;
    double *child;
    if (s->grown.count / width + points->count > HALO_MOST_MESH)
        return halo_fail(err, HALO_ERANGE, "the dispersion mesh of %s has more than %d points",
                         s->from->def->name, HALO_MOST_MESH);
    TRY(halo_reals_add(&s->grown, points->count * width, &child, err));
    for (const halo_point *at = points->at; at < points->at + points->count; at++, child += width) {
        memcpy(child, seed, width * sizeof *seed);
        child[0] *= at->weight;
        child[column_of(s, i)] = at->x;
        child[width - 1] *= at->share;
    }
    return HALO_OK;
}

/* An outer integral also follows the inner ones' fringes, as their cuts sweep over them. */
static halo_demand demand_at(const halo_mesher *from, size_t level) {
    halo_demand demand = from->demands[from->order[level]];
    demand.singular = true;
    for (size_t k = level + 1; k < (size_t)__builtin_popcountll(from->coupled); k++) {
        demand.frequency +=
            from->integrated & BIT(from->order[k]) ? from->demands[from->order[k]].frequency : 0;
        demand.blurred = true;
    }
    return demand;
}

/* Replaces each seed by one for each point of the size at that level. */
static halo_status branch_out(search *s, size_t level, halo_error *err) {
    halo_mesher *from = s->from;
    size_t i = from->order[level], width = s->sizes + 2, seeds = from->seeds.count / width,
           lines = 1;
    bool integrated = from->integrated & BIT(i);
    for (size_t k = level + 1; k < (size_t)__builtin_popcountll(from->coupled); k++)
        lines = MIN(3 * lines, MOST_LINES + 1);
    if (integrated) {
        TRY(start_lines(s, seeds * lines, err));
        for (size_t k = 0; k < seeds * lines; k++) {
            memcpy(line_at(s, k), from->seeds.values + k / lines * width,
                   (1 + s->sizes) * sizeof(double));
            aim_at_marks(s, level, k % lines, line_at(s, k));
        }
        TRY(find_cuts(s, i, err));
    }
    s->grown.count = 0;
    for (size_t k = 0; k < seeds; k++) {
        if (integrated) {
            double cuts[MOST_KEPT];
            size_t count = gather_cuts(s, level, k * lines, lines, cuts);
            halo_demand demand = demand_at(from, level);
            TRY(halo_axis_rule(&from->axes[i], &demand, cuts, count, &from->work->points[i], err));
            TRY(k % 256 == 255 ? halo_progress_step(from->progress, 0, err) : HALO_OK);
        }
        TRY(add_children(s, from->seeds.values + k * width, i, err));
    }
    halo_reals spare = from->seeds;
    from->seeds = s->grown;
    s->grown = spare;
    return HALO_OK;
}

halo_status halo_cuts_seed(halo_mesher *from, size_t depth, halo_error *err) {
    if (!from->coupled)
        return HALO_OK;
    search s = search_of(from);
    double *seed;
    from->seeds.count = 0;
    TRY(halo_reals_add(&from->seeds, s.sizes + 2, &seed, err));
    seed[0] = seed[s.sizes + 1] = 1;
    EACH_BIT(i, from->def->sizes) {
        seed[column_of(&s, i)] =
            from->integrated & BIT(i) ? halo_mesher_value(from, i) : along(from, i, 0.5);
    }
    halo_status status = HALO_OK;
    depth = MIN(depth, (size_t)__builtin_popcountll(from->coupled));
    for (size_t level = 0; level < depth && status == HALO_OK; level++)
        status = branch_out(&s, level, err);
    free(s.lines.values);
    free(s.grown.values);
    return status;
}
