/* Debye sums, molecules, mixtures and poses. lua/types/atoms.lua describes these functions. */
#include <string.h>

#include "bind/array/buffer.h"
#include "bind/sas/definition.h"
#include "bind/util/atoms.h"
#include "core/text.h"
#include "core/threads.h"
#include "core/util.h"
#include "sas/atoms/mixture.h"
#include "sas/atoms/poses.h"

static const bind_class molecule_class, mixture_class;

/* Of the options tolerance, device and method. */
static halo_sum_options sum_options(lua_State *L, int options, const halo_task *task) {
    halo_sum_options o = {.tolerance = bind_number_or(L, options, "tolerance", 1e-6), .task = task};
    if (!(o.tolerance >= 1e-12 && o.tolerance <= 0.1))
        bind_raise(L, "tolerance is %g; expected 1e-12 to 0.1", halo_shown(o.tolerance));
    if (bind_option(L, options, "device") &&
        !(o.on_host = lua_type(L, -1) == LUA_TSTRING && strcmp(lua_tostring(L, -1), "cpu") == 0))
        o.device = bind_push_device(L, lua_gettop(L), HALO_F64);
    if (bind_option(L, options, "method"))
        o.method = bind_choice(
            L, -1, "method", (const char *const[]){"cheapest", "pairs", "lattice", "device", NULL});
    return o;
}

static halo_list finite_list(lua_State *L, int index, const char *what, double least, double most) {
    halo_list list = bind_list(L, index, what);
    for (size_t i = 0; i < list.count; i++)
        if (!(list.values[i] >= least && list.values[i] <= most))
            bind_raise(L, "%s has the value %g; expected finite ones, from %g to %g", what,
                       halo_shown(list.values[i]), least, most);
    return list;
}

static halo_status sum_points(const halo_weighted_point *list, size_t count, halo_list q,
                              const halo_sum_options *options, double *out, halo_error *err) {
    halo_cloud points;
    TRY(halo_cloud_init(&points, list, count, err));
    halo_status status = halo_debye(&points, q, options, out, err);
    free(points.at[0]);
    return status;
}

/* core.debye(points, weights, q, options) */
static int debye(lua_State *L) {
    enum { POINTS = 1, WEIGHTS, Q, OPTIONS };
    lua_settop(L, OPTIONS);
    const halo_buffer *given = bind_test(L, POINTS, &bind_buffer_class);
    if (!given) {
        given = bind_push_values(L, POINTS, HALO_F64, "points");
        lua_replace(L, POINTS);
    }
    size_t count = given->shape.size[0];
    if (given->shape.axes != 2 || given->shape.size[1] != 3 || count < 1 ||
        count > HALO_MOST_SUMMED)
        bind_raise(L, "points has %zu values in %zu rows; expected 1 to %d rows of x, y and z",
                   given->count, count, HALO_MOST_SUMMED);
    halo_list at = finite_list(L, POINTS, "points", -1e100, 1e100),
              q = finite_list(L, Q, "q", 0, 1e100), weights = {0};
    if (!lua_isnil(L, WEIGHTS) &&
        (weights = finite_list(L, WEIGHTS, "weights", -1e100, 1e100)).count != count)
        bind_raise(L, "weights has %zu values; expected %zu, one for each point", weights.count,
                   count);
    halo_weighted_point *list = bind_scratch(L, count, sizeof *list);
    for (size_t i = 0; i < count; i++)
        list[i] =
            (halo_weighted_point){{at.values[3 * i], at.values[3 * i + 1], at.values[3 * i + 2]},
                                  weights.values ? weights.values[i] : 1,
                                  0};
    halo_task task = {.cancel = &bind_state_of(L)->cancel};
    halo_sum_options options = sum_options(L, OPTIONS, &task);
    double *out = bind_push_array(L, HALO_F64, *HALO_LIST(q.count));
    CHECKED(L, sum_points(list, count, q, &options, out, &err));
    return 1;
}

/* One molecule in the making. */
typedef struct {
    const halo_atom *atoms;
    size_t count, source;
    bool bare;
    const halo_molecule_options *options;
    halo_molecule **box;
    halo_error why;
} making;

static void make(void *user, size_t k) {
    making *m = (making *)user + k;
    m->why.status = halo_molecule_new(m->atoms, m->count, m->bare, m->options, m->box, &m->why);
}

/* Lists the molecules of the atoms at index 1, and returns how many they are. */
static size_t list_molecules(lua_State *L, bool each_model, making *out) {
    size_t count = 0;
    for (size_t k = 1; k <= lua_rawlen(L, 1); k++, lua_pop(L, 1)) {
        lua_rawgeti(L, 1, (lua_Integer)k);
        const halo_structure *s = bind_check(L, -1, &bind_atoms_class);
        for (size_t first = 0, end = 0; first < s->count; first = end, count++) {
            while (end < s->count && (!each_model || s->atoms[end].model == s->atoms[first].model))
                end++;
            if (out)
                out[count] = (making){
                    .atoms = s->atoms + first, .count = end - first, .source = k, .bare = s->bare};
        }
    }
    return count;
}

