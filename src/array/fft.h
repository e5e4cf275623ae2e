/* The one Fourier transform, of which lua/halo/array/fourier.lua makes the others. */
#pragma once

#include "array/buffer.h"

/* Replaces the values by their forward transform over the last 1 to 3 axes, unscaled. The buffer is
 * complex, on a device, not empty, and at the start of its storage. */
halo_status halo_array_fft(halo_buffer *buf, size_t axes, halo_error *err);
