#include "bind/bind.h"
void bind_open_fit(lua_State *L) { (void)L; }