static void set_names(lua_State *L, const char *key, const halo_names *names) {
    if (names->count == 0)
        return;
    lua_pushfstring(L, "%s%s", names->text, names->count > 6 ? " and more" : "");
    lua_setfield(L, -2, key);
}

static void describe(lua_State *L, const making *made) {
    const halo_molecule *m = *made->box;
    bind_set_integer(L, "source", made->source);
    lua_pushinteger(L, made->atoms->model);
    lua_setfield(L, -2, "model");
    bind_set_flag(L, "bare", made->bare);
    bind_set_integer(L, "atoms", m->atoms);
    bind_set_number(L, "electrons", m->electrons);
    bind_set_number(L, "volume", m->volume);
    set_names(L, "unknown_residues", &m->found.residues);
    set_names(L, "unknown_elements", &m->found.elements);
    set_names(L, "gaps", &m->found.gaps);
    set_names(L, "incomplete", &m->found.incomplete);
    bind_set_integer(L, "coincident", m->found.coincident);
    bind_set_integer(L, "deuterium", m->found.deuterium);
    bind_set_integer(L, "linked", m->found.linked);
    lua_newtable(L);
    for (size_t k = 0; k < m->points.kinds; k++)
        if (m->kinds[k].group.element)
            bind_set_flag(L, m->kinds[k].group.element->symbol, true);
    lua_setfield(L, -2, "elements");
}

/* core.molecules(list of atoms, their names, options) */
static int molecules(lua_State *L) {
    enum { NAMES = 2, OPTIONS };
    lua_settop(L, OPTIONS);
    halo_task task = {.cancel = &bind_state_of(L)->cancel};
    halo_molecule_options options = {
        bind_flag(L, OPTIONS, "neutron"), bind_flag(L, OPTIONS, "hetero"),
        bind_flag(L, OPTIONS, "waters"), NULL, sum_options(L, OPTIONS, &task)};
    lua_getfield(L, OPTIONS, "elements");
    options.elements = (halo_scatterer *)bind_column(L, lua_gettop(L), "elements",
                                                     (HALO_ELEMENTS + 1) * sizeof(halo_scatterer) /
                                                         sizeof(double));
    bool each_model = bind_flag(L, OPTIONS, "each_model");
    size_t count = list_molecules(L, each_model, NULL);
    if (count > HALO_MOST_MIXED)
        bind_throw(L, HALO_ERANGE, "there are %zu structures; expected at most %d", count,
                   HALO_MOST_MIXED);
    making *made = bind_scratch(L, count, sizeof *made);
    list_molecules(L, each_model, made);
    lua_newtable(L);
    for (size_t k = 0; k < count; k++) {
        lua_newtable(L);
        made[k].options = &options;
        made[k].box = (halo_molecule **)bind_new(L, &molecule_class);
        lua_setfield(L, -2, "object");
        bind_append(L);
    }
    halo_threads_for(count, make, made, true);
    for (size_t k = 0; k < count; k++, lua_pop(L, 1)) {
        if (made[k].why.status != HALO_OK) {
            lua_rawgeti(L, NAMES, (lua_Integer)made[k].source);
            bind_throw(L, made[k].why.status, "%s: %s", lua_tostring(L, -1), made[k].why.message);
        }
        (*made[k].box)->options.device =
            options.sum.device ? halo_device_retain(options.sum.device) : NULL;
        bind_charge(L, sizeof(halo_molecule) + 32 * (*made[k].box)->points.count);
        lua_rawgeti(L, -1, (lua_Integer)k + 1);
        describe(L, &made[k]);
    }
    return 1;
}

void bind_pop_molecule(lua_State *L, halo_definition *def) {
    def->hosted = halo_molecule_member(bind_check(L, -1, &molecule_class));
    lua_pop(L, 1);
}

static const double *solvent_at(lua_State *L, int index) {
    return bind_column(L, index, "the solvent's values", 5);
}

