/* Finding and ranking the devices, once in a process. */
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

#include "cl/internal.h"
#include "core/ranks.h"
#include "core/text.h"
#include "core/util.h"

const char *const halo_device_kind_names[] = {"cpu", "accelerator", "gpu", NULL};

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64 };

static halo_device_info found[MOST_DEVICES];
static size_t found_count;
static cl_uint platform_count;
static bool lacked_memory;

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

static halo_device_rank rank_of(const halo_device_info *info) {
    static const char *const emulators[] = {"emulat", "simulat", "llvmpipe", "SwiftShader",
                                            "Basic Render"};
    for (size_t i = 0; i < COUNT_OF(emulators); i++)
        if (strcasestr(info->name, emulators[i]))
            return HALO_EMULATOR;
    if (info->kind != HALO_GPU)
        return info->kind == HALO_CPU ? HALO_PROCESSOR : HALO_FPGA;
    cl_bool unified = CL_FALSE;
    ASK(info->id, CL_DEVICE_HOST_UNIFIED_MEMORY, unified);
    return unified ? HALO_INTEGRATED : HALO_CARD;
}

static bool has_extension(cl_device_id id, const char *name) {
    char all[16384] = "";
    ASK(id, CL_DEVICE_EXTENSIONS, all);
    return strstr(all, name);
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
    info->rank = rank_of(info);
    info->f64 = f64 != 0;
    info->wide_atomics = has_extension(id, "cl_khr_int64_base_atomics");
    info->exact_division = f32 & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    info->memory = memory;
    info->max_alloc = max_alloc;
    info->warp = warp_size(id, info->kind);
    info->lanes[HALO_F32] = lane_count(id, info->kind, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    info->lanes[HALO_F64] = lane_count(id, info->kind, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE);
}

static bool faster(const halo_device_info *a, const halo_device_info *b) {
    if (a->rank != b->rank)
        return a->rank > b->rank;
    return (size_t)a->units * a->megahertz > (size_t)b->units * b->megahertz;
}

static void add(const halo_device_info *info) {
    if (found_count == MOST_DEVICES)
        return;
    size_t position = found_count++;
    for (; position > 0 && faster(info, &found[position - 1]); position--)
        found[position] = found[position - 1];
    found[position] = *info;
}

static void add_devices_of(cl_platform_id platform) {
    cl_device_id ids[MOST_DEVICES];
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < MIN(count, MOST_DEVICES); i++) {
        halo_device_info info = {0};
        describe(platform, ids[i], &info);
        add(&info);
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
    while (k < found_count && (found[k].rank != HALO_PROCESSOR || !found[k].f64))
        k++;
    if (!own)
        return;
    if (k == found_count) {
        if (found_count == 1 && found[0].checks_bounds) /* whoever runs it wants the work there */
            found[found_count++] = *own;
        else
            add(own);
        return;
    }
    size_t used = strlen(found[k].driver);
    halo_format(found[k].driver + used, sizeof found[k].driver - used, " for %s", found[k].name);
    memcpy(found[k].name, own->name, sizeof own->name);
    found[k].native = true;
}

/* The loader skips in silence a driver that it cannot map, and one with a compiler is this large.
 */
static bool is_short_of_memory(void) {
    size_t bytes = 256 << 20;
    void *room = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return room == MAP_FAILED || munmap(room, bytes) != 0;
}

halo_status halo_fail_driverless(const char *lacking, halo_error *err) {
    if (lacked_memory)
        return halo_fail(err, HALO_ENOMEM, "out of host memory for loading OpenCL's drivers");
    return halo_fail(err, HALO_EDEVICE,
                     "%s; expected a GPU's driver, or PoCL for the CPU (apt install "
                     "pocl-opencl-icd)%s",
                     lacking,
                     platform_count > 0 && found_count <= 1 && !found[0].id
                         ? ". A driver is installed, but has no device: PoCL has none if it cannot "
                           "create its cache folder, POCL_CACHE_DIR"
                         : "");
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
    lacked_memory = is_short_of_memory();
    add_processor();
}

halo_status halo_devices(const halo_device_info **list, size_t *count, halo_error *err) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, discover);
    *list = found;
    *count = found_count;
    return found_count > 0 ? HALO_OK : halo_fail_driverless("there is no OpenCL device", err);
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

static bool are_alike(const halo_device_info *a, const halo_device_info *b) {
    return a->rank == b->rank && strcmp(a->platform, b->platform) == 0;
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
            (choices == 0 || are_alike(&list[i], &list[fitting[0]])))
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

halo_status halo_device_usual(const halo_device_info **out, halo_error *err) {
    return halo_device_find(NULL, HALO_F64, out, NULL) == HALO_OK
               ? HALO_OK
               : halo_device_find(NULL, HALO_F32, out, err);
}
