#ifndef HALO_BIND_DRAWS_H
#define HALO_BIND_DRAWS_H

#include "bind/bind.h"

void bind_open_draws(lua_State *L);

#endif
