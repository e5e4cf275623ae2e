/* How many points each integral over a distribution takes.
 *
 * In a size, I(q) holds no frequency above q times the size's stretch, and in an angle none above q
 * times the extent. So q is cut into bands, and each gets a mesh for its highest q. Where no
 * stretch is known, these are only where engine.c starts. */
#include <math.h>
#include <string.h>

#include "core/util.h"
#include "sas/engine/table/mesh.h"

enum { MOST_BANDS = 64 };

static bool is_length(const halo_parameter *p) { return strcmp(p->units, "Ang") == 0; }

static double largest_magnitude(const halo_mesher *from, size_t i) {
    const halo_axis *axis = &from->axes[i];
    const halo_points *points = &from->work->points[i];
    if (from->integrated & BIT(i))
        return fmax(fabs(halo_axis_x(axis, axis->shape.widest.from)),
                    fabs(halo_axis_x(axis, axis->shape.widest.to)));
    double most = from->def->sizes & BIT(i) ? 0 : fabs(halo_mesher_value(from, i));
    for (size_t k = 0; from->def->sizes & BIT(i) && k < points->count; k++)
        most = MAX(most, fabs(points->at[k].x));
    return halo_definition_is_count(from->def, i) ? ceil(most) : most;
}

/* For each axis, the radians that a sigma is worth at q = 1. A length with no stated stretch is
 * taken for a radius. */
static void find_rates(const halo_mesher *from, double *rates) {
    const halo_definition *def = from->def;
    const halo_nodes *nodes = &from->job->nodes;
    double most[HALO_MOST_PARAMETERS];
    bool varies = false;
    EACH_BIT(i, from->integrated) { varies |= def->stretches[i].varies; }
    for (size_t i = 0; i < def->parameter_count && varies; i++)
        most[i] = largest_magnitude(from, i);
    EACH_BIT(i, from->integrated) {
        if (!(def->sizes & BIT(i)))
            rates[i] =
                ((int)i == def->angles[2] ? nodes->width : nodes->extent)[from->m] * M_PI / 180;
        else if (def->stretches[i].kind == STRETCH_UNSTATED)
            rates[i] = is_length(&def->parameters[i]) ? 2 : 0;
        else
            rates[i] = halo_stretch_value(&def->stretches[i], most);
        rates[i] *= from->axes[i].sigma;
    }
}

/* Once q times a length is above 4, F^2 grows with it as an area does, or at a fixed orientation as
 * its square. The latter also covers a length that some small ratio multiplies. Any other size
 * scales one dimension. */
static halo_demand size_demand(const halo_mesher *from, size_t i, double frequency, double q_min) {
    if (!is_length(&from->def->parameters[i]))
        return (halo_demand){.frequency = frequency, .power = 2};
    bool turned = halo_definition_is_turned(from->def, from->job->grid->planar);
    return (halo_demand){.frequency = frequency,
                         .settled = 4 / q_min,
                         .power = turned || from->def->stretches[i].varies ? 4 : 2};
}

/* A streak may lie in the tail of the jitter, and outshine the middle by about the square of the
 * phase between them. The depth goes in steps, so that the Gauss rules are used again. */
static halo_demand angle_demand(halo_mesher *from, size_t i, double frequency) {
    halo_axis *axis = &from->axes[i];
    const halo_nodes *nodes = &from->job->nodes;
    if ((int)i != from->def->angles[2] && nodes->typical[from->m] > 0) {
        /* The larger a particle, the less it weighs, and the more of it may alias. So the margin
         * for the tail of the sizes adds in quadrature to that for the tail of the jitter. */
        double typical = frequency * nodes->typical[from->m] / nodes->extent[from->m];
        double margin = sqrt(2 * halo_axis_depth(from->work->tolerance, 0));
        frequency = typical + hypot(frequency - typical, margin) - margin;
    }
    double squared = frequency * frequency, radians = axis->sigma * M_PI / 180;
    double contrast = 2 * ceil(log1p(100 * squared * MIN(squared / 4, 1)) / 2);
    halo_axis_set_depth(axis, halo_axis_depth(from->work->tolerance, axis->refinement) + contrast);
    /* The harmonics of exp(i x cos(angle)) die away only a little above x. */
    return (halo_demand){.frequency = frequency + 2 * radians * cbrt(frequency / radians),
                         .settled = INFINITY};
}

