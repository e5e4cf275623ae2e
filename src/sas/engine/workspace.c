#include "sas/engine/workspace.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "array/buffer.h"
#include "cl/native.h"
#include "core/ranks.h"
#include "core/text.h"
#include "core/util.h"
#include "numeric/gauss.h"

/* It shapes the sums, which may not depend on the number of threads. */
enum { NATIVE_FILL = 48 };

/* A tenth of a second's work. A CPU lane takes up to 25 ns for a factor (ellipsoid, on two hardware
 * threads of a Zen 3). A GPU is taken to be of the slowest kind, with two f64 or eight f32
 * operations a cycle in each unit. */
static double launch_work(const halo_device_info *info, halo_dtype type) {
    if (info->kind == HALO_CPU)
        return 4e6 * info->units * info->lanes[type];
    return (type == HALO_F64 ? 2e3 : 1e4) * info->units * MAX(info->megahertz, 300);
}

static halo_status is_built_in(const halo_model *model, bool *out, halo_error *err) {
    const halo_device_info *info = halo_native_info();
    *out = info && model->options.precision == HALO_F64; /* fast means nothing there */
    for (size_t m = 0; m < model->member_count && *out; m++) {
        const halo_member *own = &model->members[m];
        if (own->def.hosted.curve)
            continue;
        char *text;
        TRY(halo_definition_source(&own->def, own->physics, VARIANT_1D, 1, &text, err));
        uint64_t key = halo_native_key(text, own->def.scalar ? 1 : info->lanes[HALO_F64]);
        *out = halo_native_find(halo_native_kernel_key(key, "average"));
        free(text);
    }
    return HALO_OK;
}

halo_status halo_model_place(halo_model *model, halo_device *dev, halo_error *err) {
    const halo_model_options *options = &model->options;
    bool native = false;
    if (halo_device_twin(dev))
        TRY(is_built_in(model, &native, err));
    if (!native && halo_device_successor(dev))
        dev = halo_device_successor(dev);
    halo_device *engine = native ? halo_device_twin(dev) : dev;
    const halo_device_info *info = halo_device_about(engine);
    TRY(halo_device_require(engine, options->precision, err));
    halo_workspace *work = calloc(1, sizeof *work);
    if (!work)
        return halo_fail_memory(err);
    model->work = work;
    model->dev = dev;
    work->dev = halo_device_retain(engine);
    work->native = native;
    work->type = options->precision;
    work->fast = options->fast;
    work->tolerance = fmax(options->tolerance, work->type == HALO_F32 ? 1e-4 : 0);
    /* J_n(x) falls to 1/100 of the tolerance at n = x + margin cbrt(x) (DLMF 10.19.8). */
    work->margin = (float)(pow(1.5 * log(100 / work->tolerance), 2.0 / 3) / cbrt(2));
    /* Two registers at a time hide latency: 20 % on a Zen 3, and 10 % with AVX-512. In 1D that is
     * lost again, because every lane takes as many nodes as the one of highest q. */
    unsigned lanes = work->lanes[0] = info->lanes[work->type];
    work->lanes[1] = lanes > 1 && lanes < 16 ? 2 * lanes : lanes;
    work->group = info->kind == HALO_CPU ? 1 : halo_device_group(info, 256 / work->lanes[1]);
    /* It shapes the sums, so an MPI rank goes by all of a CPU's cores, as a lone process does. */
    bool shared = info->kind == HALO_CPU && halo_ranks_standing().ranks > 1;
    size_t units = shared ? (size_t)sysconf(_SC_NPROCESSORS_ONLN) : info->units;
    work->fill = native ? NATIVE_FILL : units * (info->kind == HALO_CPU ? 8 : 1024);
    work->launch_work = launch_work(info, work->type);
    work->most_work = 32 * work->launch_work;
    return HALO_OK;
}

static void free_workspace(halo_workspace *work) {
    halo_device_finish(work->dev, NULL); /* after a failure, an upload may be under way */
    halo_storage *storages[] = {work->upload,    work->download, work->on_device, work->exchange,
                                work->constants, work->curves,   work->qx,        work->qy,
                                work->rules,     work->lines};
    for (size_t i = 0; i < COUNT_OF(storages); i++)
        halo_storage_release(storages[i]);
    for (size_t i = 0; i < COUNT_OF(work->points); i++)
        halo_points_free(&work->points[i]);
    free(work->table.values);
    free(work->sets);
    free(work->tiers);
    halo_gauss_rules_free(&work->gauss_rules);
    halo_device_release(work->dev);
    free(work);
}

halo_status halo_model_move_on(halo_model *model, halo_error *err) {
    halo_workspace *old = model->work;
    TRY(halo_model_place(model, halo_device_successor(model->dev), err));
    free_workspace(old);
    return HALO_OK;
}

void halo_model_close(halo_model *model) {
    if (model && model->work) {
        free_workspace(model->work);
        model->work = NULL;
    }
    halo_model_free(model);
}

