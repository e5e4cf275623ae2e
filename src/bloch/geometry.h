/* Where a pattern's reflections and tilts lie, from its index matrices and diagonals alone. */
#pragma once

#include "bloch/pattern.h"

/* g of each u and K of each tilt, in 1/Ang, such that a tilt's diagonal is -|g|^2 - 2 K.g and a
 * constant. They are known up to a turn or a mirror, and g is 0 for a u that no tilt has. Fails if
 * the pattern is not that of a plane lattice. */
halo_status halo_pattern_geometry(const halo_pattern *pattern, double (*g)[2], double (*K)[2],
                                  halo_error *err);
