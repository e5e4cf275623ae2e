#include "sas/atoms/poses.h"

#include <string.h>

#include "cl/program.h"
#include "core/threads.h"
#include "core/util.h"
#include "numeric/gauss.h"
#include "numeric/panel.h"
#include "numeric/rotation.h"
#include "numeric/wide.h"
#include "sas/atoms/lattice.h"
#include "sas/atoms/readout.h"

/* Of a batch. With ERROR, a pose's curve is within 1e-5 of that of all its points. */
enum { MOST_POSES = 1 << 16, MOST_ROTATIONS = 1024, LANES = 8, ROWS = 256 };
static const double ERROR = 1e-7;

typedef struct {
    double k[3], weight;
} Wave;

enum { FIXED, MOVING };
enum { SHAPE, VALUES, WAVES, ROTATIONS, PLACINGS, MET, CROSS, STORAGES };

typedef struct {
    const halo_pose_request *request;
    const halo_molecule *molecules[2];
    double multiples[HALO_MOST_CHANNELS], extent;
    halo_readout readout;
    halo_lattice lattices[2];
    double *combined[2], *alone; /* the second is the sum of the partners' own curves */
    /* Of a batch: */
    size_t count, rotation_count, first[MOST_ROTATIONS + 1];
    Rotation rotations[MOST_ROTATIONS];
    Placing placings[MOST_POSES];
    double cross[MOST_POSES], *curves, *rows;
    /* Of one q: */
    size_t wave_count;
    Wave *waves;
    Met *met;
    double *k[3]; /* the same, padded to whole vectors */
    halo_storage *on[STORAGES];
    atomic_bool out_of_memory;
} scoring;

/* For the mean over a sphere of an even function: Gauss in the cosine from x, and even steps round
 * each ring. Returns the count of its nodes; out may be NULL. */
static size_t sphere_rule(double q, double extent, double error, Wave *out) {
    size_t rings = (size_t)(halo_order_for(q * extent, error) / 4) + 1, count = 0;
    for (size_t ring = 0; ring < rings; ring++) {
        double weight, angle = halo_legendre_node(2 * rings, ring, &weight), x = q * cos(angle),
                       radius = q * sin(angle);
        size_t steps = (size_t)halo_order_for(radius * extent, error) + 1;
        for (size_t k = 0; out && k < steps; k++) {
            double turn = 2 * M_PI * (double)k / (double)steps;
            out[count + k] =
                (Wave){{x, radius * cos(turn), radius * sin(turn)}, weight / (double)steps};
        }
        count += steps;
    }
    return count;
}

static Placing placing_of(const scoring *s, const halo_pose *pose, Rotation *rotation) {
    const double *fixed = s->molecules[FIXED]->points.centre,
                 *moving = s->molecules[MOVING]->points.centre;
    Placing placing = {0};
    halo_rotation_matrix(pose->rotation, rotation->matrix);
    for (int a = 0; a < 3; a++) {
        placing.shift[a] = pose->centre[a] - fixed[a];
        for (int b = 0; b < 3; b++)
            placing.shift[a] += rotation->matrix[a][b] * (moving[b] - s->request->pivot[b]);
    }
    return placing;
}

HALO_FUSED static void cross_rotation(void *user, size_t r) {
    scoring *s = user;
    size_t padded = round_up(s->wave_count, LANES);
    double *size = calloc(2 * padded, sizeof *size), *phase = size + padded;
    s->out_of_memory |= !size;
    for (size_t n = 0; size && n < s->wave_count; n++) {
        double k[3] = {0}, own[2];
        for (int a = 0; a < 3; a++)
            for (int b = 0; b < 3; b++)
                k[a] += s->rotations[r].matrix[b][a] * s->met[n].k[b];
        halo_lattice_read(&s->lattices[MOVING], s->combined[MOVING], k, own);
        size[n] = s->met[n].size * sqrt(own[0] * own[0] + own[1] * own[1]);
        phase[n] = atan2(own[1], own[0]) - s->met[n].phase;
    }
    const double *x = s->k[0], *y = s->k[1], *z = s->k[2];
    for (size_t p = s->first[r];
         size && p < s->first[r + 1] && !halo_is_cancelled(s->request->task); p++) {
        const double *t = s->placings[p].shift;
        double sum = 0;
        _Pragma("omp simd reduction(+ : sum)") for (size_t n = 0; n < padded; n++) sum +=
            size[n] * halo_rough_cos(phase[n] + x[n] * t[0] + y[n] * t[1] + z[n] * t[2]);
        s->cross[p] = sum;
    }
    free(size);
}

static halo_status upload(scoring *s, int which, const void *data, size_t bytes, halo_error *err) {
    TRY(halo_storage_reserve(&s->on[which], s->request->device, bytes, false, err));
    return data ? halo_storage_write(s->on[which], 0, data, bytes, true, err) : HALO_OK;
}

