/* The numbers of model-free analysis. lua/halo/analysis chooses the rows, and names the results.
 * Each function takes (data, options), and gives a table of values with a table sigma. */
#include "bind/sas/sas.h"
#include "sas/analysis/guinier.h"
#include "sas/analysis/invariant.h"
#include "sas/analysis/pair.h"
#include "sas/analysis/porod.h"
#include "sas/analysis/sizes.h"

enum { DATA = 1, OPTIONS };

typedef struct {
    halo_observed data;
    double background; /* that is held, or 0 */
    double *curve;
    bind_task task;
} call;

static void begin(lua_State *L, call *c) {
    lua_settop(L, OPTIONS);
    const halo_data *data = bind_push_data(L, DATA);
    size_t count = data->grid->count;
    c->background = bind_number_or(L, OPTIONS, "background", 0);
    c->curve = bind_scratch(L, 2 * count, sizeof(double));
    double *I = c->curve + count;
    for (size_t i = 0; i < count; i++)
        I[i] = data->I[i] - c->background;
    c->data = (halo_observed){data->grid,
                              data->grid->field[GRID_Q],
                              I,
                              data->dI,
                              count,
                              !bind_option(L, OPTIONS, "background"),
                              &c->task.task};
    bind_task_begin(L, OPTIONS, &c->task);
    c->task.task.progress = NULL;
}

/* Pushes the table, with the curve over the points from first to end. */
static void conclude(lua_State *L, call *c, halo_status status, const halo_error *err, size_t first,
                     size_t end) {
    bind_task_end(&c->task, status, err);
    double chi2 = 0, *residuals = bind_scratch(L, end - first, sizeof(double));
    for (size_t i = first; i < end; i++) {
        residuals[i - first] = (c->curve[i] - c->data.I[i]) / c->data.dI[i];
        chi2 += residuals[i - first] * residuals[i - first];
        c->curve[i] += c->background;
    }
    lua_newtable(L);
    lua_newtable(L);
    lua_setfield(L, -2, "sigma");
    bind_set_doubles(L, "curve", c->curve + first, end - first);
    bind_set_doubles(L, "residuals", residuals, end - first);
    bind_set_number(L, "chi2", chi2);
    bind_set_number(L, "qmin", c->data.q[first]);
    bind_set_number(L, "qmax", c->data.q[end - 1]);
    bind_set_number(L, "background", c->background);
}

/* A value that is not a number is left out, and so is the sigma of one that was held. */
static void set_estimate(lua_State *L, const char *name, halo_estimate estimate) {
    if (isnan(estimate.value))
        return;
    bind_set_number(L, name, estimate.value);
    lua_getfield(L, -1, "sigma");
    if (estimate.sigma != 0)
        bind_set_number(L, name, estimate.sigma);
    lua_pop(L, 1);
}

static void set_background(lua_State *L, const call *c, halo_estimate fitted) {
    if (c->data.fits_background)
        set_estimate(L, "background", fitted);
}

static int guinier(lua_State *L) {
    call c;
    halo_error err;
    begin(L, &c);
    halo_guinier g = {.dimensions = (int)(bind_count_field(L, OPTIONS, "dimensions") % 3),
                      .curvature = bind_flag(L, OPTIONS, "curvature"),
                      .keeps_first = bind_flag(L, OPTIONS, "keeps_first"),
                      .keeps_last = bind_flag(L, OPTIONS, "keeps_last"),
                      .curve = c.curve};
    halo_status status = halo_guinier_fit(&c.data, &g, &err);
    conclude(L, &c, status, &err, g.first, g.end);
    set_estimate(L, "rg", g.rg);
    set_estimate(L, "I0", g.I0);
    if (g.dimensions == 0)
        set_estimate(L, "correlation_volume", g.volume);
    bind_set_number(L, "freedom", g.freedom);
    bind_set_flag(L, "aggregated", g.aggregated);
    bind_set_flag(L, "repelled", g.repelled);
    return 1;
}

