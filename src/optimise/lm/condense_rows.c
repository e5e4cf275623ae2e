#include "optimise/lm/condense_rows.h"

#include <cminpack.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

static bool same_zeros(const double *a, size_t m, size_t n, size_t row, size_t other) {
    for (size_t j = 0; j < n; j++)
        if ((a[j * m + row] == 0) != (a[j * m + other] == 0))
            return false;
    return true;
}

/* Householder's reflection, whose vector v has the squared length 2 v[0]. */
static void reflect(const double *v, double *x, size_t count) {
    double along = 0;
    for (size_t i = 0; i < count; i++)
        along += v[i] * x[i];
    along /= v[0];
    for (size_t i = 0; i < count; i++)
        x[i] -= along * v[i];
}

/* Makes a triangle of so many rows of the columns that are used, with zeros below it. */
static void triangulate(double *a, double *b, size_t m, size_t rows, const int *used,
                        size_t count) {
    for (size_t k = 0; k < count; k++) {
        double *v = a + (size_t)used[k] * m + k, norm = copysign(enorm((int)(rows - k), v), v[0]);
        if (norm == 0)
            continue;
        for (size_t i = 0; i < rows - k; i++)
            v[i] /= norm;
        v[0] += 1;
        for (size_t j = k + 1; j < count; j++)
            reflect(v, a + (size_t)used[j] * m + k, rows - k);
        reflect(v, b + k, rows - k);
        memset(v, 0, (rows - k) * sizeof *v);
        v[0] = -norm;
    }
}

size_t halo_condense_rows(double *a, double *b, size_t m, size_t n, int *work) {
    size_t kept = 0;
    for (size_t from = 0, to; from < m; from = to) {
        size_t count = 0;
        for (to = from + 1; to < m && same_zeros(a, m, n, from, to);)
            to++;
        for (size_t j = 0; j < n; j++)
            if (a[j * m + from] != 0)
                work[count++] = (int)j;
        size_t rows = to - from;
        if (count < rows && 2 * count < n) {
            triangulate(a + from, b + from, m, rows, work, count);
            rows = count;
        }
        for (size_t j = 0; j <= n && kept < from; j++) {
            double *column = j < n ? a + j * m : b;
            memmove(column + kept, column + from, rows * sizeof *column);
        }
        kept += rows;
    }
    for (; kept < n; kept++) {
        b[kept] = 0;
        for (size_t j = 0; j < n; j++)
            a[j * m + kept] = 0;
    }
    return kept;
}
