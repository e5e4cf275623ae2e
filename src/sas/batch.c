/* The stages of a batch: upload, prepare, average, compose, resolution, and the one read. */
#include "sas/batch.h"

#include <math.h>
#include <string.h>

#include "core/util.h"
#include "sas/mesh.h"

/* Where each stage writes. A stage that is not needed has its work done by the one before. */
typedef struct {
    Place form, structure, joined, result;
    halo_storage *result_storage;
    bool composed;
} places;

static halo_status reserve(halo_workspace *work, halo_storage **storage, size_t reals, bool pinned,
                           halo_error *err) {
    return halo_storage_reserve(storage, work->dev, reals * halo_dtype_size(work->type), pinned,
                                err);
}

static halo_status upload(halo_workspace *work, halo_error *err) {
    size_t reals = work->table.count * halo_dtype_size(work->type);
    size_t bytes = reals + work->set_count * sizeof(Set);
    TRY(halo_storage_reserve(&work->upload, work->dev, bytes, true, err));
    TRY(halo_storage_reserve(&work->on_device, work->dev, bytes, false, err));
    char *staging = halo_storage_host(work->upload);
    halo_dtype_convert(work->type, staging, HALO_F64, work->table.values, work->table.count);
    memcpy(staging + reals, work->sets, bytes - reals);
    return halo_storage_write(work->on_device, 0, staging, bytes, false, err);
}

