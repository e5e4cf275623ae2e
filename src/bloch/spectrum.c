#include "bloch/spectrum.h"

#include <math.h>

#include "core/util.h"

static double first_margin(const halo_spectrum *spectrum) {
    return (spectrum->most - spectrum->least) / (1 << (SPECTRUM_POINTS - 1));
}

halo_spectrum halo_spectrum_of(const double *diagonal, size_t beams) {
    halo_spectrum spectrum = {diagonal[0], diagonal[0], .root_beams = sqrt((double)beams)};
    for (size_t r = 1; r < beams; r++) {
        spectrum.least = MIN(spectrum.least, diagonal[r]);
        spectrum.most = MAX(spectrum.most, diagonal[r]);
    }
    double margin = first_margin(&spectrum);
    for (int j = 0; j < SPECTRUM_POINTS && margin > 0; j++) {
        double below = 0, above = 0;
        for (size_t r = 0; r < beams; r++) {
            double low = margin / (margin + (diagonal[r] - spectrum.least));
            double high = margin / (margin + (spectrum.most - diagonal[r]));
            below += low * low;
            above += high * high;
        }
        spectrum.allowed[0][j] = margin / sqrt(below);
        spectrum.allowed[1][j] = margin / sqrt(above);
        margin *= 2;
    }
    return spectrum;
}

halo_coupling halo_coupling_of(const uint32_t *index, size_t beams, const double *u) {
    double most_square = 0, most_skew = 0;
    for (size_t r = 0; r < beams; r++) {
        double square = 0, skew = 0;
        for (size_t c = 0; c < beams; c++) {
            const double *a = u + 2 * (size_t)index[r * beams + c];
            const double *b = u + 2 * (size_t)index[c * beams + r];
            double re = a[0] + b[0], im = a[1] - b[1];
            square += re * re + im * im;
            skew += fabs(a[0] - b[0]) + fabs(a[1] + b[1]);
        }
        most_square = MAX(most_square, square);
        most_skew = MAX(most_skew, skew);
    }
    return (halo_coupling){sqrt(most_square) / 2, most_skew / 2};
}

/* Past the last point, the slope is at least that of equal d. */
static double margin_for(const halo_spectrum *spectrum, const double *allowed, double row) {
    double margin = 0, reached = 0, next = first_margin(spectrum);
    for (int j = 0; j < SPECTRUM_POINTS; j++) {
        if (row < allowed[j])
            return margin + (next - margin) * (row - reached) / (allowed[j] - reached);
        margin = next, reached = allowed[j];
        next *= 2;
    }
    return margin + (row - reached) * spectrum->root_beams;
}

void halo_spectrum_bounds(const halo_spectrum *spectrum, halo_coupling coupling, double bounds[2]) {
    bounds[0] = spectrum->least - margin_for(spectrum, spectrum->allowed[0], coupling.row);
    bounds[1] = spectrum->most + margin_for(spectrum, spectrum->allowed[1], coupling.row);
}
