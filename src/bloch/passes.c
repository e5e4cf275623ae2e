/* Tiles go in rounds, with a work-group and a slot of scratch memory for each tile of a round. So
 * scratch memory does not grow with the number of tilts, and on a CPU it stays in the cache. */
#include "bloch/passes.h"

#include <string.h>

#include "bloch/chebyshev.h"
#include "core/text.h"
#include "core/util.h"

/* The most complex terms that a gradient keeps, in whole chunks. They cover t R up to about 115. */
enum { MOST_RING = 160 };

/* A work-group's multiplications between waits: a fifth of a second for a core with AVX2. */
#define STRETCH 4e9

typedef struct {
    halo_pattern *pattern;
    const halo_task *task;
    const halo_tile *tiles;
    halo_chebyshev series;
    TilePlan plan;
    size_t planes, real_size;
    halo_kernel **kernels;
    size_t fetched;     /* reals of the results */
    double queued;      /* multiplications since the last wait */
    double done, total; /* and from the start, and in all */
} call;

/* Hopper chips have the instruction of kernels/bloch/tensor.cl, which makes a call 3.5 times as
 * fast. */
static bool has_tensor_cores(const halo_pattern *pattern) {
    const halo_device_info *device = halo_device_about(pattern->info.dev);
    return pattern->info.precision == HALO_F64 && pattern->shape.team >= 32 &&
           strstr(device->platform, "NVIDIA") &&
           (strstr(device->name, "H100") || strstr(device->name, "H200"));
}

static halo_status build_kernels(call *c, halo_error *err) {
    static const char *const names[PASSES] = {"expand",   "forward", "compare",
                                              "backward", "fold",    "gather"};
    const halo_pattern *pattern = c->pattern;
    char text[256];
    halo_format(text, sizeof text,
                "#define WIDTH %zu\n#define STRIP %zu\n#define TEAM %zu\n#define TENSOR %d\n"
                "#define PLANES %zu\n#include \"halo/bloch/waves.cl\"\n",
                pattern->shape.width, pattern->shape.strip, pattern->shape.team,
                has_tensor_cores(pattern), c->planes);
    halo_source source = {.text = text,
                          .name = c->planes > 1 ? "Bloch waves" : "real Bloch waves",
                          .precision = pattern->info.precision,
                          .lanes = pattern->shape.lanes};
    halo_program *program;
    TRY(halo_program_shared(pattern->info.dev, &source, c->task, &program, err));
    for (int pass = 0; pass < PASSES; pass++) {
        bool joint = pattern->shape.team == 1 && pass != PASS_EXPAND && pass != PASS_GATHER;
        TRY(halo_program_kernel(program, joint ? "rounds" : names[pass], &c->kernels[pass], err));
    }
    return HALO_OK;
}

static halo_status find_kernels(call *c, halo_error *err) {
    size_t *team = &c->pattern->shape.team;
    for (size_t built = c->kernels[PASSES - 1] ? *team : 0; built != *team;) {
        built = *team;
        TRY(build_kernels(c, err));
        for (int pass = 0; pass < PASSES && built > 2; pass++)
            *team = MAX(halo_kernel_group(c->kernels[pass], *team), 2);
    }
    return HALO_OK;
}

/* The results are what is fetched, and then each slot's share of the gradient by u. */
static void lay_out_results(call *c, halo_wave_request request) {
    const halo_misfit_gradient *gradient = request.gradient;
    size_t width = c->pattern->shape.width, end = request.count * TOTALS * width;
    const halo_tile *last = &c->tiles[request.count - 1];
    if (gradient && gradient->ug) {
        c->plan.by_u = end;
        end += round_up(2 * c->plan.factors, width);
    }
    if (request.intensities || (gradient && gradient->shift)) {
        *(request.intensities ? &c->plan.intensities : &c->plan.by_diagonal) = end;
        end += last->data + last->rows * width;
    }
    c->plan.by_u_and_slot = c->fetched = end;
}

