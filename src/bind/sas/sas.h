/* What the bindings of scattering share. */
#pragma once

#include "bind/base/bind.h"
#include "sas/eval.h"
#include "sas/grid/data.h"

extern const bind_class bind_grid_class, bind_data_class, bind_model_class;
extern const luaL_Reg bind_grid_methods[]; /* which serve a data set's object too */

/* Of a grid or a data set; and of a data set. Each pushes the object that holds it. */
halo_grid *bind_push_grid(lua_State *L, int index);
const halo_data *bind_push_data(lua_State *L, int index);

/* Gives a new grid the q_range or sector of a table. */
void bind_complete_grid(lua_State *L, int fields, halo_grid *grid);

/* Push an empty set of columns, which is freed on return; and the box for a data set's object. */
halo_dataset **bind_guard_dataset(lua_State *L);
halo_data **bind_new_data(lua_State *L, size_t rows);

/* Pushes a copy of a list or buffer, which must have count values. */
double *bind_column(lua_State *L, int index, const char *what, size_t count);

/* Reads the option sector, and says if it is there. */
bool bind_sector(lua_State *L, int options, halo_sector *sector);

/* Reads the option multiple_scattering, which evaluation and fits share. */
halo_multiple bind_multiple(lua_State *L, int options);

/* A model, put on the default device if it has none yet. */
halo_model *bind_placed_model(lua_State *L, int index);

/* Reads a table of settings, or nil. Pushes two values, which hold its memory. */
halo_pars bind_push_pars(lua_State *L, int index, const halo_model *model);

/* Reads the options cutoff and progress, places the model at index 1, and begins the task. */
halo_eval_options bind_begin_evaluation(lua_State *L, int options, bind_task *task);

/* The methods of a model that inspect.c defines, and the class that they need. */
int bind_model_parts(lua_State *L);
int bind_model_distribution(lua_State *L);
void bind_register_distributions(lua_State *L);
