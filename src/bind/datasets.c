#include "bind/bind.h"

void bind_open_datasets(lua_State *L) { (void)L; }
