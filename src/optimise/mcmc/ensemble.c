/* Metropolis-Hastings, with proposals from a mixture that is fitted to the ensemble's own past.
 * Each is a fresh draw from it, so a walker forgets its position at once. Short steps from that
 * position as well were no faster, on Gaussians of 4 to 20 values, on ridges, or on measured data.
 *
 * The mixture changes only at reviews, which grow ever rarer. Between them the walkers are
 * independent chains, so all can move at once, and R-hat may compare them. */
#include "optimise/mcmc/ensemble.h"

#include <string.h>

#include "core/util.h"
#include "optimise/mcmc/proposal_mixture.h"

enum {
    MOST_ROWS = 2048,  /* of history; even. When it is full, every second row goes. */
    FIRST_REVIEW = 8,  /* the step */
    LEAST_STEPS = 200, /* before a verdict */
};

static const double runaway_distance = 1e4; /* times the start's size and its width */

typedef struct {
    size_t walker;
    double allowance; /* it is accepted if it raises the cost by less */
} proposal;

struct halo_ensemble {
    halo_ensemble_problem problem;
    halo_ensemble_state state;
    halo_random random;
    halo_mixture *mixture;
    double *x, *costs;       /* of each walker */
    double *points, *sample; /* the proposals; the draws that the mixture is fitted to */
    proposal *proposals;
    size_t proposed, accepted; /* in this step; in the whole run */
    size_t review;             /* the step of the next */
    bool converged;

    /* Row r is the ensemble at step r * every. */
    double *past_x, *past_costs;
    size_t past_accepted[MOST_ROWS], rows, every;
};

static size_t sample_size(size_t n) { return MAX(256 * n, 1024); }

static void set_row(halo_ensemble *e, size_t row, const double *x, const double *costs,
                    size_t accepted) {
    size_t walkers = e->problem.walkers, size = walkers * e->problem.n;
    memcpy(e->past_x + row * size, x, size * sizeof *x);
    memcpy(e->past_costs + row * walkers, costs, walkers * sizeof *costs);
    e->past_accepted[row] = accepted;
}

static void end_step(halo_ensemble *e) {
    size_t walkers = e->problem.walkers, size = walkers * e->problem.n;
    if (++e->state.steps % e->every != 0)
        return;
    if (e->rows == MOST_ROWS) {
        for (size_t r = 2; r < MOST_ROWS; r += 2)
            set_row(e, r / 2, e->past_x + r * size, e->past_costs + r * walkers,
                    e->past_accepted[r]);
        e->rows /= 2;
        e->every *= 2;
    }
    set_row(e, e->rows++, e->x, e->costs, e->accepted);
}

halo_status halo_ensemble_new(const halo_ensemble_problem *problem, halo_ensemble **out,
                              halo_error *err) {
    size_t n = problem->n, walkers = problem->walkers;
    size_t rows = MIN(problem->most_steps + 1, MOST_ROWS);
    halo_ensemble *e = calloc(1, sizeof *e);
    if (!e)
        return halo_fail_memory(err);
    e->x = calloc(n * (2 * walkers + sample_size(n)) + walkers, sizeof *e->x);
    e->past_x = calloc(rows * walkers, (n + 1) * sizeof *e->past_x);
    e->proposals = calloc(walkers, sizeof *e->proposals);
    halo_status status = e->x && e->past_x && e->proposals
                             ? halo_mixture_new(n, problem->start, problem->covariance,
                                                problem->min, &e->mixture, err)
                             : halo_fail_memory(err);
    if (status != HALO_OK) {
        halo_ensemble_free(e);
        return status;
    }
    e->problem = *problem;
    e->random.seed = problem->seed;
    e->points = e->x + walkers * n;
    e->costs = e->points + walkers * n;
    e->sample = e->costs + walkers;
    e->past_costs = e->past_x + rows * walkers * n;
    e->review = FIRST_REVIEW;
    e->every = 1;
    for (size_t w = 0; w < walkers; w++) {
        memcpy(e->x + w * n, problem->start, n * sizeof *e->x);
        e->costs[w] = problem->cost;
    }
    set_row(e, e->rows++, e->x, e->costs, 0);
    *out = e;
    return HALO_OK;
}

void halo_ensemble_free(halo_ensemble *ensemble) {
    if (!ensemble)
        return;
    halo_mixture_free(ensemble->mixture);
    free(ensemble->x);
    free(ensemble->past_x);
    free(ensemble->proposals);
    free(ensemble);
}

