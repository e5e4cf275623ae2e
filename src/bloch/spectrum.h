/* Bounds on the spectrum of A = diag(d) + U, in a few operations for each tilt.
 *
 * Let H be the Hermitian part of U, and let none of its rows be longer than h. No eigenvalue of
 * diag(d) + H lies at or above x > max d if W^1/2 H W^1/2 has a norm below 1, where W = diag(w) and
 * w = 1/(x - d). The square of that norm is at most sum w[r] w[c] |H[r][c]|^2 <= h^2 sum w^2. So x
 * is a bound if (sum w^2)^-1/2 >= h. The left side depends only on the tilt, and is concave in x,
 * so chords through a few of its values are safe. The lower end is alike.
 *
 * Few beams lie near either end, which makes this much tighter than Gershgorin's discs. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { SPECTRUM_POINTS = 8 };

typedef struct halo_spectrum {
    double least, most; /* of d */
    /* For the lower and the upper end: the h that margins of (most - least) 2^(j + 1 - POINTS)
     * allow. */
    double allowed[2][SPECTRUM_POINTS];
    double root_beams;
} halo_spectrum;

halo_spectrum halo_spectrum_of(const double *diagonal, size_t beams);

typedef struct halo_coupling {
    double row;  /* h */
    double skew; /* at least the norm of U - H, and so of any eigenvalue's imaginary part */
} halo_coupling;

/* u holds re and im, from u[0] = 0. */
halo_coupling halo_coupling_of(const uint32_t *index, size_t beams, const double *u);

/* Bounds on the real parts of the eigenvalues. */
void halo_spectrum_bounds(const halo_spectrum *spectrum, halo_coupling coupling, double bounds[2]);
