/* I as a sum of known curves and a background, whose factors are a smooth sequence. The prior is
 * alpha times the squares of their second differences, with zeros beyond both ends. */
#pragma once

#include "sas/analysis/observed.h"

/* The normal equations, with the background projected out. */
typedef struct halo_smooth {
    const halo_observed *data;
    size_t n;
    double *curves; /* n of them, one after another. The caller fills them in. */
    double *target; /* these two end up less their means, and over dI */
    double *gram, *gradient, *means;
    double squares, mean, weight; /* of the target; and the sum of 1/dI^2, or infinity */
    double freedom;
} halo_smooth;

/* The caller frees s->curves. */
halo_status halo_smooth_init(halo_smooth *s, const halo_observed *data, size_t n, halo_error *err);
void halo_smooth_project(halo_smooth *s);

/* An element of the prior's matrix. */
static inline double halo_smooth_prior(size_t i, size_t j) {
    size_t apart = i > j ? i - j : j - i;
    return apart == 0 ? 6 : apart == 1 ? -4 : apart == 2;
}

/* chi2 and the prior at their least, given gradient . factors. Rounding sets a floor. */
static inline double halo_smooth_misfit(const halo_smooth *s, double explained) {
    return fmax(s->squares - explained, 1e-13 * s->squares);
}

/* The variance of the noise over dI^2: 1, unless that misfit is too high for chance. */
static inline double halo_smooth_noise(const halo_smooth *s, double misfit) {
    return halo_chi2_is_usual(misfit, s->freedom) ? 1 : misfit / s->freedom;
}

double halo_smooth_background(const halo_smooth *s, const double *factors);

/* Adds so much of the fitted curve, with its background. */
void halo_smooth_add_curve(const halo_smooth *s, const double *factors, double share,
                           double *curve);
