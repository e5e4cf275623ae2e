/* Single scattering stays as the engine gives it, and only the higher orders are transformed. Their
 * nodes are raised a level at a time, until two levels agree. */
#include "sas/multiple/multiple.h"

#include <math.h>

#include "core/text.h"
#include "core/util.h"
#include "sas/engine/pass.h"
#include "sas/engine/pointwise.h"
#include "sas/grid/multiple_memo.h"
#include "sas/grid/window.h"
#include "sas/multiple/plane.h"

enum { MOST_LEVELS = 15 }; /* as for SESANS */

/* Of q times the extent. Beyond it, not even a sphere's transforms fit in their weights. */
enum { MOST_PHASE = 1 << 15 };

halo_status halo_multiple_check(const halo_multiple *multiple, const halo_grid *grid,
                                halo_error *err) {
    if (!(multiple->probability >= 0 && multiple->probability < 1))
        return halo_fail(err, HALO_EINVAL,
                         "the probability of multiple_scattering is %g; expected 0 <= p < 1",
                         halo_shown(multiple->probability));
    if (multiple->probability == 0)
        return HALO_OK;
    if (!(multiple->coverage > 0 && multiple->coverage <= 1))
        return halo_fail(err, HALO_EINVAL, "coverage is %g; expected 0 < coverage <= 1",
                         halo_shown(multiple->coverage));
    if (!(multiple->q_limit > 0 && (multiple->q_limit < 1e6 || isinf(multiple->q_limit))))
        return halo_fail(err, HALO_EINVAL, "q_limit is %g; expected it above 0 and under 1e6",
                         halo_shown(multiple->q_limit));
    if (!grid)
        return HALO_OK;
    if (halo_grid_is_sector(grid))
        return halo_fail(err, HALO_EINVAL,
                         "multiple_scattering is not for a sector; expected a curve or a pattern");
    if (grid->sesans)
        return halo_fail(err, HALO_EINVAL,
                         "multiple_scattering needs a grid in q; SESANS, which is a logarithm of "
                         "the polarisation, holds it already");
    if (multiple->q_limit <= grid->q_max)
        return halo_fail(err, HALO_EINVAL,
                         "q_limit is %g; expected it above the grid's largest q, %g",
                         halo_shown(multiple->q_limit), grid->q_max);
    return HALO_OK;
}

/* Rounding may keep the sum below a coverage of 1. */
unsigned halo_multiple_orders(const halo_multiple *multiple) {
    double mean = -log1p(-multiple->probability);
    if (mean == 0)
        return 1;
    double share = mean / expm1(mean), covered = share;
    unsigned orders = 1;
    while (covered < multiple->coverage && (orders < mean || share > 1e-16)) {
        share *= mean / ++orders;
        covered += share;
    }
    return orders;
}

static double highest_q(const halo_grid *grid) {
    double q = grid->q_max;
    for (size_t i = 0; i < grid->count && grid->smeared && !grid->planar; i++) {
        halo_q_window window = halo_window_at(grid, i);
        q = fmax(q, window.edges[window.edge_count - 1]);
    }
    return q;
}

halo_status halo_multiple_admit(halo_model *model, halo_job *job, const halo_eval_options *options,
                                const halo_multiple *multiple, halo_error *refusal,
                                halo_error *err) {
    if (!job->pinned)
        job->nodes = (halo_nodes){0};
    TRY(halo_model_pass(model, job, 1, options, NULL, refusal, err));
    double extent = halo_power_of_two_above(halo_job_extents(model, job).most);
    double q = isinf(multiple->q_limit) ? 0 : multiple->q_limit;
    q = fmax(q, highest_q(job->grid));
    if (job->status == HALO_OK && q * extent > MOST_PHASE)
        job->status = halo_fail(refusal, HALO_ERANGE,
                                "the multiple scattering of %s reaches q = %g, for a particle of "
                                "up to %g Ang; expected a product of at most %d",
                                model->expression, q, extent, MOST_PHASE);
    return HALO_OK;
}

typedef struct {
    halo_sampling sampling;
    double *added; /* NULL until the level is convolved */
} level;

typedef struct {
    halo_plane plane;
    bool isotropic;
    level coarse, fine;
    bool total_converged;
} refiner;

static void forget(level *l) {
    free(l->sampling.values);
    free(l->added);
}

