/* Sets of rotations of any size, spread evenly. */
#ifndef HALO_DOCK_SPIRAL_H
#define HALO_DOCK_SPIRAL_H

#include "dock/search.h"

/* The super-Fibonacci spiral (Alexa, CVPR 2022), with every weight 1. */
void halo_dock_spiral(size_t count, halo_dock_rotation *out);

#endif
