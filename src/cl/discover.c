/* Finding and ranking the devices, once in a process. */
#include <pthread.h>
#include <signal.h>
#include <string.h>

#include "cl/internal.h"
#include "core/ranks.h"
#include "core/text.h"
#include "core/util.h"

const char *const halo_device_kind_names[] = {"cpu", "accelerator", "gpu", NULL};

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64 };

static halo_device_info found[MOST_DEVICES];
static size_t found_count;
static cl_uint platform_count;

bool halo_drivers_are_inherited;

static void inherit_drivers(void) { halo_drivers_are_inherited = true; }

#define ASK(id, what, into) clGetDeviceInfo(id, what, sizeof(into), &(into), NULL)

static unsigned warp_size(cl_device_id id, halo_device_kind kind) {
    cl_uint warp = 0;
    if (kind == HALO_CPU)
        return 1;
    if (ASK(id, CL_DEVICE_WARP_SIZE_NV, warp) != CL_SUCCESS)
        ASK(id, CL_DEVICE_WAVEFRONT_WIDTH_AMD, warp);
    return warp ? warp : 32;
}

/* A GPU runs scalar code across its warp. $HALO_LANES overrides the width, to test the others. */
static unsigned lane_count(cl_device_id id, halo_device_kind kind, cl_device_info native) {
    cl_uint width = 1;
    if (kind == HALO_CPU)
        ASK(id, native, width);
    const char *forced = getenv("HALO_LANES");
    if (forced)
        width = (cl_uint)strtoul(forced, NULL, 10);
    return width == 2 || width == 4 || width == 8 || width == 16 ? width : 1;
}

static void describe_limits(cl_device_id id, halo_device_info *info) {
    cl_ulong local = 0, constant = 0;
    cl_uint alignment_bits = 8;
    ASK(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, info->max_group);
    ASK(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, info->max_items);
    ASK(id, CL_DEVICE_LOCAL_MEM_SIZE, local);
    ASK(id, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, constant);
    ASK(id, CL_DEVICE_MEM_BASE_ADDR_ALIGN, alignment_bits);
    ASK(id, CL_DEVICE_IMAGE2D_MAX_WIDTH, info->max_image[0][0]);
    ASK(id, CL_DEVICE_IMAGE2D_MAX_HEIGHT, info->max_image[0][1]);
    ASK(id, CL_DEVICE_IMAGE3D_MAX_WIDTH, info->max_image[1][0]);
    ASK(id, CL_DEVICE_IMAGE3D_MAX_HEIGHT, info->max_image[1][1]);
    ASK(id, CL_DEVICE_IMAGE3D_MAX_DEPTH, info->max_image[1][2]);
    info->local_memory = local;
    info->constant_memory = constant;
    info->alignment = alignment_bits / 8;
}

static void describe(cl_platform_id platform, cl_device_id id, halo_device_info *info) {
    cl_device_type type = 0;
    cl_device_fp_config f32 = 0, f64 = 0;
    cl_ulong memory = 0, max_alloc = 0;
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof info->platform, info->platform, NULL);
    ASK(id, CL_DEVICE_NAME, info->name);
    ASK(id, CL_DRIVER_VERSION, info->driver);
    ASK(id, CL_DEVICE_TYPE, type);
    ASK(id, CL_DEVICE_SINGLE_FP_CONFIG, f32);
    ASK(id, CL_DEVICE_DOUBLE_FP_CONFIG, f64);
    ASK(id, CL_DEVICE_GLOBAL_MEM_SIZE, memory);
    ASK(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, max_alloc);
    ASK(id, CL_DEVICE_MAX_COMPUTE_UNITS, info->units);
    ASK(id, CL_DEVICE_MAX_CLOCK_FREQUENCY, info->megahertz);
    describe_limits(id, info);
    info->id = id;
    info->checks_bounds = strcmp(info->platform, "Oclgrind") == 0;
    info->inlines_badly = strcmp(info->platform, "rusticl") == 0; /* seen in Mesa 25.0 */
    info->kind = type & CL_DEVICE_TYPE_GPU   ? HALO_GPU
                 : type & CL_DEVICE_TYPE_CPU ? HALO_CPU
                                             : HALO_ACCELERATOR;
    info->f64 = f64 != 0;
    info->exact_division = f32 & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    info->memory = memory;
    info->max_alloc = max_alloc;
    info->warp = warp_size(id, info->kind);
    info->lanes[HALO_F32] = lane_count(id, info->kind, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    info->lanes[HALO_F64] = lane_count(id, info->kind, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE);
}

static bool faster(const halo_device_info *a, const halo_device_info *b) {
    if (a->kind != b->kind)
        return a->kind > b->kind;
    return (size_t)a->units * a->megahertz > (size_t)b->units * b->megahertz;
}

static void add_devices_of(cl_platform_id platform) {
    cl_device_id ids[MOST_DEVICES];
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count && found_count < MOST_DEVICES; i++) {
        halo_device_info info = {0};
        describe(platform, ids[i], &info);
        size_t position = found_count++;
        for (; position > 0 && faster(&info, &found[position - 1]); position--)
            found[position] = found[position - 1];
        found[position] = info;
    }
}

