#include "bind/bind.h"
void bind_open_load(lua_State *L) { (void)L; }
