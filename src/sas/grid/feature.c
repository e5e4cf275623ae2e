#include "sas/grid/feature.h"

#include <math.h>

#define TAIL 80 /* widths, rounded down, beyond which a Gaussian underflows */

void halo_features_add(halo_features *features, size_t member, double q, double width) {
    if (!(q > 0 && q < INFINITY && fabs(width) < INFINITY))
        return;
    if (width != 0) {
        width = ldexp(1, ilogb(fmax(fabs(width), 1e-12 * q)));
        q = round(q / width) * width;
    }
    size_t position = features->count;
    if (position < HALO_MOST_FEATURES) {
        features->count++;
    } else {
        position = 0;
        for (size_t k = 1; k < HALO_MOST_FEATURES; k++)
            position = features->of[k].width > features->of[position].width ? k : position;
        if (features->of[position].width <= width)
            return;
    }
    features->of[position] = (halo_feature){q, width, member};
}

bool halo_features_equal(const halo_features *a, const halo_features *b) {
    bool equal = a->count == b->count;
    for (size_t k = 0; k < a->count && equal; k++)
        equal = a->of[k].q == b->of[k].q && a->of[k].width == b->of[k].width;
    return equal;
}

/* The cuts on each side of q: the greatest at or below it, and the least above. */
static void bracket(const halo_features *features, double q, double *below, double *above) {
    *below = 0;
    *above = INFINITY;
    for (const halo_feature *f = features->of; f < features->of + features->count; f++) {
        double step = 2 * f->width;
        do {
            double cuts[] = {f->q - step, f->q + step};
            for (int k = 0; k < 2 && step < f->q; k++) {
                *below = cuts[k] <= q ? fmax(*below, cuts[k]) : *below;
                *above = cuts[k] > q ? fmin(*above, cuts[k]) : *above;
            }
            step *= 2;
        } while (step > 0 && step < f->q);
    }
}

double halo_features_cut(const halo_features *features, double q) {
    double below, above;
    bracket(features, q, &below, &above);
    return above;
}

double halo_features_cut_below(const halo_features *features, double q) {
    double below, above;
    bracket(features, q, &below, &above);
    return below;
}

bool halo_features_hide_within(const halo_features *features, double from, double to) {
    for (const halo_feature *f = features->of; f < features->of + features->count; f++)
        if (16 * f->width < to - from && f->q + TAIL * f->width > from &&
            f->q - TAIL * f->width < to)
            return true;
    return false;
}
