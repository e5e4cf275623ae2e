#ifndef HALO_BIND_REFINE_H
#define HALO_BIND_REFINE_H

#include "bind/bind.h"

void bind_open_refinements(lua_State *L); /* as the openers of bind.h */

#endif
