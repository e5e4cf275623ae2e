/* SESANS is linear in I, and the terms of a sum may be a million times apart in size. No one plan
 * can follow the fringes of the largest out to the features of the smallest, so each has its own.
 */
#include "sas/engine/terms.h"

#include <stdlib.h>

#include "core/util.h"
#include "sas/engine/local_monodisperse.h"
#include "sas/engine/pass.h"

static bool is_open_sum(const halo_model *model, const halo_job *job) {
    return job->grid->open_ended && model->term_count > 1;
}

bool halo_job_goes_by_terms(const halo_model *model, const halo_job *job) {
    return is_open_sum(model, job) || halo_local_components(model, job);
}

static halo_status pass_whole(halo_model *model, halo_job *job, const halo_eval_options *options,
                              double *curve, halo_error *refusal, halo_error *err) {
    return halo_local_components(model, job)
               ? halo_local_pass(model, job, options, curve, refusal, err)
               : halo_model_pass_values(model, job, 1, options, curve, refusal, err);
}

/* It keeps to the nodes of the whole job, less all that the other terms asked for. */
static halo_job term_of(const halo_model *model, const halo_job *job, unsigned components) {
    halo_job term = *job;
    term.pinned = true;
    term.summaries = NULL;
    term.omitted |= ~components;
    for (size_t m = 0; m < model->member_count; m++)
        if (!halo_job_uses(model, &term, m))
            term.nodes.extent[m] = term.nodes.typical[m] = 0;
    const halo_features *all = &job->nodes.features;
    term.nodes.features.count = 0;
    for (const halo_feature *f = all->of; f < all->of + all->count; f++)
        if (halo_job_uses(model, &term, f->member))
            term.nodes.features.of[term.nodes.features.count++] = *f;
    return term;
}

static halo_status add_terms(halo_model *model, halo_job *job, const halo_eval_options *options,
                             double *curve, double *own, halo_error *refusal, halo_error *err) {
    TRY(halo_model_pass(model, job, 1, options, NULL, refusal, err));
    for (size_t i = 0; i < job->grid->count; i++)
        curve[i] = 0;
    for (size_t t = 0; t < model->term_count && job->status == HALO_OK; t++) {
        unsigned components = halo_model_term(model, t) & ~job->omitted;
        if (components == 0)
            continue;
        halo_job term = term_of(model, job, components);
        TRY(pass_whole(model, &term, options, own, refusal, err));
        job->status = term.status;
        for (size_t i = 0; i < job->grid->count && job->status == HALO_OK; i++)
            curve[i] += own[i];
    }
    return HALO_OK;
}

halo_status halo_terms_pass(halo_model *model, halo_job *job, const halo_eval_options *options,
                            double *curve, halo_error *refusal, halo_error *err) {
    if (!is_open_sum(model, job))
        return pass_whole(model, job, options, curve, refusal, err);
    double *own = malloc(job->grid->count * sizeof *own);
    halo_status status =
        own ? add_terms(model, job, options, curve, own, refusal, err) : halo_fail_memory(err);
    free(own);
    return status;
}
