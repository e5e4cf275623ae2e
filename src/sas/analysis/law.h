/* Fitting a law of a few values, such as Guinier's, to a stretch of a curve through its resolution.
 * The law gives its own slopes, so that a search for the stretch can afford dozens of fits. */
#pragma once

#include "sas/analysis/observed.h"

enum { HALO_LAW_VALUES = 5 };

typedef struct halo_law {
    /* Returns I at q, and sets its slope in each value. Those that it leaves are 0. */
    double (*at)(const struct halo_law *law, double q, double *slopes);
    double setting[2];             /* for that function */
    double x[HALO_LAW_VALUES];     /* the start, and then the best */
    double mean[HALO_LAW_VALUES];  /* of the prior, */
    double width[HALO_LAW_VALUES]; /* which is none if this is infinite; 0 holds the value */
    size_t first, end;             /* the points */
    double covariance[HALO_LAW_VALUES][HALO_LAW_VALUES], chi2; /* chi2 is of the points alone */
} halo_law;

/* The curve, and room for the law at its nodes. */
typedef struct halo_law_fitter {
    halo_observed data;
    halo_smearing smearing;
    double *at_nodes;
} halo_law_fitter;

/* The caller frees it, also on failure. */
halo_status halo_law_fitter_init(halo_law_fitter *f, const halo_observed *data, double extent,
                                 halo_error *err);
void halo_law_fitter_free(halo_law_fitter *f);

/* chi2 is not finite if it fails. */
void halo_law_fit(const halo_law_fitter *f, halo_law *law);

/* Fills curve from law->first to law->end. */
void halo_law_curve(const halo_law_fitter *f, const halo_law *law, double *curve);

double halo_law_freedom(const halo_law *law);

static inline halo_estimate halo_law_estimate(const halo_law *law, size_t k) {
    return (halo_estimate){law->x[k], sqrt(law->covariance[k][k])};
}
