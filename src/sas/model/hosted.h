/* A member whose curve the host gives: a function of a script or a program, or a table of values.
 * It has no program. The engine walks its mesh on the caller's thread (engine/hosted.c). */
#pragma once

#include <stddef.h>

#include "core/error.h"

/* At one point of the mesh. A volume that is NaN drops the point. */
typedef struct halo_particle {
    double volume, shell_volume, radius, extent;
} halo_particle;

/* qy is NULL unless the member takes the components of q. */
typedef struct halo_samples {
    const double *q, *qy;
    size_t count;
    double *square; /* I times the volume, in 1/cm; a NaN among them drops the point */
    double *mean;   /* NULL, or for the mean amplitude, whose square is in the same units */
} halo_samples;

/* Each function takes the member's parameters, in the order of its table. */
typedef struct halo_hosted {
    halo_status (*survey)(void *user, const double *p, unsigned radius_mode, halo_particle *out,
                          halo_error *err);
    halo_status (*curve)(void *user, const double *p, const halo_samples *samples, halo_error *err);
    void (*release)(void *user);
    void *user;
} halo_hosted;
