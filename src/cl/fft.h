/* The forward complex Fourier transform, by VkFFT. */
#pragma once

#include "cl/storage.h"

enum { HALO_FFT_MOST_AXES = 3 };

/* A batch of contiguous arrays. */
typedef struct halo_fft_layout {
    halo_dtype type; /* c64 or c128 */
    size_t batch;
    size_t axes, size[HALO_FFT_MOST_AXES]; /* the contiguous axis first; each size is at least 2 */
} halo_fft_layout;

/* A list of the plans made on one device, the most recently used first. NULL is the empty list. */
typedef struct halo_fft_plan halo_fft_plan;

/* Queues the transform of a storage on a device, in place and from its first byte. It takes its
 * plan from the list, or adds one and may drop the oldest. */
halo_status halo_fft_forward(halo_fft_plan **plans, const halo_fft_layout *layout,
                             halo_storage *storage, halo_error *err);

void halo_fft_plans_free(halo_fft_plan *plans);
