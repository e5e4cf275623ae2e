/* core.pack and core.unpack: plain data and buffers as bytes, and back, exactly.
 *
 * A value is a letter and then, in little-endian words of 8 bytes:
 *   n, t, f  nothing, for nil, true and false
 *   i, d     an integer, or a float
 *   s        the size of a string, and its bytes
 *   b        the dtype of a buffer, as a string; the number of its axes; their sizes; its bytes
 *   T        the number of a table's entries, and each key and value
 * Checkpoints hold these bytes, so a change here is a new version of theirs. */
#pragma once

#include "bind/base/bind.h"

void bind_open_pack(lua_State *L);
