#include "bloch/refine.h"

#include <math.h>
#include <string.h>

#include "core/util.h"

enum { PROBES = 8 };

/* A parameter is factor times one of the unknowns; or it is held, if factor is 0. */
typedef struct {
    size_t unknown;
    double factor;
} tie;

typedef struct {
    const halo_refinement *refinement;
    halo_bloch_objective objective;
    halo_task quiet; /* can cancel an evaluation, whose own progress is not the search's */
    size_t size, unknowns;
    tie *ties;
    double *p, *by_p, *x, *by_x; /* one block; each has room for size */
} search;

static void tie_factors(search *s) {
    halo_constraint constraint = s->refinement->constraint;
    for (size_t j = 0; j < halo_block_size(&s->objective, BLOCK_UG) / 2; j++) {
        size_t mate = constraint == CONSTRAIN_NONE ? 0 : s->objective.mates[j];
        tie *re = &s->ties[2 * j], *im = re + 1;
        bool real = constraint == CONSTRAIN_REAL || mate == j + 1;
        if (real)
            s->p[2 * j + 1] = 0;
        if (mate && mate - 1 < j) {
            const tie *other = &s->ties[2 * (mate - 1)];
            *re = other[0];
            *im = (tie){other[1].unknown, -other[1].factor};
        } else {
            *re = (tie){s->unknowns++, 1};
            *im = real ? (tie){0, 0} : (tie){s->unknowns++, 1};
        }
    }
}

static void search_free(search *s) {
    free(s->ties);
    free(s->p);
}

/* The caller frees *s, also after a failure. */
static halo_status search_init(search *s, const halo_refinement *r, const halo_task *task,
                               const double *p, halo_error *err) {
    size_t size = r->objective.first[BLOCKS];
    *s = (search){.refinement = r,
                  .objective = r->objective,
                  .quiet = {.cancel = task ? task->cancel : NULL},
                  .size = size,
                  .ties = calloc(size, sizeof *s->ties),
                  .p = calloc(4 * size, sizeof *s->p)};
    if (!s->ties || !s->p)
        return halo_fail_memory(err);
    s->by_p = s->p + size;
    s->x = s->p + 2 * size;
    s->by_x = s->p + 3 * size;
    memcpy(s->p, p, size * sizeof *p);
    if (!r->fixed[BLOCK_UG])
        tie_factors(s);
    for (int block = BLOCK_UG + 1; block < BLOCKS; block++)
        for (size_t i = r->objective.first[block]; i < r->objective.first[block + 1]; i++)
            s->ties[i] = r->fixed[block] ? (tie){0, 0} : (tie){s->unknowns++, 1};
    return HALO_OK;
}

static void expand(search *s, const double *x) {
    for (size_t i = 0; i < s->size; i++)
        if (s->ties[i].factor != 0)
            s->p[i] = s->ties[i].factor * x[s->ties[i].unknown];
}

/* The transpose of expand. */
static void gather(const search *s, const double *by_p, double *by_x) {
    memset(by_x, 0, s->unknowns * sizeof *by_x);
    for (size_t i = 0; i < s->size; i++)
        by_x[s->ties[i].unknown] += s->ties[i].factor * by_p[i];
}

/* Sets x, and then p, to the nearest point that keeps the ties. */
static void project(search *s) {
    memset(s->by_x, 0, s->unknowns * sizeof *s->by_x);
    for (size_t i = 0; i < s->size; i++)
        s->by_x[s->ties[i].unknown] += s->ties[i].factor * s->ties[i].factor;
    gather(s, s->p, s->x);
    for (size_t v = 0; v < s->unknowns; v++)
        s->x[v] /= s->by_x[v];
    expand(s, s->x);
}

static halo_status evaluate(void *user, const double *x, double *value, double *gradient,
                            halo_error *err) {
    search *s = user;
    halo_cost found;
    expand(s, x);
    TRY(halo_objective_eval(&s->objective, s->p, halo_refinement_wants(s->refinement), &s->quiet,
                            &found, s->by_p, err));
    gather(s, s->by_p, gradient);
    *value = found.objective;
    return HALO_OK;
}

static double weight_of(const halo_bloch_objective *o, const halo_tilt *tilt, size_t r) {
    double weight = tilt->weights ? fabs(tilt->weights[r]) : 1;
    if (o->settings.has_zigmoid)
        weight /= 1 + exp(4 * M_PI * o->settings.zigmoid * tilt->observed[r]);
    return weight;
}

/* Against data that differ from the model by random signs z, and under the roots of the weights,
 * the gradient is 2 J'z. The mean of its square is 4 times the diagonal of J'J. */
