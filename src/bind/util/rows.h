/* Matrices from text. */
#ifndef HALO_BIND_UTIL_ROWS_H
#define HALO_BIND_UTIL_ROWS_H

#include "bind/base/bind.h"
#include "io/text/matrix.h"

/* Of the first two arguments, a text and its name. The result lasts until the call returns. */
const halo_matrix *bind_parse_matrix(lua_State *L, const halo_matrix_form *form);

#endif
