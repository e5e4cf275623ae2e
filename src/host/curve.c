/* Curves: Lua makes the model and the grid, and from then on they are the program's alone. */
#include <string.h>

#include "bind/sas/sas.h"
#include "core/util.h"
#include "host/internal.h"
#include "sas/engine/parts.h"
#include "sas/engine/workspace.h"

struct halo_curve {
    halo_host *host;
    halo_model *model;
    halo_grid *grid;
    double cutoff;
    bool busy; /* a model's own function is running */
    halo_pars pars;
    void *memory;   /* of pars */
    double **lists; /* which pars borrows, by setting */
};

typedef struct {
    halo_curve *curve;
    const char *model;
    halo_value grid, options;
} request;

/* Pops an object of that class, which Lua then no longer owns. */
static void *detach(lua_State *L, const bind_class *class) {
    void *object = bind_check(L, -1, class);
    *(void **)lua_touserdata(L, -1) = NULL;
    lua_pop(L, 1);
    return object;
}

static void push_function(lua_State *L, const char *module, const char *name) {
    host_require(L, module);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
}

static int make_grid(lua_State *L) {
    const request *r = lua_touserdata(L, 1);
    push_function(L, "halo.core", "grid");
    host_push(L, &r->grid, "the grid");
    lua_call(L, 1, 1);
    halo_grid_free(r->curve->grid);
    r->curve->grid = detach(L, &bind_grid_class);
    return 0;
}

static int make(lua_State *L) {
    const request *r = lua_touserdata(L, 1);
    make_grid(L);
    push_function(L, "halo.model.catalogue", "model");
    lua_pushstring(L, r->model);
    host_push(L, &r->options, "the options");
    if (bind_option(L, -1, "cutoff")) {
        r->curve->cutoff = bind_number(L, -1, "cutoff");
        lua_pushnil(L);
        lua_setfield(L, -3, "cutoff");
    }
    lua_pop(L, 1);
    lua_call(L, 2, 1);
    bind_placed_model(L, lua_gettop(L));
    r->curve->model = detach(L, &bind_model_class);
    return 0;
}

static halo_status fill(request *r, halo_error *err) {
    halo_curve *curve = r->curve;
    TRY(host_protect(curve->host, make, r, 0, HALO_EINVAL, err));
    curve->memory = malloc(halo_pars_bytes(curve->model));
    curve->lists = calloc(curve->model->setting_count, sizeof *curve->lists);
    if (!curve->memory || !curve->lists)
        return halo_fail_memory(err);
    curve->pars = halo_pars_init(curve->model, curve->memory);
    return HALO_OK;
}

halo_status halo_curve_new(halo_host *host, const char *model, halo_value grid, halo_value options,
                           halo_curve **out, halo_error *err) {
    if (!(*out = calloc(1, sizeof **out)))
        return halo_fail_memory(err);
    (*out)->host = host;
    halo_status status = fill(&(request){*out, model, grid, options}, err);
    if (status != HALO_OK) {
        halo_curve_free(*out);
        *out = NULL;
    }
    return status;
}

void halo_curve_free(halo_curve *curve) {
    if (!curve)
        return;
    for (size_t i = 0; curve->lists && i < curve->model->setting_count; i++)
        free(curve->lists[i]);
    free(curve->lists);
    free(curve->memory);
    halo_model_close(curve->model);
    halo_grid_free(curve->grid);
    free(curve);
}

static halo_status check_idle(const halo_curve *curve, halo_error *err) {
    return curve->busy ? halo_fail(err, HALO_EINVAL, "the curve is in use by its own model")
                       : HALO_OK;
}

void halo_curve_reset(halo_curve *curve) {
    curve->pars = halo_pars_init(curve->model, curve->memory);
}

halo_status halo_curve_set_grid(halo_curve *curve, halo_value grid, halo_error *err) {
    TRY(check_idle(curve, err));
    return host_protect(curve->host, make_grid, &(request){.curve = curve, .grid = grid}, 0,
                        HALO_EINVAL, err);
}

