/* The statistics of one value's draws from several Markov chains. */
#pragma once

#include <stdbool.h>

#include "core/error.h"

/* The draw of a walker at a step is values[(step * walkers + walker) * stride]. All are finite. */
typedef struct halo_chain {
    const double *values;
    size_t steps, walkers, stride;
} halo_chain;

/* How well the walkers have mixed, by the worst of five series: the draws' ranks, and whether each
 * is in the lowest or the highest 5 % and 0.5 %. Ranks need no finite variance, and the tails are
 * where an interval ends. With fewer than four steps, rhat is infinite and ess is 0. */
typedef struct halo_mixing {
    double rhat; /* split R-hat: the spread of all the draws over that within half a walker's */
    double ess;  /* the effective sample size: the draws over their autocorrelation time */
} halo_mixing;

/* If verdict_only is set, it stops as soon as it knows that the chain has not converged. */
halo_status halo_chain_mixing(halo_chain chain, bool verdict_only, halo_mixing *out,
                              halo_error *err);

static inline bool halo_mixing_converged(halo_mixing mixing) {
    return mixing.rhat < 1.01 && mixing.ess >= 400;
}

/* Of count >= 1 values. */
void halo_moments(const double *values, size_t count, double *mean, double *sigma);

/* The mean of the values whose key is from min to max; NaN if there are none. */
double halo_mean_where(const double *values, const double *keys, size_t count, double min,
                       double max);

void halo_sort(double *values, size_t count);

/* The value below which that share of the sorted values lies, by linear interpolation. */
double halo_quantile(const double *sorted, size_t count, double share);
