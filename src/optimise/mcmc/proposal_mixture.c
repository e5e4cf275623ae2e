#include "optimise/mcmc/proposal_mixture.h"

#include <string.h>

#include "core/util.h"
#include "optimise/cholesky.h"
#include "optimise/mcmc/proposal_warp.h"

/* Chosen by the steps to converge on Gaussians, bananas and ridges of 2 to 30 values. */
enum {
    MOST_PARTS = 9, /* the whole, and eight within it */
    FREEDOM = 6,    /* even. Tails heavier than the cloud's keep a walker from sticking. */
    ROUNDS = 10,    /* of expectation and maximisation */
};

typedef struct {
    double *centre, *factor;      /* Cholesky's, in the lower triangle */
    double log_width;             /* of the factor's determinant */
    double mass, *sum, *products; /* of the points' offsets from the centre, while it is fitted */
} gaussian;

/* The parts weigh the same, so that the ends of the cloud are proposed more than their due. */
struct halo_mixture {
    size_t n, count;
    halo_warp *warp;
    gaussian
        gaussians[MOST_PARTS + 1]; /* the last is the whole in x itself, whatever the coordinates */
    double *from, *work, memory[];
};

static void copy(gaussian *to, const gaussian *from, size_t n, double scale) {
    memcpy(to->centre, from->centre, n * sizeof(double));
    for (size_t i = 0; i < n * n; i++)
        to->factor[i] = scale * from->factor[i];
    to->log_width = from->log_width + (double)n * log(scale);
}

halo_status halo_mixture_new(size_t n, const double *centre, const double *covariance,
                             const double *min, halo_mixture **out, halo_error *err) {
    size_t each = 2 * n * (n + 1), size = (MOST_PARTS + 1) * each + 2 * n;
    halo_mixture *mixture = calloc(1, sizeof *mixture + size * sizeof(double));
    halo_status status =
        mixture ? halo_warp_new(n, min, &mixture->warp, err) : halo_fail_memory(err);
    if (status != HALO_OK) {
        free(mixture);
        return status;
    }
    mixture->n = n;
    mixture->count = 1;
    mixture->from = mixture->memory + size - 2 * n;
    mixture->work = mixture->from + n;
    for (size_t k = 0; k <= MOST_PARTS; k++) {
        double *at = mixture->memory + k * each;
        mixture->gaussians[k] = (gaussian){
            .centre = at, .sum = at + n, .factor = at + 2 * n, .products = at + n * (n + 2)};
    }
    memcpy(mixture->gaussians->centre, centre, n * sizeof *centre);
    memcpy(mixture->gaussians->factor, covariance, n * n * sizeof *covariance);
    mixture->gaussians->log_width = halo_cholesky(mixture->gaussians->factor, n);
    copy(&mixture->gaussians[MOST_PARTS], mixture->gaussians, n, 1);
    *out = mixture;
    return HALO_OK;
}

void halo_mixture_free(halo_mixture *mixture) {
    if (mixture)
        free(mixture->warp);
    free(mixture);
}

/* Gives the share that each part from first on has of their density at u, and returns the logarithm
 * of that density, but for a constant. */
static double share_out(halo_mixture *mixture, size_t first, const double *u, double *shares) {
    size_t n = mixture->n;
    double *z = mixture->work, greatest = -INFINITY, sum = 0;
    for (size_t k = first; k < mixture->count; k++) {
        const gaussian *p = &mixture->gaussians[k];
        double square = 0;
        for (size_t i = 0; i < n; i++) {
            double rest = u[i] - p->centre[i];
            for (size_t j = 0; j < i; j++)
                rest -= p->factor[i * n + j] * z[j];
            z[i] = rest / p->factor[i * n + i];
            square += z[i] * z[i];
        }
        shares[k] = -p->log_width - (double)(FREEDOM + n) / 2 * log(1 + square / FREEDOM);
        greatest = MAX(greatest, shares[k]);
    }
    for (size_t k = first; k < mixture->count; k++)
        sum += shares[k] = exp(shares[k] - greatest);
    for (size_t k = first; k < mixture->count; k++)
        shares[k] /= sum;
    return greatest + log(sum);
}

static void gather(gaussian *p, size_t n, const double *u, double share) {
    p->mass += share;
    for (size_t i = 0; i < n; i++) {
        double offset = share * (u[i] - p->centre[i]);
        p->sum[i] += offset;
        for (size_t j = 0; j <= i; j++)
            p->products[i * n + j] += offset * (u[j] - p->centre[j]);
    }
}

/* Gives a part the mean and covariance of what it has gathered. Its old self counts as one more
 * point, which keeps it from collapsing. */
