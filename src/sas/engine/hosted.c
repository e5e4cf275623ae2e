#include "sas/engine/hosted.h"

#include <math.h>
#include <string.h>

#include "array/buffer.h"
#include "core/util.h"

/* One Set of a hosted member. */
typedef struct {
    const halo_batch *batch;
    const halo_workspace *work;
    const halo_definition *def;
    const Set *set;
    double *values, summary[SUMMARY_SIZE];
    size_t index; /* among the summaries */
} hosted_set;

static halo_buffer reals_of(const halo_workspace *work, halo_storage *storage) {
    size_t count = halo_storage_bytes(storage) / halo_dtype_size(work->type);
    return (halo_buffer){
        .storage = storage, .count = count, .type = work->type, .shape = {1, {count}}};
}

static halo_status read_reals(const halo_workspace *work, halo_storage *storage, size_t first,
                              size_t count, double *out, halo_error *err) {
    halo_buffer view = reals_of(work, storage);
    return halo_buffer_get(&view, first, count, out, err);
}

static halo_status write_reals(const halo_workspace *work, halo_storage *storage, size_t first,
                               size_t count, const double *values, halo_error *err) {
    halo_buffer view = reals_of(work, storage);
    return halo_buffer_set(&view, first, count, values, err);
}

static hosted_set set_of(const halo_batch *batch, size_t s, size_t member) {
    const halo_workspace *work = batch->model->work;
    size_t index = s * batch->model->member_count + member;
    return (hosted_set){batch,
                        work,
                        &batch->model->members[member].def,
                        &work->sets[index],
                        work->table.values + work->sets[index].values,
                        .index = index};
}

/* Puts the parameters of a mesh point into p, and returns its weight, or 0 if it is cut off. */
static double load_point(const hosted_set *h, const Mesh *mesh, size_t point, double *p) {
    const double *row = h->work->table.values + mesh->outer +
                        point * (1 + (size_t)__builtin_popcountll(h->def->sizes));
    double weight = *row++;
    memcpy(p, h->values + VALUE_PARAMETERS, h->def->parameter_count * sizeof *p);
    EACH_BIT(i, h->def->sizes) { p[i] = *row++; }
    for (size_t i = 0; i < h->def->parameter_count; i++)
        if (h->def->parameters[i].whole)
            p[i] = floor(p[i] + (h->def->parameters[i].whole == WHOLE_ROUND ? 0.5 : 0));
    return weight > h->values[VALUE_CUTOFF] ? weight : 0;
}

static halo_status survey(const hosted_set *h, const double *p, unsigned radius_mode,
                          halo_particle *out, halo_error *err) {
    TRY(halo_progress_step(&h->batch->progress, 0, err));
    *out = (halo_particle){.volume = NAN};
    for (size_t i = 0; i < h->def->parameter_count; i++)
        if (h->def->parameters[i].most && !(p[i] >= 0 && p[i] <= h->def->parameters[i].most))
            return HALO_OK;
    return h->def->hosted.survey(h->def->hosted.user, p, radius_mode, out, err);
}

static halo_status walk(const hosted_set *h, const Mesh *mesh, double *sums, halo_error *err) {
    for (size_t point = 0; point < mesh->outer_count; point++) {
        double p[HALO_MOST_PARAMETERS], weight = load_point(h, mesh, point, p);
        halo_particle one;
        TRY(survey(h, p, h->set->radius_mode, &one, err));
        if (isnan(one.volume))
            continue;
        sums[SUM_WEIGHT] += weight;
        sums[SUM_VOLUME] += weight * one.volume;
        sums[SUM_SHELL] += weight * one.shell_volume;
        sums[SUM_RADIUS] += weight * one.radius;
        sums[SUM_EXTENT] += weight * one.extent;
        sums[MAX_REACH + REACH_EXTENT] = fmax(sums[MAX_REACH + REACH_EXTENT], one.extent);
    }
    return HALO_OK;
}

