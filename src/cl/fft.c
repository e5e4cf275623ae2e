#include "cl/fft.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "cl/internal.h"
#include "core/util.h"

static inline char *no_locale(void) { return NULL; }

/* The device whose transform this thread is queuing, and what OpenCL said to the last kernel. */
static _Thread_local halo_device *launching;
static _Thread_local cl_int launched;

static cl_int enqueue(cl_command_queue queue, cl_kernel kernel, const size_t *global,
                      const size_t *group) {
    cl_event *event = launching ? halo_kernel_event(launching, "fft", "VkFFT") : NULL;
    return launched = clEnqueueNDRangeKernel(queue, kernel, 3, NULL, global, group, 0, NULL, event);
}

/* VkFFT is 30,000 lines that write OpenCL source. Optimising them would slow the build, and speed
 * up nothing. It may neither print nor change the locale of the process, and a profile is to see
 * its launches. */
#pragma GCC push_options
#pragma GCC optimize("O0")
#define VKFFT_BACKEND 3
#define printf(...) ((void)0)
#define setlocale(category, name) no_locale()
#define clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, group, ...)              \
    enqueue(queue, kernel, global, group)
#include <vkFFT.h>
#undef clEnqueueNDRangeKernel
#undef printf
#undef setlocale
#pragma GCC pop_options

enum { KEPT_PLANS = 32 };

/* The error of VkFFT 1.3, which does not say how much it wants. 1.2 raises scratch_bytes itself. */
enum { SCRATCH_TOO_SMALL = 2016 };

struct halo_fft_plan {
    VkFFTApplication app;
    halo_fft_plan *next;
    halo_fft_layout layout;
    /* VkFFT keeps the addresses of these, and reads them at each launch. */
    cl_device_id id;
    cl_platform_id platform;
    cl_mem data, scratch;
    uint64_t data_bytes, scratch_bytes; /* a padded axis takes more scratch than data */
};

void halo_fft_plans_free(halo_fft_plan *plans) {
    for (halo_fft_plan *next; plans; plans = next) {
        next = plans->next;
        deleteVkFFT(&plans->app);
        halo_count_objects(-1);
        free(plans);
    }
}

static halo_status fail_vkfft(VkFFTResult code, const char *doing, const halo_device *dev,
                              halo_error *err) {
    if (code == VKFFT_ERROR_FAILED_TO_LAUNCH_KERNEL)
        return halo_fail_cl(err, launched, "%s a Fourier transform on %s", doing, dev->info->name);
    bool memory = code == VKFFT_ERROR_MALLOC_FAILED || code == VKFFT_ERROR_FAILED_TO_ALLOCATE;
    return halo_fail(err, memory ? HALO_ENOMEM : HALO_EDEVICE,
                     "VkFFT error %d while %s a Fourier transform on %s", (int)code, doing,
                     dev->info->name);
}

static halo_status initialize(halo_fft_plan *plan, halo_device *dev, halo_error *err) {
    VkFFTConfiguration config = {
        .FFTdim = plan->layout.axes,
        .numberBatches = plan->layout.batch,
        .doublePrecision = plan->layout.type == HALO_C128,
        .platform = &plan->platform, /* for VkFFT 1.2.17 and earlier */
        .device = &plan->id,
        .context = &dev->context,
        .buffer = &plan->data,
        .bufferSize = &plan->data_bytes,
        .userTempBuffer = true, /* so that a plan at rest holds none */
        .tempBuffer = &plan->scratch,
        .tempBufferSize = &plan->scratch_bytes,
        .makeForwardPlanOnly = true,
        .useLUT = true,     /* else f32 takes native_sin, whose error has no bound */
        .registerBoost = 1, /* more, the default on a GPU, is marked experimental */
    };
    plan->id = dev->info->id;
    clGetDeviceInfo(plan->id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &plan->platform, NULL);
    plan->data_bytes = plan->layout.batch * halo_dtype_size(plan->layout.type);
    for (size_t i = 0; i < plan->layout.axes; i++)
        plan->data_bytes *= config.size[i] = plan->layout.size[i];
    plan->scratch_bytes = plan->data_bytes;

    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return halo_fail_memory(err);
    locale_t before = uselocale(plain);
    VkFFTResult code; /* a failure leaves nothing to delete */
    while ((int)(code = initializeVkFFT(&plan->app, config)) == SCRATCH_TOO_SMALL)
        plan->scratch_bytes += plan->scratch_bytes / 2;
    uselocale(before);
    freelocale(plain);
    return code == VKFFT_SUCCESS ? HALO_OK : fail_vkfft(code, "planning", dev, err);
}

static bool same_layout(const halo_fft_layout *a, const halo_fft_layout *b) {
    return a->type == b->type && a->batch == b->batch && a->axes == b->axes &&
           memcmp(a->size, b->size, a->axes * sizeof *a->size) == 0;
}

/* Puts the layout's plan at the head of the list. */
static halo_status bring_forward(halo_fft_plan **plans, const halo_fft_layout *layout,
                                 halo_device *dev, halo_error *err) {
    halo_fft_plan **link = plans;
    for (int k = 1; *link && !same_layout(&(*link)->layout, layout); k++) {
        if (k == KEPT_PLANS) {
            halo_fft_plans_free(*link);
            *link = NULL;
            break;
        }
        link = &(*link)->next;
    }
    halo_fft_plan *plan = *link;
    if (plan) {
        *link = plan->next;
    } else {
        if (!(plan = calloc(1, sizeof *plan)))
            return halo_fail_memory(err);
        plan->layout = *layout;
        halo_status status = initialize(plan, dev, err);
        if (status != HALO_OK) {
            free(plan);
            return status;
        }
        halo_count_objects(1);
    }
    plan->next = *plans;
    *plans = plan;
    return HALO_OK;
}

/* An axis too long for local memory takes several passes, by way of a second array. */
static bool needs_scratch(const halo_fft_plan *plan) {
    for (size_t i = 0; i < plan->layout.axes; i++)
        if (plan->app.localFFTPlan->numAxisUploads[i] > 1)
            return true;
    return false;
}

static halo_status launch(halo_fft_plan *plan, halo_storage *storage, halo_storage *scratch,
                          halo_error *err) {
    halo_device *dev = storage->dev;
    TRY(halo_storage_mem(storage, &plan->data, err));
    if (scratch)
        TRY(halo_storage_mem(scratch, &plan->scratch, err));
    launching = dev;
    VkFFTResult code =
        VkFFTAppend(&plan->app, -1, &(VkFFTLaunchParams){.commandQueue = &dev->queue});
    launching = NULL;
    return code == VKFFT_SUCCESS ? HALO_OK : fail_vkfft(code, "launching", dev, err);
}

halo_status halo_fft_forward(halo_fft_plan **plans, const halo_fft_layout *layout,
                             halo_storage *storage, halo_error *err) {
    TRY(halo_device_open(storage->dev, err));
    TRY(bring_forward(plans, layout, storage->dev, err));
    halo_storage *scratch = NULL;
    if (needs_scratch(*plans))
        TRY(halo_storage_new(storage->dev, (*plans)->scratch_bytes, &scratch, err));
    halo_status status = launch(*plans, storage, scratch, err);
    halo_storage_release(scratch);
    return status;
}
