#include "sas/atoms/sum.h"

#include <math.h>

#include "core/util.h"
#include "sas/atoms/series.h"

/* Costs. A GPU's context takes 0.2 s, in which a host's few cores would have done this much; and
 * the most is a day's work for one. */
static const double WORTH_A_GPU = 2e9, MOST_COST = 1e14;

static void measure(halo_cloud *p, const halo_weighted_point *list) {
    for (int a = 0; a < 3; a++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < p->count; i++) {
            low = MIN(low, list[i].at[a]);
            high = MAX(high, list[i].at[a]);
        }
        p->half[a] = (high - low) / 2;
        p->centre[a] = low + p->half[a];
    }
    for (size_t i = 0; i < p->count; i++) {
        p->kinds = MAX(p->kinds, list[i].kind + 1);
        p->heaviest = MAX(p->heaviest, fabs(list[i].weight));
        p->first[list[i].kind + 1]++;
    }
    for (size_t k = 0; k < p->kinds; k++)
        p->first[k + 1] += p->first[k];
}

halo_status halo_cloud_init(halo_cloud *out, const halo_weighted_point *list, size_t count,
                            halo_error *err) {
    *out = (halo_cloud){.count = count};
    if (count > HALO_MOST_SUMMED)
        return halo_fail(err, HALO_ERANGE, "there are %zu points; expected at most %d", count,
                         HALO_MOST_SUMMED);
    double *memory = calloc(4 * count, sizeof *memory), total = 0, net = 0, squares = 0;
    if (!memory)
        return halo_fail_memory(err);
    *out = (halo_cloud){count, .at = {memory, memory + count, memory + 2 * count},
                        .weight = memory + 3 * count};
    measure(out, list);
    size_t placed[HALO_MOST_KINDS] = {0};
    for (const halo_weighted_point *point = list; point < list + count; point++) {
        size_t i = out->first[point->kind] + placed[point->kind]++;
        double square = 0, share = point->weight / (out->heaviest > 0 ? out->heaviest : 1);
        for (int a = 0; a < 3; a++) {
            out->at[a][i] = point->at[a] - out->centre[a];
            square += out->at[a][i] * out->at[a][i];
        }
        for (int a = 0; a < 3; a++)
            out->across[a] = MAX(out->across[a],
                                 pow(out->at[(a + 1) % 3][i], 2) + pow(out->at[(a + 2) % 3][i], 2));
        out->radius = MAX(out->radius, square);
        out->weight[i] = point->weight;
        total += fabs(share);
        net += share;
        squares += share * share;
    }
    out->radius = sqrt(out->radius);
    out->extent = 2 * out->radius;
    for (int a = 0; a < 3; a++)
        out->across[a] = 2 * sqrt(out->across[a]);
    out->is_signed = fabs(net) < total;
    out->effective = squares > 0 ? total * total / squares : 1;
    return HALO_OK;
}

void halo_products_add_up(const double *products, size_t channels, size_t count,
                          const double *multiples, double scale, double *out) {
    for (size_t n = 0; n < count; n++)
        out[n] = 0;
    for (size_t c = 0; c < channels; c++)
        for (size_t d = 0; d <= c; d++, products += count)
            for (size_t n = 0; n < count; n++)
                out[n] += scale * (c == d ? 1 : 2) * multiples[c] * multiples[d] * products[n];
}

halo_status halo_work_status(const halo_task *task, bool out_of_memory, halo_error *err) {
    return out_of_memory
               ? halo_fail_memory(err)
               : halo_task_step(&(halo_task){.cancel = task ? task->cancel : NULL}, 0, 0, err);
}

static bool counts_pairs(const halo_device_info *info) {
    return info->kind == HALO_GPU && info->f64 && info->wide_atomics;
}

static halo_status on_default_device(const halo_sum *sum, bool *done, halo_error *err) {
    const halo_device_info *info;
    halo_device *dev;
    if (halo_device_find(NULL, HALO_F64, &info, NULL) != HALO_OK || !counts_pairs(info))
        return HALO_OK;
    TRY(halo_device_new(info, &dev, err));
    halo_status status = halo_pairs_sum(sum, dev, err);
    halo_device_release(dev);
    *done = true;
    return status;
}

halo_status halo_sum_run(halo_sum sum, halo_error *err) {
    for (size_t i = 0; i < sum.count; i++)
        sum.q_max = MAX(sum.q_max, sum.q[i]);
    sum.q_max = MAX(sum.q_max, 0.01 / (sum.points->radius + 1));
    halo_sum_method method = sum.options.method;
    halo_device *dev = sum.options.device;
    double pairs = halo_pairs_cost(&sum, false), lattice = halo_rings_cost(&sum),
           least = MIN(pairs, lattice);
    double device = sum.options.on_host ? INFINITY : halo_pairs_cost(&sum, true);
    if (!((double[]){least, pairs, lattice, device}[method] < MOST_COST))
        return halo_fail(
            err, HALO_ERANGE,
            "%zu points that span %.3g, to q = %.3g and within %g, are too much to sum; expected "
            "fewer points, a lower q or a wider tolerance",
            sum.points->count, sum.points->extent, sum.q_max, sum.options.tolerance);
    bool suits =
             dev && halo_device_kind_of(dev) == HALO_GPU && counts_pairs(halo_device_about(dev)),
         done = false;
    if (method == SUM_DEVICE || (!method && suits && device < least))
        return halo_pairs_sum(&sum, dev, err);
    if (!method && !dev && device + WORTH_A_GPU < least)
        TRY(on_default_device(&sum, &done, err));
    if (done)
        return HALO_OK;
    return (method ? method == SUM_PAIRS : pairs <= lattice) ? halo_pairs_sum(&sum, NULL, err)
                                                             : halo_rings_sum(&sum, err);
}

halo_status halo_debye(const halo_cloud *points, halo_list q, const halo_sum_options *options,
                       double *out, halo_error *err) {
    double q_max = 0, error = options->tolerance / points->effective;
    for (size_t i = 0; i < q.count; i++)
        q_max = MAX(q_max, q.values[i]);
    halo_series series = halo_series_of(q_max, points->extent, error);
    bool interpolated = series.count < q.count && error > 1e-14 && q_max > 0;
    size_t count = interpolated ? series.count : q.count;
    double *ones = calloc(4 * count + 1, sizeof *ones), *values = interpolated ? ones + count : out;
    if (!ones)
        return halo_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        ones[i] = 1;
    if (interpolated)
        halo_series_place(&series, ones + 2 * count);
    halo_status status =
        halo_sum_run((halo_sum){points, *options, interpolated ? series.q : q.values, count, 1,
                                ones, interpolated, values, 0},
                     err);
    if (status == HALO_OK && interpolated)
        halo_series_read(&series, values, q.values, q.count, out);
    free(ones);
    return status;
}