static halo_status follow_form_factor(const hosted_set *h, halo_error *err) {
    double form[SUMMARY_SIZE], *p = h->values + VALUE_PARAMETERS;
    TRY(read_reals(h->work, h->work->exchange, (h->index - 1) * SUMMARY_SIZE, SUMMARY_SIZE, form,
                   err));
    if (h->set->follows & FOLLOWS_RADIUS)
        p[STRUCTURE_RADIUS] = form[SUM_RADIUS] / form[SUM_WEIGHT];
    if (h->set->follows & FOLLOWS_VOLUME && form[SUM_SHELL] > 0)
        p[STRUCTURE_VOLFRACTION] *= form[SUM_VOLUME] / form[SUM_SHELL];
    return HALO_OK;
}

halo_status halo_hosted_prepare(const halo_batch *batch, size_t member, halo_error *err) {
    for (size_t s = 0; s < batch->count; s++) {
        hosted_set h = set_of(batch, s, member);
        double finer[SUMMARY_SIZE] = {0};
        if (h.set->follows)
            TRY(follow_form_factor(&h, err));
        TRY(walk(&h, &h.set->mesh, h.summary, err));
        if (h.set->has_finer)
            TRY(walk(&h, &h.work->tiers[h.set->tiers + h.set->tier_count], finer, err));
        h.summary[SUM_FINER_WEIGHT] = finer[SUM_WEIGHT];
        h.summary[SUM_FINER_RADIUS] = finer[SUM_RADIUS];
        if (h.values[VALUE_EXTENT] > 0)
            h.summary[MAX_REACH + REACH_EXTENT] = h.values[VALUE_EXTENT];
        TRY(write_reals(h.work, h.work->exchange, h.index * SUMMARY_SIZE, SUMMARY_SIZE, h.summary,
                        err));
    }
    return HALO_OK;
}

/* Each has a value for every point of the launch. */
enum {
    ALL_QX,
    ALL_QY,
    ALL_SQUARE,
    ALL_MEAN,
    OWN_Q,
    OWN_QY,
    ONE_SQUARE,
    ONE_MEAN,
    SUM_SQUARE,
    SUM_MEAN,
    COLUMNS
};

typedef struct {
    double *of[COLUMNS];
    size_t count;
    bool planar, with_mean;
} columns;

static bool has_nan(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (isnan(values[i]))
            return true;
    return false;
}

/* Sums a mesh at the samples. What the points that drop out would have weighed goes to the rest. */
static halo_status sum_mesh(const hosted_set *h, const Mesh *mesh, const halo_samples *samples,
                            double *square, double *mean, halo_error *err) {
    double all = 0, kept = 0, all_weight = 0, kept_weight = 0;
    for (size_t i = 0; i < samples->count; i++)
        square[i] = mean[i] = 0;
    for (size_t point = 0; point < mesh->outer_count; point++) {
        double p[HALO_MOST_PARAMETERS], weight = load_point(h, mesh, point, p);
        halo_particle one = {1, 1, 0, 0};
        if (mesh->outer_count > 1 && weight > 0)
            TRY(survey(h, p, 0, &one, err));
        if (weight == 0 || isnan(one.volume))
            continue;
        TRY(h->def->hosted.curve(h->def->hosted.user, p, samples, err));
        all += weight * one.shell_volume;
        all_weight += weight;
        if (has_nan(samples->square, samples->count))
            continue;
        kept += weight * one.shell_volume;
        kept_weight += weight;
        for (size_t i = 0; i < samples->count; i++) {
            square[i] += weight * samples->square[i];
            mean[i] += samples->mean ? weight * samples->mean[i] : 0;
        }
    }
    for (size_t i = 0; i < samples->count && kept_weight < all_weight; i++) {
        square[i] *= all / kept;
        mean[i] *= sqrt(all / kept * all_weight / kept_weight);
    }
    return HALO_OK;
}

/* The tier that serves point i, as choose_mesh in kernels/sas/engine/average.cl finds it. */
static size_t tier_at(const hosted_set *h, const columns *c, size_t i) {
    double q = hypot(c->of[ALL_QX][i], c->of[ALL_QY][i]);
    size_t k = 0;
    while (k + 1 < h->set->tier_count && q <= h->work->tiers[h->set->tiers + k + 1].q_max)
        k++;
    return k;
}

