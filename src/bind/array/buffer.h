/* What the bindings of buffers share. */
#pragma once

#include "array/array.h"
#include "bind/base/bind.h"

/* Pushes an empty box. */
static inline halo_buffer **bind_new_buffer(lua_State *L) {
    return (halo_buffer **)bind_new(L, &bind_buffer_class);
}

/* Raises, with that name, for anything but a buffer. */
halo_buffer *bind_buffer(lua_State *L, int index, const char *what);

/* A number or, if complex is set, also {re, im}. False for anything else. */
bool bind_to_number(lua_State *L, int index, bool complex, halo_number *out);

/* A value that the type can hold. */
halo_number bind_element(lua_State *L, int index, halo_dtype type, const char *what);
void bind_push_number(lua_State *L, halo_number number);

/* Pushes and returns a host buffer with the values of nested lists. */
halo_buffer *bind_push_values(lua_State *L, int index, halo_dtype type, const char *what);

/* The methods that turn a buffer into Lua values. */
int bind_buffer_totable(lua_State *L);
int bind_buffer_tobytes(lua_State *L);
int bind_buffer_describe(lua_State *L);

/* Adds core.matmul, solve and least_squares to the table on top. */
void bind_open_matrices(lua_State *L);

/* A size or a list of sizes. */
halo_shape bind_shape(lua_State *L, int index);
void bind_push_shape(lua_State *L, halo_shape shape);

/* The device of the first of those arguments that is a buffer on one, or else the default device
 * for their dtypes. */
halo_device *bind_device_of(lua_State *L, int first, int last);