halo_status halo_workspace_build_member(halo_model *model, size_t member, halo_variant variant,
                                        const halo_task *task, halo_error *err) {
    static const char *const variants[] = {"1D", "2D", "2D, magnetic", "cuts"};
    halo_workspace *work = model->work;
    const halo_member *own = &model->members[member];
    if ((variant == VARIANT_CUTS ? work->prepare : work->average)[member][variant] ||
        own->def.hosted.curve)
        return HALO_OK;
    char *text, name[HALO_NAME_SIZE + 32];
    TRY(halo_definition_source(&own->def, own->physics, variant, work->group, &text, err));
    halo_format(name, sizeof name, "%s (%s, %s)", own->def.name, variants[variant],
                halo_dtype_names[work->type]);
    halo_program *program;
    halo_source source = {
        text, name, work->type, work->fast,
        variant == VARIANT_CUTS ? 1 : halo_member_lanes(model, member, variant != VARIANT_1D)};
    halo_status status = halo_program_shared(work->dev, &source, task, &program, err);
    free(text);
    TRY(status);
    if (variant == VARIANT_CUTS)
        return halo_program_kernel(program, "find_cuts", &work->prepare[member][variant], err);
    TRY(halo_program_kernel(program, "prepare_sets", &work->prepare[member][variant], err));
    return halo_program_kernel(program, "average", &work->average[member][variant], err);
}

const char *halo_workspace_fixed_source(size_t group, char *text, size_t size) {
    halo_format(text, size, "#define GROUP %zu\n#include \"halo/sas/engine/compose.cl\"", group);
    return text;
}

halo_status halo_workspace_build_fixed(halo_workspace *work, const halo_task *task,
                                       halo_error *err) {
    if (work->gather)
        return HALO_OK;
    char text[80];
    halo_workspace_fixed_source(work->group, text, sizeof text);
    halo_program *program;
    TRY(halo_program_shared(work->dev,
                            &(halo_source){text, "the common kernels", work->type, false, 0}, task,
                            &program, err));
    TRY(halo_program_kernel(program, "compose", &work->compose, err));
    TRY(halo_program_kernel(program, "smear", &work->smear, err));
    TRY(halo_program_kernel(program, "spread", &work->spread, err));
    if (work->type == HALO_F64)
        TRY(halo_program_kernel(program, "interpolate", &work->interpolate, err));
    return halo_program_kernel(program, "gather", &work->gather, err);
}

bool halo_workspace_narrow(halo_workspace *work) {
    size_t before = work->group;
    halo_kernel *fixed[] = {work->compose, work->smear, work->spread, work->gather,
                            work->interpolate};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        work->group = halo_kernel_group(fixed[i], work->group);
    for (size_t m = 0; m < HALO_MOST_MEMBERS; m++)
        for (size_t v = 0; v < VARIANT_COUNT; v++)
            work->group = halo_kernel_group(work->prepare[m][v],
                                            halo_kernel_group(work->average[m][v], work->group));
    if (work->group == before)
        return false;
    memset(work->prepare, 0, sizeof work->prepare);
    memset(work->average, 0, sizeof work->average);
    work->gather = NULL;
    return true;
}

unsigned halo_workspace_rule_size(const halo_workspace *work, double degree) {
    float above = (float)degree * 1.001F; /* a device may round otherwise */
    unsigned count = rule_count(above, sqrtf(above), work->margin);
    rule_offset(&count);
    return count;
}

static void write_node(unsigned count, unsigned k, double *node) {
    double theta = halo_legendre_node(2 * (size_t)count, k, &node[2]);
    double phi = (k + 0.5) * M_PI_2 / count;
    node[0] = cos(theta);
    node[1] = sin(theta);
    node[3] = cos(phi);
    node[4] = sin(phi);
}

enum { RULE_STRETCH = NODE_SIZE << 15 }; /* reals that go to the device at a time */

/* Fills rules with a node of NaN, and then one rule after another. */
static halo_status write_rules(halo_buffer *rules, double *stretch, const halo_progress *progress,
                               halo_error *err) {
    unsigned size = 0, k = 0;
    for (size_t i = 0; i < NODE_SIZE; i++)
        stretch[i] = NAN;
    for (size_t first = 0; first < rules->count; first += RULE_STRETCH) {
        size_t count = MIN(rules->count - first, RULE_STRETCH);
        if (first > 0)
            TRY(halo_progress_step(progress, 0, err));
        for (size_t i = first == 0 ? NODE_SIZE : 0; i < count; i += NODE_SIZE) {
            if (k == size) {
                size++;
                rule_offset(&size);
                k = 0;
            }
            write_node(size, k++, stretch + i);
        }
        TRY(halo_buffer_set(rules, first, count, stretch, err));
    }
    return HALO_OK;
}

halo_status halo_workspace_store_rules(halo_workspace *work, double degree,
                                       const halo_progress *progress, halo_error *err) {
    unsigned limit = halo_workspace_rule_size(work, degree);
    if (limit <= work->rule_limit)
        return HALO_OK;
    size_t count = ((size_t)rule_offset(&limit) + limit) * NODE_SIZE;
    work->rule_limit = 0;
    TRY(halo_storage_reserve(&work->rules, work->dev, count * halo_dtype_size(work->type), false,
                             err));
    double *stretch = malloc(RULE_STRETCH * sizeof *stretch);
    if (!stretch)
        return halo_fail_memory(err);
    halo_buffer view = {
        .storage = work->rules, .count = count, .type = work->type, .shape = {1, {count}}};
    halo_status status = write_rules(&view, stretch, progress, err);
    free(stretch);
    work->rule_limit = status == HALO_OK ? limit : 0;
    return status;
}