static Launch launch_for(const halo_batch *batch, size_t member, size_t points) {
    const halo_workspace *work = batch->model->work;
    Launch launch = {.sets = (unsigned)work->table.count,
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
    Launch launch = launch_for(batch, member, 0);
    const halo_arg args[] = {ARG_STORAGE(work->on_device), ARG_STORAGE(work->exchange),
                             ARG_STORAGE(work->constants), ARG_VALUE(launch)};
    halo_range range = {{1, 1, batch->count}, {work->group, 1, 1}};
    size_t most = 0;
    for (size_t s = member; s < work->set_count; s += launch.members)
        most = MAX(most, halo_mesh_size(&work->sets[s]));
    for (; launch.first_point < most; launch.first_point = launch.end_point) {
        if (launch.first_point > 0) {
            TRY(halo_device_finish(work->dev, err));
            TRY(halo_task_step(batch->task, batch->done, batch->total, err));
        }
        launch.end_point = launch.first_point + HALO_MESH_STRETCH;
        TRY(halo_kernel_launch(work->prepare[member][batch->grid->planar], &range, args,
                               COUNT_OF(args), err));
    }
    return HALO_OK;
}

/* A fixed kernel over rows. Its last argument is *launch. */
static halo_status run_fixed(const halo_workspace *work, halo_kernel *kernel, Launch *launch,
                             size_t rows, size_t sets, const halo_arg *args, size_t count,
                             halo_error *err) {
    launch->end_point = (unsigned)rows;
    launch->span = work->group > 1 ? 1 : (unsigned)MIN(rows * sets / work->fill + 1, 1024);
    halo_range range = {{ceil_div(rows, launch->span) * launch->team, 1, sets},
                        {work->group, 1, 1}};
    return halo_kernel_launch(kernel, &range, args, count, err);
}

static halo_status lay_out(const halo_batch *batch, places *at, halo_error *err) {
    halo_workspace *work = batch->model->work;
    size_t members = batch->model->member_count, curves = batch->count * batch->plan->nodes,
           used = 0;
    bool beta = false;
    for (size_t s = 0; s < batch->count; s++)
        beta |= work->sets[s * members].beta;
    *at = (places){.composed = members > 1 || batch->sharing.parts > 1};
    at->result_storage = batch->result ? batch->result : work->exchange;
    at->result =
        (Place){batch->result ? 0 : (unsigned)(work->set_count * SUMMARY_SIZE), 1, 0, true, true};
    at->joined = batch->grid->smeared ? (Place){0, 1, 0, true, false} : at->result;
    used += batch->grid->smeared ? curves : 0;
    at->form = at->joined;
    if (at->composed) {
        size_t form = curves * batch->sharing.parts;
        at->structure = (Place){(unsigned)used, 1, 0, false, false};
        used += members > 1 ? curves : 0;
        at->form =
            (Place){(unsigned)used, batch->sharing.parts, beta ? (unsigned)form : 0, false, false};
        used += beta ? 2 * form : form;
    }
    if (used == 0)
        return HALO_OK;
    TRY(halo_workspace_build_fixed(work, batch->task, err));
    return reserve(work, &work->curves, used, false, err);
}

/* The whole model, without resolution, at some nodes. */
static halo_status compute_nodes(const halo_batch *batch, const places *at, halo_storage *qx,
                                 halo_storage *qy, size_t nodes, const double progress[2],
                                 halo_error *err) {
    const halo_workspace *work = batch->model->work;
    for (size_t m = 0; m < batch->model->member_count; m++) {
        Launch launch = launch_for(batch, m, nodes);
        launch.to = m == 0 ? at->form : at->structure;
        launch.team = m == 0 ? batch->sharing.team : 1;
        const double span[2] = {progress[m > 0], progress[1]};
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
                             ARG_VALUE(at->form),
                             ARG_VALUE(at->structure),
                             ARG_VALUE(launch)};
    return run_fixed(work, work->compose, &launch, nodes, batch->count, args, COUNT_OF(args), err);
}

static halo_status apply_map(const halo_batch *batch, const places *at, halo_stretch rows,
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

static halo_status compute_stretch(const halo_batch *batch, const places *at, halo_stretch rows,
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
    if (plan->stretch_count == 1)
        return HALO_OK;
    TRY(halo_device_finish(work->dev, err));
    return halo_task_step(batch->task, batch->done + progress[1] * all * (double)batch->count,
                          batch->total, err);
}

static halo_status compute(const halo_batch *batch, halo_error *err) {
    const halo_plan *plan = batch->plan;
    places at;
    TRY(lay_out(batch, &at, err));
    for (size_t k = 0; k < plan->stretch_count; k++)
        TRY(compute_stretch(batch, &at, plan->stretches[k], err));
    if (plan->stretch_count > 0)
        return HALO_OK;
    TRY(compute_nodes(batch, &at, plan->qx, plan->qy, plan->nodes, (double[]){0, 1}, err));
    if (batch->grid->smeared)
        TRY(apply_map(batch, &at, (halo_stretch){0, batch->grid->count, plan->nodes}, err));
    return HALO_OK;
}

static halo_status store_rules(const halo_batch *batch, halo_error *err) {
    for (size_t m = 0; m < batch->model->member_count; m++) {
        const float *reach = batch->bounds.reach[m];
        bool averaged = batch->model->members[m].def.oriented && !batch->grid->planar;
        double most = fmaxf(averaged ? fmaxf(reach[REACH_EXTENT], reach[REACH_WIDTH]) : 0,
                            reach[REACH_INNER]);
        if (averaged || batch->model->members[m].def.functions[FN_INNER_EXTENT].present)
            TRY(halo_workspace_store_rules(batch->model->work, most * batch->plan->q_max, err));
    }
    return HALO_OK;
}

halo_status halo_batch_run(const halo_batch *batch, halo_error *err) {
    halo_workspace *work = batch->model->work;
    size_t back = work->set_count * SUMMARY_SIZE;
    back += batch->plan && !batch->result ? batch->count * batch->grid->count : 0;
    TRY(halo_workspace_build_members(batch->model, batch->grid->planar, batch->task, err));
    TRY(reserve(work, &work->exchange, back, false, err));
    TRY(reserve(work, &work->download, back, true, err));
    TRY(reserve(work, &work->constants, work->constant_count, false, err));
    if (batch->plan)
        TRY(store_rules(batch, err));
    TRY(upload(work, err));
    for (size_t m = 0; m < batch->model->member_count; m++)
        TRY(prepare(batch, m, err));
    if (batch->plan)
        TRY(compute(batch, err));
    return halo_storage_read(work->exchange, 0, halo_storage_host(work->download),
                             back * halo_dtype_size(work->type), err);
}
