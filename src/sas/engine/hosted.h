/* The stages of a batch for a member on the host. Each does what the kernel of that name would. */
#pragma once

#include "sas/engine/batch.h"

halo_status halo_hosted_prepare(const halo_batch *batch, size_t member, halo_error *err);
halo_status halo_hosted_average(const halo_batch *batch, Launch launch, halo_storage *qx,
                                halo_storage *qy, halo_storage *out, halo_error *err);
