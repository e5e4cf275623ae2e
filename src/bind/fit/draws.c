/* What a posterior and its plots need done to every draw. */
#include "bind/fit/draws.h"

#include <string.h>

#include "bind/fit/objective.h"
#include "core/file.h"
#include "core/text.h"
#include "optimise/mcmc/chain.h"
#include "optimise/mcmc/marginal_density.h"

/* The values are a copy. */
static double *draws_at(lua_State *L, int index, size_t *count) {
    halo_list list = bind_list(L, index, "the draws");
    luaL_argcheck(L, list.count > 0, index, "there are no draws");
    *count = list.count;
    return (double *)list.values;
}

/* core.draws_column(draws, width, k) */
static int column(lua_State *L) {
    size_t width = bind_count(L, 2, "width"), k = bind_count(L, 3, "the column"), count;
    luaL_argcheck(L, k >= 1 && k <= width, 3, "there is no such column");
    double *values = draws_at(L, 1, &count);
    for (size_t i = 0; i < count / width; i++)
        values[i] = values[i * width + k - 1];
    bind_push_doubles(L, values, count / width);
    return 1;
}

/* core.draws_summary(column, walkers) */
static int summary(lua_State *L) {
    size_t walkers = bind_count(L, 2, "walkers"), count;
    luaL_argcheck(L, walkers > 0, 2, "there are no walkers");
    const double *values = draws_at(L, 1, &count);
    double mean, sigma;
    halo_mixing mixing;
    halo_moments(values, count, &mean, &sigma);
    CHECKED(L, halo_chain_mixing((halo_chain){values, count / walkers, walkers, 1}, false, &mixing,
                                 &err));
    lua_pushnumber(L, mean);
    lua_pushnumber(L, sigma);
    lua_pushnumber(L, mixing.rhat);
    lua_pushnumber(L, mixing.ess);
    lua_pushboolean(L, halo_mixing_converged(mixing));
    return 5;
}

/* core.draws_quantiles(column, ...) */
static int quantiles(lua_State *L) {
    int last = lua_gettop(L);
    size_t count;
    double *values = draws_at(L, 1, &count);
    halo_sort(values, count);
    luaL_checkstack(L, last, NULL);
    for (int k = 2; k <= last; k++) {
        double share = bind_number(L, k, "a share");
        if (!(share >= 0 && share <= 1))
            bind_expected(L, k, "a share", "a number from 0 to 1");
        lua_pushnumber(L, halo_quantile(values, count, share));
    }
    return last - 1;
}

/* core.draws_mean_where(values, keys, min, max) */
static int mean_where(lua_State *L) {
    double min = bind_number(L, 3, "min"), max = bind_number(L, 4, "max");
    size_t count, other;
    const double *values = draws_at(L, 1, &count), *keys = draws_at(L, 2, &other);
    luaL_argcheck(L, other == count, 2, "the columns differ in length");
    lua_pushnumber(L, halo_mean_where(values, keys, count, min, max));
    return 1;
}

/* core.draws_histogram(column, min, max, bins) */
static int histogram(lua_State *L) {
    double min = bind_number(L, 2, "min"), max = bind_number(L, 3, "max");
    size_t bins = bind_count(L, 4, "bins"), count;
    const double *values = draws_at(L, 1, &count);
    double *heights = bind_scratch(L, bins, sizeof *heights);
    halo_marginal_histogram(values, count, min, max, heights, bins);
    lua_pushlstring(L, (const char *)heights, bins * sizeof *heights);
    return 1;
}

/* core.draws_density(x, y, inner, outer) */
static int density(lua_State *L) {
    double inner = bind_number(L, 3, "a share"), outer = bind_number(L, 4, "a share");
    size_t count, other;
    const double *x = draws_at(L, 1, &count), *y = draws_at(L, 2, &other);
    luaL_argcheck(L, other == count, 2, "the columns differ in length");
    halo_marginal *m = bind_scratch(L, 1, sizeof *m);
    halo_marginal_of(x, y, count, m);
    lua_pushlstring(L, (const char *)m->density, sizeof m->density);
    lua_pushinteger(L, MARGINAL_SIDE);
    bind_push_numbers(L, (double[]){m->x0, m->dx, m->y0, m->dy, m->shear}, 5);
    lua_pushnumber(L, halo_marginal_level(m, inner));
    lua_pushnumber(L, halo_marginal_level(m, outer));
    return 5;
}

static halo_status write_cell(halo_draft *draft, double value, char end, halo_error *err) {
    char cell[32];
    halo_format(cell, sizeof cell, "%.17g%c", value, end);
    return halo_draft_write(draft, cell, strlen(cell), err);
}

static halo_status write_rows(halo_draft *draft, const char *header, halo_list draws,
                              halo_list costs, halo_error *err) {
    TRY(halo_draft_write(draft, header, strlen(header), err));
    for (size_t i = 0; i < costs.count; i++) {
        size_t width = draws.count / costs.count;
        for (size_t j = 0; j < width; j++)
            TRY(write_cell(draft, draws.values[i * width + j], ',', err));
        TRY(write_cell(draft, costs.values[i], '\n', err));
    }
    return HALO_OK;
}

static halo_status write_file(const char *path, const char *header, halo_list draws,
                              halo_list costs, const atomic_int *cancel, halo_error *err) {
    halo_draft draft;
    TRY(halo_draft_open(&draft, path, 0666, cancel, err));
    return halo_draft_close(&draft, write_rows(&draft, header, draws, costs, err), err);
}

/* core.draws_save(path, header, draws, chi2) */
static int save(lua_State *L) {
    lua_settop(L, 4);
    const char *path = bind_string(L, 1, "the path"), *header = bind_string(L, 2, "the header");
    halo_list draws = bind_list(L, 3, "the draws"), costs = bind_list(L, 4, "chi2");
    CHECKED(L, write_file(path, header, draws, costs, bind_cancel(L), &err));
    return 0;
}

void bind_open_draws(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"draws_column", column},       {"draws_summary", summary},
        {"draws_quantiles", quantiles}, {"draws_mean_where", mean_where},
        {"draws_histogram", histogram}, {"draws_density", density},
        {"draws_save", save},           {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
