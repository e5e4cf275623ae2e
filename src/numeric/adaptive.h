/* Many adaptive integrals side by side. Each round halves the cells that hold the error, and asks
 * for the integrand on all the new cells at once, so that it can be one launch. What an integral
 * comes to does not depend on the others. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "core/error.h"

enum { HALO_CELL_NODES = 21 };

/* Clenshaw-Curtis nodes on [0, 1]. They include the ends, so that no corner can hide beside one. */
typedef struct halo_cell_rule {
    double x[HALO_CELL_NODES], w[HALO_CELL_NODES];
    double top[8][HALO_CELL_NODES]; /* these give the last Chebyshev coefficients */
} halo_cell_rule;

void halo_cell_rule_init(halo_cell_rule *rule);

/* A stretch of one piece of one integral. The integrand says what those numbers stand for. */
typedef struct halo_adaptive_cell {
    unsigned integral, piece;
    double from, to;
    double sum, error;
} halo_adaptive_cell;

typedef struct halo_integral {
    double tolerance; /* relative; the integrand may raise it on the way */
    double value;
    double size, squared_error; /* sums over its cells */
    size_t cells;
} halo_integral;

/* Starts zeroed but for its first six fields. The caller frees cells, also on failure. */
typedef struct halo_adaptive {
    const halo_cell_rule *rule;
    /* Fills in HALO_CELL_NODES values for each cell. */
    halo_status (*integrand)(void *user, const halo_adaptive_cell *cells, size_t count,
                             double *values, halo_error *err);
    void *user;
    size_t most_at_once; /* cells */
    double negligible;   /* an absolute error */
    halo_integral *integrals;

    halo_adaptive_cell *cells;
    size_t count, capacity;
    bool stuck; /* this integral has too many cells, or too small a one */
    unsigned culprit;
} halo_adaptive;

halo_status halo_adaptive_add(halo_adaptive *a, unsigned integral, unsigned piece, double from,
                              double to, halo_error *err);

/* Gives each integral that has cells its value, and leaves no cell; or stops when one is stuck. */
halo_status halo_adaptive_run(halo_adaptive *a, halo_error *err);
