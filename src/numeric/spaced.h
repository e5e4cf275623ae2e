/* Evenly spaced values. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* count values from first to last, evenly spaced in their logarithm if asked. */
static inline void halo_spaced(double first, double last, size_t count, bool logarithmic,
                               double *out) {
    out[0] = first;
    for (size_t i = 1; i < count; i++) {
        double steps = (double)(count - 1), done = (double)i, left = steps - done;
        out[i] = left == 0     ? last
                 : logarithmic ? first * pow(last / first, done / steps)
                               : (first * left + last * done) / steps;
    }
}
