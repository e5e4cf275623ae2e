/* Sharing a member's sums among work-items, and among launches. */
#include <assert.h>
#include <math.h>

#include "cl/native.h"
#include "core/threads.h"
#include "core/util.h"
#include "sas/engine/batch.h"
#include "sas/engine/hosted.h"
#include "sas/engine/table/sets.h"

/* In evaluations of a factor, unless they say otherwise. On an H200, with a quarter or four times
 * any one of these, the ten workloads of `make bench` take as long within the noise of 15 %. There
 * are two exceptions: LEAST_SHARE = 32 slows sphere-1d 1.3 times, and USUAL_DIRECTIONS = 16 slows
 * capped-1d 2.6 times. */
enum {
    SLICE_WORK = 4096, /* of a slice, the least that a launch can be cut to */
    MOST_SLICE = 256,  /* items in it, which bounds the rounding of an f32 sum */
    LEAST_SHARE = 8,   /* that pays for one more work-item in a team, while the device has room; */
    LEAST_FULL_SHARE =
        256, /* and when it is full, since in 1D the highest q take far the longest */
    LEAST_SPLIT_SHARE = 32, /* that pays for a work-item of one more group, and its partial curve */
    MOST_SPLITS = 64,
    LEAST_SPAN = 32,     /* of a work-item on a CPU */
    SCALAR_COST = 8,     /* of a factor in plain C, which fills one lane of a vector */
    LONG_LAUNCH = 20000, /* in vectors, which at 4 ns or more are worth sixteen threads */
    /* The sums may not depend on the extent, so these stand in for the true numbers of nodes. */
    USUAL_DIRECTIONS = 64,
    USUAL_NODES = 16 /* round the c axis, or of a model's own integral */
};

/* For each thread. They take 0.25 to 2 s, and so does starting a GPU's driver and compiling. It is
 * a count, not a time, so that a command always gives the same digits. */
#define WORTH_A_DRIVER 1e9

/* Evaluations of factors in one item, with that many nodes round the c axis, and that many
 * evaluations for a factor's own integral. */
static double item_cost(const halo_definition *def, const Set *set, double ring, double inner) {
    double cost = 0;
    for (unsigned f = 0; f < def->factor_count; f++)
        cost += MAX(set->most.factor_count[f], 1) * (def->axial_factors >> f & 1 ? 1 : ring) *
                (def->functions[FN_FACTOR + f].inputs >> IN_RULES & 1 ? inner : 1);
    return cost * MAX(set->channel_count, 1);
}

halo_sharing halo_batch_share(const halo_model *model, size_t member, Set *set, size_t nodes,
                              bool planar) {
    const halo_workspace *work = model->work;
    const halo_definition *def = &model->members[member].def;
    bool averaged = halo_definition_is_averaged(def, planar);
    double cost = item_cost(def, set, 1, 1);
    bool integrates = def->functions[FN_INNER_EXTENT].present;
    bool in_pieces = halo_definition_is_in_pieces(def, planar);
    cost *= averaged && def->triaxial && !in_pieces ? USUAL_NODES : 1;
    cost *= integrates ? USUAL_NODES : 1;
    set->slice = (unsigned)fmin(fmax(SLICE_WORK / cost, 1), integrates ? 4 : MOST_SLICE);

    double items = (double)set->most.outer_count *
                   (averaged ? USUAL_DIRECTIONS : MAX(set->most.turn_count, 1));
    items *= in_pieces ? USUAL_NODES : 1;
    size_t busy = ceil_div(nodes, halo_member_lanes(model, member, planar));
    halo_sharing s = {1, 1};
    if (def->hosted.curve)
        return s;
    while (s.team < work->group && s.team < items) {
        double least = busy * s.team < work->fill ? LEAST_SHARE
                       : averaged                 ? LEAST_FULL_SHARE
                                                  : INFINITY;
        if (2 * s.team * least > items * cost)
            break;
        s.team *= 2;
    }
    while (s.team == work->group && busy * s.team * s.splits < work->fill &&
           s.splits < MOST_SPLITS && 2 * s.team * s.splits <= items &&
           2.0 * s.team * s.splits * LEAST_SPLIT_SHARE <= items * cost / (averaged ? 4 : 1))
        s.splits *= 2;
    assert(s.team <= work->group && set->slice > 0);
    return s;
}

static double sharers(const halo_batch *batch, size_t member) {
    return batch->sharing[member].team * batch->sharing[member].splits;
}

static size_t lanes_of(const halo_batch *batch, size_t member) {
    return halo_member_lanes(batch->model, member, batch->grid->planar);
}

/* Upper bounds over the batch's sets, for one work-item. */
typedef struct {
    size_t slices;
    double slice_work, work; /* evaluations in its fullest slice, and in all */
    double directions;
} load;

/* The evaluations that a model's own integral is worth, if its rule has that many nodes. A piece of
 * an adaptive average is worth thousands however low q is (the paracrystals). With no symmetry
 * about the axis it is a double integral (superball); with it there may be a series (pringle). */
