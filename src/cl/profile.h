/* Where a device's time goes: its kernels and copies, by its own clock. */
#pragma once

#include "cl/device.h"

typedef enum halo_activity {
    HALO_TO_DEVICE,
    HALO_FROM_DEVICE,
    HALO_WITHIN_DEVICE,
    HALO_FILLING,
    HALO_COMPUTING
} halo_activity;

/* The total of one kernel, or of one other activity. */
typedef struct halo_profile_row {
    halo_activity activity;
    char kernel[128], program[128];
    size_t calls, bytes;
    double seconds;
} halo_profile_row;

/* Each waits for the work queued before it. Profiles do not nest. Starting opens no device. */
halo_status halo_profile_start(halo_device *dev, halo_error *err);
halo_status halo_profile_stop(halo_device *dev, halo_error *err); /* it stops even if it fails */

bool halo_profile_is_running(const halo_device *dev);

/* What the last profile found. The device owns the rows until the next one starts. */
const halo_profile_row *halo_profile_rows(const halo_device *dev, size_t *count);