/* core.score_poses(fixed, moving, poses, options) */
static int score_poses(lua_State *L) {
    enum { FIXED = 1, MOVING, POSES, OPTIONS };
    lua_settop(L, OPTIONS);
    const halo_buffer *poses = bind_buffer(L, POSES, "the poses");
    if (halo_buffer_device(poses) || poses->type != HALO_F64)
        bind_expected(L, POSES, "the poses", "rows of f64, on the host");
    halo_pose_request r = {bind_check(L, FIXED, &molecule_class),
                           bind_check(L, MOVING, &molecule_class), .poses = halo_buffer_host(poses),
                           .count = halo_buffer_bytes(poses) / sizeof(halo_pose)};
    lua_getfield(L, OPTIONS, "solvent");
    r.parameters = solvent_at(L, lua_gettop(L));
    lua_getfield(L, OPTIONS, "pivot");
    r.pivot = bind_column(L, lua_gettop(L), "the pivot", 3);
    lua_getfield(L, OPTIONS, "data");
    r.data = bind_push_data(L, lua_gettop(L));
    r.device = bind_option(L, OPTIONS, "device") ? bind_check(L, -1, &bind_device_class) : NULL;
    size_t keep = MIN(bind_count_field(L, OPTIONS, "keep"), r.count),
           *best = bind_scratch(L, keep + 1, sizeof *best);
    double *chi2 = bind_push_array(L, HALO_F64, *HALO_LIST(r.count));
    int scores = lua_gettop(L);
    bind_task task;
    halo_error err;
    bind_task_begin(L, OPTIONS, &task);
    r.task = &task.task;
    bind_task_end(&task, halo_poses_score(&r, chi2, &err), &err);
    for (size_t p = 0; p < r.count; p++) {
        size_t place = MIN(p, keep);
        for (; place > 0 && chi2[p] < chi2[best[place - 1]]; place--)
            best[place] = best[place - 1];
        best[place] = p;
    }
    lua_newtable(L);
    for (size_t k = 0; k < keep; k++) {
        lua_pushinteger(L, (lua_Integer)best[k] + 1);
        bind_append(L);
    }
    lua_pushvalue(L, scores);
    return 2;
}

/* core.mixture(molecules, data, options) */
static int new_mixture(lua_State *L) {
    lua_settop(L, 3);
    size_t count = lua_rawlen(L, 1);
    halo_molecule **list = bind_scratch(L, MAX(count, 1), sizeof(halo_molecule *));
    for (size_t k = 0; k < MAX(count, 1); k++, lua_pop(L, 1)) {
        lua_rawgeti(L, 1, (lua_Integer)k + 1);
        list[k] = bind_check(L, -1, &molecule_class);
    }
    const halo_data *data = bind_push_data(L, 2);
    halo_mixer **box = (halo_mixer **)bind_new(L, &mixture_class);
    int made = lua_gettop(L);
    bind_task task;
    halo_error err;
    bind_task_begin(L, 3, &task);
    bind_task_end(&task, halo_mixer_new(list, count, data, &task.task, box, &err), &err);
    lua_pushvalue(L, made);
    return 1;
}

/* mixture:solve(solvent, chosen) */
static int solve(lua_State *L) {
    halo_mixer *mix = bind_check(L, 1, &mixture_class);
    const double *solvent = solvent_at(L, 2);
    halo_list given = finite_list(L, 3, "the chosen", 1, (double)halo_mixer_count(mix));
    size_t count = MIN(given.count, halo_mixer_count(mix)),
           *chosen = bind_scratch(L, count, sizeof *chosen);
    for (size_t k = 0; k < count; k++)
        chosen[k] = (size_t)given.values[k] - 1;
    double *residuals = bind_push_array(L, HALO_F64, *HALO_LIST(halo_mixer_points(mix)));
    double *amounts = bind_push_array(L, HALO_F64, *HALO_LIST(count));
    lua_pushnumber(L, halo_mixer_solve(mix, solvent, chosen, count, amounts, residuals));
    return 3;
}

/* mixture:subsets(solvent, states, count) */
static int subsets(lua_State *L) {
    halo_mixer *mix = bind_check(L, 1, &mixture_class);
    const double *solvent = solvent_at(L, 2);
    size_t states = MIN(bind_count(L, 3, "states"), HALO_MOST_STATES),
           count = MAX(bind_count(L, 4, "the count"), 1);
    halo_subset *found = bind_scratch(L, count, sizeof *found);
    CHECKED(L, halo_mixer_subsets(mix, solvent, states,
                                  &(halo_task){.cancel = &bind_state_of(L)->cancel}, found, &count,
                                  &err));
    lua_newtable(L);
    for (const halo_subset *s = found; s < found + count; s++) {
        lua_newtable(L);
        for (size_t k = 0; k < s->count; k++) {
            lua_pushinteger(L, (lua_Integer)s->members[k] + 1);
            bind_append(L);
        }
        bind_append(L);
    }
    return 1;
}

static void release_molecule(void *object) { halo_molecule_release(object); }

static void release_mixture(void *object) { halo_mixer_free(object); }

static const luaL_Reg mixture_methods[] = {{"solve", solve}, {"subsets", subsets}, {NULL, NULL}};

static const bind_class molecule_class = {.name = "halo.Scatterers", .release = release_molecule};
static const bind_class mixture_class = {
    .name = "halo.Mixer", .release = release_mixture, .methods = mixture_methods};

void bind_open_molecules(lua_State *L) {
    static const luaL_Reg functions[] = {{"debye", debye},
                                         {"molecules", molecules},
                                         {"mixture", new_mixture},
                                         {"score_poses", score_poses},
                                         {NULL, NULL}};
    bind_register(L, &molecule_class);
    bind_register(L, &mixture_class);
    luaL_setfuncs(L, functions, 0);
    const char *symbols[HALO_ELEMENTS + 1];
    for (size_t z = 0; z <= HALO_ELEMENTS; z++)
        symbols[z] = halo_elements[z].symbol;
    bind_set_names(L, "element_symbols", symbols, COUNT_OF(symbols));
}
