/* What the bindings of diffraction share.
 *
 * A pattern's box has a table of fields, which Lua reads and sets as pattern.NAME = VALUE. Its
 * methods are in the table core.pattern_methods, and its metatable is core.pattern_metatable. */
#pragma once

#include "bind/base/bind.h"
#include "bloch/pattern.h"

extern const bind_class bind_pattern_class;

void bind_push_factors(lua_State *L, const double *ug, size_t factors); /* a host buffer of c128 */

/* A position from 1 to count, as one that counts from 0. */
size_t bind_position(lua_State *L, int index, const char *what, size_t count);

/* Reads ug, t, scale, offset, incident, zigmoid and shift from the table at that index, and ignores
 * its other keys. Pushes the scratch memory that holds the lists, as several values. */
halo_crystal_state bind_crystal_state(lua_State *L, int index, const halo_pattern *pattern);

void bind_open_refinements(lua_State *L); /* as the openers of bind.h */
