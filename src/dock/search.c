/* A search's life, and the choice of the engine that does its work. */
#include <string.h>
#include <unistd.h>

#include "core/util.h"
#include "dock/counters.h"

size_t halo_dock_host_bytes(void) {
    return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

/* An upper bound, with one thread. The receptor lies about the ligand's reach within the grid. */
static size_t bytes_needed(const halo_dock *dock, const halo_dock_problem *problem) {
    const Plan *plan = &dock->plan;
    double radius = 0, cells = 2;
    for (size_t i = 0; i < problem->ligand.atom_count; i++)
        radius = fmax(radius, problem->ligand.atoms[i].radius / problem->voxel);
    for (int axis = 0; axis < 3; axis++)
        cells *= ((double)dock->info.shape[axis] - 2 * (plan->reach - radius - 2)) / 4 + 3;
    size_t side = ligand_side(plan);
    return (size_t)cells * sizeof(halo_dock_cell) + side * side * side + 2 * voxel_count(plan) +
           dock->sum_count * sizeof *dock->sums + halo_dock_thread_bytes(plan);
}

/* The caller makes them after the search, which is too late to find that they do not fit. */
static double occupancy_map_bytes(const Plan *plan) {
    Point n = widened_shape(plan);
    return (double)analysed_levels(plan) * n.x * n.y * n.z * sizeof(float);
}

static halo_status set_up(halo_dock *dock, const halo_dock_problem *problem, const halo_task *task,
                          halo_error *err) {
    TRY(halo_dock_plan(dock, problem, err));
    const Plan *plan = &dock->plan;
    size_t contacts = analysed_levels(plan) * residue_count(plan);
    size_t occupancy = analysed_levels(plan) * (size_t)box_size(plan->occupied) * 64;
    dock->sum_count = counts_per_rotation(plan) + contacts + occupancy;
    size_t bytes = bytes_needed(dock, problem);
    double most = (double)bytes + (problem->occupancy ? occupancy_map_bytes(plan) : 0);
    if (most > (double)halo_dock_host_bytes())
        return halo_fail(err, HALO_ENOMEM,
                         "at a voxel of %g the grid is %d x %d x %d, which is too large: the "
                         "search needs %.1f GB of memory, and the machine has %.1f; raise voxel%s",
                         problem->voxel, plan->shape.x, plan->shape.y, plan->shape.z, most / 1e9,
                         (double)halo_dock_host_bytes() / 1e9,
                         problem->occupancy ? " or min_level" : "");
    dock->sums = calloc(dock->sum_count, sizeof *dock->sums);
    dock->map = calloc(voxel_count(plan) + problem->rotation_count, 1);
    if (!dock->sums || !dock->map)
        return halo_fail_memory(err);
    dock->done = dock->map + voxel_count(plan);
    halo_dock_clear(dock); /* for its small pages */
    dock->contacts = dock->sums + counts_per_rotation(plan);
    dock->occupancy = dock->contacts + contacts;
    return halo_dock_volumes(dock, problem, task, err);
}

halo_status halo_dock_new(const halo_dock_problem *problem, const halo_task *task, halo_dock **out,
                          halo_error *err) {
    halo_dock *dock = calloc(1, sizeof *dock);
    if (!dock)
        return halo_fail_memory(err);
    halo_status status = set_up(dock, problem, task, err);
    if (status == HALO_OK)
        *out = dock;
    else
        halo_dock_free(dock);
    return status;
}

void halo_dock_free(halo_dock *dock) {
    if (!dock)
        return;
    free(dock->core.at);
    free(dock->surface.at);
    free(dock->ligand);
    free(dock->receptor_points);
    free(dock->ligand_points);
    free(dock->rotations);
    free(dock->sums);
    free(dock->map);
    free(dock->poses);
    free(dock);
}

const halo_dock_info *halo_dock_about(const halo_dock *dock) { return &dock->info; }

/* *vectors is NULL for OpenCL. */
static halo_status choose_engine(halo_dock_place place, const halo_vectors **vectors,
                                 halo_error *err) {
    const char *forced = getenv("HALO_DOCK_ENGINE");
    if (forced && !*forced)
        forced = NULL;
    *vectors = NULL;
    if (place.device &&
        (forced ? strcmp(forced, "opencl") == 0 : halo_device_kind_of(place.device) != HALO_CPU))
        return HALO_OK;
    *vectors = halo_vectors_find(forced);
    if (*vectors)
        return HALO_OK;
    return halo_fail(err, HALO_EDEVICE,
                     "HALO_DOCK_ENGINE is \"%s\"; expected opencl with a device, or whichever of "
                     "avx512, avx2 and portable this processor can run",
                     forced);
}

halo_status halo_dock_engine(halo_dock_place place, const char **name, halo_error *err) {
    const halo_vectors *vectors;
    TRY(choose_engine(place, &vectors, err));
    *name = vectors ? vectors->name : "opencl";
    return HALO_OK;
}

halo_status halo_dock_search(halo_dock *dock, halo_dock_place place, size_t first, size_t count,
                             const halo_task *task, halo_error *err) {
    size_t all = dock->info.rotations;
    if (first > all || count > all - first)
        return halo_fail(err, HALO_EINVAL, "%zu rotations from %zu are not among the %zu", count,
                         first, all);
    const halo_vectors *vectors;
    TRY(choose_engine(place, &vectors, err));
    halo_dock_range range = {first, count, task};
    if (!vectors)
        return halo_dock_on_device(dock, place.device, &range, err);
    if (place.threads < 1 || place.threads > HALO_DOCK_MOST_THREADS)
        return halo_fail(err, HALO_EINVAL, "threads is %zu; expected 1 to %d", place.threads,
                         HALO_DOCK_MOST_THREADS);
    return halo_dock_on_threads(dock, vectors, place.threads, &range, err);
}
