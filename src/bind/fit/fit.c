/* The numbers of a fit. lua/halo/fit checks the user's table and names the results. */
#include "bind/fit/objective.h"
#include "optimise/goodness.h"
#include "sas/fit/fitting.h"

/* Sets curve and residuals for all the parts end to end, and each one's chi2, without weights. */
static void set_curves(lua_State *L, const halo_objective *o, double *residuals) {
    double *chi2 = bind_scratch(L, o->part_count + 1 + halo_objective_rows(o), sizeof *chi2);
    double *curves = chi2 + o->part_count + 1;
    size_t rows = halo_objective_unweight(o, residuals, curves, chi2);
    lua_insert(L, -2);
    bind_push_numbers(L, chi2, o->part_count);
    lua_setfield(L, -2, "chi2");
    bind_set_number(L, "chi2_priors", chi2[o->part_count]);
    bind_set_doubles(L, "residuals", residuals, rows);
    bind_set_doubles(L, "curve", curves, rows);
    lua_remove(L, -2);
}

static void set_runs(lua_State *L, const halo_objective *o, const double *residuals) {
    lua_createtable(L, (int)o->part_count, 0);
    for (size_t p = 0; p < o->part_count; residuals += o->parts[p++].data->grid->count) {
        halo_runs runs = halo_runs_of(residuals, o->parts[p].data->grid->count);
        lua_createtable(L, 0, 3);
        bind_set_number(L, "count", (double)runs.count);
        bind_set_number(L, "expected", runs.expected);
        bind_set_number(L, "chance", runs.chance);
        lua_rawseti(L, -2, (lua_Integer)p + 1);
    }
    lua_setfield(L, -2, "runs");
}

static void set_integrated(lua_State *L, const halo_integrated *found) {
    lua_createtable(L, 0, 4);
    bind_set_number(L, "chi2", found->chi2);
    bind_set_number(L, "distance", found->distance);
    bind_set_number(L, "shift", found->shift);
    bind_set_number(L, "unknown", (double)found->unknown + 1);
    lua_setfield(L, -2, "integrated");
}

static void push_solution(lua_State *L, const halo_fit *fit) {
    static const char *const outcomes[] = {
        [LM_RUNNING] = "interrupted", [LM_CONVERGED] = "converged", [LM_OUT_OF_STEPS] = "steps",
        [LM_STALLED] = "stalled",     [LM_BLOCKED] = "blocked",     [LM_NO_START] = "no start"};
    size_t n = fit->objective->count;
    lua_createtable(L, 0, 10);
    bind_set_string(L, "outcome", outcomes[fit->outcome]);
    bind_set_string(L, "refusal", fit->refusal.message);
    bind_push_numbers(L, fit->best, n);
    lua_setfield(L, -2, "best");
    bind_push_numbers(L, fit->covariance, n * n);
    lua_setfield(L, -2, "covariance");
    lua_newtable(L);
    for (size_t j = 0; j < n; j++) {
        lua_pushboolean(L, fit->idle[j]);
        lua_rawseti(L, -2, (lua_Integer)j + 1);
    }
    lua_setfield(L, -2, "idle");
    bind_set_integer(L, "steps", fit->steps);
    bind_set_integer(L, "evaluations", fit->evaluations);
    bind_set_number(L, "work", *fit->objective->work);
    if (fit->integrated.tried)
        set_integrated(L, &fit->integrated);
    set_runs(L, fit->objective, fit->residuals);
    set_curves(L, fit->objective, fit->residuals);
}

/* The table {objective, max_steps} on top of the stack. Its memory joins what is kept. */
static void read_fit(lua_State *L, halo_fit *fit, bind_objectives *call) {
    int given = lua_gettop(L);
    fit->most_steps = bind_count_field(L, given, "max_steps");
    lua_getfield(L, given, "objective");
    fit->objective = bind_objective(L, -1, call);
    size_t n = fit->objective->count, m = halo_objective_rows(fit->objective);
    fit->best = bind_scratch(L, n * (n + 2) + m, sizeof(double));
    fit->covariance = fit->best + n;
    fit->residuals = fit->covariance + n * n;
    fit->idle = (bool *)(fit->residuals + m);
    lua_rawseti(L, call->kept, (lua_Integer)lua_rawlen(L, call->kept) + 1);
    lua_settop(L, given - 1);
}

/* core.fit(list, options). With no options it is a step of a longer job: it shows no progress, and
 * an interruption raises. */
static int fit(lua_State *L) {
    enum { LIST = 1, OPTIONS };
    lua_settop(L, OPTIONS);
    bool alone = !lua_isnil(L, OPTIONS);
    bind_objectives call;
    bind_push_objectives(L, &call);
    size_t count = lua_rawlen(L, LIST);
    halo_fit *fits = bind_scratch(L, count, sizeof *fits);
    for (size_t k = 0; k < count; k++) {
        lua_rawgeti(L, LIST, (lua_Integer)k + 1);
        read_fit(L, &fits[k], &call);
    }
    bind_search_begin(L, OPTIONS, &call.task);
    if (!alone)
        call.task.task.progress = NULL;
    halo_error why;
    bind_hold_all(L, call.used, true);
    halo_status status = halo_fits_run(fits, count, &call.task.task, &why);
    bind_hold_all(L, call.used, false);
    if (alone && count == 1 && fits[0].outcome != LM_NO_START)
        bind_search_end(&call.task, status, &why);
    else
        bind_task_end(&call.task, status, &why);
    lua_createtable(L, (int)count, 0);
    for (size_t k = 0; k < count; k++) {
        push_solution(L, &fits[k]);
        lua_rawseti(L, -2, (lua_Integer)k + 1);
    }
    return 1;
}

/* core.residuals(objective): at its start. */
static int residuals(lua_State *L) {
    lua_settop(L, 1);
    lua_pushnil(L);
    bind_objectives call;
    bind_push_objectives(L, &call);
    const halo_objective *o = bind_objective(L, 1, &call);
    halo_request request = {.objective = o, .points = o->start, .count = 1};
    request.residuals = bind_scratch(L, halo_objective_rows(o), sizeof(double));
    bind_task_begin(L, 2, &call.task);
    halo_error why, refusal;
    refusal.status = HALO_OK;
    bind_hold_all(L, call.used, true);
    halo_status status = halo_requests_answer(&request, 1, &call.task.task, &refusal, &why);
    bind_hold_all(L, call.used, false);
    bind_task_end(&call.task, status, &why);
    if (refusal.status != HALO_OK)
        bind_fail(L, &refusal);
    lua_newtable(L);
    set_curves(L, o, request.residuals);
    return 1;
}

/* core.chi2_chance(chi2, freedom) */
static int chi2_chance(lua_State *L) {
    lua_pushnumber(L, halo_chi2_chance(luaL_checknumber(L, 1), luaL_checknumber(L, 2)));
    return 1;
}

void bind_open_fit(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"fit", fit}, {"residuals", residuals}, {"chi2_chance", chi2_chance}, {NULL, NULL}};
    bind_open_objectives(L);
    luaL_setfuncs(L, functions, 0);
}