halo_ensemble_draws halo_ensemble_result(const halo_ensemble *ensemble) {
    const halo_ensemble *e = ensemble;
    size_t last = e->rows - 1, steps = MAX(last / 2, 1), first = e->rows - steps;
    size_t walkers = e->problem.walkers;
    size_t accepted = first ? e->past_accepted[last] - e->past_accepted[first - 1] : 0;
    return (halo_ensemble_draws){.values = e->past_x + first * walkers * e->problem.n,
                                 .costs = e->past_costs + first * walkers,
                                 .steps = steps,
                                 .every = e->every,
                                 .acceptance =
                                     (double)accepted / (double)(steps * e->every * walkers)};
}

/* Adds a walker's proposal to the points, unless it is out of bounds. */
static void propose(halo_ensemble *e, size_t walker) {
    const halo_ensemble_problem *p = &e->problem;
    const double *x = e->x + walker * p->n;
    double *point = e->points + e->proposed * p->n;
    double log_odds = -log(halo_random_uniform(&e->random));
    log_odds += halo_mixture_propose(e->mixture, &e->random, x, point);
    for (size_t j = 0; j < p->n; j++)
        if (!(point[j] >= p->min[j] && point[j] <= p->max[j]))
            return;
    e->proposals[e->proposed++] = (proposal){walker, 2 * log_odds};
}

/* An unknown, counted from 1, that has gone very far on a side where it has no bound, or past where
 * the caller says; or 0. */
static size_t find_runaway(const halo_ensemble *e) {
    const halo_ensemble_problem *p = &e->problem;
    for (size_t k = 0; k < p->walkers * p->n; k++) {
        size_t j = k % p->n;
        double gone = e->x[k] - p->start[j];
        double near = fabs(p->start[j]) + sqrt(p->covariance[j * p->n + j]);
        if (fabs(gone) > runaway_distance * near && isinf(gone > 0 ? p->max[j] : p->min[j]))
            return j + 1;
        if (p->far && e->x[k] > p->far[j])
            return j + 1;
    }
    return 0;
}

static void learn(halo_ensemble *e) {
    halo_ensemble_draws draws = halo_ensemble_result(e);
    size_t n = e->problem.n, total = draws.steps * e->problem.walkers;
    size_t count = MIN(total, sample_size(n));
    for (size_t i = 0; i < count; i++) { /* one from each stretch, lest all be of one walker */
        size_t position = (i * total + halo_random_below(&e->random, total)) / count;
        memcpy(e->sample + i * n, draws.values + position * n, n * sizeof *e->sample);
    }
    size_t different = (size_t)(draws.acceptance * (double)(total * draws.every));
    halo_mixture_fit(e->mixture, e->sample, count, different, &e->random);
}

static halo_status judge(halo_ensemble *e, halo_error *err) {
    halo_ensemble_draws draws = halo_ensemble_result(e);
    for (size_t j = 0; j < e->problem.n; j++) {
        halo_chain chain = {draws.values + j, draws.steps, e->problem.walkers, e->problem.n};
        halo_mixing mixing;
        TRY(halo_chain_mixing(chain, true, &mixing, err));
        if (!halo_mixing_converged(mixing))
            return HALO_OK;
    }
    e->converged = true;
    return HALO_OK;
}

size_t halo_ensemble_ask(halo_ensemble *ensemble, const double **points) {
    halo_ensemble *e = ensemble;
    *points = e->points;
    while (!e->converged && !e->state.runaway && e->state.steps < e->problem.most_steps) {
        if (e->state.steps >= e->review) {
            learn(e);
            e->review += MAX(e->review / 4, FIRST_REVIEW);
        }
        e->proposed = 0;
        for (size_t w = 0; w < e->problem.walkers; w++)
            propose(e, w);
        if (e->proposed > 0)
            return e->proposed;
        end_step(e); /* all were out of bounds */
    }
    return 0;
}

halo_status halo_ensemble_tell(halo_ensemble *ensemble, const double *costs, halo_error *err) {
    halo_ensemble *e = ensemble;
    size_t n = e->problem.n;
    for (size_t i = 0; i < e->proposed; i++) {
        size_t w = e->proposals[i].walker;
        if (costs[i] - e->costs[w] < e->proposals[i].allowance) {
            memcpy(e->x + w * n, e->points + i * n, n * sizeof *e->x);
            e->costs[w] = costs[i];
            e->accepted++;
        }
    }
    e->state.evaluations += e->proposed;
    end_step(e);
    e->state.runaway = find_runaway(e);
    bool due = e->state.steps >= MAX(e->review, LEAST_STEPS);
    return e->problem.until_converged && due ? judge(e, err) : HALO_OK;
}

const halo_ensemble_state *halo_ensemble_progress(const halo_ensemble *ensemble) {
    return &ensemble->state;
}