/* The points of every axis for one band of q. */
static halo_status find_points(halo_mesher *from, const double *rates, double q_min, double q_max,
                               halo_error *err) {
    EACH_BIT(i, from->integrated) {
        from->demands[i] = from->def->sizes & BIT(i) ? size_demand(from, i, q_max * rates[i], q_min)
                                                     : angle_demand(from, i, q_max * rates[i]);
        from->demands[i].singular = !halo_job_is_bounded(from->model, from->job, from->m, i);
        if (!(from->coupled & BIT(i)))
            TRY(halo_axis_short_rule(&from->axes[i], &from->demands[i], &from->work->gauss_rules,
                                     &from->work->points[i], err));
    }
    return halo_cuts_seed(from, HALO_MOST_PARAMETERS, err);
}

/* The time that a mesh would take at all the nodes, over that which the host took to write it. An
 * evaluation in each lane of each work-item takes about as long as four rows do, and a tier as long
 * as 160 besides. */
static double effort(const halo_mesher *from, const Mesh *mesh, size_t nodes) {
    const halo_definition *def = from->def;
    if (def->hosted.curve) /* its time goes by the calls, and not by their nodes */
        return 0;
    bool averaged = halo_definition_is_averaged(def, from->job->grid->planar);
    double factors = 0, rows = 160 + (double)mesh->outer_count + mesh->turn_count;
    for (size_t f = 0; f < def->factor_count; f++)
        factors += MAX(mesh->factor_count[f], 1);
    double evaluations = factors * mesh->outer_count * MAX(mesh->turn_count, 1) *
                         (averaged ? def->triaxial ? 256 : 16 : 1) *
                         (def->functions[FN_INNER_EXTENT].present ? 16 : 1);
    size_t slots = from->work->fill * halo_member_lanes(from->model, from->m, false);
    return 4 * evaluations * (double)nodes / (double)slots / (rows + factors);
}

/* The lowest q of the band that ends at q. A mesh shrinks in step with q while the phase across
 * some distribution is high, then slowly, and at last not at all. */
static double band_below(const halo_mesher *from, const double *rates, double q, double effort) {
    double phase = 0;
    EACH_BIT(i, from->integrated) {
        const halo_axis_shape *shape = &from->axes[i].shape;
        double range =
            halo_axis_y(shape, shape->widest.to) - halo_axis_y(shape, shape->widest.from);
        phase = MAX(phase, q * rates[i] * range);
    }
    double step = effort > 200 && !from->coupled ? 1.19 : effort > 8 ? 1.41 : 2;
    return phase > 60 ? q / step : phase > 6 ? q / (step * step) / 1.25 : 0;
}

static halo_status add_tier(halo_mesher *from, unsigned how, Set *set, halo_error *err) {
    halo_workspace *work = from->work;
    TRY(GROW(work->tiers, work->tier_capacity, work->tier_count + 1, err));
    TRY(halo_mesh_write(from, how, &work->tiers[work->tier_count], err));
    set->visited = MAX(set->visited, (unsigned)halo_mesh_visited(&work->tiers[work->tier_count]));
    work->tier_count++;
    return HALO_OK;
}

/* Gives each axis its refinement just below q, and returns the least q for which those hold. */
static double refine_at(halo_mesher *from, double q) {
    double floor = 0;
    EACH_BIT(i, from->integrated) {
        halo_axis *axis = &from->axes[i];
        unsigned turns =
            halo_job_refinement(from->job, from->model->members[from->m].slot[i], q, &floor);
        if (turns != axis->refinement) {
            axis->refinement = turns;
            halo_axis_set_depth(axis, halo_axis_depth(from->work->tolerance, turns));
        }
    }
    return floor;
}

static void widen(Mesh *most, const Mesh *tier) {
    most->outer_count = MAX(most->outer_count, tier->outer_count);
    most->turn_count = MAX(most->turn_count, tier->turn_count);
    for (size_t f = 0; f < MOST_FACTORS; f++)
        most->factor_count[f] = MAX(most->factor_count[f], tier->factor_count[f]);
}

/* A tier serves every lower q too, unless it has cut a long tail short or they need more
 * refinement. So the bands end where the next would cost more to write than it saves. */
static halo_status add_bands(halo_mesher *from, size_t nodes, double q_min, double q_max, Set *set,
                             halo_error *err) {
    double rates[HALO_MOST_PARAMETERS], spent = 10;
    bool long_tails = false;
    EACH_BIT(i, from->integrated) { long_tails |= halo_axis_has_long_tail(&from->axes[i]); }
    find_rates(from, rates);
    do {
        bool last = ++set->tier_count >= MOST_BANDS;
        double floor = refine_at(from, q_max),
               below = last ? 0 : band_below(from, rates, q_max, spent);
        double least = long_tails ? below / 1.5 : 0; /* for the other lanes of a vector */
        TRY(find_points(from, rates, MAX(least, q_min), q_max, err));
        TRY(add_tier(from, MESH_PRUNED | MESH_TURNED, set, err));
        Mesh *tier = &from->work->tiers[from->work->tier_count - 1];
        widen(&set->most, tier);
        spent = effort(from, tier, nodes);
        if (!long_tails && !last)
            below = spent > 2 ? band_below(from, rates, q_max, spent) : 0;
        tier->q_max = (float)q_max;
        q_max = MAX(below, floor);
        tier->q_min = q_max > q_min ? (float)MAX(least, floor) : 0;
    } while (q_max > q_min);
    refine_at(from, 0);
    return HALO_OK;
}

