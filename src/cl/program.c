/* Building programs: the full source, the caches, and the compiler's log. */
#include <stdio.h>
#include <string.h>

#include "cl/include.h"
#include "cl/kernel.h"
#include "core/stream.h"
#include "core/text.h"
#include "core/util.h"

#define OPTIONS "-cl-std=CL1.2 -w"

struct halo_program {
    halo_program_info info;
    bool retains; /* the device */
    cl_program handle;
    halo_kernel *kernels;
    char *text;           /* as compiled */
    size_t after_prelude; /* the offset in that */
    bool has_math;        /* it includes halo's special functions */
    uint64_t key; /* on a twin, where it has no text, and finds its kernels as they are asked for */
    halo_program *next;
};

static halo_status check_define(halo_define define, halo_error *err) {
    static const char *const taken[] = {"real", "realv", "R", "LANES"};
    const char *name = define.name, *value = define.value;
    if (!halo_is_identifier(name))
        return halo_fail(
            err, HALO_EINVAL,
            "a define is named \"%.100s\"; expected letters, digits and _, and no digit first",
            name);
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        if (strcmp(name, taken[i]) == 0)
            return halo_fail(err, HALO_EINVAL,
                             "a define is named %s, which halo defines; expected another name",
                             name);
    if (!halo_is_one_line(value))
        return halo_fail(err, HALO_EINVAL, "defines.%s is \"%.100s\"; expected one whole line",
                         name, value);
    return HALO_OK;
}

/* The first line names the device and driver, which makes the text a key for the disk cache. */
static halo_status write_text(halo_stream *text, halo_program *program, const halo_source *source,
                              const halo_origin *origin, const halo_define *defines,
                              halo_error *err) {
    const halo_device_info *info = program->info.dev->info;
    FILE *out = text->file;
    fprintf(out, "// %s; %s; %s; " OPTIONS ";\n", info->name, info->platform, info->driver);
    fprintf(
        out, "#define HALO_F64 %d\n#define HALO_CPU %d\n#define HALO_FAST %d\n#define LANES %u\n",
        source->precision == HALO_F64, info->kind == HALO_CPU, source->fast, program->info.lanes);
    if (info->inlines_badly) /* in users' code too */
        fputs("#define always_inline\n#define __always_inline__\n", out);
    TRY(halo_include_expand(out, "#include \"halo/prelude.cl\"", "halo", &(halo_origin){0}, NULL,
                            err));
    fflush(out);
    program->after_prelude = text->size;
    for (; defines && defines->name; defines++) {
        TRY(check_define(*defines, err));
        fprintf(out, "#line 1 \"defines.%s\"\n#define %s %s\n", defines->name, defines->name,
                defines->value);
    }
    char *read = NULL;
    if (origin->is_file)
        TRY(halo_include_read(source->name, &read, err));
    halo_status status = halo_include_expand(out, read ? read : source->text, source->name, origin,
                                             &program->has_math, err);
    free(read);
    return status;
}

