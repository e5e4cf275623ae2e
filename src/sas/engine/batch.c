/* The stages of a batch: upload, prepare, average, compose, resolution, and the one read. */
#include "sas/engine/batch.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "core/util.h"
#include "sas/engine/hosted.h"
#include "sas/engine/table/sets.h"

enum { UPLOAD_STRETCH = 1 << 22 }; /* reals between two looks at the cancel flag */

/* Where each stage writes. A stage that is not needed has its work done by the one before. */
typedef struct {
    Outputs members;
    Output joined, result;
    halo_storage *result_storage;
    bool composed;
} outputs;

static halo_status reserve(halo_workspace *work, halo_storage **storage, size_t reals, bool pinned,
                           halo_error *err) {
    return halo_storage_reserve(storage, work->dev, reals * halo_dtype_size(work->type), pinned,
                                err);
}

static halo_status upload(halo_workspace *work, const halo_progress *progress, halo_error *err) {
    size_t size = halo_dtype_size(work->type), reals = work->table.count * size;
    size_t sets = work->set_count * sizeof(Set),
           bytes = reals + sets + work->tier_count * sizeof(Mesh);
    TRY(halo_storage_reserve(&work->upload, work->dev, bytes, true, err));
    TRY(halo_storage_reserve(&work->on_device, work->dev, bytes, false, err));
    char *staging = halo_storage_host(work->upload);
    memcpy(staging + reals, work->sets, sets);
    if (work->tier_count > 0)
        memcpy(staging + reals + sets, work->tiers, bytes - reals - sets);
    for (size_t first = 0;; first += UPLOAD_STRETCH) {
        size_t count = MIN(work->table.count - first, UPLOAD_STRETCH), at = first * size;
        halo_dtype_convert(work->type, staging + at, HALO_F64, work->table.values + first, count);
        if (first + count == work->table.count)
            return halo_storage_write(work->on_device, at, staging + at, bytes - at, false, err);
        TRY(halo_storage_write(work->on_device, at, staging + at, count * size, true, err));
        TRY(halo_progress_step(progress, 0, err));
    }
}

/* Waits for the device, and reports that this share of the batch is done. */
static halo_status catch_up(const halo_batch *batch, double share, halo_error *err) {
    TRY(halo_device_finish(batch->model->work->dev, err));
    return halo_progress_step(&batch->progress, share * (double)(batch->count * batch->grid->count),
                              err);
}

static Launch launch_for(const halo_batch *batch, size_t member, size_t points) {
    const halo_workspace *work = batch->model->work;
    Launch launch = {.sets = (unsigned)work->table.count,
                     .tiers = (unsigned)work->set_count,
                     .member = (unsigned)member,
                     .members = (unsigned)batch->model->member_count,
                     .points = (unsigned)points,
                     .team = 1,
                     .rule_limit = work->rule_limit,
                     .margin = work->margin};
    memcpy(launch.bound, batch->bounds.reach[member], sizeof launch.bound);
    return launch;
}

static halo_status prepare(const halo_batch *batch, size_t member, halo_error *err) {
    const halo_workspace *work = batch->model->work;
    if (batch->model->members[member].def.hosted.curve)
        return halo_hosted_prepare(batch, member, err);
    Launch launch = launch_for(batch, member, 0);
    const halo_arg args[] = {ARG_STORAGE(work->on_device), ARG_STORAGE(work->exchange),
                             ARG_STORAGE(work->constants), ARG_VALUE(launch)};
    halo_range range = {.global = {1, 1, batch->count}, .group = {work->group, 1, 1}};
    size_t most = 1; /* a member that is left out still gets a summary */
    for (size_t s = member; s < work->set_count; s += launch.members)
        most = MAX(most, work->sets[s].visited);
    for (; launch.first_point < most; launch.first_point = launch.end_point) {
        if (launch.first_point > 0)
            TRY(catch_up(batch, 0, err));
        launch.end_point = launch.first_point + HALO_MESH_STRETCH;
        TRY(halo_kernel_launch(work->prepare[member][halo_batch_variant(batch, member)], &range,
                               args, COUNT_OF(args), err));
    }
    return HALO_OK;
}

/* A fixed kernel over rows. Its last argument is *launch. */
static halo_status run_fixed(const halo_workspace *work, halo_kernel *kernel, Launch *launch,
                             size_t rows, size_t sets, const halo_arg *args, size_t count,
                             halo_error *err) {
    launch->end_point = (unsigned)rows;
    launch->span = work->group > 1 ? 1 : (unsigned)MIN(rows * sets / work->fill + 16, 1024);
    halo_range range = {.global = {ceil_div(rows, launch->span) * launch->team, 1, sets},
                        .group = {work->group, 1, 1}};
    return halo_kernel_launch(kernel, &range, args, count, err);
}

