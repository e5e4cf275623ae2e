/* The Fourier transform on the host, for work that must not need a driver. */
#pragma once

#include <stddef.h>

#include "core/error.h"

/* Replaces side x side values by their forward transform, unscaled. side is a power of two, and at
 * least 8. */
halo_status halo_fourier_square(double _Complex *values, size_t side, halo_error *err);
