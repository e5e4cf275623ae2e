/* What checkpoints and series need of files, and Lua's own library lacks. */
#ifndef HALO_BIND_FILES_H
#define HALO_BIND_FILES_H

#include "bind/bind.h"

void bind_open_files(lua_State *L);

#endif