static void reshape(gaussian *p, size_t n) {
    double mass = p->mass + 1;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j <= i; j++) {
            double *entry = &p->products[i * n + j];
            for (size_t k = 0; k <= j; k++)
                *entry += p->factor[i * n + k] * p->factor[j * n + k];
            *entry = (*entry - p->sum[i] * p->sum[j] / mass) / mass;
        }
        p->centre[i] += p->sum[i] / mass;
    }
    memcpy(p->factor, p->products, n * n * sizeof(double));
    p->log_width = halo_cholesky(p->factor, n);
    memset(p->sum, 0, n * sizeof(double));
    memset(p->products, 0, n * n * sizeof(double));
    p->mass = 0;
}

/* Fits one part to all the points, in the present coordinates. Returns its log width in x. */
static double cover(halo_mixture *mixture, gaussian *p, const double *points, size_t count) {
    size_t n = mixture->n;
    double stretch = 0;
    for (size_t i = 0; i < count; i++) {
        stretch += halo_warp_enter(mixture->warp, points + i * n, mixture->from);
        gather(p, n, mixture->from, 1);
    }
    reshape(p, n);
    return p->log_width + stretch / (double)count;
}

/* Fits the whole afresh, in new coordinates. */
static double cover_warped(halo_mixture *mixture, bool logarithmic, const double *points,
                           size_t count) {
    gaussian *whole = mixture->gaussians;
    halo_warp_choose(mixture->warp, logarithmic);
    halo_warp_enter(mixture->warp, points, whole->centre);
    memset(whole->factor, 0, mixture->n * mixture->n * sizeof(double));
    return cover(mixture, whole, points, count);
}

/* Takes the coordinates in which the whole is the narrower. A value of 0 makes the width of the
 * logarithms NaN, and so rules them out. */
static void fit_whole(halo_mixture *mixture, const double *points, size_t count) {
    halo_warp_survey(mixture->warp, points, count);
    double linear = cover_warped(mixture, false, points, count);
    if (!(cover_warped(mixture, true, points, count) < linear))
        cover_warped(mixture, false, points, count);
}

/* The inner parts share out the points, and move to their shares. */
static void refine(halo_mixture *mixture, const double *points, size_t count) {
    size_t n = mixture->n;
    for (const double *u = points; u < points + count * n; u += n) {
        double shares[MOST_PARTS];
        share_out(mixture, 1, u, shares);
        for (size_t k = 1; k < mixture->count; k++)
            gather(&mixture->gaussians[k], n, u, shares[k]);
    }
    for (size_t k = 1; k < mixture->count; k++)
        reshape(&mixture->gaussians[k], n);
}

void halo_mixture_fit(halo_mixture *mixture, double *points, size_t count, size_t different,
                      halo_random *random) {
    size_t n = mixture->n;
    gaussian *plain = mixture->gaussians + MOST_PARTS;
    halo_warp_reset(mixture->warp);
    cover(mixture, plain, points, count);
    copy(mixture->gaussians, plain, n, 1);
    mixture->count = 1;
    /* Anything finer needs eight different points for each number that describes it. */
    size_t most = MIN(count, different) / (4 * n * (n + 3));
    if (most == 0)
        return;
    fit_whole(mixture, points, count);
    if (most == 1)
        return;
    mixture->count = MIN(1 + most, MOST_PARTS);
    for (size_t i = 0; i < count; i++)
        halo_warp_enter(mixture->warp, points + i * n, points + i * n);
    for (gaussian *p = mixture->gaussians + 1; p < mixture->gaussians + mixture->count; p++) {
        copy(p, mixture->gaussians, n, 0.25);
        memcpy(p->centre, points + halo_random_below(random, count) * n, n * sizeof *points);
    }
    for (int round = 0; round < ROUNDS; round++)
        refine(mixture, points, count);
}

/* A normal deviate in the shape of a part, times length, about its centre. */
static void deviate(halo_mixture *mixture, const gaussian *p, halo_random *random, double length,
                    double *out) {
    size_t n = mixture->n;
    for (size_t i = 0; i < n; i++) {
        mixture->work[i] = length * halo_random_normal(random);
        out[i] = p->centre[i];
        for (size_t j = 0; j <= i; j++)
            out[i] += p->factor[i * n + j] * mixture->work[j];
    }
}

double halo_mixture_propose(halo_mixture *mixture, halo_random *random, const double *x,
                            double *out) {
    const gaussian *p = &mixture->gaussians[halo_random_below(random, mixture->count)];
    double product = 1; /* -2 log of it has the chi-squared distribution */
    for (int i = 0; i < FREEDOM / 2; i++)
        product *= halo_random_uniform(random);
    deviate(mixture, p, random, sqrt(FREEDOM / (-2 * log(product))), out);
    double shares[MOST_PARTS], term = -halo_warp_enter(mixture->warp, x, mixture->from);
    term += share_out(mixture, 0, mixture->from, shares);
    term -= share_out(mixture, 0, out, shares);
    return term + halo_warp_leave(mixture->warp, out);
}