static halo_status cross_on_device(scoring *s, bool is_first, halo_error *err) {
    halo_source source = {"#include \"halo/atoms/poses.cl\"\n", "the scoring of poses", HALO_F64,
                          false, 1};
    halo_program *program;
    halo_kernel *meet, *cross;
    int count = (int)s->wave_count;
    TRY(halo_program_shared(s->request->device, &source, s->request->task, &program, err));
    TRY(halo_program_kernel(program, "meet", &meet, err));
    TRY(halo_program_kernel(program, "cross_terms", &cross, err));
    if (is_first) {
        TRY(upload(s, SHAPE, &s->lattices[MOVING].shape, sizeof(Lattice), err));
        TRY(upload(s, ROTATIONS, s->rotations, s->rotation_count * sizeof(Rotation), err));
        TRY(upload(s, PLACINGS, s->placings, s->count * sizeof(Placing), err));
        TRY(upload(s, CROSS, NULL, s->count * sizeof(double), err));
    }
    TRY(upload(s, VALUES, s->combined[MOVING], s->lattices[MOVING].size * sizeof(double), err));
    TRY(upload(s, WAVES, s->met, s->wave_count * sizeof(Met), err));
    TRY(upload(s, MET, NULL, s->wave_count * s->rotation_count * 2 * sizeof(double), err));
    size_t group = halo_kernel_group(cross, PAIR_GROUP);
#define ON(which) ARG_STORAGE(s->on[which])
    TRY(halo_kernel_launch(
        meet,
        &(halo_range){.global = {s->wave_count, s->rotation_count, 1},
                      .group = {halo_kernel_group(meet, 64), 1, 1}},
        (halo_arg[]){ON(SHAPE), ON(VALUES), ARG_VALUE(count), ON(WAVES), ON(ROTATIONS), ON(MET)}, 6,
        err));
    TRY(halo_kernel_launch(
        cross, &(halo_range){.global = {s->count * group, 1, 1}, .group = {group, 1, 1}},
        (halo_arg[]){ARG_VALUE(count), ON(WAVES), ON(MET), ON(PLACINGS), ON(CROSS)}, 5, err));
    return halo_storage_read(s->on[CROSS], 0, s->cross, s->count * sizeof(double), err);
}

static void meet_fixed(void *user, size_t n) {
    scoring *s = user;
    const Wave *wave = &s->waves[n];
    double own[2];
    halo_lattice_read(&s->lattices[FIXED], s->combined[FIXED], wave->k, own);
    s->met[n] = (Met){{wave->k[0], wave->k[1], wave->k[2]},
                      2 * wave->weight * hypot(own[0], own[1]),
                      atan2(own[1], own[0])};
    for (int a = 0; a < 3; a++)
        s->k[a][n] = wave->k[a];
}

/* It goes down in q, so that what a device holds need not grow. */
static halo_status curves_of_batch(scoring *s, size_t done, halo_error *err) {
    const halo_series *series = &s->readout.series;
    for (size_t n = series->count; n-- > 0;) {
        double factors[HALO_MOST_KINDS], q = series->q[n];
        for (int k = FIXED; k <= MOVING; k++) {
            halo_molecule_factors(s->molecules[k], q, s->multiples, factors);
            halo_lattice_combine(&s->lattices[k], q, factors, 1, s->combined[k]);
        }
        s->wave_count =
            sphere_rule(q, s->extent, MIN(ERROR * pow(1 + q * s->extent, 2), 1e-5), s->waves);
        halo_threads_for(s->wave_count, meet_fixed, s, false);
        if (s->request->device)
            TRY(cross_on_device(s, n + 1 == series->count, err));
        else
            halo_threads_for(s->rotation_count, cross_rotation, s, true);
        TRY(halo_work_status(s->request->task, s->out_of_memory, err));
        for (size_t p = 0; p < s->count; p++)
            s->curves[p * series->count + n] = s->alone[n] + s->cross[p];
        TRY(halo_task_step(s->request->task,
                           (double)done + floor((double)s->count * (1 - pow(q / series->q_max, 3))),
                           (double)s->request->count, err));
    }
    return HALO_OK;
}

static void take_batch(scoring *s, const halo_pose *poses, size_t left) {
    for (s->count = s->rotation_count = 0; s->count < MIN(left, MOST_POSES); s->count++) {
        const halo_pose *pose = &poses[s->count];
        bool is_new = s->count == 0 ||
                      s->count - s->first[s->rotation_count - 1] == 512; /* for the threads' sake */
        for (int k = 0; k < 4 && !is_new; k++)
            is_new = pose->rotation[k] != pose[-1].rotation[k];
        if (is_new && s->rotation_count == MOST_ROTATIONS)
            break;
        if (is_new)
            s->first[s->rotation_count++] = s->count;
        s->placings[s->count] = placing_of(s, pose, &s->rotations[s->rotation_count - 1]);
        s->placings[s->count].rotation = (int)s->rotation_count - 1;
    }
    s->first[s->rotation_count] = s->count;
}

