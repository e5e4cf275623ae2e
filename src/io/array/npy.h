/* NumPy's .npy files, each of which holds one array. */
#pragma once

#include <stdatomic.h>

#include "array/buffer.h"

/* Gives the caller a host buffer (halo_buffer_free). */
halo_status halo_npy_load(const char *path, halo_buffer **out, halo_error *err);

/* An old file stays until the new one is complete. */
halo_status halo_npy_save(const char *path, halo_buffer *buf, const atomic_int *cancel,
                          halo_error *err);
