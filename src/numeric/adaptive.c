#include "numeric/adaptive.h"

#include <math.h>
#include <stdlib.h>

#include "core/threads.h"
#include "core/util.h"
#include "numeric/panel.h"

enum { NODES = HALO_CELL_NODES, DEGREE = NODES - 1, MOST_CELLS = 1 << 13 };

void halo_cell_rule_init(halo_cell_rule *rule) {
    *rule = (halo_cell_rule){0};
    for (int j = 0; j < NODES; j++) {
        /* The ends lie just inside, where a weight that is singular there is still a number. */
        rule->x[j] = fmin(fmax((1 - cos(M_PI * j / DEGREE)) / 2, 1e-10), 1 - 1e-10);
        for (int n = 0; n < NODES; n++) {
            double coefficient =
                cos(M_PI * n * j / DEGREE) / DEGREE * (j % DEGREE ? 2 : 1) * (n % DEGREE ? 1 : 0.5);
            rule->w[j] += n % 2 ? 0 : coefficient / (1 - n * n);
            if (DEGREE - n < 8)
                rule->top[DEGREE - n][j] = coefficient;
        }
    }
}

halo_status halo_adaptive_add(halo_adaptive *a, unsigned integral, unsigned piece, double from,
                              double to, halo_error *err) {
    TRY(GROW(a->cells, a->capacity, a->count + 1, err));
    a->cells[a->count++] = (halo_adaptive_cell){integral, piece, from, to, 0, 0};
    return HALO_OK;
}

typedef struct {
    const halo_cell_rule *rule;
    halo_adaptive_cell *cells;
    const double *values;
} evaluated;

/* At a corner or a step the error is about one of the last coefficients. Where those fall fast it
 * is over a hundred times less, of which only some is believed. */
static void estimate(void *user, size_t index) {
    const evaluated *all = user;
    const halo_cell_rule *rule = all->rule;
    halo_adaptive_cell *cell = all->cells + index;
    const double *values = all->values + index * NODES;
    double last = 0, earlier = 0, width = cell->to - cell->from;
    for (int k = 0; k < 8; k++)
        *(k < 4 ? &last : &earlier) += fabs(halo_dot(rule->top[k], values, NODES));
    double fall = last < earlier ? last / earlier : 1;
    cell->sum = width * halo_dot(rule->w, values, NODES);
    cell->error = width * last * fmin(fmax(4 * fall * fall, 1.0 / 32), 0.5);
}

static halo_status evaluate(halo_adaptive *a, size_t first, double *values, halo_error *err) {
    for (size_t count; first < a->count; first += count) {
        count = MIN(a->count - first, a->most_at_once);
        TRY(a->integrand(a->user, a->cells + first, count, values, err));
        halo_threads_for(count, estimate, &(evaluated){a->rule, a->cells + first, values}, false);
    }
    return HALO_OK;
}

/* The square of a cell's error over what its whole integral may have. Errors add in squares, so
 * that rounding in the integrand averages out. */
static double share_of(const halo_adaptive *a, const halo_adaptive_cell *cell) {
    const halo_integral *integral = &a->integrals[cell->integral];
    double ratio = cell->error / (integral->tolerance * integral->size + a->negligible);
    return ratio * ratio;
}

static void add_up(halo_adaptive *a) {
    const halo_adaptive_cell *end = a->cells + a->count;
    for (const halo_adaptive_cell *c = a->cells; c < end; c++)
        a->integrals[c->integral] =
            (halo_integral){.tolerance = a->integrals[c->integral].tolerance};
    for (const halo_adaptive_cell *c = a->cells; c < end; c++) {
        a->integrals[c->integral].value += c->sum;
        a->integrals[c->integral].size += fabs(c->sum);
        a->integrals[c->integral].cells++;
    }
    for (const halo_adaptive_cell *c = a->cells; c < end; c++)
        a->integrals[c->integral].squared_error += share_of(a, c);
}

/* Drops the cells of the integrals that are done. The new halves come after the *kept others. */
static halo_status split(halo_adaptive *a, size_t *kept, halo_error *err) {
    size_t old = a->count;
    *kept = 0;
    for (size_t k = 0; k < old && !a->stuck; k++) {
        halo_adaptive_cell c = a->cells[k];
        const halo_integral *integral = &a->integrals[c.integral];
        if (integral->squared_error <= 1)
            continue;
        if (share_of(a, &c) * (double)integral->cells < 0.99) {
            a->cells[(*kept)++] = c;
            continue;
        }
        double middle = (c.from + c.to) / 2;
        a->stuck = integral->cells > MOST_CELLS || middle == c.from || middle == c.to;
        a->culprit = c.integral;
        TRY(halo_adaptive_add(a, c.integral, c.piece, c.from, middle, err));
        TRY(halo_adaptive_add(a, c.integral, c.piece, middle, c.to, err));
    }
    for (size_t k = old; k < a->count; k++)
        a->cells[*kept + k - old] = a->cells[k];
    a->count = a->stuck ? 0 : *kept + a->count - old;
    return HALO_OK;
}

static halo_status run(halo_adaptive *a, double *values, halo_error *err) {
    for (size_t known = 0; a->count > 0;) {
        TRY(evaluate(a, known, values, err));
        add_up(a);
        TRY(split(a, &known, err));
    }
    return HALO_OK;
}

halo_status halo_adaptive_run(halo_adaptive *a, halo_error *err) {
    double *values = malloc(a->most_at_once * NODES * sizeof *values);
    halo_status status = values ? run(a, values, err) : halo_fail_memory(err);
    free(values);
    return status;
}
