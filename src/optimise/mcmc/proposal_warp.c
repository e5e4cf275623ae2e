#include "optimise/mcmc/proposal_warp.h"

#include <stdlib.h>
#include <string.h>

#include "optimise/cholesky.h"

/* The curve is a sum of these functions of each value, fitted by least squares. */
enum { LINEAR, SQUARE, CUBE, LOGARITHM, TERMS };

/* A bend that narrows the cloud by less than this is more noise than help. */
static const double least_gain = 1.3;

struct halo_warp {
    size_t n, bent; /* bent is n for none */
    const double *min;
    bool logarithmic;
    double *mean, *sigma;
    double *weights, *covariance; /* of all the terms */
    double *matrix, *work, memory[];
};

halo_status halo_warp_new(size_t n, const double *min, halo_warp **out, halo_error *err) {
    size_t m = TERMS * n;
    halo_warp *warp = *out = calloc(1, sizeof *warp + 2 * (n + m + m * m) * sizeof(double));
    if (!warp)
        return halo_fail_memory(err);
    warp->n = warp->bent = n;
    warp->min = min;
    warp->mean = warp->memory;
    warp->sigma = warp->mean + n;
    warp->weights = warp->sigma + n;
    warp->work = warp->weights + m;
    warp->covariance = warp->work + m;
    warp->matrix = warp->covariance + m * m;
    return HALO_OK;
}

void halo_warp_reset(halo_warp *warp) {
    warp->logarithmic = false;
    warp->bent = warp->n;
}

static bool is_logged(const halo_warp *warp, size_t j) {
    return warp->logarithmic && warp->min[j] >= 0;
}

/* A value that may be negative has its fourth power in place of the logarithm. */
static void find_terms(const halo_warp *warp, size_t j, double x, double *terms) {
    double z = (x - warp->mean[j]) / warp->sigma[j];
    terms[LINEAR] = z;
    terms[SQUARE] = z * z;
    terms[CUBE] = z * z * z;
    terms[LOGARITHM] = warp->min[j] >= 0 ? log(x / warp->mean[j]) : z * z * z * z;
}

void halo_warp_survey(halo_warp *warp, const double *points, size_t count) {
    size_t n = warp->n, m = TERMS * n;
    memset(warp->memory, 0, (2 * (n + m) + m * m) * sizeof(double));
    for (size_t k = 0; k < count * n; k++)
        warp->mean[k % n] += points[k] / (double)count;
    for (size_t k = 0; k < count * n; k++)
        warp->sigma[k % n] += pow(points[k] - warp->mean[k % n], 2) / (double)count;
    for (size_t j = 0; j < n; j++)
        warp->sigma[j] = sqrt(warp->sigma[j]);
    double *terms = warp->work, *sums = warp->weights;
    for (const double *x = points; x < points + count * n; x += n) {
        for (size_t j = 0; j < n; j++)
            find_terms(warp, j, x[j], terms + TERMS * j);
        for (size_t a = 0; a < m; a++) {
            sums[a] += terms[a];
            for (size_t b = 0; b <= a; b++)
                warp->covariance[a * m + b] += terms[a] * terms[b];
        }
    }
    for (size_t a = 0; a < m; a++)
        for (size_t b = 0; b <= a; b++)
            warp->covariance[b * m + a] = warp->covariance[a * m + b] -=
                sums[a] * sums[b] / (double)count;
}

/* The term that is a value's coordinate, but for its scale. */
static size_t own_term(const halo_warp *warp, size_t j) {
    return TERMS * j + (is_logged(warp, j) ? LOGARITHM : LINEAR);
}

/* The term at a position in a regression of d. Each other value has so many, and d is last. */
static size_t term_at(const halo_warp *warp, size_t d, size_t each, size_t position) {
    size_t j = position / each;
    j = j == warp->n - 1 ? d : j + (j >= d);
    return j == d || each == 1 ? own_term(warp, j) : TERMS * j + position % each;
}

/* Regresses d on each other value's coordinate, or on all its TERMS. Returns the scatter that is
 * left, and leaves the factor in matrix. */
static double regress(halo_warp *warp, size_t d, size_t each) {
    size_t m = TERMS * warp->n, size = each * (warp->n - 1) + 1;
    for (size_t a = 0; a < size; a++) {
        const double *row = warp->covariance + term_at(warp, d, each, a) * m;
        for (size_t b = 0; b <= a; b++)
            warp->matrix[a * size + b] = row[term_at(warp, d, each, b)];
        warp->matrix[a * size + a] *= 1 + 1e-10; /* a narrow value's terms are nearly alike */
    }
    halo_cholesky(warp->matrix, size);
    return warp->matrix[size * size - 1];
}

void halo_warp_choose(halo_warp *warp, bool logarithmic) {
    size_t n = warp->n, last = TERMS * (n - 1), size = last + 1;
    double best = least_gain;
    warp->logarithmic = logarithmic;
    warp->bent = n;
    for (size_t d = 0; d < n; d++) {
        double straight = regress(warp, d, 1), gain = straight / regress(warp, d, TERMS);
        if (!(gain > best))
            continue;
        best = gain;
        warp->bent = d;
        for (size_t a = last; a-- > 0;) {
            double rest = warp->matrix[last * size + a] * (is_logged(warp, d) ? 1 : warp->sigma[d]);
            for (size_t b = a + 1; b < last; b++)
                rest -= warp->matrix[b * size + a] * warp->weights[b];
            warp->weights[a] = rest / warp->matrix[a * size + a];
        }
    }
}

/* What the other values of x predict for the bent coordinate, but for a constant. */
static double curve_at(const halo_warp *warp, const double *x) {
    const double *weight = warp->weights;
    double sum = 0, terms[TERMS];
    for (size_t j = 0; j < warp->n; j++) {
        if (j == warp->bent)
            continue;
        find_terms(warp, j, x[j], terms);
        for (int k = 0; k < TERMS; k++)
            sum += *weight++ * terms[k];
    }
    return sum;
}

double halo_warp_enter(const halo_warp *warp, const double *x, double *u) {
    double curve = warp->bent < warp->n ? curve_at(warp, x) : 0, stretch = 0;
    for (size_t j = 0; j < warp->n; j++) {
        u[j] = is_logged(warp, j) ? log(x[j]) : x[j];
        stretch += is_logged(warp, j) ? u[j] : 0;
        u[j] -= j == warp->bent ? curve : 0;
    }
    return stretch;
}

static double unlog(const halo_warp *warp, double *u, size_t j) {
    if (!is_logged(warp, j))
        return 0;
    double stretch = u[j];
    u[j] = exp(stretch);
    return stretch;
}

double halo_warp_leave(const halo_warp *warp, double *u) {
    double stretch = 0;
    for (size_t j = 0; j < warp->n; j++)
        stretch += j == warp->bent ? 0 : unlog(warp, u, j);
    if (warp->bent == warp->n)
        return stretch;
    u[warp->bent] += curve_at(warp, u);
    return stretch + unlog(warp, u, warp->bent);
}