/* Fails with HALO_EINVAL if the compiler found a mistake, and otherwise with HALO_EDEVICE. */
static halo_status fail_build(const halo_program *program, halo_error *err) {
    cl_device_id id = program->info.dev->info->id;
    size_t size = 0;
    clGetProgramBuildInfo(program->handle, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (!log)
        return halo_fail_memory(err);
    clGetProgramBuildInfo(program->handle, id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    halo_status status = strcasestr(log, "error") ? HALO_EINVAL : HALO_EDEVICE;
    /* What Oclgrind and NVIDIA's compiler call the whole text. */
    const char *mark = program->info.dev->info->checks_bounds ? "input.cl:" : "<kernel>:";
    halo_error_set(err, status, "%s does not compile:\n", program->info.name);
    if (err)
        halo_include_append_log(err->message, sizeof err->message, log, mark, program->text);
    free(log);
    return status;
}

static halo_status compile_once(halo_program *program, const char *options, halo_error *err) {
    cl_device_id id = program->info.dev->info->id;
    const char *text = program->text;
    cl_int rc;
    program->handle = clCreateProgramWithSource(program->info.dev->context, 1, &text, NULL, &rc);
    if (rc == CL_SUCCESS) {
        halo_count_objects(1);
        rc = clBuildProgram(program->handle, 1, &id, options, NULL, NULL);
    }
    if (rc == CL_BUILD_PROGRAM_FAILURE)
        return fail_build(program, err);
    return rc == CL_SUCCESS ? HALO_OK : halo_fail_cl(err, rc, "building %s", program->info.name);
}

/* PoCL now and then fails, giving no reason, while another process writes the same entry of its
 * cache. */
static halo_status compile(halo_program *program, const char *options, halo_error *err) {
    halo_status status = compile_once(program, options, err);
    if (status != HALO_EDEVICE || !program->handle)
        return status;
    clReleaseProgram(program->handle);
    halo_count_objects(-1);
    return compile_once(program, options, err);
}

static bool load_cached(halo_program *program) {
    cl_device_id id = program->info.dev->info->id;
    size_t size;
    unsigned char *binary = halo_cache_load(program->text, &size);
    if (!binary)
        return false;
    cl_program handle = clCreateProgramWithBinary(program->info.dev->context, 1, &id, &size,
                                                  (const unsigned char **)&binary, NULL, NULL);
    free(binary);
    if (handle && clBuildProgram(handle, 1, &id, OPTIONS, NULL, NULL) == CL_SUCCESS) {
        program->handle = handle;
        halo_count_objects(1);
    } else if (handle) {
        clReleaseProgram(handle);
    }
    return program->handle != NULL;
}

static halo_status make_kernels(halo_program *program, halo_error *err) {
    cl_uint count = 0;
    cl_int rc = clCreateKernelsInProgram(program->handle, 0, NULL, &count);
    if (rc != CL_SUCCESS)
        return halo_fail_cl(err, rc, "listing a program's kernels");
    cl_kernel *handles = calloc(count + 1, sizeof(cl_kernel));
    program->kernels = calloc(count + 1, sizeof *program->kernels);
    halo_status status = handles && program->kernels ? HALO_OK : halo_fail_memory(err);
    if (status == HALO_OK && count > 0 &&
        (rc = clCreateKernelsInProgram(program->handle, count, handles, NULL)) != CL_SUCCESS)
        status = halo_fail_cl(err, rc, "making a program's kernels");
    program->info.kernel_count = status == HALO_OK ? count : 0;
    for (size_t i = 0; i < program->info.kernel_count; i++) {
        halo_status made = halo_kernel_init(&program->kernels[i], &program->info, handles[i], err);
        status = made == HALO_OK ? status : made;
    }
    free(handles);
    return status;
}

static void clear(halo_program *program) {
    for (size_t i = 0; i < program->info.kernel_count; i++)
        halo_kernel_destroy(&program->kernels[i]);
    if (program->handle) {
        clReleaseProgram(program->handle);
        halo_count_objects(-1);
    }
    free(program->kernels);
    free(program->text);
}

static void destroy(halo_program *program) {
    clear(program);
    free(program->info.name);
    free(program);
}

/* A program with its text, not yet built. Whoever calls this calls finish. */
static halo_status begin(halo_device *dev, const halo_source *source, const halo_origin *origin,
                         const halo_define *defines, halo_program **out, halo_error *err) {
    *out = NULL;
    TRY(halo_device_open(dev, err));
    TRY(halo_device_require(dev, source->precision, err));
    halo_program *program = *out = calloc(1, sizeof *program);
    if (!program)
        return halo_fail_memory(err);
    unsigned native = dev->info->lanes[source->precision == HALO_F64 ? HALO_F64 : HALO_F32];
    program->info = (halo_program_info){dev, strdup(source->name), source->precision,
                                        source->lanes ? source->lanes : native, 0};
    if (!program->info.name)
        return halo_fail_memory(err);
    halo_stream text;
    TRY(halo_stream_open(&text, err));
    halo_status status = write_text(&text, program, source, origin, defines, err);
    TRY(halo_stream_close(&text, &program->text, err));
    return status;
}

static halo_status finish(halo_status status, halo_program **program) {
    if (status != HALO_OK && *program) {
        destroy(*program);
        *program = NULL;
    }
    return status;
}

static halo_status build(halo_program *program, const char *options, halo_error *err) {
    TRY(compile(program, options, err));
    return make_kernels(program, err);
}

/* If the probe does not compile, as with a typedef of a struct that is only declared, the types
 * stay unknown. */
static halo_status probe_types(halo_program *program, halo_error *err) {
    halo_program probe = {.info = {.dev = program->info.dev, .name = program->info.name}};
    size_t count = program->info.kernel_count;
    halo_stream text;
    TRY(halo_stream_open(&text, err));
    fputs(program->text, text.file);
    bool needed = halo_signature_write_probe(text.file, program->kernels, count);
    TRY(halo_stream_close(&text, &probe.text, err));
    halo_status status = needed ? build(&probe, OPTIONS, err) : HALO_OK;
    halo_kernel *kernel;
    if (status == HALO_EINVAL)
        status = HALO_OK;
    else if (status == HALO_OK &&
             halo_program_kernel(&probe, "halo_probe", &kernel, NULL) == HALO_OK)
        status = halo_signature_run_probe(kernel, program->kernels, count, err);
    clear(&probe);
    return status;
}

/* Relaxed arithmetic may reorder sums, which would undo the range reduction of halo's own math. */
static halo_status build_for_user(halo_program *program, bool fast, halo_error *err) {
    bool relaxed = fast && !program->has_math;
    TRY(build(program,
              relaxed ? OPTIONS " -cl-kernel-arg-info -cl-fast-relaxed-math"
                      : OPTIONS " -cl-kernel-arg-info",
              err));
    for (size_t i = 0; i < program->info.kernel_count; i++)
        TRY(halo_signature_read(&program->kernels[i], err));
    TRY(probe_types(program, err));
    program->retains = true;
    halo_device_retain(program->info.dev);
    return HALO_OK;
}

halo_status halo_program_new(halo_device *dev, const halo_source *source, const halo_origin *origin,
                             const halo_define *defines, halo_program **out, halo_error *err) {
    TRY(finish(begin(dev, source, origin, defines, out, err), out));
    return finish(build_for_user(*out, source->fast, err), out);
}

halo_status halo_program_generated(halo_device *dev, const halo_source *source, halo_program **out,
                                   halo_error *err) {
    const char *options =
        dev->info->exact_division ? OPTIONS " -cl-fp32-correctly-rounded-divide-sqrt" : OPTIONS;
    TRY(finish(begin(dev, source, &(halo_origin){0}, NULL, out, err), out));
    return finish(build(*out, options, err), out);
}

void halo_program_free(halo_program *program) {
    if (!program)
        return;
    halo_device *dev = program->retains ? program->info.dev : NULL;
    destroy(program);
    halo_device_release(dev);
}

static halo_status build_cached(halo_program *program, const halo_task *task, halo_error *err) {
    if (!load_cached(program)) {
        char notice[512];
        halo_format(notice, sizeof notice, "compiling %s for %s", program->info.name,
                    program->info.dev->info->name);
        halo_task_notice(task, notice);
        TRY(compile(program, OPTIONS, err));
        halo_cache_store(program->text, program->handle);
    }
    return make_kernels(program, err);
}

enum { MOST_NATIVE_KERNELS = 8 };

static halo_status share_native(halo_device *twin, const halo_source *source, halo_program **out,
                                halo_error *err) {
    unsigned lanes = source->lanes ? source->lanes : twin->info->lanes[HALO_F64];
    uint64_t key = halo_native_key(source->text, lanes);
    for (*out = twin->programs; *out; *out = (*out)->next)
        if ((*out)->key == key)
            return HALO_OK;
    halo_program *program = *out = calloc(1, sizeof *program);
    if (!program)
        return halo_fail_memory(err);
    *program = (halo_program){.info = {twin, strdup(source->name), HALO_F64, lanes, 0},
                              .kernels = calloc(MOST_NATIVE_KERNELS, sizeof(halo_kernel)),
                              .key = key,
                              .next = twin->programs};
    TRY(finish(program->info.name && program->kernels ? HALO_OK : halo_fail_memory(err), out));
    twin->programs = program;
    return HALO_OK;
}

static halo_status add_native(halo_program *program, const char *name, halo_kernel **out,
                              halo_error *err) {
    halo_native_function *function = halo_native_find(halo_native_kernel_key(program->key, name));
    if (!function || program->info.kernel_count == MOST_NATIVE_KERNELS)
        return halo_fail(err, HALO_EDEVICE, "%s was not built into halo", program->info.name);
    *out = &program->kernels[program->info.kernel_count++];
    **out = (halo_kernel){.dev = program->info.dev,
                          .native = function,
                          .info = {.program = &program->info, .max_group = 1}};
    halo_format((*out)->info.name, sizeof(*out)->info.name, "%s", name);
    return HALO_OK;
}

halo_status halo_program_shared(halo_device *dev, const halo_source *source, const halo_task *task,
                                halo_program **out, halo_error *err) {
    if (dev->owner)
        return share_native(dev, source, out, err);
    halo_program *program;
    TRY(finish(begin(dev, source, &(halo_origin){0}, NULL, &program, err), &program));
    for (*out = dev->programs; *out; *out = (*out)->next) {
        if (strcmp((*out)->text, program->text) == 0) {
            destroy(program);
            return HALO_OK;
        }
    }
    TRY(finish(build_cached(program, task, err), &program));
    program->next = dev->programs;
    *out = dev->programs = program;
    return HALO_OK;
}

void halo_programs_release_shared(halo_device *dev) {
    while (dev->programs) {
        halo_program *program = dev->programs;
        dev->programs = program->next;
        destroy(program);
    }
}

const halo_program_info *halo_program_about(const halo_program *program) { return &program->info; }

const char *halo_program_source(const halo_program *program) {
    return program->text + program->after_prelude;
}

halo_kernel *halo_program_kernel_at(halo_program *program, size_t i) {
    return &program->kernels[i];
}

halo_status halo_program_kernel(halo_program *program, const char *name, halo_kernel **out,
                                halo_error *err) {
    const char *names[64];
    for (size_t i = 0; i < program->info.kernel_count; i++) {
        *out = &program->kernels[i];
        if (strcmp((*out)->info.name, name) == 0)
            return HALO_OK;
        names[i % COUNT_OF(names)] = (*out)->info.name;
    }
    *out = NULL;
    if (program->info.dev->owner)
        return add_native(program, name, out, err);
    return halo_fail_unknown(err, "kernel", name, names,
                             MIN(program->info.kernel_count, COUNT_OF(names)));
}
