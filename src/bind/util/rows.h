/* Matrices from text. */
#pragma once

#include "bind/base/bind.h"
#include "io/text/matrix.h"

/* Of the first two arguments, a text and its name. The result lasts until the call returns. */
const halo_matrix *bind_parse_matrix(lua_State *L, const halo_matrix_form *form);
