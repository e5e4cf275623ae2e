/* While a profile runs, the device works through a second queue, which has timing turned on. At
 * other times no event is made, and the driver times nothing. */
#include <string.h>

#include "cl/internal.h"
#include "core/text.h"
#include "core/util.h"

enum { MOST_EVENTS = 1024 }; /* then the host waits, and adds them up */

struct halo_profile {
    cl_command_queue idle; /* the queue that is not in use */
    struct {
        cl_event event; /* NULL if the command was refused */
        size_t row, bytes;
    } pending[MOST_EVENTS];
    size_t pending_count;
    halo_profile_row *rows;
    size_t row_count, row_capacity;
    cl_int failure; /* the first, which halo_profile_stop reports */
};

static cl_int add_time(cl_event event, halo_profile_row *row) {
    cl_ulong start = 0, end = 0;
    cl_int rc = clWaitForEvents(1, &event);
    if (rc == CL_SUCCESS)
        rc = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    if (rc == CL_SUCCESS)
        rc = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    row->seconds += end > start ? 1e-9 * (double)(end - start) : 0;
    return rc;
}

static void add_up(halo_profile *profile) {
    for (size_t i = 0; i < profile->pending_count; i++) {
        cl_event event = profile->pending[i].event;
        if (!event)
            continue;
        halo_profile_row *row = &profile->rows[profile->pending[i].row];
        row->calls++;
        row->bytes += profile->pending[i].bytes;
        cl_int rc = add_time(event, row);
        profile->failure = profile->failure ? profile->failure : rc;
        clReleaseEvent(event);
    }
    profile->pending_count = 0;
}

/* SIZE_MAX if there is no memory. */
static size_t row_of(halo_profile *profile, halo_activity activity, const char *kernel,
                     const char *program) {
    halo_profile_row wanted = {.activity = activity};
    halo_format(wanted.kernel, sizeof wanted.kernel, "%s", kernel);
    halo_format(wanted.program, sizeof wanted.program, "%s", program);
    size_t row = 0;
    while (row < profile->row_count && (profile->rows[row].activity != activity ||
                                        strcmp(profile->rows[row].kernel, wanted.kernel) != 0 ||
                                        strcmp(profile->rows[row].program, wanted.program) != 0))
        row++;
    if (row == profile->row_count) {
        if (GROW(profile->rows, profile->row_capacity, row + 1, NULL) != HALO_OK) {
            profile->failure = CL_OUT_OF_HOST_MEMORY;
            return SIZE_MAX;
        }
        profile->rows[profile->row_count++] = wanted;
    }
    return row;
}

void halo_profile_add(halo_profile *profile, const char *kernel, const char *program,
                      double seconds) {
    size_t row = row_of(profile, HALO_COMPUTING, kernel, program);
    if (row != SIZE_MAX) {
        profile->rows[row].calls++;
        profile->rows[row].seconds += seconds;
    }
}

cl_event *halo_profile_event(halo_profile *profile, halo_activity activity, size_t bytes,
                             const char *kernel, const char *program) {
    size_t row = row_of(profile, activity, kernel, program);
    if (row == SIZE_MAX)
        return NULL;
    if (profile->pending_count == MOST_EVENTS)
        add_up(profile);
    size_t i = profile->pending_count++;
    profile->pending[i].event = NULL;
    profile->pending[i].row = row;
    profile->pending[i].bytes = bytes;
    return &profile->pending[i].event;
}

static void swap_queues(halo_device *dev) {
    cl_command_queue used = dev->queue;
    dev->queue = dev->profile->idle;
    dev->profile->idle = used;
}

halo_status halo_profile_take_queue(halo_device *dev, halo_error *err) {
    cl_int rc = CL_SUCCESS;
    if (!dev->profile->idle)
        dev->profile->idle =
            clCreateCommandQueue(dev->context, dev->info->id, CL_QUEUE_PROFILING_ENABLE, &rc);
    if (rc != CL_SUCCESS) {
        dev->profiling = false;
        return halo_fail_cl(err, rc, "making a timed queue on %s", dev->info->name);
    }
    swap_queues(dev);
    return HALO_OK;
}

cl_command_queue halo_profile_plain_queue(const halo_device *dev) {
    return dev->profiling ? dev->profile->idle : dev->queue;
}

halo_status halo_profile_start(halo_device *dev, halo_error *err) {
    TRY(halo_device_finish(dev, err));
    if (!dev->profile && !(dev->profile = calloc(1, sizeof *dev->profile)))
        return halo_fail_memory(err);
    dev->profile->row_count = 0;
    dev->profile->failure = CL_SUCCESS;
    dev->profiling = true;
    return dev->queue ? halo_profile_take_queue(dev, err) : HALO_OK;
}

halo_status halo_profile_stop(halo_device *dev, halo_error *err) {
    bool timed = dev->profiling && dev->queue;
    dev->profiling = false;
    if (!timed)
        return dev->profile && dev->profile->failure ? halo_fail_memory(err) : HALO_OK;
    halo_status status = halo_device_finish(dev, err);
    add_up(dev->profile);
    swap_queues(dev);
    if (status == HALO_OK && dev->profile->failure != CL_SUCCESS)
        return halo_fail_cl(err, dev->profile->failure, "timing the work of %s", dev->info->name);
    return status;
}

bool halo_profile_is_running(const halo_device *dev) { return dev->profiling; }

const halo_profile_row *halo_profile_rows(const halo_device *dev, size_t *count) {
    *count = dev->profile ? dev->profile->row_count : 0;
    return dev->profile ? dev->profile->rows : NULL;
}

void halo_profile_release(halo_device *dev) {
    if (!dev->profile)
        return;
    halo_profile_stop(dev, NULL);
    if (dev->profile->idle)
        clReleaseCommandQueue(dev->profile->idle);
    free(dev->profile->rows);
    free(dev->profile);
}
