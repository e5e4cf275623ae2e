/* A rocking-beam diffraction pattern on a device, and the Bloch waves that model it.
 *
 * For a tilt of n beams, A[r][c] = u[index[r][c]] for r != c, A[r][r] = diagonal[r] + shift[r], and
 * psi is the incident beam's column of exp(i t A). A beam's misfit is
 *
 *     e = weight * (observed - scale |psi|^2 - offset).
 *
 * An array "by beam" holds the beams of tilt 0, then those of tilt 1, and so on. */
#pragma once

#include "cl/device.h"
#include "core/task.h"

enum {
    HALO_MOST_BEAMS = 4096, /* of a tilt */
    HALO_MOST_TILTS = 1 << 20,
    HALO_MOST_FACTORS = 1 << 24,
    HALO_MOST_SERIES_TERMS =
        1 << 20 /* of a tilt's series: about t times half the width of A's spectrum */
};

typedef struct halo_tilt {
    size_t beams;
    /* beams x beams, by rows. Its diagonal is ignored, and elsewhere 0 means no coupling. Tilts
     * with equal matrices share memory and work; it is quickest if they also share the pointer. */
    const uint32_t *index;
    const double *diagonal; /* 1/Ang^2 */
    const double *observed; /* NULL for zeros; a negative value is taken as 0 */
    const double *weights;  /* NULL for ones */
} halo_tilt;

/* Like its device, it belongs to one thread at a time. */
typedef struct halo_pattern halo_pattern;

/* Copies the tilts. factors is the number of structure factors, u[1] to u[factors], or 0 for the
 * largest index. Nothing is compiled until it is needed. The caller owns *out (halo_pattern_free),
 * which keeps dev alive. */
halo_status halo_pattern_new(halo_device *dev, halo_dtype precision, const halo_tilt *tilts,
                             size_t count, size_t factors, halo_pattern **out, halo_error *err);
void halo_pattern_free(halo_pattern *pattern); /* accepts NULL */

typedef struct halo_pattern_info {
    halo_device *dev;
    halo_dtype precision; /* HALO_F64 or HALO_F32 */
    size_t factors;
    size_t count;           /* of tilts */
    const halo_tilt *tilts; /* its copies: equal matrices have one pointer, and only weights may be
                             * NULL. Their diagonals follow one another, as do their observed. */
    const size_t *first;    /* count + 1 of them: where each tilt starts in an array by beam */
    size_t least_beams, most_beams;
} halo_pattern_info;

const halo_pattern_info *halo_pattern_about(const halo_pattern *pattern);

/* Whether tilt k has another index matrix than the tilt before. */
static inline bool halo_pattern_has_new_index(const halo_pattern_info *info, size_t k) {
    return k == 0 || info->tilts[k].index != info->tilts[k - 1].index;
}

/* Every function that takes one checks it, and fails with HALO_EINVAL for a value that is not
 * finite, or with HALO_ERANGE if the series would be too long or the waves overflow. */
typedef struct halo_crystal_state {
    const double *ug; /* re and im of u[1] to u[factors], in 1/Ang^2; faster if every im is 0 */
    halo_list t;      /* pi * wavelength * thickness, in Ang^2: one, or one for each tilt */
    double scale, offset;
    size_t incident;  /* a beam that every tilt has, from 0 */
    bool has_zigmoid; /* each weight is then divided by 1 + exp(4 pi zigmoid observed) */
    double zigmoid;
    const double *shift; /* by beam, or NULL for zeros */
} halo_crystal_state;

typedef struct halo_misfit {
    double square, absolute; /* the sums of e^2 and of |e| */
} halo_misfit;

/* The derivatives of square. The caller sets the pointers and real_only. */
typedef struct halo_misfit_gradient {
    double *ug;     /* by re and by im of each u, or NULL if not wanted, which is faster */
    bool real_only; /* those by im are not wanted, and are set to 0: faster if u is real */
    double *t;      /* as many as the state has */
    double *shift;  /* by beam, or NULL if not wanted */
    double scale, offset;
} halo_misfit_gradient;

/* Each of these gives the same bits from run to run. It reports progress only if it is long; its
 * task may be NULL. gradient is NULL for the misfit alone. */
halo_status halo_pattern_misfit(halo_pattern *pattern, const halo_crystal_state *state,
                                const halo_task *task, halo_misfit *out,
                                halo_misfit_gradient *gradient, halo_error *err);

#define HALO_ALL_TILTS SIZE_MAX

/* |psi|^2, with no scale or offset: of one tilt's beams, or by beam for HALO_ALL_TILTS. */
halo_status halo_pattern_intensities(halo_pattern *pattern, const halo_crystal_state *state,
                                     size_t tilt, const halo_task *task, double *out,
                                     halo_error *err);
