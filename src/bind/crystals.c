#include "bind/bind.h"

void bind_open_crystals(lua_State *L) { (void)L; }