/* NVIDIA's loader cuts up $OCL_ICD_FILENAMES where it lies, after which a child process would find
 * only the first driver. So it is put back. */
static void list_platforms(cl_platform_id platforms[MOST_PLATFORMS]) {
    char *drivers = getenv("OCL_ICD_FILENAMES"), *saved = drivers ? strdup(drivers) : NULL;
    if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        platform_count = 0;
    if (saved)
        memcpy(drivers, saved, strlen(saved) + 1);
    free(saved);
}

/* The first CPU of any driver is the processor. It has the same name with a driver or without. */
static void add_processor(void) {
    const halo_device_info *own = halo_native_info();
    size_t k = 0;
    while (k < found_count && found[k].kind != HALO_CPU)
        k++;
    if (!own || k == MOST_DEVICES)
        return;
    if (k == found_count) {
        found[found_count++] = *own;
        return;
    }
    size_t used = strlen(found[k].driver);
    halo_format(found[k].driver + used, sizeof found[k].driver - used, " for %s", found[k].name);
    memcpy(found[k].name, own->name, sizeof own->name);
    found[k].native = true;
}

/* PoCL's first clGetDeviceIDs replaces 15 signal handlers and this thread's stack for them, so they
 * are put back. SIGFPE stays with PoCL: without it an integer division by zero in a kernel would
 * kill the process. */
static void discover(void) {
    enum { SIGNALS = 32 };
    struct sigaction handlers[SIGNALS];
    stack_t stack;
    sigaltstack(NULL, &stack);
    for (int s = 1; s < SIGNALS; s++)
        sigaction(s, NULL, &handlers[s]);
    cl_platform_id platforms[MOST_PLATFORMS];
    list_platforms(platforms);
    for (cl_uint p = 0; p < MIN(platform_count, MOST_PLATFORMS); p++)
        add_devices_of(platforms[p]);
    for (int s = 1; s < SIGNALS; s++)
        if (s != SIGFPE)
            sigaction(s, &handlers[s], NULL);
    sigaltstack(&stack, NULL);
    if (found_count > 0)
        pthread_atfork(NULL, NULL, inherit_drivers);
    add_processor();
}

halo_status halo_devices(const halo_device_info **list, size_t *count, halo_error *err) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, discover);
    *list = found;
    *count = found_count;
    if (found_count == 0 && platform_count == 0)
        return halo_fail(err, HALO_EDEVICE, "no OpenCL platform is installed; " HALO_NO_DRIVER);
    if (found_count == 0)
        return halo_fail(err, HALO_EDEVICE,
                         "OpenCL has a platform but no device; PoCL does this when it cannot "
                         "create its cache folder (set POCL_CACHE_DIR to one that it can)");
    return HALO_OK;
}

static bool answers_to(size_t index, const char *name) {
    char *end;
    unsigned long number = strtoul(name, &end, 10);
    if (*end == '\0' && number <= MOST_DEVICES) /* a larger number is part of a name */
        return number == index + 1;
    for (size_t kind = 0; halo_device_kind_names[kind]; kind++)
        if (strcasecmp(name, halo_device_kind_names[kind]) == 0)
            return found[index].kind == kind;
    return strcasestr(found[index].name, name) || strcasestr(found[index].platform, name) ||
           (found[index].native && strcasestr(found[index].driver, name));
}

halo_status halo_device_find(const char *name, halo_dtype precision, const halo_device_info **out,
                             halo_error *err) {
    const halo_device_info *list;
    size_t count;
    const char *wanted = name ? name : getenv("HALO_DEVICE");
    bool named = name || (wanted && *wanted);
    if ((named ? strcasecmp(wanted, "cpu") == 0 : halo_drivers_are_inherited) &&
        (*out = halo_native_info()))
        return HALO_OK;
    TRY(halo_devices(&list, &count, err));
    size_t fitting[MOST_DEVICES], choices = 0;
    for (size_t i = 0; i < count; i++)
        if ((named ? answers_to(i, wanted) : !halo_dtype_is_double(precision) || list[i].f64) &&
            (choices == 0 || list[i].kind == list[fitting[0]].kind))
            fitting[choices++] = i;
    if (choices > 0) {
        *out = &list[fitting[choices > 1 ? (size_t)halo_ranks_standing().local % choices : 0]];
        return HALO_OK;
    }
    if (!named)
        return halo_fail(err, HALO_EDEVICE, "no device has f64; use precision = \"f32\"");
    char names[1024] = "";
    for (size_t i = 0, used = 0; i < count; i++, used = strlen(names))
        halo_format(names + used, sizeof names - used, "%s%zu (%s, %s)", i ? ", " : "", i + 1,
                    list[i].name, halo_device_kind_names[list[i].kind]);
    return halo_fail(err, HALO_EDEVICE, "no device matches \"%.100s\"%s; expected one of %s",
                     wanted, name ? "" : " (HALO_DEVICE)", names);
}
