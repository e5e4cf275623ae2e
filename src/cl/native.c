#include "cl/native.h"

#include <assert.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "cl/kernel.h"
#include "core/text.h"
#include "core/threads.h"
#include "core/util.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

/* The halo that writes the table has none, nor has one that is built without clang. */
extern const halo_native_entry halo_native_table[] __attribute__((weak, visibility("hidden")));

static halo_device_info processor;

/* FNV-1a. */
static uint64_t hash(uint64_t key, const char *text) {
    for (; *text; text++)
        key = (key ^ (unsigned char)*text) * 0x100000001b3;
    return key;
}

uint64_t halo_native_key(const char *text, unsigned lanes) {
    return hash(0xcbf29ce484222325 + lanes, text);
}

uint64_t halo_native_kernel_key(uint64_t program, const char *name) { return hash(program, name); }

/* $HALO_CPU_KERNELS may be avx2 or opencl. $HALO_LANES tests other widths, in OpenCL. */
static void describe(void) {
#ifdef __x86_64__
    const char *given = getenv("HALO_CPU_KERNELS"), *wanted = given ? given : "";
    if (!halo_native_table || getenv("HALO_LANES") || strcmp(wanted, "opencl") == 0 ||
        !__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return;
    bool wide = __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
                __builtin_cpu_supports("avx512bw") && strcmp(wanted, "avx2") != 0;
    size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    processor = (halo_device_info){.platform = "halo",
                                   .kind = HALO_CPU,
                                   .rank = HALO_PROCESSOR,
                                   .memory = memory,
                                   .max_alloc = memory / 2,
                                   .max_group = 1,
                                   .alignment = 8,
                                   .units = (unsigned)halo_threads_count(),
                                   .warp = 1,
                                   .lanes = {[HALO_F32] = wide ? 16 : 8, [HALO_F64] = wide ? 8 : 4},
                                   .f64 = true,
                                   .native = true};
    unsigned brand[13] = {0};
    for (size_t k = 0; k < 3; k++)
        __get_cpuid(0x80000002 + (unsigned)k, brand + 4 * k, brand + 4 * k + 1, brand + 4 * k + 2,
                    brand + 4 * k + 3);
    char *name = (char *)brand + strspn((char *)brand, " ");
    for (size_t end = strlen(name); end > 0 && name[end - 1] == ' ';)
        name[--end] = '\0';
    halo_format(processor.name, sizeof processor.name, "%s", *name ? name : "x86-64");
#endif
}

const halo_device_info *halo_native_info(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, describe);
    return processor.native ? &processor : NULL;
}

halo_native_function *halo_native_find(uint64_t key) {
    const halo_native_entry *best = NULL;
    for (const halo_native_entry *e = halo_native_info() ? halo_native_table : NULL;
         e && e->function; e++)
        if (e->key == key && e->width <= processor.lanes[HALO_F64] &&
            (!best || e->width > best->width))
            best = e;
    return best ? best->function : NULL;
}

enum { MOST_ARGUMENTS = 12 };

typedef struct {
    halo_native_function *function;
    const void *args[MOST_ARGUMENTS];
    size_t size[2];
} launch;

static void run_item(void *state, size_t k) {
    const launch *l = state;
    size_t row = k / l->size[0], plane = row / l->size[1];
    l->function(l->args, (uint32_t[]){(uint32_t)(k - row * l->size[0]),
                                      (uint32_t)(row - plane * l->size[1]), (uint32_t)plane});
}

void halo_native_launch(const halo_kernel *kernel, const halo_range *range, const halo_arg *args,
                        size_t count) {
    assert(count <= MOST_ARGUMENTS);
    launch l = {.function = kernel->native, .size = {range->global[0], range->global[1]}};
    for (size_t i = 0; i < count; i++) {
        const halo_storage *storage = args[i].size == 0 ? args[i].value : NULL;
        assert(!storage || (storage->host && !storage->shared));
        l.args[i] = storage ? storage->host : args[i].value;
    }
    halo_device *dev = kernel->dev->owner;
    double start = dev->profiling ? halo_clock() : 0;
    halo_threads_for(l.size[0] * l.size[1] * range->global[2], run_item, &l, range->is_long);
    if (dev->profiling)
        halo_profile_add(dev->profile, kernel->info.name, kernel->info.program->name,
                         halo_clock() - start);
}