/* Chooses the number of slots, and gives each matrix of a round a position. */
static halo_status reserve_memory(call *c, halo_error *err) {
    halo_pattern *pattern = c->pattern;
    halo_device *dev = pattern->info.dev;
    const halo_device_info *device = halo_device_about(dev);
    TilePlan *plan = &c->plan;
    size_t width = pattern->shape.width, rows = 0;
    for (size_t i = 0; i < plan->tiles; i++)
        rows = MAX(rows, c->tiles[i].rows);
    plan->ring = plan->backward ? MIN(round_up(c->series.most_terms + 1, CHUNK_DEPTH / width),
                                      c->planes > 1 ? MOST_RING : 2 * MOST_RING)
                                : 2;
    plan->slot = c->planes * (WAVE_START + plan->steps + plan->ring) * rows * width;
    if (plan->by_u)
        plan->slot += c->planes * (CHUNK_DEPTH + rows) * round_up(rows, width);
    size_t matrices = c->tiles[plan->tiles - 1].matrix - c->tiles[0].matrix + 1;
    size_t matrix = (plan->backward ? 2 : 1) * c->planes * rows * rows;
    size_t by_u = plan->by_u ? 2 * plan->factors : 0;

    size_t room = MIN(device->max_alloc, device->memory / 4) / c->real_size;
    size_t fitting = room / MAX(plan->slot + by_u + (matrices > 1 ? matrix : 0), 1);
    size_t busy = (size_t)device->units * (device->kind == HALO_CPU || plan->backward ? 1 : 4);
    plan->slots = MAX(MIN(MIN(busy, fitting), plan->tiles), 1);
    size_t positions = MAX(MIN(matrices, plan->slots), 1);
    for (size_t i = 0; i < plan->tiles; i++)
        c->series.tiles[i].couplings = c->tiles[i].matrix % positions * matrix;

    size_t size = c->real_size, results = c->fetched + plan->slots * by_u;
    TRY(halo_storage_reserve(&pattern->scratch, dev, plan->slots * plan->slot * size, false, err));
    TRY(halo_storage_reserve(&pattern->couplings, dev, positions * matrix * size, false, err));
    TRY(halo_storage_reserve(&pattern->results, dev, results * size, false, err));
    TRY(halo_storage_reserve(&pattern->download, dev, c->fetched * size, true, err));
    return halo_storage_fill(pattern->results, c->fetched * size, plan->slots * by_u * size,
                             &(double){0}, size, err);
}

/* The table, and the diagonals if they have changed. */
static halo_status upload(call *c, const double *shift, halo_error *err) {
    halo_pattern *pattern = c->pattern;
    halo_device *dev = pattern->info.dev;
    size_t diagonals = shift || pattern->shifted ? pattern->section * c->real_size : 0;
    size_t head = sizeof(TilePlan) + c->plan.tiles * sizeof(Tile);
    size_t bytes = head + c->series.real_count * c->real_size, ample = round_up(bytes, 1 << 16);
    TRY(halo_storage_reserve(&pattern->table, dev, ample, false, err));
    TRY(halo_storage_reserve(&pattern->upload, dev, ample + diagonals, true, err));
    char *table = halo_storage_host(pattern->upload);
    memcpy(table, &c->plan, sizeof(TilePlan));
    memcpy(table + sizeof(TilePlan), c->series.tiles, c->plan.tiles * sizeof(Tile));
    halo_dtype_convert(pattern->info.precision, table + head, HALO_F64, c->series.reals,
                       c->series.real_count);
    TRY(halo_storage_write(pattern->table, 0, table, bytes, false, err));
    if (diagonals) {
        for (size_t i = 0; i < pattern->tile_count; i++)
            halo_tile_pack(pattern, &pattern->tiles[i], pattern->values, shift, table + ample);
        pattern->shifted = true;
        TRY(halo_storage_write(pattern->data, 0, table + ample, diagonals, false, err));
        pattern->shifted = shift != NULL;
    }
    return HALO_OK;
}

