/* What a long call needs of its caller: somewhere to report, and a way to be stopped. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include "core/error.h"

/* Any field may be NULL, and so may the task. */
typedef struct halo_task {
    bool (*progress)(void *user, double done, double total); /* false cancels */
    void (*warn)(void *user, const char *message);
    void (*notice)(void *user, const char *message); /* of a wait, and nothing about the result */
    const atomic_int *cancel;                        /* not zero cancels */
    void *user;
} halo_task;

/* Reports progress, and fails with HALO_ECANCELLED if the work is to stop. */
halo_status halo_task_step(const halo_task *task, double done, double total, halo_error *err);

void halo_task_warn(const halo_task *task, const char *format, ...) HALO_PRINTF(2);
void halo_task_notice(const halo_task *task, const char *message);

/* A task for steps whose own progress says nothing of the whole. Their warnings and the chance to
 * cancel go on to the outer task, but its count moves only by halo_subtask_advance. */
typedef struct halo_subtask {
    halo_task task;
    const halo_task *outer;
    double done, total;
} halo_subtask;

const halo_task *halo_subtask_begin(halo_subtask *sub, const halo_task *outer, double total);
halo_status halo_subtask_advance(halo_subtask *sub, double more, halo_error *err);

/* Monotonic seconds. */
double halo_clock(void);
