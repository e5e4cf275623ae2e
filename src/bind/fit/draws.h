#ifndef HALO_BIND_FIT_DRAWS_H
#define HALO_BIND_FIT_DRAWS_H

#include "bind/base/bind.h"

void bind_open_draws(lua_State *L);

#endif
