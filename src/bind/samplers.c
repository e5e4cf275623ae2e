#include "bind/bind.h"

void bind_open_samplers(lua_State *L) { (void)L; }
