#pragma once

#include "bind/base/bind.h"

void bind_open_draws(lua_State *L);