static halo_status set_list(halo_curve *curve, const halo_setting *setting, const halo_value *value,
                            halo_error *err) {
    double *copy = calloc(MAX(value->count, 1), sizeof *copy);
    if (!copy)
        return halo_fail_memory(err);
    halo_dtype_convert(HALO_F64, copy, HALO_F64, value->data, value->count);
    halo_status status =
        halo_pars_set_list(&curve->pars, setting, (halo_list){copy, value->count}, err);
    double **kept = &curve->lists[setting - curve->model->settings];
    free(status == HALO_OK ? *kept : copy);
    if (status == HALO_OK)
        *kept = copy;
    return status;
}

halo_status halo_curve_set(halo_curve *curve, const char *name, halo_value value, halo_error *err) {
    const halo_setting *setting;
    TRY(check_idle(curve, err));
    TRY(halo_model_setting(curve->model, name ? name : "", &setting, err));
    if (value.type == HALO_NUMBER)
        return halo_pars_set_number(curve->model, &curve->pars, setting, value.number, err);
    if (value.type == HALO_STRING) {
        char text[128] = "";
        memcpy(text, value.text, MIN(value.count, sizeof text - 1));
        return halo_pars_set_text(&curve->pars, setting, text, err);
    }
    if (value.type == HALO_ARRAY && value.data && value.dtype && strcmp(value.dtype, "f64") == 0)
        return set_list(curve, setting, &value, err);
    return halo_fail(err, HALO_EINVAL,
                     "%s is of another type; expected a number, a string or doubles", name);
}

static void pass_warning(void *user, const char *message) { lua_warning(user, message, 0); }

static void pass_notice(void *user, const char *message) { host_notice(user, message); }

/* With no square, values are to be the intensities. */
typedef struct {
    double *values, *square;
    size_t count;
    unsigned radius_mode;
    halo_volumes *volumes;
} wanted;

static halo_status evaluate(halo_curve *curve, const wanted *w, halo_error *err) {
    halo_task task = {.warn = pass_warning,
                      .notice = pass_notice,
                      .cancel = &curve->host->state->cancel,
                      .user = curve->host->main};
    halo_eval_options options = {.cutoff = curve->cutoff, .task = &task};
    halo_job job = {.grid = curve->grid, .pars = &curve->pars, .radius_mode = w->radius_mode};
    halo_buffer *result;
    halo_error refusal;
    TRY(halo_task_step(&task, 0, 1, err));
    if (w->square)
        return halo_model_moments(curve->model, job, &options, w->values, w->square, w->volumes,
                                  err);
    TRY(halo_model_eval(curve->model, &job, 1, &options, &(halo_multiple){0}, &result, &refusal,
                        err));
    halo_status status = job.status == HALO_OK
                             ? halo_buffer_get(result, 0, curve->grid->count, w->values, err)
                             : halo_fail(err, job.status, "%s", refusal.message);
    halo_buffer_free(result);
    return status;
}

static halo_status compute(halo_curve *curve, const wanted *w, halo_error *err) {
    TRY(check_idle(curve, err));
    if (w->count != curve->grid->count)
        return halo_fail(err, HALO_EINVAL, "count is %zu; expected %zu, the points of the grid",
                         w->count, curve->grid->count);
    host_enter(curve->host);
    bool caught = host_catch_sigint(curve->host);
    curve->busy = true;
    halo_status status = evaluate(curve, w, err);
    curve->busy = false;
    if (caught)
        host_release_sigint();
    host_leave(curve->host);
    return status;
}

halo_status halo_curve_eval(halo_curve *curve, double *values, size_t count, halo_error *err) {
    wanted w = {.count = count};
    w.values = values;
    return compute(curve, &w, err);
}

halo_status halo_curve_moments(halo_curve *curve, unsigned radius_mode, double *mean,
                               double *square, size_t count, halo_volumes *volumes,
                               halo_error *err) {
    wanted w = {.count = count, .radius_mode = radius_mode, .volumes = volumes};
    w.values = mean;
    if (!(w.square = square))
        return halo_fail(err, HALO_EINVAL, "square is NULL; expected room for %zu values", count);
    return compute(curve, &w, err);
}