static bool needs_mean(const halo_batch *batch, size_t member) {
    const halo_workspace *work = batch->model->work;
    for (size_t s = member; s < work->set_count; s += batch->model->member_count)
        if (work->sets[s].gives == GIVES_BETA || work->sets[s].gives >= GIVES_MEAN)
            return true;
    return false;
}

static halo_status lay_out(const halo_batch *batch, outputs *at, halo_error *err) {
    halo_workspace *work = batch->model->work;
    size_t members = batch->model->member_count, curves = batch->count * batch->plan->nodes,
           used = 0;
    *at = (outputs){.composed = !batch->table && (members > 1 || batch->sharing[0].splits > 1 ||
                                                  needs_mean(batch, 0))};
    at->result_storage = batch->result ? batch->result : work->exchange;
    at->result =
        (Output){batch->result ? 0 : (unsigned)(work->set_count * SUMMARY_SIZE), 1, 0, true, true};
    at->joined = batch->grid->smeared ? (Output){0, 1, 0, true, false} : at->result;
    used += batch->grid->smeared ? curves : 0;
    at->members.of[0] = at->joined;
    for (size_t m = 0; m < members && at->composed; m++) {
        size_t size = curves * batch->sharing[m].splits, mean = needs_mean(batch, m) ? size : 0;
        at->members.of[m] =
            (Output){(unsigned)used, batch->sharing[m].splits, (unsigned)mean, false, false};
        used += size + mean;
    }
    if (used == 0 && !batch->table)
        return HALO_OK;
    TRY(halo_workspace_build_fixed(work, batch->progress.task, err));
    return reserve(work, &work->curves, used + work->lanes[0], false, err);
}

static halo_status read_off(const halo_batch *batch, const outputs *at, halo_storage *qx,
                            halo_storage *qy, size_t nodes, halo_error *err) {
    const halo_workspace *work = batch->model->work;
    Launch launch = launch_for(batch, 0, nodes);
    launch.to = at->joined;
    const halo_arg args[] = {ARG_STORAGE(work->on_device),
                             ARG_STORAGE(batch->table),
                             ARG_STORAGE(qx),
                             ARG_STORAGE(qy),
                             ARG_STORAGE(launch.to.result ? at->result_storage : work->curves),
                             ARG_VALUE(launch)};
    return run_fixed(work, work->interpolate, &launch, ceil_div(nodes, work->lanes[0]), 1, args,
                     COUNT_OF(args), err);
}

/* The whole model, without resolution, at some nodes. */
static halo_status compute_nodes(const halo_batch *batch, const outputs *at, halo_storage *qx,
                                 halo_storage *qy, size_t nodes, const double progress[2],
                                 halo_error *err) {
    const halo_workspace *work = batch->model->work;
    const halo_model *model = batch->model;
    if (batch->table)
        return read_off(batch, at, qx, qy, nodes, err);
    bool waits = model->component_count > 1 && !halo_batch_is_short(batch);
    double span[2] = {progress[0], progress[0]};
    for (size_t m = 0; m < model->member_count; m++) {
        size_t c = model->members[m].component;
        span[0] = span[1];
        span[1] = progress[0] +
                  (progress[1] - progress[0]) * (double)(c + 1) / (double)model->component_count;
        if (waits && m > 0)
            TRY(catch_up(batch, span[0], err));
        Launch launch = launch_for(batch, m, nodes);
        launch.to = at->members.of[m];
        launch.team = batch->sharing[m].team;
        TRY(halo_batch_average(batch, launch, qx, qy,
                               launch.to.result ? at->result_storage : work->curves, span, err));
    }
    if (!at->composed)
        return HALO_OK;
    Launch launch = launch_for(batch, 0, nodes);
    launch.to = at->joined;
    const halo_arg args[] = {ARG_STORAGE(work->on_device),
                             ARG_STORAGE(work->exchange),
                             ARG_STORAGE(work->curves),
                             ARG_STORAGE(launch.to.result ? at->result_storage : work->curves),
                             ARG_VALUE(at->members),
                             ARG_VALUE(launch)};
    return run_fixed(work, work->compose, &launch, ceil_div(nodes, work->lanes[0]), batch->count,
                     args, COUNT_OF(args), err);
}

static halo_status apply_map(const halo_batch *batch, const outputs *at, halo_pixel_run rows,
                             halo_error *err) {
    const halo_workspace *work = batch->model->work;
    const halo_plan *plan = batch->plan;
    Launch launch = launch_for(batch, 0, rows.nodes);
    launch.to = at->result;
    launch.first_point = (unsigned)rows.first;
    while (!batch->grid->planar && launch.team < work->group &&
           (size_t)launch.team * 8 < plan->mean_row)
        launch.team *= 2;
    const halo_arg args[] = {ARG_STORAGE(work->on_device),
                             ARG_STORAGE(work->curves),
                             ARG_STORAGE(at->result_storage),
                             ARG_STORAGE(plan->rows),
                             ARG_STORAGE(plan->weights),
                             ARG_VALUE(at->joined),
                             ARG_VALUE(launch)};
    return run_fixed(work, batch->grid->planar ? work->gather : work->smear, &launch, rows.count,
                     batch->count, args, COUNT_OF(args), err);
}

