#include "numeric/fourier.h"

#include <complex.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "core/threads.h"

enum { LINES = 8 }; /* that go side by side, for the cache and the vector units */

typedef struct {
    double re[LINES], im[LINES];
} element;

typedef struct {
    double complex *values;
    const double complex *roots;
    size_t side, along, across; /* the strides within a line, and between lines */
    atomic_bool out_of_memory;
} pass;

static void butterfly(element *restrict a, element *restrict b, double re, double im) {
    for (size_t l = 0; l < LINES; l++) {
        double x = b->re[l] * re - b->im[l] * im, y = b->re[l] * im + b->im[l] * re;
        b->re[l] = a->re[l] - x;
        b->im[l] = a->im[l] - y;
        a->re[l] += x;
        a->im[l] += y;
    }
}

/* Of count elements in the order of their reversed bits. Recursion keeps them in the cache. */
static void combine(element *e, size_t count, const double complex *roots, size_t step) {
    size_t half = count / 2;
    for (size_t k = 0; k < 2 && half > 1; k++)
        combine(e + k * half, half, roots, 2 * step);
    for (size_t k = 0; k < half; k++)
        butterfly(e + k, e + half + k, creal(roots[k * step]), cimag(roots[k * step]));
}

static void transform_lines(void *user, size_t strip) {
    pass *p = user;
    double complex *first = p->values + strip * LINES * p->across;
    element *e = calloc(p->side, sizeof *e);
    if (!e) {
        p->out_of_memory = true;
        return;
    }
    for (size_t k = 0, reversed = 0; k < p->side; k++) {
        for (size_t l = 0; l < LINES; l++) {
            e[reversed].re[l] = creal(first[k * p->along + l * p->across]);
            e[reversed].im[l] = cimag(first[k * p->along + l * p->across]);
        }
        for (size_t bit = p->side / 2; bit && !((reversed ^= bit) & bit);)
            bit /= 2;
    }
    combine(e, p->side, p->roots, 1);
    for (size_t k = 0; k < p->side; k++)
        for (size_t l = 0; l < LINES; l++)
            first[k * p->along + l * p->across] = e[k].re[l] + e[k].im[l] * I;
    free(e);
}

halo_status halo_fourier_square(double complex *values, size_t side, halo_error *err) {
    double complex *roots = malloc(side / 2 * sizeof *roots);
    if (!roots)
        return halo_fail_memory(err);
    for (size_t k = 0; k < side / 2; k++)
        roots[k] = cexp(-2 * M_PI * I * (double)k / (double)side);
    pass rows = {NULL, roots, side, 1, side, false}, columns = {NULL, roots, side, side, 1, false};
    rows.values = columns.values = values;
    halo_threads_for(side / LINES, transform_lines, &rows, false);
    halo_threads_for(side / LINES, transform_lines, &columns, false);
    free(roots);
    return rows.out_of_memory || columns.out_of_memory ? halo_fail_memory(err) : HALO_OK;
}
