/* The peaks and corners that a model states (docs/models.md), which nodes could otherwise miss. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* In 1/Å. A corner or a step has width 0. */
typedef struct halo_feature {
    double q, width;
    size_t member; /* that states it */
} halo_feature;

enum { HALO_MOST_FEATURES = 16 };

typedef struct halo_features {
    size_t count;
    halo_feature of[HALO_MOST_FEATURES];
} halo_features;

/* Adds a feature, unless q is not above 0. A peak is rounded to its width, so that a fit can move
 * it a little and keep its nodes. A full list keeps the narrowest. */
void halo_features_add(halo_features *features, size_t member, double q, double width);

bool halo_features_equal(const halo_features *a, const halo_features *b);

/* Where a panel that starts at q must end, or INFINITY. Panels end at a corner, and double in width
 * away from a peak until they are as wide as an octave. */
double halo_features_cut(const halo_features *features, double q);

/* The last such end at or below q, or 0. */
double halo_features_cut_below(const halo_features *features, double q);

/* Whether a few nodes from one q to another would miss a feature, or fail to converge on it. */
bool halo_features_hide_within(const halo_features *features, double from, double to);
