/* The path of a call:
 *
 *   halo_model_eval
 *     engine/radial_table.c  computes a large isotropic pattern along one ray
 *     engine/converge.c    repeats the jobs with more nodes, where no count is known beforehand
 *       engine/pass.c      sorts them into batches
 *         engine/table/    writes each job's values and meshes into one table
 *         engine/batch.c   uploads it, and launches prepare, average, compose and resolution
 *         engine/diagnose.c  gives each job its status
 *     multiple/multiple.c  adds the higher orders, from more bare curves of the engine's */
#include "sas/eval.h"

#include <stdlib.h>

#include "sas/engine/idle_settings.h"
#include "sas/engine/radial_table.h"
#include "sas/engine/workspace.h"

halo_status halo_eval_check(double cutoff, const halo_multiple *multiple, halo_error *err) {
    if (!(cutoff >= 0 && cutoff < 1))
        return halo_fail(err, HALO_EINVAL, "cutoff is %g; expected 0 <= cutoff < 1", cutoff);
    return halo_multiple_check(multiple, NULL, err);
}

static halo_status scatter_once(halo_model *model, halo_job *job, const halo_eval_options *options,
                                double *curve, halo_error *refusal, halo_error *err) {
    if (!halo_radial_table_pays(model, job))
        return halo_converge_values(model, job, 1, options, curve, refusal, err);
    halo_buffer *result;
    TRY(halo_converge_by_table(model, job, options, &result, refusal, err));
    return halo_buffer_drain(result, curve, err);
}

static halo_status scatter_again(halo_model *model, halo_job *job, const halo_eval_options *options,
                                 const halo_multiple *multiple, double *curve, halo_error *refusal,
                                 halo_error *err) {
    TRY(halo_multiple_admit(model, job, options, multiple, refusal, err));
    if (job->status == HALO_OK)
        TRY(halo_converge_values(model, job, 1, options, curve, refusal, err));
    if (job->status == HALO_OK)
        TRY(halo_multiple_add(model, job, options, multiple, curve, refusal, err));
    return HALO_OK;
}

static halo_status each_alone(halo_model *model, halo_job *jobs, size_t count,
                              const halo_eval_options *options, const halo_multiple *multiple,
                              halo_buffer *out, double *curves, halo_error *refusal,
                              halo_error *err) {
    halo_subtask sub;
    halo_eval_options inner = {options->cutoff,
                               halo_subtask_begin(&sub, options->task, (double)out->count)};
    for (size_t j = 0, start = 0; j < count; start += jobs[j++].grid->count) {
        halo_error why;
        TRY(halo_multiple_orders(multiple) == 1
                ? scatter_once(model, &jobs[j], &inner, curves + start, &why, err)
                : scatter_again(model, &jobs[j], &inner, multiple, curves + start, &why, err));
        if (jobs[j].status != HALO_OK) {
            halo_error_set(refusal, jobs[j].status, "%s", why.message);
            refusal = NULL;
        }
        TRY(halo_subtask_advance(&sub, (double)jobs[j].grid->count, err));
    }
    return halo_buffer_set(out, 0, out->count, curves, err);
}

static halo_status compute(halo_model *model, halo_job *jobs, size_t count,
                           const halo_eval_options *options, const halo_multiple *multiple,
                           halo_buffer **out, halo_error *refusal, halo_error *err) {
    TRY(halo_eval_check(options->cutoff, multiple, err));
    bool tables = false, once = halo_multiple_orders(multiple) == 1;
    for (size_t j = 0; j < count; j++) {
        TRY(halo_multiple_check(multiple, jobs[j].grid, err));
        tables |= halo_radial_table_pays(model, &jobs[j]);
    }
    if (once && !tables)
        return halo_converge(model, jobs, count, options, out, refusal, err);
    if (once && count == 1)
        return halo_converge_by_table(model, jobs, options, out, refusal, err);

    halo_buffer *result;
    TRY(halo_jobs_buffer(model, jobs, count, &result, err));
    double *curves = calloc(result->count, sizeof *curves);
    halo_status status =
        curves ? each_alone(model, jobs, count, options, multiple, result, curves, refusal, err)
               : halo_fail_memory(err);
    free(curves);
    if (status == HALO_OK)
        *out = result;
    else
        halo_buffer_free(result);
    return status;
}

halo_status halo_model_compute(halo_model *model, halo_job *jobs, size_t count,
                               const halo_eval_options *options, const halo_multiple *multiple,
                               halo_buffer **out, halo_error *refusal, halo_error *err) {
    model->work->may_move = model->work->native;
    halo_status status = compute(model, jobs, count, options, multiple, out, refusal, err);
    bool outgrown = model->work->outgrown;
    model->work->may_move = model->work->outgrown = false;
    if (!outgrown)
        return status;
    TRY(halo_model_move_on(model, err));
    return compute(model, jobs, count, options, multiple, out, refusal, err);
}

halo_status halo_model_eval(halo_model *model, halo_job *jobs, size_t count,
                            const halo_eval_options *options, const halo_multiple *multiple,
                            halo_buffer **out, halo_error *refusal, halo_error *err) {
    for (size_t j = 0; j < count; j++)
        halo_warn_of_idle(model, &jobs[j], options->task);
    if (model->result_type == model->options.precision)
        return halo_model_compute(model, jobs, count, options, multiple, out, refusal, err);
    halo_buffer *computed;
    TRY(halo_model_compute(model, jobs, count, options, multiple, &computed, refusal, err));
    halo_status status = halo_buffer_to(computed, model->dev, model->result_type, out, err);
    halo_buffer_free(computed);
    return status;
}
