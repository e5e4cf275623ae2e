#include "sas/grid/plan.h"

#include <string.h>

#include "array/buffer.h"
#include "core/util.h"

enum { KEPT_PLANS = 12, UPLOAD_STRETCH = 1 << 20 /* reals between two looks at the task */ };

halo_status halo_reals_add(halo_reals *reals, size_t count, double **added, halo_error *err) {
    TRY(GROW(reals->values, reals->capacity, reals->count + count, err));
    *added = memset(reals->values + reals->count, 0, count * sizeof **added);
    reals->count += count;
    return HALO_OK;
}

static halo_status upload(const halo_plan *plan, const double *values, size_t count,
                          const halo_task *task, halo_storage **out, halo_error *err) {
    TRY(halo_storage_new(plan->dev, count * halo_dtype_size(plan->type), out, err));
    halo_buffer view = {.storage = *out, .count = count, .type = plan->type, .shape = {1, {count}}};
    for (size_t first = 0; first < count; first += UPLOAD_STRETCH) {
        TRY(halo_task_step(task, 0, 1, err));
        TRY(halo_buffer_set(&view, first, MIN(count - first, UPLOAD_STRETCH), values + first, err));
    }
    return HALO_OK;
}

static halo_status upload_map(halo_plan *plan, const halo_grid *grid, halo_map *map,
                              halo_error *err) {
    TRY((grid->sesans                ? halo_sesans_map
         : halo_grid_is_sector(grid) ? halo_sector_map
         : grid->planar              ? halo_resolution_2d
                                     : halo_resolution_1d)(grid, &plan->fineness, map, err));
    plan->q_max = map->q_max;
    plan->nodes = grid->planar ? 0 : map->nodes.count;
    for (size_t k = 0; k < map->stretch_count; k++)
        plan->nodes = MAX(plan->nodes, map->stretches[k].nodes);
    plan->mean_row = map->weights.count / grid->count;
    size_t bytes = 3 * grid->count * sizeof *map->rows;
    TRY(halo_storage_new(plan->dev, bytes, &plan->rows, err));
    TRY(halo_storage_write(plan->rows, 0, map->rows, bytes, true, err));
    TRY(upload(plan, map->nodes.values, map->nodes.count, &map->task, &plan->qx, err));
    return upload(plan, map->weights.values, map->weights.count, &map->task, &plan->weights, err);
}

static halo_status fill(halo_plan *plan, const halo_grid *grid, const halo_task *task,
                        halo_error *err) {
    halo_map map = {.task.cancel = task ? task->cancel : NULL};
    if (!grid->smeared) {
        plan->nodes = grid->count;
        plan->q_max = grid->q_max;
        TRY(upload(plan, grid->field[grid->planar ? GRID_QX : GRID_Q], grid->count, &map.task,
                   &plan->qx, err));
        return grid->planar
                   ? upload(plan, grid->field[GRID_QY], grid->count, &map.task, &plan->qy, err)
                   : HALO_OK;
    }
    halo_status status = upload_map(plan, grid, &map, err);
    plan->stretches = map.stretches;
    plan->stretch_count = map.stretch_count;
    free(map.rows);
    free(map.nodes.values);
    free(map.weights.values);
    return status;
}

static bool suits(const halo_plan *plan, const halo_device *dev, halo_dtype type, halo_fineness f) {
    return plan->dev == dev && plan->type == type && halo_fineness_equal(plan->fineness, f);
}

halo_status halo_plan_get(halo_grid *grid, halo_device *dev, halo_dtype type,
                          halo_fineness fineness, bool make, const halo_task *task, halo_plan **out,
                          halo_error *err) {
    halo_plan **link = &grid->plans;
    for (int k = 1; *link && k < KEPT_PLANS && !suits(*link, dev, type, fineness); k++)
        link = &(*link)->next;
    *out = NULL;
    halo_plan *plan = *link;
    if (plan && suits(plan, dev, type, fineness)) {
        *link = plan->next;
    } else if (!make) {
        return HALO_OK;
    } else {
        halo_plans_free(plan);
        *link = NULL;
        if (!(plan = malloc(sizeof *plan)))
            return halo_fail_memory(err);
        *plan = (halo_plan){.dev = dev, .type = type, .fineness = fineness};
        halo_status status = fill(plan, grid, task, err);
        if (status != HALO_OK) {
            halo_plans_free(plan);
            return status;
        }
    }
    plan->next = grid->plans;
    *out = grid->plans = plan;
    return HALO_OK;
}

void halo_plans_free(halo_plan *plans) {
    while (plans) {
        halo_plan *next = plans->next;
        halo_storage_release(plans->qx);
        halo_storage_release(plans->qy);
        halo_storage_release(plans->rows);
        halo_storage_release(plans->weights);
        free(plans->stretches);
        free(plans);
        plans = next;
    }
}
