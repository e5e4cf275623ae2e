/* The steppers of src/fit and the chain's statistics, on costs whose answers have closed forms. */
#include "optimise/evolution.h"
#include "optimise/mcmc/ensemble.h"
#include "optimise/mcmc/marginal_density.h"
#include "optimise/random.h"
#include "tests/c/check.h"

enum { WALKERS = 32, MOST = 1024 * WALKERS };

typedef double cost_function(const double *x);

static double square(double x) { return x * x; }

static const double nothing[] = {0, 0}, ones[] = {1, 1}, identity[] = {1, 0, 0, 1};
static const double no_min[] = {-INFINITY, -INFINITY}, no_max[] = {INFINITY, INFINITY};

/* The last run of two unknowns. */
static struct {
    double x[MOST], y[MOST];
    size_t count;
    halo_ensemble_state state;
} run;

/* The guess of the covariance knows nothing of the cost. With 0 steps, it goes until it converges.
 */
static void sample(cost_function *cost, const double *start, const double *min, const double *max,
                   size_t steps) {
    halo_ensemble_problem problem = {.n = 2,
                                     .start = start,
                                     .min = min,
                                     .max = max,
                                     .cost = cost(start),
                                     .covariance = identity,
                                     .walkers = WALKERS,
                                     .most_steps = steps ? steps : 10000,
                                     .until_converged = !steps,
                                     .seed = 1};
    halo_ensemble *ensemble;
    OK(halo_ensemble_new(&problem, &ensemble, &err));
    const double *points;
    for (size_t count; (count = halo_ensemble_ask(ensemble, &points));) {
        double costs[WALKERS];
        for (size_t i = 0; i < count; i++) {
            const double *x = points + 2 * i;
            CHECK(x[0] >= min[0] && x[0] <= max[0] && x[1] >= min[1] && x[1] <= max[1]);
            costs[i] = cost(x);
        }
        OK(halo_ensemble_tell(ensemble, costs, &err));
    }
    halo_ensemble_draws draws = halo_ensemble_result(ensemble);
    run.count = draws.steps * WALKERS;
    run.state = *halo_ensemble_progress(ensemble);
    CHECK(run.count <= MOST && draws.steps == run.state.steps / draws.every / 2);
    for (size_t i = 0; i < run.count; i++) {
        run.x[i] = draws.values[2 * i];
        run.y[i] = draws.values[2 * i + 1];
        CHECK(draws.costs[i] == cost(draws.values + 2 * i));
    }
    halo_ensemble_free(ensemble);
}

/* That share of the draws is below the value, within four standard errors of the 1600 independent
 * draws that an R-hat of 1.01 implies. */
static bool below(const double *draws, double value, double share) {
    double found = 0;
    for (size_t i = 0; i < run.count; i++)
        found += draws[i] < value;
    return fabs(found / (double)run.count - share) < 4 * sqrt(share * (1 - share) / 1600);
}

static bool is_normal(const double *draws) {
    return below(draws, -1.96, 0.025) && below(draws, -1, 0.1587) && below(draws, 0, 0.5) &&
           below(draws, 1, 0.8413) && below(draws, 1.96, 0.975);
}

static double correlated(const double *x) {
    return square(x[0]) + square(x[1] - 0.998 * x[0]) / (1 - square(0.998));
}

static void test_a_correlated_gaussian_converges_quickly(void) {
    sample(correlated, nothing, no_min, no_max, 0);
    CHECK(run.state.steps < 1000 && is_normal(run.x) && is_normal(run.y));

    /* A Gaussian's contour at a share p of its peak encloses 1 - p. The peak of the counts is
     * count 0.2² / 2π, and the kernel sums to 256. */
    static halo_marginal marginal;
    halo_marginal_of(run.x, run.y, run.count, &marginal);
    double peak = 256 * (double)run.count * 0.04 / (2 * M_PI);
    CHECK(fabs(halo_marginal_level(&marginal, 0.68) / peak - 0.32) < 0.03);
    CHECK(fabs(marginal.shear / marginal.dx - 0.998) < 0.005);
}

static double cut(const double *x) { return x[1] > 0 ? NAN : square(x[0]) + square(x[1]); }

static void test_a_bound_and_a_refusal_each_leave_half_a_gaussian(void) {
    sample(cut, nothing, (const double[]){0, -INFINITY}, no_max, 0);
    CHECK(below(run.x, 0.1, 0.0797) && below(run.x, 1, 0.6827) && below(run.x, 1.96, 0.95));
    CHECK(below(run.y, -0.1, 0.9203) && below(run.y, -1, 0.3173) && below(run.y, -1.96, 0.05));
}

static double banana(const double *x) {
    return square(x[0]) + square((x[1] - square(x[0])) / 0.05);
}

static void test_a_banana_is_followed_to_its_ends_and_a_long_run_is_thinned(void) {
    sample(banana, nothing, no_min, no_max, 2500);
    CHECK(run.count / WALKERS == 625 && is_normal(run.x));
    for (size_t i = 0; i < run.count; i++)
        run.y[i] = (run.y[i] - square(run.x[i])) / 0.05;
    CHECK(is_normal(run.y));
}