/* The arguments of a kernel that vary, and its number of work-groups. */
typedef struct {
    size_t groups;
    uint32_t passes, first, end, step, least, most;
} launch;

static halo_status start(call *c, int pass, launch l, halo_error *err) {
    const halo_pattern *pattern = c->pattern;
    size_t team = pattern->shape.team;
    l.passes |= 1U << pass;
    halo_arg args[] = {ARG_STORAGE(pattern->table),
                       ARG_STORAGE(pattern->data),
                       ARG_STORAGE(pattern->indices),
                       ARG_STORAGE(pattern->couplings),
                       ARG_STORAGE(pattern->scratch),
                       ARG_STORAGE(pattern->results),
                       ARG_VALUE(l.passes),
                       ARG_VALUE(l.first),
                       ARG_VALUE(l.end),
                       ARG_VALUE(l.step),
                       ARG_VALUE(l.least),
                       ARG_VALUE(l.most)};
    return halo_kernel_launch(
        c->kernels[pass], &(halo_range){.global = {l.groups * team, 1, 1}, .group = {team, 1, 1}},
        args, COUNT_OF(args), err);
}

/* Of a round: the most terms, and the most multiplications for a product with U. */
typedef struct {
    launch tiles;
    size_t terms;
    double product;
} tile_round;

static tile_round round_at(const call *c, size_t first) {
    tile_round r = {.tiles = {MIN(c->plan.slots, c->plan.tiles - first), .first = (uint32_t)first}};
    r.tiles.end = (uint32_t)(first + r.tiles.groups);
    for (size_t i = first; i < r.tiles.end; i++) {
        const Tile *tile = &c->series.tiles[i];
        size_t rows = tile->rows + 16; /* for the rest of a term's work */
        r.terms = MAX(r.terms, tile->terms);
        r.product = MAX(r.product, (double)(c->planes * rows * rows * c->pattern->shape.width));
    }
    return r;
}

/* Of all the passes of a round. */
static double round_work(const call *c, tile_round r) {
    size_t products = c->plan.backward ? 4 * c->plan.steps - 1 : c->plan.steps;
    return (double)(products * (r.terms + 1)) * r.product;
}

/* Comes before that much work is queued. */
static halo_status pace(call *c, double work, halo_error *err) {
    if (c->queued >= STRETCH) {
        TRY(halo_device_finish(c->pattern->info.dev, err));
        TRY(halo_task_step(c->task, c->done / STRETCH, c->total / STRETCH + 1, err));
        c->queued = 0;
    }
    c->queued += work;
    c->done += work;
    return HALO_OK;
}

/* One step's terms, forward or backward, in launches short enough to be interrupted. A backward
 * term counts as two products. */
static halo_status run_terms(call *c, int pass, tile_round r, size_t step, halo_error *err) {
    bool backward = pass == PASS_BACKWARD;
    double term = (backward ? 2 : 1) * r.product;
    size_t left = r.terms + !(backward && step == 0), done = 0;
    launch l = r.tiles;
    l.step = (uint32_t)step;
    while (done < left) {
        size_t count = MIN(left - done, (size_t)(STRETCH / term) + 1);
        l.least = (uint32_t)(backward ? r.terms + 1 - done - count : done);
        l.most = (uint32_t)(l.least + count - 1);
        TRY(pace(c, (double)count * term, err));
        TRY(start(c, pass, l, err));
        done += count;
    }
    return HALO_OK;
}

/* On a CPU: all the passes of a short round in one launch, with those of the rounds after it that
 * have the same matrix. */
static halo_status run_jointly(call *c, tile_round r, size_t *next, halo_error *err) {
    launch l = r.tiles;
    double work = round_work(c, r);
    while (l.end < c->plan.tiles && work < STRETCH) {
        r = round_at(c, l.end);
        if (c->tiles[r.tiles.end - 1].matrix != c->tiles[l.end - 1].matrix ||
            round_work(c, r) > STRETCH)
            break;
        work += round_work(c, r);
        l.end = r.tiles.end;
    }
    *next = l.end;
    l.most = (uint32_t)c->series.most_terms;
    l.passes = 1U << PASS_COMPARE | (c->plan.backward ? 1U << PASS_BACKWARD : 0) |
               (c->plan.by_u ? 1U << PASS_FOLD : 0);
    TRY(pace(c, work, err));
    return start(c, PASS_FORWARD, l, err);
}

