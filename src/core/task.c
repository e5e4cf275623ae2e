#include "core/task.h"

#include <time.h>

#include "core/text.h"

halo_status halo_task_step(const halo_task *task, double done, double total, halo_error *err) {
    if (task && task->cancel && *task->cancel)
        return halo_fail(err, HALO_ECANCELLED, "interrupted");
    if (task && task->progress && !task->progress(task->user, done, total))
        return halo_fail(err, HALO_ECANCELLED, "cancelled by the progress function");
    return HALO_OK;
}

void halo_task_warn(const halo_task *task, const char *format, ...) {
    if (!task || !task->warn)
        return;
    char message[1024];
    va_list args;
    va_start(args, format);
    halo_vformat(message, sizeof message, format, args);
    va_end(args);
    task->warn(task->user, message);
}

double halo_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
