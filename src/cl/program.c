/* Building programs: the full source, the caches, and the compiler's log. */
#include <stdio.h>
#include <string.h>

#include "cl/kernel.h"
#include "core/embedded.h"
#include "core/text.h"
#include "core/util.h"

struct halo_program {
    halo_device *dev;
    bool retains; /* the device */
    cl_program handle;
    halo_kernel *kernels;
    size_t kernel_count;
    char *text; /* as compiled */
    halo_program *next;
};

/* A file, whose name is not terminated, and a line of it. */
typedef struct {
    const char *file;
    int length;
    long line;
} origin;

/* Returns the start of the next line, and moves *place on to it as the #line directives say. */
static const char *pass_line(const char *text, origin *place) {
    if (strncmp(text, "#line ", 6) == 0) {
        char *end;
        place->line = strtol(text + 6, &end, 10);
        if (strncmp(end, " \"", 2) == 0)
            *place = (origin){end + 2, (int)strcspn(end + 2, "\"\n"), place->line};
    } else {
        place->line++;
    }
    text += strcspn(text, "\n");
    return text + (*text != '\0');
}

/* Copies text, with each of halo's own includes replaced by the file. The compiler then reads no
 * file, and the cache's key holds all of the source. */
static void expand(FILE *out, const char *text, const char *name) {
    static const char directive[] = "#include \"halo/";
    fprintf(out, "#line 1 \"%s\"\n", name);
    for (origin at = {name, (int)strlen(name), 1}; *text; text = pass_line(text, &at)) {
        const char *start = text + strspn(text, " \t"), *included = NULL;
        char path[128];
        if (strncmp(start, directive, strlen(directive)) == 0) {
            start += strlen(directive);
            halo_format(path, sizeof path, "kernels/%.*s", (int)strcspn(start, "\"\n"), start);
            included = halo_embedded(path);
        }
        if (included) {
            expand(out, included, path);
            fprintf(out, "#line %ld \"%.*s\"\n", at.line + 1, at.length, at.file);
        } else {
            fprintf(out, "%.*s\n", (int)strcspn(text, "\n"), text);
        }
    }
}

/* The first line names the device and driver, which makes the text a key for the disk cache. */
static halo_status full_text(const halo_device *dev, const halo_source *source, const char *options,
                             char **text, halo_error *err) {
    const halo_device_info *info = dev->info;
    TRY(halo_device_require(dev, source->precision, err));
    size_t size;
    FILE *out = open_memstream(text, &size);
    if (!out)
        return halo_fail_memory(err);
    fprintf(out, "// %s; %s; %s; %s;\n", info->name, info->platform, info->driver, options);
    fprintf(out,
            "#define HALO_F64 %d\n#define HALO_CPU %d\n#define HALO_FAST %d\n#define LANES %u\n",
            source->precision == HALO_F64, info->kind == HALO_CPU, source->fast,
            source->lanes ? source->lanes : info->lanes[source->precision]);
    expand(out, "#include \"halo/prelude.cl\"", "halo");
    expand(out, source->text, source->name);
    return fclose(out) == 0 ? HALO_OK : halo_fail_memory(err);
}

/* Where a line of the full text came from. */
static origin locate(const char *text, long wanted) {
    origin place = {"", 0, 1};
    for (long at = 1; at < wanted && *text; at++)
        text = pass_line(text, &place);
    return place;
}

/* NVIDIA's compiler ignores #line, and reports <kernel>:LINE of the full text. */
static void append_log(char *message, size_t size, const char *log, const char *text) {
    static const char mark[] = "<kernel>:";
    for (size_t used = strlen(message); *log && used + 1 < size; used += strlen(message + used)) {
        if (strncmp(log, mark, strlen(mark)) == 0) {
            char *end;
            origin at = locate(text, strtol(log + strlen(mark), &end, 10));
            halo_format(message + used, size - used, "%.*s:%ld", at.length, at.file, at.line);
            log = end;
        } else {
            halo_format(message + used, size - used, "%c", *log++);
        }
    }
}

