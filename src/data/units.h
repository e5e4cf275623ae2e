/* The one grammar of units, as people spell them:
 *
 *   product = item, then more after a blank, * or /. All that follows a / divides.
 *   item    = a power of ten, a length, sr, a word such as counts, or (product); then any exponent
 *
 * An inverse length is given as that length in Å: 10 for 1/nm, and 1e11 for 1e-3 1/cm. */
#pragma once

#include <stdbool.h>

#include "core/error.h"

#define HALO_NANOMETRE 10
#define HALO_CENTIMETRE 1e8

/* All of text must be an inverse length. */
halo_status halo_unit_parse(const char *text, double *out, halo_error *err);

/* How many Å^power the text is, as "nm" or "A-2 cm-1"; or 0 if it is no such unit. */
double halo_unit_size(const char *text, int power);

/* The radians of the unit of angle that the text mentions, or 0. */
double halo_unit_angle(const char *text);

typedef enum halo_unit_use { UNIT_OF_AXIS, UNIT_OF_WIDTH, UNIT_OF_INTENSITY } halo_unit_use;

/* The unit that a label such as "q (nm^-1)" or "q*nm" gives its column. It is 0 if there is none,
 * and NaN if there is one that cannot be read. An intensity in counts or the like keeps its values,
 * but for a factor, and so passes for one in 1/cm. */
double halo_unit_of(const char *label, halo_unit_use use);
double halo_unit_stated(const char *text, halo_unit_use use); /* the same for a unit alone */

/* For telling units from other text: the first inverse length in it, or 0; the one with which it
 * opens, perhaps after a bracket; and whether it has 1/nm anywhere. */
double halo_unit_find(const char *text);
double halo_unit_opening(const char *text);
bool halo_unit_mentions_nm(const char *text);