static double inner_cost(const halo_definition *def, bool planar, double nodes) {
    if (def->own_average && !planar)
        return pow(4 * nodes + 128, 2);
    return 2 * nodes * (def->triaxial ? 2 * nodes : fmax(nodes / 8, 1));
}

double halo_batch_ring_degree(const halo_batch *batch, size_t member) {
    const float *reach = batch->bounds.reach[member];
    return batch->plan->q_max * reach[REACH_WIDTH] +
           reach[REACH_SHARPNESS] * log(100 / batch->model->work->tolerance);
}

/* What a member's sum has for each point of its mesh, at the highest q. */
typedef struct {
    double directions, ring, inner;
} depth;

static depth depth_of(const halo_batch *batch, size_t member) {
    const halo_workspace *work = batch->model->work;
    const halo_definition *def = &batch->model->members[member].def;
    const float *reach = batch->bounds.reach[member];
    bool averaged = halo_definition_is_averaged(def, batch->grid->planar);
    double q = batch->plan->q_max;
    double directions = averaged ? halo_workspace_rule_size(work, q * reach[REACH_EXTENT]) : 1;
    double ring = averaged && def->triaxial
                      ? halo_workspace_rule_size(work, halo_batch_ring_degree(batch, member))
                      : 1;
    double nodes = halo_workspace_rule_size(work, q * reach[REACH_INNER]);
    double inner = reach[REACH_INNER] > 0 ? inner_cost(def, batch->grid->planar, nodes) : 1;
    if (halo_definition_is_in_pieces(def, batch->grid->planar))
        return (depth){directions * (averaged ? ring : nodes), 1, inner};
    return (depth){directions, ring, inner};
}

static double items_of(const Set *set, depth d) {
    return set->most.outer_count * d.directions * MAX(set->most.turn_count, 1);
}

double halo_batch_work_of(const halo_batch *batch, const Set *sets, const halo_bounds *bounds) {
    halo_batch own = *batch;
    own.bounds = *bounds;
    double work = 0;
    for (size_t m = 0; m < batch->model->member_count; m++) {
        const halo_definition *def = &batch->model->members[m].def;
        depth d = depth_of(&own, m);
        work += items_of(&sets[m], d) * item_cost(def, &sets[m], d.ring, d.inner) *
                (def->scalar ? SCALAR_COST : 1);
    }
    return work * (double)batch->plan->nodes;
}

static load load_of(const halo_batch *batch, size_t member) {
    const halo_workspace *work = batch->model->work;
    const halo_definition *def = &batch->model->members[member].def;
    depth d = depth_of(batch, member);
    load most = {1, 1, 1, d.directions};
    for (size_t s = 0; s < batch->count; s++) {
        const Set *set = &work->sets[s * batch->model->member_count + member];
        if (s > 0 && halo_set_is_like(set, &work->sets[member]))
            continue;
        double items = ceil(items_of(set, d) / sharers(batch, member));
        double cost = item_cost(def, set, d.ring, d.inner);
        most.slices = MAX(most.slices, (size_t)ceil(items / set->slice));
        most.slice_work = fmax(most.slice_work, fmin(items, set->slice) * cost);
        most.work = fmax(most.work, items * cost);
    }
    return most;
}

/* What a launch over that many points of that many sets costs for each evaluation of a work-item.
 * A launch that leaves lanes, or most of a GPU, idle is no quicker for it. */
static double breadth(const halo_batch *batch, size_t member, size_t points, size_t sets) {
    const halo_workspace *work = batch->model->work;
    size_t width = lanes_of(batch, member);
    size_t lanes = ceil_div(points, width) * MAX(width, work->lanes[0]) * sets;
    return fmax((double)lanes * sharers(batch, member), (double)(work->fill * work->lanes[0]) / 8);
}

bool halo_batch_is_short(const halo_batch *batch) {
    double work = 0;
    for (size_t m = 0; m < batch->model->member_count && !batch->table; m++)
        work += load_of(batch, m).work * breadth(batch, m, batch->plan->nodes, batch->count);
    return batch->plan->stretch_count <= 1 && work <= batch->model->work->launch_work;
}

typedef struct {
    const halo_batch *batch;
    halo_storage *qx, *qy, *out;
    load load;
    const double *progress;
} job_of_launches;

static halo_status launch_once(const job_of_launches *job, Launch launch, size_t sets,
                               halo_error *err) {
    const halo_workspace *work = job->batch->model->work;
    size_t vectors =
        ceil_div(launch.end_point - launch.first_point, lanes_of(job->batch, launch.member));
    launch.last = launch.end_slice == job->load.slices;
    /* On a CPU, starting a work-item costs about as much as a few evaluations. */
    size_t span = MAX(vectors * sets / (4 * work->fill) + 1, (size_t)(LEAST_SPAN / job->load.work));
    launch.span = work->group > 1 ? 1 : (unsigned)MIN(span, 256);
    halo_range range = {{ceil_div(vectors, launch.span) * launch.team, launch.to.splits, sets},
                        {work->group, 1, 1},
                        job->load.work * (double)(vectors * sets * launch.to.splits) > LONG_LAUNCH};
    const halo_arg args[] = {ARG_STORAGE(work->on_device), ARG_STORAGE(work->exchange),
                             ARG_STORAGE(work->constants), ARG_STORAGE(work->rules),
                             ARG_STORAGE(job->qx),         ARG_STORAGE(job->qy),
                             ARG_STORAGE(job->out),        ARG_VALUE(launch)};
    return halo_kernel_launch(
        work->average[launch.member][halo_batch_variant(job->batch, launch.member)], &range, args,
        COUNT_OF(args), err);
}

