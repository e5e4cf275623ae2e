/* What the bindings of diffraction share.
 *
 * A pattern's box has a table of fields, which Lua reads and sets as pattern.NAME = VALUE. Its
 * methods are in the table core.pattern_methods, and its metatable is core.pattern_metatable. */
#ifndef HALO_BIND_BLOCH_H
#define HALO_BIND_BLOCH_H

#include "bind/bind.h"
#include "bloch/pattern.h"

extern const bind_class bind_pattern_class;

/* Pushes and returns a pattern, on the device and in the precision that the table of options at
 * that index names, if there is one. The other arguments are those of halo_pattern_new. */
halo_pattern *bind_push_pattern(lua_State *L, int options, const halo_tilt *tilts, size_t count,
                                size_t factors);

/* re and im of exactly that many structure factors, from a buffer or a list of numbers or of
 * {re, im}. Pushes the scratch memory that holds them. */
double *bind_factors(lua_State *L, int index, const char *what, size_t factors);
void bind_push_factors(lua_State *L, const double *ug, size_t factors); /* a host buffer of c128 */

/* Reads ug, t, scale, offset, incident, zigmoid and shift from the table at that index, and ignores
 * its other keys. Pushes the scratch memory that holds the lists, as several values. */
halo_crystal_state bind_crystal_state(lua_State *L, int index, const halo_pattern *pattern);

#endif
