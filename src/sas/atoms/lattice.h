/* The amplitude of many points at any vector k up to some length, for a few hundred operations
 * each.
 *
 * It is a Fourier transform that is uneven on both sides (Lee and Greengard, J. Comput. Phys. 206,
 * 1). The points are spread on a grid, three matrix products take that to a lattice of k, and an
 * amplitude is interpolated there. Both steps use a Kaiser-Bessel window on twice the samples that
 * are needed, and divide by its transform beforehand. */
#pragma once

#include "kernels/atoms/layout.h"
#include "sas/atoms/sum.h"

typedef struct halo_lattice {
    Lattice shape;
    const halo_cloud *points;
    size_t size;    /* doubles of one kind or channel */
    double *values; /* of each kind */
} halo_lattice;

/* Fills in all but the values, and returns the cost of those (sum.h). */
double halo_lattice_plan(halo_lattice *out, const halo_cloud *points, double q_max, double error,
                         size_t channels);

/* The error is a share of the sum of |w|. The caller frees out->values, also on failure. */
halo_status halo_lattice_init(halo_lattice *out, const halo_cloud *points, double q_max,
                              double error, const halo_task *task, halo_error *err);

/* Adds up the kinds into one channel, in the cells that the sphere of radius q needs. */
void halo_lattice_combine(const halo_lattice *lattice, double q, const double *factors,
                          size_t channels, double *out);

/* The real and the imaginary part of a channel's amplitude. */
void halo_lattice_read(const halo_lattice *lattice, const double *channel, const double k[3],
                       double out[2]);

/* As many as the memory allows, if each takes so many doubles. */
size_t halo_lattice_threads(size_t doubles, size_t tasks);
