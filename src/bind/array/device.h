/* A device of the embedding program's choice. */
#pragma once

#include "bind/base/bind.h"

/* Makes the device object at the index the default, and the state's one object for that device. */
void bind_prefer_device(lua_State *L, int index);
