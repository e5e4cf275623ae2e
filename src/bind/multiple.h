/* The option multiple_scattering, which evaluation and fits share. */
#ifndef HALO_BIND_MULTIPLE_H
#define HALO_BIND_MULTIPLE_H

#include "bind/sas.h"

/* Reads it from the table at that index. */
halo_multiple bind_multiple(lua_State *L, int options);

#endif
