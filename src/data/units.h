/* Units of inverse length, as people spell them. Each is given as its length in Å: 10 for 1/nm. */
#pragma once

#include "core/error.h"

#define HALO_NANOMETRE 10
#define HALO_CENTIMETRE 1e8

/* All of text must be the unit. */
halo_status halo_unit_parse(const char *text, double *unit, halo_error *err);

/* The first unit in a label such as "q (nm^-1)", or 0. */
double halo_unit_find(const char *label);

/* The unit with which text opens, perhaps after a bracket, or 0. */
double halo_unit_opening(const char *text);

/* How many Å^power a product of lengths such as "nm" or "A-2 cm-1" is, or 0 if it is no such. */
double halo_unit_size(const char *text, int power);
