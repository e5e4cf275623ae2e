#include "optimise/mcmc/marginal_density.h"

#include <math.h>
#include <string.h>

#include "optimise/mcmc/chain.h"

enum { SIDE = MARGINAL_SIDE };

void halo_marginal_histogram(const double *x, size_t count, double min, double max, double *heights,
                             size_t bins) {
    double greatest = 1;
    memset(heights, 0, bins * sizeof *heights);
    for (size_t i = 0; i < count; i++) {
        double position = (x[i] - min) / (max - min) * (double)bins;
        if (position >= 0 && position < (double)bins)
            greatest = fmax(greatest, ++heights[(size_t)position]);
    }
    for (size_t k = 0; k < bins; k++)
        heights[k] /= greatest;
}

/* By a binomial kernel whose standard deviation is one cell. */
static void smooth(halo_marginal *m) {
    static const double kernel[] = {1, 4, 6, 4, 1};
    for (int v = 0; v < SIDE; v++)
        for (int u = 0; u < SIDE; u++)
            for (int k = 0; k < 25; k++) {
                int row = v + k / 5 - 2, column = u + k % 5 - 2;
                if (row >= 0 && row < SIDE && column >= 0 && column < SIDE)
                    m->density[v][u] += kernel[k / 5] * kernel[k % 5] * m->counts[row][column];
            }
}

void halo_marginal_of(const double *x, const double *y, size_t count, halo_marginal *out) {
    const double cell = 0.2, middle = (SIDE - 1) / 2.0; /* a cell is in standard deviations */
    double x_mean, x_sigma, y_mean, y_sigma, along = 0;
    halo_moments(x, count, &x_mean, &x_sigma);
    halo_moments(y, count, &y_mean, &y_sigma);
    for (size_t i = 0; i < count; i++)
        along += (x[i] - x_mean) / x_sigma * (y[i] - y_mean) / (double)(count - 1);
    *out = (halo_marginal){.dx = cell * x_sigma,
                           .dy = cell * sqrt(fmax(y_sigma * y_sigma - along * along, 0)),
                           .shear = cell * along,
                           .total = (double)count};
    out->x0 = x_mean - middle * out->dx;
    out->y0 = y_mean - middle * (out->dy + out->shear);
    for (size_t i = 0; i < count; i++) {
        double u = (x[i] - out->x0) / out->dx, v = (y[i] - out->y0 - out->shear * u) / out->dy;
        if (fabs(u - middle) < middle && fabs(v - middle) < middle)
            out->counts[(int)(v + 0.5)][(int)(u + 0.5)]++;
    }
    smooth(out);
}

double halo_marginal_level(const halo_marginal *marginal, double share) {
    double low = 0, high = 36 * marginal->total;
    for (int halving = 0; halving < 40; halving++) {
        double level = (low + high) / 2, enclosed = 0;
        for (int v = 0; v < SIDE; v++)
            for (int u = 0; u < SIDE; u++)
                enclosed += marginal->density[v][u] > level ? marginal->counts[v][u] : 0;
        if (enclosed >= share * marginal->total)
            low = level;
        else
            high = level;
    }
    return low;
}
