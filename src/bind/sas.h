/* What the bindings of scattering share. */
#ifndef HALO_BIND_SAS_H
#define HALO_BIND_SAS_H

#include "bind/bind.h"
#include "sas/engine.h"

extern const bind_class bind_grid_class, bind_model_class;

/* A grid, or a data set's. Pushes it. */
halo_grid *bind_push_grid(lua_State *L, int index);

/* A model, put on the default device if it has none yet. */
halo_model *bind_placed_model(lua_State *L, int index);

/* Reads a table of settings. Lists are kept in the table at the index anchor. */
halo_status bind_read_pars(lua_State *L, int index, const halo_model *model, halo_pars *pars,
                           int anchor, halo_error *err);

#endif