/* Runs at least the round of tiles from *next, which it advances. */
static halo_status run_round(call *c, size_t *next, halo_error *err) {
    tile_round r = round_at(c, *next);
    size_t steps = c->plan.steps;
    for (size_t i = r.tiles.first; i < r.tiles.end; i++) {
        size_t rows = c->tiles[i].rows;
        if (i == 0 || c->tiles[i].matrix != c->tiles[i - 1].matrix)
            TRY(start(c, PASS_EXPAND,
                      (launch){c->pattern->shape.team > 1 ? rows / 2 : 1, .first = (uint32_t)i},
                      err));
    }
    if (c->pattern->shape.team == 1 && steps == 1 && round_work(c, r) <= STRETCH)
        return run_jointly(c, r, next, err);
    *next = r.tiles.end;
    for (size_t step = 0; step < steps; step++)
        TRY(run_terms(c, PASS_FORWARD, r, step, err));
    TRY(start(c, PASS_COMPARE, r.tiles, err));
    for (size_t step = steps; c->plan.backward && step-- > 0;) {
        if (step + 1 < steps) /* the ring holds only one step's terms */
            TRY(run_terms(c, PASS_FORWARD, r, step, err));
        TRY(run_terms(c, PASS_BACKWARD, r, step, err));
    }
    return c->plan.by_u ? start(c, PASS_FOLD, r.tiles, err) : HALO_OK;
}

static halo_status run(call *c, const halo_crystal_state *state, halo_wave_request request,
                       halo_error *err) {
    halo_pattern *pattern = c->pattern;
    const halo_misfit_gradient *gradient = request.gradient;
    TRY(halo_chebyshev_make(pattern, state, request.first, request.count, &c->series, err));
    bool real = c->series.real && !(gradient && gradient->ug && !gradient->real_only);
    c->planes = real ? 1 : pattern->shape.team > 1 ? 2 : 3;
    c->kernels = pattern->kernels[!real];
    c->plan = (TilePlan){.tiles = request.count,
                         .factors = pattern->info.factors,
                         .incident = state->incident,
                         .has_zigmoid = state->has_zigmoid,
                         .section = pattern->section,
                         .steps = c->series.steps,
                         .want_t = gradient != NULL,
                         .backward = gradient && (gradient->ug || gradient->shift)};
    lay_out_results(c, request);
    TRY(find_kernels(c, err));
    TRY(reserve_memory(c, err));
    TRY(upload(c, state->shift, err));
    for (size_t first = 0; first < request.count; first += c->plan.slots)
        c->total += round_work(c, round_at(c, first));
    for (size_t next = 0; next < request.count;)
        TRY(run_round(c, &next, err));
    if (c->plan.by_u)
        TRY(start(c, PASS_GATHER, (launch){.groups = halo_device_about(pattern->info.dev)->units},
                  err));
    return halo_storage_fetch(pattern->download, pattern->results, c->fetched * c->real_size, false,
                              err);
}

halo_status halo_passes_run(halo_pattern *pattern, const halo_crystal_state *state,
                            halo_wave_request request, const halo_task *task, TilePlan *plan,
                            halo_error *err) {
    call c = {.pattern = pattern,
              .task = task,
              .tiles = pattern->tiles + request.first,
              .real_size = halo_dtype_size(pattern->info.precision)};
    halo_status status = run(&c, state, request, err);
    if (status != HALO_OK) /* the upload may still be queued */
        halo_device_finish(pattern->info.dev, NULL);
    halo_chebyshev_free(&c.series);
    *plan = c.plan;
    return status;
}
