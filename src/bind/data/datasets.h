/* What the bindings of data sets share. */
#ifndef HALO_BIND_DATA_DATASETS_H
#define HALO_BIND_DATA_DATASETS_H

#include "bind/base/bind.h"
#include "data/dataset.h"

/* Owns a halo_datasets while it is copied to Lua. */
extern const bind_class bind_datasets_class;

/* Pushes a table of the columns. Each is freed once it is copied, so that none is held twice. */
void bind_push_columns(lua_State *L, halo_dataset *set);

/* Pushes a copy of a list or buffer, which must have count values. */
double *bind_column(lua_State *L, int index, const char *what, size_t count);

/* The same for places in an image of total pixels, which must all differ. */
const double *bind_pixels(lua_State *L, int index, size_t count, size_t total);

void bind_open_writers(lua_State *L);

#endif
