/* What a refinement minimises: a pattern's squared misfit and the penalties, as a function of one
 * vector of parameters. */
#pragma once

#include "bloch/pattern.h"

/* The blocks of the vector, in order. With a calibration or corrections, tilt k moves from a to
 * R(rotation) (gain a + offset) + correction[k], and the diagonal changes to match. */
typedef enum halo_unknown_block {
    BLOCK_UG, /* re and im of each */
    BLOCK_T,  /* one, or one for each tilt; only its size counts, so a search may cross 0 */
    BLOCK_SCALE,
    BLOCK_OFFSET,
    BLOCK_CALIBRATION, /* none, or gain in x and y, offset in x and y (mrad), rotation (degrees) */
    BLOCK_CORRECTIONS, /* none, or x and y for each tilt (mrad) */
    BLOCKS
} halo_unknown_block;

typedef struct halo_bloch_objective {
    halo_pattern *pattern;
    size_t first[BLOCKS + 1];    /* where each block starts, and the length of the vector */
    halo_crystal_state settings; /* only incident and the zigmoid */

    double ridge;             /* times the sum of |u|^2 */
    double kinematic;         /* times the sum of (|u| - amplitude)^2 */
    double friedel;           /* times the sum over pairs of |u(g) - conj u(-g)|^2 */
    const double *amplitudes; /* of each u, if kinematic is not 0 */
    const uint32_t *mates;    /* from halo_pattern_mates, if friedel is not 0 */

    /* These four are for a calibration or corrections. */
    double wavelength;
    const double (*g)[2];     /* of each u, in 1/Ang */
    const double (*tilts)[2]; /* mrad */
    double *shift;            /* room for two arrays by beam; the first gets the state's */
} halo_bloch_objective;

static inline size_t halo_block_size(const halo_bloch_objective *o, halo_unknown_block block) {
    return o->first[block + 1] - o->first[block];
}

/* Which derivatives by u are wanted. The others of the misfit are left 0, which is faster. */
typedef enum halo_wanted { WANT_NO_UG, WANT_REAL_UG, WANT_COMPLEX_UG } halo_wanted;

typedef struct halo_cost {
    double objective, square;
} halo_cost;

/* The state that p stands for. It points into p, o->shift and t, which has room for that block. */
halo_crystal_state halo_objective_state(const halo_bloch_objective *o, const double *p, double *t);

halo_status halo_objective_eval(const halo_bloch_objective *o, const double *p, halo_wanted wanted,
                                const halo_task *task, halo_cost *out, double *gradient,
                                halo_error *err);

/* mates[j] is the number of the reflection opposite to u[j + 1], or 0 if no tilt has that. Fails
 * if the index matrices do not agree on it. */
halo_status halo_pattern_mates(const halo_pattern *pattern, uint32_t *mates, halo_error *err);

/* The mean over the tilts of the sum of their intensities, less those with no weight. */
double halo_pattern_brightness(const halo_pattern *pattern);

/* |u| of each reflection that is a beam, as if electrons scattered once; 0 for the others. */
halo_status halo_pattern_kinematic(const halo_pattern *pattern, double t, double scale,
                                   size_t incident, double *amplitudes, halo_error *err);
