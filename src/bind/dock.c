#include "bind/bind.h"

void bind_open_dock(lua_State *L) { (void)L; }
