/* Warnings of settings that have no effect. */
#pragma once

#include "core/task.h"
#include "sas/engine/job.h"

/* Warns of each such setting once in the model's life, and never of one at its default. */
void halo_warn_of_idle(halo_model *model, const halo_job *job, const halo_task *task);