static int porod(lua_State *L) {
    call c;
    halo_error err;
    begin(L, &c);
    halo_porod p = {.held_power = bind_number_or(L, OPTIONS, "power", NAN),
                    .whole = bind_flag(L, OPTIONS, "whole"),
                    .curve = c.curve};
    halo_status status = halo_porod_fit(&c.data, &p, &err);
    conclude(L, &c, status, &err, p.first, c.data.count);
    set_estimate(L, "power", p.power);
    set_estimate(L, "constant", p.constant);
    set_background(L, &c, p.background);
    bind_set_number(L, "freedom", p.freedom);
    bind_set_flag(L, "fringed", p.fringed);
    return 1;
}

static int invariant(lua_State *L) {
    call c;
    halo_error err;
    begin(L, &c);
    halo_invariant found = {.correlates = bind_flag(L, OPTIONS, "correlates"), .curve = c.curve};
    conclude(L, &c, halo_invariant_find(&c.data, &found, &err), &err, 0, c.data.count);
    set_estimate(L, "invariant", found.invariant);
    set_estimate(L, "porod_constant", found.constant);
    set_estimate(L, "ratio", found.ratio);
    set_estimate(L, "porod_volume", found.volume);
    set_background(L, &c, found.background);
    bind_set_number(L, "low_share", found.low_share);
    bind_set_number(L, "high_share", found.high_share);
    bind_set_number(L, "q_tail", found.q_tail);
    bind_set_flag(L, "fringed", found.fringed);
    bind_set_flag(L, "steep", found.steep);
    if (!found.correlates)
        return 1;
    set_estimate(L, "long_period", found.long_period);
    bind_set_doubles(L, "x", found.x, HALO_GAMMA_POINTS);
    bind_set_doubles(L, "gamma", found.gamma, HALO_GAMMA_POINTS);
    return 1;
}

static int pair_distribution(lua_State *L) {
    call c;
    halo_error err;
    begin(L, &c);
    halo_distances p = {.held_dmax = bind_number_or(L, OPTIONS, "dmax", NAN), .curve = c.curve};
    conclude(L, &c, halo_distances_find(&c.data, &p, &err), &err, 0, c.data.count);
    set_estimate(L, "dmax", p.dmax);
    set_estimate(L, "rg", p.rg);
    set_estimate(L, "I0", p.I0);
    set_background(L, &c, p.background);
    bind_set_doubles(L, "r", p.r, p.count);
    bind_set_doubles(L, "p", p.p, p.count);
    bind_set_doubles(L, "dp", p.dp, p.count);
    bind_set_number(L, "freedom", p.freedom);
    bind_set_number(L, "surprise", p.surprise);
    return 1;
}

static int size_distribution(lua_State *L) {
    call c;
    halo_error err;
    begin(L, &c);
    halo_sizes s = {.curve = c.curve};
    bind_option(L, OPTIONS, "curves");
    s.curves = bind_column(L, -1, "curves", HALO_SIZE_BINS * c.data.count);
    bind_option(L, OPTIONS, "sizes");
    s.sizes = bind_column(L, -1, "sizes", HALO_SIZE_BINS);
    conclude(L, &c, halo_sizes_find(&c.data, &s, &err), &err, 0, c.data.count);
    set_estimate(L, "volfraction", s.volfraction);
    set_estimate(L, "volume_mean", s.volume_mean);
    set_background(L, &c, s.background);
    bind_set_doubles(L, "volume", s.volume, HALO_SIZE_BINS);
    bind_set_doubles(L, "dvolume", s.dvolume, HALO_SIZE_BINS);
    bind_set_number(L, "freedom", s.freedom);
    return 1;
}

void bind_open_analysis(lua_State *L) {
    static const luaL_Reg functions[] = {{"guinier", guinier},
                                         {"porod", porod},
                                         {"invariant", invariant},
                                         {"pair_distribution", pair_distribution},
                                         {"size_distribution", size_distribution},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    bind_set_integer(L, "size_bins", HALO_SIZE_BINS);
}
