/* Each adds its functions to the table on top of the stack, which is the module halo.core. */
#ifndef HALO_BIND_MODULE_H
#define HALO_BIND_MODULE_H

#include "bind/bind.h"

void bind_open_fft(lua_State *L);
void bind_open_npy(lua_State *L);

#endif
