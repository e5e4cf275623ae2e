#include "optimise/goodness.h"

#include <math.h>

static double normal_tail(double z) { return erfc(z / sqrt(2)) / 2; }

/* The cube root of chi2 is nearly normal (Wilson and Hilferty, PNAS 17, 684). Where the chance is
 * 0.005, this is within 4 % of it for any freedom. */
double halo_chi2_chance(double chi2, double freedom) {
    double variance = 2 / (9 * freedom);
    return normal_tail((cbrt(chi2 / freedom) - (1 - variance)) / sqrt(variance));
}

/* Wald and Wolfowitz's test, which takes the numbers of each sign as given, so skewed noise passes.
 * Their distribution is taken as normal, with a correction for continuity. */
halo_runs halo_runs_of(const double *residuals, size_t count) {
    double n = (double)count, below = 0;
    halo_runs runs = {0};
    for (size_t i = 0; i < count; i++) {
        below += residuals[i] < 0;
        runs.count += i == 0 || (residuals[i] < 0) != (residuals[i - 1] < 0);
    }
    double changes = 2 * below * (n - below) / n;
    if (changes <= 1) /* all have one sign, or there are two */
        return (halo_runs){runs.count, (n + 1) / 2, runs.count == 1 ? exp2(1 - n) : 1};
    runs.expected = changes + 1;
    runs.chance = normal_tail((runs.expected - (double)runs.count - 0.5) /
                              sqrt(changes * (changes - 1) / (n - 1)));
    return runs;
}