static halo_status fail_build(const halo_program *program, const char *name, halo_error *err) {
    cl_device_id id = program->dev->info->id;
    size_t size = 0;
    clGetProgramBuildInfo(program->handle, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (!log)
        return halo_fail_memory(err);
    clGetProgramBuildInfo(program->handle, id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    halo_error_set(err, HALO_EINVAL, "%s does not compile:\n", name);
    if (err)
        append_log(err->message, sizeof err->message, log, program->text);
    free(log);
    return HALO_EINVAL;
}

static halo_status compile(halo_program *program, const char *name, const char *options,
                           halo_error *err) {
    cl_device_id id = program->dev->info->id;
    const char *text = program->text;
    cl_int rc;
    program->handle = clCreateProgramWithSource(program->dev->context, 1, &text, NULL, &rc);
    if (rc == CL_SUCCESS) {
        halo_count_objects(1);
        rc = clBuildProgram(program->handle, 1, &id, options, NULL, NULL);
    }
    if (rc == CL_BUILD_PROGRAM_FAILURE)
        return fail_build(program, name, err);
    return rc == CL_SUCCESS ? HALO_OK : halo_fail_cl(err, rc, "building %s", name);
}

static bool load_cached(halo_program *program, const char *options) {
    cl_device_id id = program->dev->info->id;
    size_t size;
    unsigned char *binary = halo_cache_load(program->text, &size);
    if (!binary)
        return false;
    cl_program handle = clCreateProgramWithBinary(program->dev->context, 1, &id, &size,
                                                  (const unsigned char **)&binary, NULL, NULL);
    free(binary);
    if (handle && clBuildProgram(handle, 1, &id, options, NULL, NULL) == CL_SUCCESS) {
        program->handle = handle;
        halo_count_objects(1);
    } else if (handle) {
        clReleaseProgram(handle);
    }
    return program->handle != NULL;
}

static halo_status make_kernels(halo_program *program, bool with_signatures, halo_error *err) {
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
    program->kernel_count = status == HALO_OK ? count : 0;
    for (size_t i = 0; i < program->kernel_count; i++) {
        halo_status made =
            halo_kernel_init(&program->kernels[i], program->dev, handles[i], with_signatures, err);
        status = made == HALO_OK ? status : made;
    }
    free(handles);
    return status;
}

static void destroy(halo_program *program) {
    for (size_t i = 0; i < program->kernel_count; i++)
        halo_kernel_destroy(&program->kernels[i]);
    if (program->handle) {
        clReleaseProgram(program->handle);
        halo_count_objects(-1);
    }
    free(program->kernels);
    free(program->text);
    free(program);
}

/* A program with its text, not yet built. */
static halo_status begin(halo_device *dev, const halo_source *source, const char *options,
                         halo_program **out, halo_error *err) {
    TRY(halo_device_open(dev, err));
    halo_program *program = calloc(1, sizeof *program);
    if (!program)
        return halo_fail_memory(err);
    program->dev = dev;
    halo_status status = full_text(dev, source, options, &program->text, err);
    if (status == HALO_OK)
        *out = program;
    else
        destroy(program);
    return status;
}

static halo_status build(halo_device *dev, const halo_source *source, const char *options,
                         bool with_signatures, halo_program **out, halo_error *err) {
    halo_program *program;
    TRY(begin(dev, source, options, &program, err));
    halo_status status = compile(program, source->name, options, err);
    if (status == HALO_OK)
        status = make_kernels(program, with_signatures, err);
    if (status == HALO_OK)
        *out = program;
    else
        destroy(program);
    return status;
}

halo_status halo_program_new(halo_device *dev, const halo_source *source, halo_program **out,
                             halo_error *err) {
    TRY(build(dev, source, "-cl-std=CL1.2 -w -cl-kernel-arg-info", true, out, err));
    (*out)->retains = true;
    halo_device_retain(dev);
    return HALO_OK;
}

halo_status halo_program_generated(halo_device *dev, const halo_source *source, halo_program **out,
                                   halo_error *err) {
    const char *options = dev->info->exact_division
                              ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
                              : "-cl-std=CL1.2 -w";
    return build(dev, source, options, false, out, err);
}

void halo_program_free(halo_program *program) {
    if (!program)
        return;
    halo_device *dev = program->retains ? program->dev : NULL;
    destroy(program);
    halo_device_release(dev);
}

halo_status halo_program_shared(halo_device *dev, const halo_source *source, const halo_task *task,
                                halo_program **out, halo_error *err) {
    static const char options[] = "-cl-std=CL1.2 -w";
    halo_program *program;
    TRY(begin(dev, source, options, &program, err));
    for (*out = dev->programs; *out; *out = (*out)->next) {
        if (strcmp((*out)->text, program->text) == 0) {
            destroy(program);
            return HALO_OK;
        }
    }
    halo_status status = HALO_OK;
    if (!load_cached(program, options)) {
        halo_task_warn(task, "compiling %s for %s", source->name, dev->info->name);
        status = compile(program, source->name, options, err);
        if (status == HALO_OK)
            halo_cache_store(program->text, program->handle);
    }
    if (status == HALO_OK)
        status = make_kernels(program, false, err);
    if (status != HALO_OK) {
        destroy(program);
        return status;
    }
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

halo_device *halo_program_device(const halo_program *program) { return program->dev; }

halo_status halo_program_kernel(halo_program *program, const char *name, halo_kernel **out,
                                halo_error *err) {
    const char *names[64];
    for (size_t i = 0; i < program->kernel_count; i++) {
        *out = &program->kernels[i];
        if (strcmp((*out)->name, name) == 0)
            return HALO_OK;
        names[i % COUNT_OF(names)] = (*out)->name;
    }
    *out = NULL;
    return halo_fail_unknown(err, "kernel", name, names,
                             MIN(program->kernel_count, COUNT_OF(names)));
}
