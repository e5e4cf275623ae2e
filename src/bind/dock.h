/* The part of docking's bindings that reads and writes files. */
#ifndef HALO_BIND_DOCK_H
#define HALO_BIND_DOCK_H

#include "bind/bind.h"

void bind_open_structures(lua_State *L);

#endif
