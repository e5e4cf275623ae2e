#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* Factors a covariance, in its lower triangle, and returns the logarithm of the factor's
 * determinant. A direction with no width is given a very small one. */
static inline double halo_cholesky(double *a, size_t n) {
    double log_width = 0;
    for (size_t j = 0; j < n; j++) {
        double least = 1e-14 * a[j * n + j];
        for (size_t i = j; i < n; i++)
            for (size_t k = 0; k < j; k++)
                a[i * n + j] -= a[i * n + k] * a[j * n + k];
        bool flat = a[j * n + j] < least;
        a[j * n + j] = sqrt(flat ? least : a[j * n + j]);
        for (size_t i = j + 1; i < n; i++)
            a[i * n + j] = flat ? 0 : a[i * n + j] / a[j * n + j];
        log_width += log(a[j * n + j]);
    }
    return log_width;
}