static double ridge(const double *x) { return square((x[0] * x[1] - 1) / 0.01); }

/* The integral over y is 1/x, so log x is uniform. */
static void test_a_product_is_followed_over_two_decades(void) {
    sample(ridge, ones, (const double[]){0.1, 0}, (const double[]){10, INFINITY}, 0);
    CHECK(run.state.steps < 10000);
    CHECK(below(run.x, pow(10, -0.8), 0.1) && below(run.x, 1, 0.5) &&
          below(run.x, pow(10, 0.8), 0.9));
}

static double contrast(const double *x) { return square((x[0] * square(6 - x[1]) - 25) / 0.1); }

/* The integral over x is 1/(6 - y)², so 1/(6 - y) is uniform. No power of y straightens it. */
static void test_a_scale_and_a_contrast_are_followed_to_both_bounds(void) {
    sample(contrast, ones, nothing, (const double[]){INFINITY, 4}, 0);
    CHECK(run.state.steps < 10000);
    CHECK(below(run.y, 1, 0.1) && below(run.y, 3, 0.5) && below(run.y, 3.5, 0.7));
}

static double flat(const double *x) { return square(x[0]); }

static void test_an_improper_value_ends_the_run(void) {
    sample(flat, nothing, no_min, no_max, 0);
    CHECK(run.state.runaway == 2 && run.state.steps < 1000);
}

/* Each walker is x' = phi x + noise, of variance 1, and the first is shifted and stretched. */
static halo_mixing mixing_of(double phi, double shift, double stretch) {
    enum { CHAINS = 8, STEPS = MOST / CHAINS };
    halo_random random = {1, 0};
    for (size_t w = 0; w < CHAINS; w++) {
        double x = halo_random_normal(&random);
        for (size_t t = 0; t < STEPS; t++) {
            x = phi * x + sqrt(1 - phi * phi) * halo_random_normal(&random);
            run.x[t * CHAINS + w] = w ? x : shift + stretch * x;
        }
    }
    halo_mixing mixing;
    OK(halo_chain_mixing((halo_chain){run.x, STEPS, CHAINS, 1}, false, &mixing, &err));
    return mixing;
}

static void test_the_verdict_on_chains_of_known_memory(void) {
    /* The ranks of a Gaussian pair of correlation r have (6/π) asin(r/2). The estimate of the time
     * has a standard error of about 6 %. */
    double time = 1;
    for (int lag = 1; lag < 100; lag++)
        time += 12 / M_PI * asin(pow(0.8, lag) / 2);
    CHECK(fabs(mixing_of(0.8, 0, 1).ess * time / MOST - 1) < 0.15);
    CHECK(mixing_of(0, 0, 1).ess > 0.9 * MOST && mixing_of(0, 0, 1).rhat < 1.001);
    CHECK(halo_mixing_converged(mixing_of(0.8, 0, 1)));
    CHECK(mixing_of(0, 1, 1).rhat > 1.01 && mixing_of(0, 0, 3).rhat > 1.01);
    CHECK(!halo_mixing_converged(mixing_of(0.999, 0, 1)));
    CHECK(!halo_mixing_converged(mixing_of(1, 0, 1))); /* none has moved */
    CHECK(halo_quantile((const double[]){1, 2, 4}, 3, 0.75) == 3);
}

/* Rastrigin's function of x - 1 and of the decades from y to 1e-5, with a refused band. */
static double dimpled(const double *x) {
    double u = x[0] - 1, v = log10(x[1]) + 5;
    return x[0] > 3 ? NAN : 21 + u * u + v * v - 10 * (cos(2 * M_PI * u) + cos(2 * M_PI * v));
}

static void test_evolution_finds_the_deepest_of_a_hundred_minima(void) {
    const double start[] = {4, 1}, min[] = {-5, 1e-9}, max[] = {5, 10};
    double *points;
    for (uint64_t seed = 0; seed < 10; seed++) {
        halo_evolution *search;
        OK(halo_evolution_new(&(halo_evolution_problem){2, start, min, max, 80, 1000, seed},
                              &search, &err));
        for (size_t count; (count = halo_evolution_ask(search, &points));) {
            double costs[80];
            for (size_t i = 0; i < count; i++) {
                const double *x = points + 2 * i;
                CHECK(x[0] >= min[0] && x[0] <= max[0] && x[1] >= min[1] && x[1] <= max[1]);
                costs[i] = dimpled(x);
            }
            halo_evolution_tell(search, costs);
        }
        const halo_evolution_state *state = halo_evolution_progress(search);
        CHECK(state->settled && state->cost < 1.001 && state->cost == dimpled(state->x));
        halo_evolution_free(search);
    }
}

int main(void) {
    test_a_correlated_gaussian_converges_quickly();
    test_a_bound_and_a_refusal_each_leave_half_a_gaussian();
    test_a_banana_is_followed_to_its_ends_and_a_long_run_is_thinned();
    test_a_product_is_followed_over_two_decades();
    test_a_scale_and_a_contrast_are_followed_to_both_bounds();
    test_an_improper_value_ends_the_run();
    test_the_verdict_on_chains_of_known_memory();
    test_evolution_finds_the_deepest_of_a_hundred_minima();
    return 0;
}
