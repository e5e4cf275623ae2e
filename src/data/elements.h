/* The chemical elements. */
#pragma once

#include <stddef.h>

enum { HALO_ELEMENTS = 99, HALO_ELECTRON_GAUSSIANS = 5 };

typedef struct halo_element {
    char symbol[3];
    double radius; /* van der Waals, in Å; 0 if none is known */
    /* The elastic electron scattering factor is the sum of a exp(-b s^2), in Å, for s = |g|/2 up to
     * 2/Å. It is 0 if none is known. */
    double a[HALO_ELECTRON_GAUSSIANS], b[HALO_ELECTRON_GAUSSIANS];
} halo_element;

extern const halo_element halo_elements[HALO_ELEMENTS + 1]; /* by Z, with deuterium in place of 0 */

/* One that has a radius, by its symbol in either case; otherwise NULL. */
const halo_element *halo_element_find(const char *symbol, size_t length);