static halo_status convolve(const refiner *r, level *l, halo_error *err) {
    if (l->added)
        return HALO_OK;
    if (!(l->added = calloc(r->plane.job->grid->count, sizeof *l->added)))
        return halo_fail_memory(err);
    if (l->sampling.total == 0)
        return HALO_OK;
    return (r->isotropic ? halo_radial_convolve : halo_lattice_convolve)(&r->plane, &l->sampling,
                                                                         l->added, err);
}

/* If the two levels agree, adds the finer to the curve, but where it is mere rounding. */
static bool settle(const refiner *r, double *curve) {
    const halo_plane *p = &r->plane;
    const halo_grid *grid = p->job->grid;
    double background = halo_job_background(p->job), *added = r->fine.added;
    for (size_t i = 0; i < grid->count; i++) {
        double noise = halo_plane_noise(p, &r->fine.sampling, halo_grid_length(grid, i));
        if (!(fabs(added[i] - r->coarse.added[i]) <=
              p->fineness.tolerance * fabs(curve[i] - background + added[i]) + noise))
            return false;
    }
    for (size_t i = 0; i < grid->count; i++)
        if (fabs(added[i]) > halo_plane_noise(p, &r->fine.sampling, halo_grid_length(grid, i)))
            curve[i] += added[i];
    return true;
}

/* T costs least, and shows a divergence, so nothing is transformed until it has converged. */
static halo_status converge(refiner *r, double *curve, halo_error *err) {
    TRY(halo_plane_survey(&r->plane, err));
    for (unsigned turns = 0; turns < MOST_LEVELS; turns++) {
        forget(&r->coarse);
        r->coarse = r->fine;
        r->fine = (level){.sampling.level = turns};
        TRY((r->isotropic ? halo_radial_sample : halo_lattice_sample)(&r->plane, &r->fine.sampling,
                                                                      err));
        double total = r->fine.sampling.total, change = fabs(total - r->coarse.sampling.total);
        if (turns == 0 || !(change <= r->plane.fineness.tolerance * fabs(total)))
            continue;
        r->total_converged = true;
        TRY(convolve(r, &r->coarse, err));
        TRY(convolve(r, &r->fine, err));
        if (settle(r, curve))
            return HALO_OK;
    }
    return HALO_ERANGE;
}

static halo_status give_up(const refiner *r, halo_error *refusal) {
    const halo_plane *p = &r->plane;
    if (r->fine.sampling.level < 2 && !r->total_converged)
        return halo_fail(refusal, HALO_ERANGE,
                         "the multiple scattering of %s to q = %g needs too many nodes for a "
                         "particle of about %g Ang; expected a smaller range of q",
                         p->model->expression, fmax(p->q_max, p->q_limit), p->extent);
    bool tail = !r->total_converged && p->q_limit == 0;
    return halo_fail(refusal, HALO_ENUMERIC, "%s %s does not converge to %g; expected %s",
                     tail ? "for multiple_scattering, the integral over the plane of"
                          : "the multiple scattering of",
                     p->model->expression, p->fineness.tolerance,
                     !tail ? "a larger tolerance, a smaller range of q, or a curve that rises more "
                             "slowly than q^-2 at 0"
                     : r->isotropic
                         ? "a q_limit, a larger tolerance, or a curve that falls faster than q^-2 "
                           "at high q and rises more slowly at 0"
                         : "a q_limit, which most oriented particles need, or a larger tolerance");
}

halo_status halo_multiple_add(halo_model *model, halo_job *job, const halo_eval_options *options,
                              const halo_multiple *multiple, double *curve, halo_error *refusal,
                              halo_error *err) {
    refiner r = {.plane = {.model = model,
                           .job = job,
                           .options = *options,
                           .mean = -log1p(-multiple->probability),
                           .orders = halo_multiple_orders(multiple),
                           .q_limit = isinf(multiple->q_limit) ? 0 : multiple->q_limit},
                 .isotropic = halo_pattern_is_isotropic(model, job)};
    halo_memos_tidy(job->grid);
    halo_status status = converge(&r, curve, refusal);
    forget(&r.coarse);
    forget(&r.fine);
    if (status != HALO_OK && status != HALO_ERANGE && status != HALO_ENUMERIC)
        return halo_fail(err, status, "%s", refusal->message);
    job->status = status == HALO_ERANGE ? give_up(&r, refusal) : status;
    return HALO_OK;
}
