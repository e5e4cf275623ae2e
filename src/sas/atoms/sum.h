/* The Debye sum: the mean over directions of products of amplitudes, such as |sum of w exp(i
 * q.r)|^2.
 *
 * Each point has a weight and a kind. A channel is one amplitude, in which each kind has a factor
 * that depends on q. A sum gives the product of every two channels, so that any multiples of them
 * can be added up later. It counts pairs (pairs.c) or transforms the points to a lattice (rings.c),
 * whichever is cheaper. */
#pragma once

#include "cl/device.h"
#include "core/task.h"

enum { HALO_MOST_KINDS = 128, HALO_MOST_CHANNELS = 5, HALO_MOST_SUMMED = 1 << 24 };

typedef struct halo_weighted_point {
    double at[3], weight;
    size_t kind;
} halo_weighted_point;

/* Sorted by kind, and measured from the middle of their box. */
typedef struct halo_cloud {
    size_t count, kinds, first[HALO_MOST_KINDS + 1];
    double *at[3], *weight; /* one allocation */
    double centre[3], half[3];
    double radius; /* the farthest from the centre */
    double extent,
        across[3]; /* no two points lie farther apart; nor as they are seen along each axis */
    double heaviest;
    bool is_signed;   /* the weights have both signs */
    double effective; /* (sum of |w|)^2 over the sum of w^2, which I(0) may exceed I's floor by */
} halo_cloud;

/* There is at least one, and all are finite. The caller frees out->at[0]. */
halo_status halo_cloud_init(halo_cloud *out, const halo_weighted_point *list, size_t count,
                            halo_error *err);

typedef enum { SUM_CHEAPEST, SUM_PAIRS, SUM_LATTICE, SUM_DEVICE } halo_sum_method;

typedef struct halo_sum_options {
    double tolerance;       /* of I plus the sum of w^2 */
    halo_device *device;    /* NULL: the default, if the work is worth opening it */
    bool on_host;           /* no device may be used */
    halo_sum_method method; /* for tests */
    const halo_task *task;  /* only cancels */
} halo_sum_options;

typedef struct halo_sum {
    const halo_cloud *points;
    halo_sum_options options;
    const double *q;
    size_t count, channels;
    const double *factors; /* [q][channel][kind] */
    bool interpolated;     /* so the errors at low q, where I is large, reach every other */
    double *out;           /* [product][q]: channels (0, 0), (1, 0), (1, 1), (2, 0) and so on */
    double q_max;          /* is filled in */
} halo_sum;

static inline size_t halo_product_count(size_t channels) { return channels * (channels + 1) / 2; }

/* The curve, at so many q, of the sum of those multiples of the channels; times a scale. */
void halo_products_add_up(const double *products, size_t channels, size_t count,
                          const double *multiples, double scale, double *out);

halo_status halo_sum_run(halo_sum sum, halo_error *err);

/* Of one kind and one channel, whose factor is 1. */
halo_status halo_debye(const halo_cloud *points, halo_list q, const halo_sum_options *options,
                       double *out, halo_error *err);

static inline bool halo_is_cancelled(const halo_task *task) {
    return task && task->cancel && *task->cancel;
}

/* The end of work on the pool's threads, of which one may have run out of memory. */
halo_status halo_work_status(const halo_task *task, bool out_of_memory, halo_error *err);

/* The methods. A cost is about the nanoseconds of one AVX2 core; it is infinite if the method
 * cannot reach the tolerance, or would take too much memory. */
double halo_pairs_cost(const halo_sum *sum, bool on_device);
halo_status halo_pairs_sum(const halo_sum *sum, halo_device *dev, halo_error *err);
double halo_rings_cost(const halo_sum *sum);
halo_status halo_rings_sum(const halo_sum *given, halo_error *err);