static void judge_batch(const scoring *s, double *chi2) {
    const halo_readout *r = &s->readout;
    double whole = halo_dot(r->measured, r->measured, r->count);
    for (size_t p = 0; p < s->count; p++) {
        if (p % ROWS == 0)
            halo_readout_apply(r, s->curves + p * r->series.count, MIN(ROWS, s->count - p),
                               s->rows);
        const double *row = s->rows + p % ROWS * (r->count + 1);
        double along = halo_dot(row, r->measured, r->count);
        chi2[p] = along > 0 ? whole - along * along / halo_dot(row, row, r->count) : whole;
    }
}

static halo_status prepare(scoring *s, halo_error *err) {
    const halo_pose_request *request = s->request;
    double farthest = 0, widest = 0;
    for (size_t p = 0; p < request->count; p++) {
        Placing placing = placing_of(s, &request->poses[p], s->rotations);
        farthest = MAX(farthest, halo_dot(placing.shift, placing.shift, 3));
    }
    s->extent = sqrt(farthest) + request->fixed->points.radius + request->moving->points.radius;
    for (int k = FIXED; k <= MOVING; k++)
        widest = MAX(widest, halo_molecule_extent(s->molecules[k]) +
                                 MAX(s->extent - 2 * s->molecules[k]->points.radius, 0));
    halo_molecule_multiples(request->fixed->neutron, request->parameters, s->multiples);
    TRY(halo_readout_init(&s->readout, request->data, widest, ERROR, request->task, err));
    const halo_series *series = &s->readout.series;
    if (!(s->alone = calloc(2 * series->count, sizeof *s->alone)))
        return halo_fail_memory(err);
    for (int k = FIXED; k <= MOVING; k++) {
        TRY(halo_lattice_init(&s->lattices[k], &s->molecules[k]->points, series->q_max, ERROR,
                              request->task, err));
        TRY(halo_molecule_products(s->molecules[k], series, s->multiples,
                                   s->alone + (size_t)k * series->count, err));
        s->combined[k] = calloc(s->lattices[k].size, sizeof(double));
    }
    for (size_t n = 0; n < series->count; n++)
        s->alone[n] += s->alone[series->count + n];
    size_t waves = sphere_rule(series->q_max, s->extent, ERROR, NULL) * 5 / 4 + LANES;
    s->waves = calloc(waves, sizeof *s->waves);
    s->met = calloc(waves, sizeof *s->met);
    for (int a = 0; a < 3; a++)
        s->k[a] = calloc(waves, sizeof(double));
    s->curves =
        calloc(MIN(request->count, MOST_POSES) + 1, MAX(series->count, 1) * sizeof *s->curves);
    s->rows = calloc(ROWS, (s->readout.count + 1) * sizeof *s->rows);
    bool whole = s->combined[FIXED] && s->combined[MOVING] && s->waves && s->met && s->k[0] &&
                 s->k[1] && s->k[2] && s->curves && s->rows;
    return whole ? HALO_OK : halo_fail_memory(err);
}

static halo_status score(scoring *s, double *chi2, halo_error *err) {
    TRY(prepare(s, err));
    for (size_t done = 0; done < s->request->count; done += s->count) {
        take_batch(s, s->request->poses + done, s->request->count - done);
        TRY(curves_of_batch(s, done, err));
        judge_batch(s, chi2 + done);
    }
    return HALO_OK;
}

halo_status halo_poses_score(const halo_pose_request *request, double *chi2, halo_error *err) {
    scoring *s = calloc(1, sizeof *s);
    if (!s)
        return halo_fail_memory(err);
    s->request = request;
    s->molecules[FIXED] = request->fixed;
    s->molecules[MOVING] = request->moving;
    halo_status status = score(s, chi2, err);
    for (size_t k = 0; k < STORAGES; k++)
        halo_storage_release(s->on[k]);
    void *owned[] = {s->readout.matrix,
                     s->lattices[FIXED].values,
                     s->lattices[MOVING].values,
                     s->combined[FIXED],
                     s->combined[MOVING],
                     s->alone,
                     s->curves,
                     s->rows,
                     s->waves,
                     s->met,
                     s->k[0],
                     s->k[1],
                     s->k[2],
                     s};
    for (size_t k = 0; k < COUNT_OF(owned); k++)
        free(owned[k]);
    return status;
}
