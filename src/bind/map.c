#include "bind/bind.h"

void bind_open_map(lua_State *L) { (void)L; }
