/* Each member breeds one trial a generation, which takes its place if it is no worse. Members lie
 * in the unit cube, which maps to the bounds.
 *
 * The population lives on islands that never meet. One population soon crowds into one basin, and
 * of two that are nearly as deep (an oblate and a prolate micelle) it took the wrong one half of
 * the time. Four islands, for as many evaluations, did so one time in eight. */
#include "optimise/evolution.h"

#include <string.h>

#include "core/util.h"
#include "optimise/random.h"

struct halo_evolution {
    halo_evolution_problem problem;
    halo_evolution_state state;
    halo_random random;
    double *members, *trials;
    double *costs, first_cost; /* the least of the first generation that had one */
    double *points;            /* the trials in hand, within the bounds */
    size_t count, owners[];    /* of those */
};

typedef struct {
    size_t first, count;
} island;

halo_status halo_evolution_new(const halo_evolution_problem *problem, halo_evolution **out,
                               halo_error *err) {
    size_t n = problem->n, size = n * problem->population;
    halo_evolution *search = malloc(sizeof *search + problem->population * sizeof(size_t));
    double *memory = calloc(n + 3 * size + problem->population, sizeof *memory);
    if (!search || !memory) {
        free(search);
        free(memory);
        return halo_fail_memory(err);
    }
    *search = (halo_evolution){
        .problem = *problem,
        .state = {.x = memcpy(memory, problem->start, n * sizeof *memory), .cost = INFINITY},
        .random = {.seed = problem->seed},
        .members = memory + n,
        .trials = memory + n + size,
        .points = memory + n + 2 * size,
        .costs = memory + n + 3 * size,
        .first_cost = INFINITY};
    for (size_t i = 0; i < problem->population; i++)
        search->costs[i] = INFINITY;
    *out = search;
    return HALO_OK;
}

void halo_evolution_free(halo_evolution *search) {
    if (search)
        free(search->state.x);
    free(search);
}

/* A positive range of two decades or more is searched by its logarithm. */
static bool spans_decades(double min, double max) { return min > 0 && max >= 100 * min; }

static double value_at(double share, double min, double max) {
    double x = spans_decades(min, max) ? exp((1 - share) * log(min) + share * log(max))
                                       : (1 - share) * min + share * max;
    return fmin(fmax(x, min), max);
}

static double share_of(double x, double min, double max) {
    return spans_decades(min, max) ? (log(x) - log(min)) / (log(max) - log(min))
                                   : (x / 2 - min / 2) / (max / 2 - min / 2);
}

/* A Latin hypercube. The first member of all is the start. */
static void scatter(halo_evolution *search, island home) {
    const halo_evolution_problem *p = &search->problem;
    for (size_t j = 0; j < p->n; j++) {
        double *column = search->trials + home.first * p->n + j;
        for (size_t i = 0; i < home.count; i++) {
            size_t other = halo_random_below(&search->random, i + 1);
            column[i * p->n] = column[other * p->n];
            column[other * p->n] =
                ((double)i + halo_random_uniform(&search->random)) / (double)home.count;
        }
        if (home.first == 0)
            column[0] = share_of(p->start[j], p->min[j], p->max[j]);
    }
}

/* The scheme known as rand/1/bin, but that the base is the better of two members. */
static void breed(halo_evolution *search, island home, size_t i) {
    size_t n = search->problem.n;
    halo_random *random = &search->random;
    const double *members = search->members + home.first * n, *costs = search->costs + home.first;
    size_t base = halo_random_below(random, home.count);
    size_t rival = halo_random_below(random, home.count);
    if (costs[rival] < costs[base])
        base = rival;
    size_t from = halo_random_below(random, home.count);
    size_t to = (from + 1 + halo_random_below(random, home.count - 1)) % home.count;
    double weight = 0.4 + 0.5 * halo_random_uniform(random);
    /* Crossing most values follows a slanting valley; crossing few suits separate ones. */
    double crossing = halo_random_uniform(random) < 0.75 ? 0.95 : 0.2;
    size_t surely = halo_random_below(random, n);
    for (size_t j = 0; j < n; j++) {
        double own = search->members[i * n + j], share = own;
        if (j == surely || halo_random_uniform(random) < crossing)
            share = members[base * n + j] + weight * (members[to * n + j] - members[from * n + j]);
        search->trials[i * n + j] = share < 0 ? own / 2 : share > 1 ? (own + 1) / 2 : share;
    }
}

/* Adds an island's trials to the points, unless its members have much the same cost. */
static void add_trials(halo_evolution *search, island home) {
    const halo_evolution_problem *p = &search->problem;
    double least = INFINITY, worst = 0;
    for (size_t i = home.first; i < home.first + home.count; i++) {
        least = fmin(least, search->costs[i]);
        worst = fmax(worst, search->costs[i]);
    }
    if (isinf(least))
        scatter(search, home);
    else if (worst - least <= 3e-4 * least + 1e-12 * search->first_cost) /* least may fall to 0 */
        return;
    for (size_t i = home.first; i < home.first + home.count; i++) {
        if (isfinite(least))
            breed(search, home, i);
        for (size_t j = 0; j < p->n; j++)
            search->points[search->count * p->n + j] =
                value_at(search->trials[i * p->n + j], p->min[j], p->max[j]);
        search->owners[search->count++] = i;
    }
}

size_t halo_evolution_ask(halo_evolution *search, double **points) {
    const halo_evolution_problem *p = &search->problem;
    size_t islands = MAX(p->population / MAX(5 * p->n, 20), 1);
    search->count = 0;
    for (size_t k = 0; k < islands; k++) {
        size_t first = k * p->population / islands, end = (k + 1) * p->population / islands;
        add_trials(search, (island){first, end - first});
    }
    search->state.settled = search->count == 0;
    *points = search->points;
    return search->state.generations < p->most_generations ? search->count : 0;
}

void halo_evolution_tell(halo_evolution *search, const double *costs) {
    halo_evolution_state *state = &search->state;
    size_t n = search->problem.n, bytes = n * sizeof(double);
    for (size_t k = 0; k < search->count; k++) {
        size_t i = search->owners[k];
        double cost = isnan(costs[k]) ? INFINITY : costs[k];
        if (cost <= search->costs[i]) {
            search->costs[i] = cost;
            memcpy(search->members + i * n, search->trials + i * n, bytes);
        }
        if (cost < state->cost) {
            state->cost = cost;
            memcpy(state->x, search->points + k * n, bytes);
        }
    }
    if (isinf(search->first_cost))
        search->first_cost = state->cost;
    state->generations++;
    state->evaluations += search->count;
}

const halo_evolution_state *halo_evolution_progress(const halo_evolution *search) {
    return &search->state;
}