static halo_status compute_stretch(const halo_batch *batch, const outputs *at, halo_pixel_run rows,
                                   halo_error *err) {
    halo_workspace *work = batch->model->work;
    const halo_plan *plan = batch->plan;
    TRY(reserve(work, &work->qx, plan->nodes, false, err));
    TRY(reserve(work, &work->qy, plan->nodes, false, err));
    Launch launch = launch_for(batch, 0, rows.nodes);
    launch.first_point = (unsigned)rows.first;
    const halo_arg args[] = {ARG_STORAGE(plan->rows), ARG_STORAGE(plan->weights),
                             ARG_STORAGE(plan->qx),   ARG_STORAGE(work->qx),
                             ARG_STORAGE(work->qy),   ARG_VALUE(launch)};
    TRY(run_fixed(work, work->spread, &launch, rows.count, 1, args, COUNT_OF(args), err));
    double all = (double)batch->grid->count;
    const double progress[2] = {(double)rows.first / all, (double)(rows.first + rows.count) / all};
    TRY(compute_nodes(batch, at, work->qx, work->qy, rows.nodes, progress, err));
    TRY(apply_map(batch, at, rows, err));
    return plan->stretch_count > 1 ? catch_up(batch, progress[1], err) : HALO_OK;
}

static halo_status compute(const halo_batch *batch, halo_error *err) {
    const halo_plan *plan = batch->plan;
    outputs at;
    TRY(lay_out(batch, &at, err));
    for (size_t k = 0; k < plan->stretch_count; k++)
        TRY(compute_stretch(batch, &at, plan->stretches[k], err));
    if (plan->stretch_count > 0)
        return HALO_OK;
    TRY(compute_nodes(batch, &at, plan->qx, plan->qy, plan->nodes, (double[]){0, 1}, err));
    if (batch->grid->smeared)
        TRY(apply_map(batch, &at, (halo_pixel_run){0, batch->grid->count, plan->nodes}, err));
    return HALO_OK;
}

static halo_status store_rules(const halo_batch *batch, halo_error *err) {
    for (size_t m = 0; m < batch->model->member_count; m++) {
        const float *reach = batch->bounds.reach[m];
        bool averaged =
            halo_definition_is_averaged(&batch->model->members[m].def, batch->grid->planar);
        double most =
            batch->plan->q_max * fmaxf(averaged ? reach[REACH_EXTENT] : 0, reach[REACH_INNER]);
        if (averaged)
            most = fmax(most, halo_batch_ring_degree(batch, m));
        if (averaged || batch->model->members[m].def.functions[FN_INNER_EXTENT].present)
            TRY(halo_workspace_store_rules(batch->model->work, most, &batch->progress, err));
    }
    return HALO_OK;
}

/* Expects the wait to be brief if a batch of no smaller size was. That is timed from its upload,
 * since a CPU device may do the work while the host is still queueing it. */
static halo_status download(halo_workspace *work, size_t reals, double start, halo_error *err) {
    size_t size = work->table.count + reals;
    TRY(halo_storage_fetch(work->download, work->exchange, reals * halo_dtype_size(work->type),
                           size <= work->brief_size, err));
    work->brief_size = halo_clock() - start < HALO_BRIEF_WAIT ? MAX(work->brief_size, size)
                                                              : MIN(work->brief_size, size - 1);
    return HALO_OK;
}

halo_status halo_batch_run(const halo_batch *batch, halo_error *err) {
    halo_workspace *work = batch->model->work;
    assert(work->set_count == batch->count * batch->model->member_count);
    size_t back = work->set_count * SUMMARY_SIZE;
    back += batch->plan && !batch->result ? batch->count * batch->grid->count : 0;
    for (size_t m = 0; m < batch->model->member_count; m++)
        TRY(halo_workspace_build_member(batch->model, m, halo_batch_variant(batch, m),
                                        batch->progress.task, err));
    TRY(reserve(work, &work->exchange, back, false, err));
    TRY(reserve(work, &work->download, back, true, err));
    TRY(reserve(work, &work->constants, work->constant_count, false, err));
    if (batch->plan && !batch->table)
        TRY(store_rules(batch, err));
    double start = halo_clock();
    TRY(upload(work, &batch->progress, err));
    for (size_t m = 0; m < batch->model->member_count; m++)
        TRY(prepare(batch, m, err));
    if (batch->plan)
        TRY(compute(batch, err));
    return download(work, back, start, err);
}
