/* Maps in the MRC format, for ChimeraX, PyMOL and the like. */
#pragma once

#include <stdatomic.h>

#include "array/buffer.h"

/* Writes a host buffer of shape z, y, x, whose first voxel lies at origin (x, y, z in Å). u8 is
 * stored as int16 (mode 1), and f32 as it is (mode 2). */
halo_status halo_mrc_save(const char *path, const halo_buffer *map, const double origin[3],
                          double voxel, const atomic_int *cancel, halo_error *err);
