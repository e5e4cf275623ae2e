/* The atoms of a structure, as a Lua object. */
#pragma once

#include "bind/base/bind.h"
#include "io/structure/structure.h"

extern const bind_class bind_atoms_class;

/* Of the options model and location, at those indices. */
halo_structure_choice bind_structure_choice(lua_State *L, int model, int location);
