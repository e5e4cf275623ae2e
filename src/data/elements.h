/* The chemical elements, with their van der Waals radii. */
#ifndef HALO_DATA_ELEMENTS_H
#define HALO_DATA_ELEMENTS_H

#include <stddef.h>

typedef struct halo_element {
    char symbol[3];
    double radius; /* Å */
} halo_element;

/* By its symbol, in either case; otherwise NULL. */
const halo_element *halo_element_find(const char *symbol, size_t length);

#endif
