/* A crystal seen along a zone axis: its beams, structure factors and excitation errors. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/task.h"

enum { HALO_MOST_GAUSSIANS = 8 };

/* Only doubles, so that a row of numbers is one. f(s) is the sum of a exp(-b s^2), in Ang. */
typedef struct halo_site {
    double position[3]; /* fractions of the cell */
    double B;           /* Ang^2 */
    double occupancy;
    double Z; /* if it is not 0, f goes over into that of a screened nucleus at high s */
    double a[HALO_MOST_GAUSSIANS], b[HALO_MOST_GAUSSIANS]; /* b > 0; unused ones are 0, and last */
} halo_site;

typedef struct halo_crystal {
    double cell[6]; /* a, b and c in Ang; alpha, beta and gamma in degrees */
    const halo_site *atoms;
    size_t atom_count;
    double kV, gmax;   /* gmax in 1/Ang, with no 2 pi */
    int zone[3], x[3]; /* [uvw], and the hkl along the x axis: zeros for the first beam after 000 */
    double absorption; /* the absorptive potential, as a share of the elastic one */
    bool thermal;      /* adds the absorption by thermal diffuse scattering */
} halo_crystal;

/* The reflections are 000, the other beams by rising |g|, and then their other differences. */
typedef struct halo_zone {
    size_t beams, reflections;
    int (*hkl)[3];
    double (*g)[2];  /* along x and y, in 1/Ang */
    double (*u)[2];  /* re and im, in 1/Ang^2 */
    uint32_t *index; /* beams x beams: the reflection g[r] - g[c] */
} halo_zone;

double halo_wavelength(double kV); /* Ang */

/* The caller owns *out (halo_zone_free), also after a failure. */
halo_status halo_zone_new(const halo_crystal *crystal, const halo_task *task, halo_zone **out,
                          halo_error *err);
void halo_zone_free(halo_zone *zone); /* accepts NULL */

/* The diagonal of the structure matrix, for a tilt (x, y) in mrad. */
void halo_zone_diagonal(const halo_zone *zone, double wavelength, const double tilt[2],
                        double *diagonal);

/* Replaces each intensity by a Poisson count of that share of the electrons, over their number. */
void halo_count_electrons(double *intensities, size_t count, double electrons, uint64_t seed);