/* The points for the summary. A volume is a polynomial, for which a few Gauss nodes do. An
 * effective radius is not, and takes them only where the sizes are too many for more: then for a
 * frequency, which refinement raises. The ends of each distribution are added, at no weight, for
 * the extent. */
static halo_status find_summary_points(halo_mesher *from, bool for_radius, unsigned turns,
                                       halo_error *err) {
    uint64_t sizes = from->integrated & from->def->sizes;
    bool few = !for_radius || (__builtin_popcountll(sizes) > 3 && !from->radius_mode);
    EACH_BIT(i, sizes) {
        halo_axis *axis = &from->axes[i];
        halo_points *points = &from->work->points[i];
        halo_demand *demand = &from->demands[i];
        *demand = (halo_demand){.frequency = for_radius && few ? 0.7 * (1 + turns) : 0,
                                .settled = INFINITY,
                                .singular = true};
        axis->refinement += few && !(from->coupled & BIT(i)) ? 0 : turns;
        if (from->coupled & BIT(i))
            continue;
        if (!few) {
            TRY(halo_axis_rule(axis, demand, NULL, 0, points, err));
            continue;
        }
        TRY(halo_axis_short_rule(axis, demand, &from->work->gauss_rules, points, err));
        TRY(GROW(points->at, points->capacity, points->count + 2, err));
        halo_stint ends = axis->shape.widest; /* a size of just 0 may be no shape */
        ends.from += (ends.to - ends.from) / 256;
        points->at[points->count++] = (halo_point){halo_axis_x(axis, ends.from), 0, 1};
        points->at[points->count++] = (halo_point){halo_axis_x(axis, ends.to), 0, 1};
    }
    return halo_cuts_seed(from, HALO_MOST_PARAMETERS, err);
}

/* An effective radius may have a corner or a step, so a finer mesh tests its mean. If they differ,
 * pass.c turns KNOB_RADIUS: first to look for such cuts, and then for more points. */
static halo_status add_radius_meshes(halo_mesher *from, Set *set, halo_error *err) {
    unsigned turns = from->job->nodes.refinement[KNOB_RADIUS];
    if (turns > 0)
        TRY(halo_cuts_couple(from, set->radius_mode, -1, err));
    TRY(find_summary_points(from, true, turns > 0 ? turns - 1 : 0, err));
    TRY(halo_mesh_write(from, MESH_FLAT | MESH_PRUNED, &set->mesh, err));
    TRY(find_summary_points(from, true, 1, err));
    set->has_finer = true;
    return add_tier(from, MESH_FLAT | MESH_PRUNED, set, err);
}

static bool is_smooth(const halo_mesher *from) {
    bool smooth = !from->coupled;
    EACH_BIT(i, from->def->sizes) {
        smooth = smooth && (from->integrated & BIT(i) ? !from->axes[i].shape.widest.hard_to
                                                      : from->work->points[i].count == 1);
    }
    return smooth && from->integrated & from->def->sizes;
}

halo_status halo_tiers_add(halo_mesher *from, size_t nodes, double q_min, double q_max, Set *set,
                           halo_error *err) {
    const halo_function *radius = &from->def->functions[FN_EFFECTIVE_RADIUS];
    set->tiers = (unsigned)from->work->tier_count;
    TRY(halo_cuts_couple(from, 0, -1, err));
    set->smooth = is_smooth(from);
    if (nodes > 0)
        TRY(add_bands(from, nodes, q_min, q_max, set, err));
    if (set->radius_mode > 0 && radius->parameters & from->integrated)
        return add_radius_meshes(from, set, err);
    TRY(find_summary_points(from, false, 0, err));
    return halo_mesh_write(from, 0, &set->mesh, err);
}

halo_status halo_tiers_flat(halo_mesher *from, unsigned radius_mode, double q_min, double q_max,
                            Mesh *mesh, halo_error *err) {
    double rates[HALO_MOST_PARAMETERS];
    from->integrated &= from->def->sizes;
    TRY(halo_cuts_couple(from, radius_mode, -1, err));
    find_rates(from, rates);
    TRY(find_points(from, rates, q_min, q_max, err));
    return halo_mesh_write(from, MESH_FLAT | MESH_PRUNED, mesh, err);
}
