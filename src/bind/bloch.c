#include "bind/bind.h"

void bind_open_bloch(lua_State *L) { (void)L; }
