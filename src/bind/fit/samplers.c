/* core.judge, core.evolve and core.sample, which put many points of an objective to the test.
 * lua/halo/fit has checked the user's options. */
#include "bind/fit/draws.h"
#include "bind/fit/objective.h"
#include "sas/fit/population.h"

enum { OBJECTIVE = 1, OPTIONS };

static void release_evolution(void *object) { halo_evolution_free(object); }
static void release_ensemble(void *object) { halo_ensemble_free(object); }

static const bind_class evolution_class = {.name = "halo.Evolution", .release = release_evolution};
static const bind_class ensemble_class = {.name = "halo.Ensemble", .release = release_ensemble};

typedef struct {
    bind_objectives call;
    halo_population population;
} search;

static lua_Integer whole(lua_State *L, const char *name) {
    lua_getfield(L, OPTIONS, name);
    lua_Integer value = lua_tointeger(L, -1);
    lua_pop(L, 1);
    return value;
}

/* For a search that asks for at most that many points at a time. */
static void read_search(lua_State *L, search *s, size_t points) {
    lua_settop(L, OPTIONS);
    *s = (search){0};
    bind_push_objectives(L, &s->call);
    s->population.objective = bind_objective(L, OBJECTIVE, &s->call);
    s->population.task = &s->call.task.task;
    s->population.costs = bind_scratch(L, points, sizeof(double));
}

static void begin(lua_State *L, search *s) {
    bind_search_begin(L, OPTIONS, &s->call.task);
    bind_hold_all(L, s->call.used, true);
}

/* Pushes the table of results. */
static void end(lua_State *L, search *s, halo_status status, const halo_error *err) {
    bind_hold_all(L, s->call.used, false);
    bool interrupted = bind_search_end(&s->call.task, status, err);
    lua_newtable(L);
    bind_set_flag(L, "interrupted", interrupted);
}

/* core.evolve(objective, options) */
static int evolve(lua_State *L) {
    halo_evolution_problem problem = {.population = (size_t)whole(L, "population"),
                                      .most_generations = (size_t)whole(L, "max_steps"),
                                      .seed = (uint64_t)whole(L, "seed")};
    search s;
    read_search(L, &s, problem.population);
    problem.n = s.population.objective->count;
    problem.start = s.population.objective->start;
    problem.min = bind_numbers(L, OPTIONS, "min", problem.n);
    problem.max = bind_numbers(L, OPTIONS, "max", problem.n);
    halo_evolution **box = (halo_evolution **)bind_new(L, &evolution_class);
    CHECKED(L, halo_evolution_new(&problem, box, &err));
    halo_error why;
    begin(L, &s);
    end(L, &s, halo_population_evolve(&s.population, *box, problem.most_generations, &why), &why);

    const halo_evolution_state *state = halo_evolution_progress(*box);
    bind_push_numbers(L, state->x, problem.n);
    lua_setfield(L, -2, "x");
    bind_set_flag(L, "settled", state->settled);
    bind_set_integer(L, "evaluations", state->evaluations);
    return 1;
}

/* core.judge(objective, options). It is a step of a longer job, so an interruption raises. */
static int judge(lua_State *L) {
    size_t count = bind_count_field(L, OPTIONS, "count");
    search s;
    read_search(L, &s, count);
    size_t n = s.population.objective->count;
    double *points = (double *)bind_numbers(L, OPTIONS, "points", count * n); /* a copy */
    const double *amplitudes = bind_numbers(L, OPTIONS, "amplitudes", n);
    halo_error why;
    begin(L, &s);
    s.call.task.task.progress = NULL;
    halo_status status = halo_population_judge(&s.population, points, count, amplitudes, &why);
    bind_hold_all(L, s.call.used, false);
    bind_task_end(&s.call.task, status, &why);
    bind_push_numbers(L, s.population.costs, count);
    bind_push_numbers(L, points, count * n);
    lua_pushnumber(L, *s.population.objective->work);
    return 3;
}

static void set_draws(lua_State *L, const halo_ensemble *ensemble, size_t walkers, size_t n) {
    halo_ensemble_draws draws = halo_ensemble_result(ensemble);
    bind_set_doubles(L, "draws", draws.values, draws.steps * walkers * n);
    bind_set_doubles(L, "chi2", draws.costs, draws.steps * walkers);
    bind_set_number(L, "acceptance", draws.acceptance);
    bind_set_integer(L, "every", draws.every);
    const halo_ensemble_state *state = halo_ensemble_progress(ensemble);
    bind_set_integer(L, "steps", state->steps);
    bind_set_integer(L, "evaluations", state->evaluations);
    bind_set_integer(L, "runaway", state->runaway);
}

/* core.sample(objective, options) */
static int sample(lua_State *L) {
    size_t steps = (size_t)whole(L, "steps");
    halo_ensemble_problem problem = {.walkers = (size_t)whole(L, "walkers"),
                                     .most_steps = steps ? steps : (size_t)whole(L, "max_steps"),
                                     .until_converged = !steps,
                                     .seed = (uint64_t)whole(L, "seed")};
    search s;
    read_search(L, &s, problem.walkers);
    size_t n = problem.n = s.population.objective->count;
    problem.start = bind_numbers(L, OPTIONS, "start", n);
    problem.covariance = bind_numbers(L, OPTIONS, "covariance", n * n);
    problem.far = bind_numbers(L, OPTIONS, "far", n);
    problem.min = s.population.objective->min;
    problem.max = s.population.objective->max;
    halo_ensemble **box = (halo_ensemble **)bind_new(L, &ensemble_class);
    halo_error why;
    begin(L, &s);
    end(L, &s, halo_population_sample(&s.population, &problem, box, &why), &why);
    if (!*box)
        bind_raise(L, "interrupted");
    set_draws(L, *box, problem.walkers, n);
    bind_set_number(L, "chi2_start", problem.cost);
    bind_set_string(L, "warning", s.population.warning[0] ? s.population.warning : NULL);
    halo_ensemble_free(*box); /* the collector does not know its size */
    *box = NULL;
    return 1;
}

void bind_open_samplers(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"judge", judge}, {"evolve", evolve}, {"sample", sample}, {NULL, NULL}};
    bind_register(L, &evolution_class);
    bind_register(L, &ensemble_class);
    luaL_setfuncs(L, functions, 0);
    bind_open_draws(L);
}