static halo_status probe(search *s, halo_tilt *tilts, double *room, double *sums, halo_error *err) {
    const halo_bloch_objective *real = &s->refinement->objective;
    const halo_pattern_info *info = halo_pattern_about(real->pattern);
    size_t beams = info->first[info->count];
    double *model = room, *observed = room + beams, *weights = room + 2 * beams, floor = 0, value;
    halo_crystal_state state = halo_objective_state(real, s->p, s->by_p);
    TRY(halo_pattern_intensities(real->pattern, &state, HALO_ALL_TILTS, &s->quiet, model, err));
    for (size_t k = 0; k < info->count; k++) {
        tilts[k] = info->tilts[k];
        tilts[k].observed = observed + info->first[k];
        tilts[k].weights = weights + info->first[k];
        for (size_t r = 0, i = info->first[k]; r < tilts[k].beams; r++, i++) {
            weights[i] = sqrt(weight_of(real, &info->tilts[k], r));
            floor = fmin(floor, model[i] *= state.scale);
        }
    }
    halo_bloch_objective *o = &s->objective;
    o->ridge = o->kinematic = o->friedel = 0;
    o->settings.has_zigmoid = false;
    s->p[o->first[BLOCK_OFFSET]] = 1 - floor; /* so that no observation is negative */
    project(s);
    unsigned short stream[3] = {1, 2, 3};
    for (int n = 0; n < PROBES; n++) {
        for (size_t i = 0; i < beams; i++)
            observed[i] = model[i] - floor + (jrand48(stream) < 0 ? 0 : 2);
        TRY(halo_pattern_new(info->dev, info->precision, tilts, info->count, info->factors,
                             &o->pattern, err));
        halo_status status = evaluate(s, s->x, &value, s->by_x, err);
        halo_pattern_free(o->pattern);
        TRY(status);
        TRY(halo_task_step(&s->quiet, n + 1, PROBES, err));
        for (size_t i = 0; i < s->size; i++)
            sums[i] += pow(s->ties[i].factor * s->by_x[s->ties[i].unknown], 2) / (4 * PROBES);
    }
    return HALO_OK;
}

halo_status halo_sensitivity(const halo_refinement *refinement, const halo_task *task,
                             const double *p, double *out, halo_evidence *evidence,
                             halo_error *err) {
    const halo_pattern_info *info = halo_pattern_about(refinement->objective.pattern);
    halo_tilt *tilts = calloc(info->count, sizeof *tilts);
    double *room = calloc(info->first[info->count], 3 * sizeof *room);
    search s;
    halo_status status = search_init(&s, refinement, task, p, err);
    memset(out, 0, s.size * sizeof *out);
    if (status == HALO_OK)
        status = tilts && room ? probe(&s, tilts, room, out, err) : halo_fail_memory(err);
    *evidence = (halo_evidence){.unknowns = s.unknowns};
    for (size_t k = 0; k < info->count; k++)
        for (size_t r = 0; r < info->tilts[k].beams; r++)
            evidence->observations += weight_of(&refinement->objective, &info->tilts[k], r) > 0;
    search_free(&s);
    free(tilts);
    free(room);
    return status;
}

/* The objective of a model that is 0 throughout. */
static double size_of_data(const halo_bloch_objective *o) {
    const halo_pattern_info *info = halo_pattern_about(o->pattern);
    double sum = 0;
    for (const halo_tilt *tilt = info->tilts; tilt < info->tilts + info->count; tilt++)
        for (size_t r = 0; r < tilt->beams; r++)
            sum += pow(weight_of(o, tilt, r) * tilt->observed[r], 2);
    return sum;
}

/* Gives each unknown a unit in which its curvature makes about that change in the objective. On
 * measured SrTiO3, a search then takes 67 evaluations where fixed units take 172. */
static halo_status choose_units(search *s, double change, const halo_task *task, halo_error *err) {
    const halo_bloch_objective *o = &s->objective;
    double scale = fmax(fabs(s->p[o->first[BLOCK_SCALE]]), 1);
    double largest[BLOCKS] = {0.1,          10, scale,
                              0.01 * scale, 10, 10}; /* for what has no effect yet */
    double *curvature = s->by_p;
    TRY(halo_sensitivity(s->refinement, task, s->p, curvature, &(halo_evidence){0}, err));
    for (int block = 0; block < BLOCKS; block++) {
        double penalty = block == BLOCK_UG ? 2 * (o->ridge + o->kinematic + o->friedel) : 0;
        for (size_t i = o->first[block]; i < o->first[block + 1]; i++)
            s->ties[i].factor *= fmin(sqrt(change / (curvature[i] + penalty)), largest[block]);
    }
    project(s);
    return HALO_OK;
}

halo_status halo_refine(const halo_refinement *refinement, const halo_task *task, double *p,
                        halo_lbfgs_result *out, halo_error *err) {
    *out = (halo_lbfgs_result){0};
    search s;
    double data = size_of_data(&refinement->objective);
    if (!(data > 0))
        return halo_fail(err, HALO_EINVAL, "every weighted intensity is 0; expected data to fit");
    halo_status status = search_init(&s, refinement, task, p, err);
    if (status == HALO_OK) {
        project(&s);
        status = choose_units(&s, 0.01 * data, task, err);
    }
    if (status == HALO_OK) {
        halo_lbfgs_problem problem = {.n = s.unknowns,
                                      .evaluate = evaluate,
                                      .user = &s,
                                      .most_steps = refinement->most_steps,
                                      .relative = 1e-6,
                                      .absolute = 1e-12 * data};
        status = halo_lbfgs_minimise(&problem, task, s.x, out, err);
        expand(&s, s.x);
    }
    if (s.p)
        memcpy(p, s.p, s.size * sizeof *p);
    search_free(&s);
    return status;
}