static halo_status sum_tier(const hosted_set *h, const columns *c, size_t tier, halo_error *err) {
    double *const *of = c->of;
    bool components = c->planar && h->def->on_detector;
    halo_samples samples = {of[OWN_Q], components ? of[OWN_QY] : NULL, 0, of[ONE_SQUARE],
                            c->with_mean ? of[ONE_MEAN] : NULL};
    for (size_t i = 0; i < c->count; i++) {
        if (tier_at(h, c, i) != tier)
            continue;
        of[OWN_Q][samples.count] =
            components || !c->planar ? of[ALL_QX][i] : hypot(of[ALL_QX][i], of[ALL_QY][i]);
        of[OWN_QY][samples.count++] = of[ALL_QY][i];
    }
    if (samples.count == 0)
        return HALO_OK;
    const Mesh *mesh = h->set->tier_count ? &h->work->tiers[h->set->tiers + tier] : &h->set->mesh;
    TRY(sum_mesh(h, mesh, &samples, of[SUM_SQUARE], of[SUM_MEAN], err));
    for (size_t i = 0, k = 0; i < c->count; i++) {
        if (samples.count < c->count && tier_at(h, c, i) != tier)
            continue;
        of[ALL_SQUARE][i] = of[SUM_SQUARE][k];
        of[ALL_MEAN][i] = of[SUM_MEAN][k++];
    }
    return HALO_OK;
}

static halo_status average_set(hosted_set *h, const columns *c, Output to, halo_storage *out,
                               halo_error *err) {
    size_t at = h->index * SUMMARY_SIZE, s = h->index / h->batch->model->member_count;
    TRY(read_reals(h->work, h->work->exchange, at, SUMMARY_SIZE, h->summary, err));
    if (!(h->summary[SUM_WEIGHT] > 0))
        return HALO_OK;
    for (size_t tier = 0; tier < MAX(h->set->tier_count, 1); tier++)
        TRY(sum_tier(h, c, tier, err));
    double gain = h->summary[SUM_SHELL] == 0 ? 0 : 1 / h->summary[SUM_SHELL], fault = FAULT_NONE;
    double scale = to.scaled ? h->values[VALUE_SCALE] : 1, *square = c->of[ALL_SQUARE];
    for (size_t i = 0; i < c->count; i++) {
        fault = h->def->structure_factor && square[i] < 0 ? FAULT_NEGATIVE : fault;
        square[i] = square[i] * scale * gain + (to.result ? h->values[VALUE_BACKGROUND] : 0);
        fault = isfinite(square[i]) ? fault : FAULT_NOT_FINITE;
        c->of[ALL_MEAN][i] *= sqrt(gain / h->summary[SUM_WEIGHT]);
    }
    if (fault != FAULT_NONE)
        TRY(write_reals(h->work, h->work->exchange, at + SUMMARY_FAULT, 1, &fault, err));
    size_t start = to.start + (to.result ? h->set->out : s * c->count);
    if (c->with_mean)
        TRY(write_reals(h->work, out, start + to.mean, c->count, c->of[ALL_MEAN], err));
    return write_reals(h->work, out, start, c->count, square, err);
}

halo_status halo_hosted_average(const halo_batch *batch, Launch launch, halo_storage *qx,
                                halo_storage *qy, halo_storage *out, halo_error *err) {
    const halo_workspace *work = batch->model->work;
    columns c = {{calloc(launch.points, COLUMNS * sizeof(double))},
                 launch.points,
                 batch->grid->planar,
                 launch.to.mean > 0 && !batch->grid->planar};
    if (!c.of[0])
        return halo_fail_memory(err);
    for (size_t k = 1; k < COLUMNS; k++)
        c.of[k] = c.of[k - 1] + c.count;
    halo_status status = read_reals(work, qx, 0, c.count, c.of[ALL_QX], err);
    if (status == HALO_OK && c.planar)
        status = read_reals(work, qy, 0, c.count, c.of[ALL_QY], err);
    for (size_t s = 0; s < batch->count && status == HALO_OK; s++) {
        hosted_set h = set_of(batch, s, launch.member);
        status = average_set(&h, &c, launch.to, out, err);
    }
    free(c.of[0]);
    return status;
}