/* One of several launches. Ctrl-C waits for it, so it should take 0.1 s: after one of twice that,
 * the next are smaller. */
static halo_status launch_and_wait(const job_of_launches *job, Launch launch, size_t sets,
                                   double sets_done, halo_error *err) {
    const halo_batch *batch = job->batch;
    halo_workspace *work = batch->model->work;
    double start = halo_clock();
    TRY(launch_once(job, launch, sets, err));
    TRY(halo_device_finish(work->dev, err));
    double took = halo_clock() - start;
    if (took > 0.2)
        work->launch_work = fmax(work->launch_work * fmax(0.1 / took, 0.25), 1e5);
    double share =
        job->progress[0] + (job->progress[1] - job->progress[0]) * sets_done / (double)batch->count;
    return halo_progress_step(&batch->progress, share * (double)(batch->count * batch->grid->count),
                              err);
}

/* Keeps as many points together as one slice allows, since they are what fills the device. */
static halo_status split_set(const job_of_launches *job, Launch launch, halo_error *err) {
    const halo_batch *batch = job->batch;
    const halo_workspace *work = batch->model->work;
    double slices = (double)job->load.slices;
    for (launch.first_point = 0; launch.first_point < launch.points;
         launch.first_point = launch.end_point) {
        double room =
            fmax(work->launch_work / job->load.slice_work, breadth(batch, launch.member, 0, 1));
        size_t width = lanes_of(batch, launch.member);
        double vectors = room / sharers(batch, launch.member) / (double)MAX(width, work->lanes[0]);
        size_t points = ((size_t)fmin(vectors, launch.points) + 1) * width;
        launch.end_point = (unsigned)MIN(launch.first_point + points, launch.points);
        points = launch.end_point - launch.first_point;
        double slice_cost = job->load.slice_work * breadth(batch, launch.member, points, 1);
        for (launch.first_slice = 0; launch.first_slice < slices;
             launch.first_slice = launch.end_slice) {
            launch.end_slice = (unsigned)fmin(
                launch.first_slice + fmax(work->launch_work / slice_cost, 1), slices);
            double done = launch.first_point + (double)points * launch.end_slice / slices;
            TRY(launch_and_wait(job, launch, 1, launch.first_set + done / launch.points, err));
        }
    }
    return HALO_OK;
}

halo_status halo_batch_average(const halo_batch *batch, Launch launch, halo_storage *qx,
                               halo_storage *qy, halo_storage *out, const double progress[2],
                               halo_error *err) {
    halo_workspace *work = batch->model->work;
    if (batch->model->members[launch.member].def.hosted.curve)
        return halo_hosted_average(batch, launch, qx, qy, out, err);
    double start = halo_clock();
    job_of_launches job = {batch, qx, qy, out, load_of(batch, launch.member), progress};
    if (job.load.slices > UINT32_MAX / 2 || job.load.directions > INT32_MAX)
        return halo_fail(err, HALO_ERANGE,
                         "each point is a sum of %.2g terms, which would take days", job.load.work);
    double done = job.load.work * breadth(batch, launch.member, launch.points, batch->count);
    work->evaluations += done;
    if (work->may_move && work->evaluations > WORTH_A_DRIVER * (double)halo_threads_count() &&
        (work->outgrown = halo_device_successor(batch->model->dev)))
        return halo_fail(err, HALO_ECANCELLED, "the work goes to another device");
    launch.end_point = launch.points;
    launch.end_slice = (unsigned)job.load.slices;
    for (size_t sets; launch.first_set < batch->count; launch.first_set += (unsigned)sets) {
        sets = batch->count - launch.first_set;
        while (sets > 0 && job.load.work * breadth(batch, launch.member, launch.points, sets) >
                               work->launch_work)
            sets /= 2;
        if (sets == batch->count)
            return launch_once(&job, launch, sets, err);
        if (sets > 0)
            TRY(launch_and_wait(&job, launch, sets, (double)(launch.first_set + sets), err));
        else
            TRY(split_set(&job, launch, err));
        sets = MAX(sets, 1);
    }
    /* The device may be faster than was assumed. Aiming at 0.02 s leaves room for a later call
     * whose true work is nearer to its upper bound than this one's was. */
    work->launch_work =
        fmax(work->launch_work, fmin(done * 0.02 / (halo_clock() - start), work->most_work));
    return HALO_OK;
}
