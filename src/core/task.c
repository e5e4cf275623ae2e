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

void halo_task_notice(const halo_task *task, const char *message) {
    if (task && task->notice)
        task->notice(task->user, message);
}

static bool pass_progress(void *user, double done, double total) {
    const halo_subtask *sub = user;
    (void)done, (void)total;
    return !sub->outer->progress || sub->outer->progress(sub->outer->user, sub->done, sub->total);
}

static void pass_warning(void *user, const char *message) {
    halo_task_warn(((const halo_subtask *)user)->outer, "%s", message);
}

static void pass_notice(void *user, const char *message) {
    halo_task_notice(((const halo_subtask *)user)->outer, message);
}

const halo_task *halo_subtask_begin(halo_subtask *sub, const halo_task *outer, double total) {
    *sub = (halo_subtask){
        {pass_progress, pass_warning, pass_notice, outer ? outer->cancel : NULL, sub},
        outer,
        0,
        total};
    return outer ? &sub->task : NULL;
}

halo_status halo_subtask_advance(halo_subtask *sub, double more, halo_error *err) {
    return halo_task_step(sub->outer, sub->done += more, sub->total, err);
}

double halo_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
