/* What a job's summaries say of it. */
#pragma once

#include "sas/engine/job.h"

/* Fails, naming the values at fault, unless the job has a curve or can have one. Unless the curve
 * was computed, what the kernels made of stale memory in its place is ignored. */
halo_status halo_verdict(const halo_model *model, const halo_job *job, double cutoff,
                         const halo_summaries *summaries, bool computed, halo_error *err);

/* True if nodes up to q_max are within the limit for a member of that reach. */
bool halo_within_limit(const halo_model *model, size_t member, bool planar, double q_max,
                       double extent, double inner_extent);
