/* An objective, read from the table that lua/halo/fit/objective.lua makes (halo.core.Objective). */
#pragma once

#include "bind/sas/sas.h"
#include "sas/fit/objective.h"

/* What the objectives of one long call have in common. Push it, read the objectives, and begin the
 * task; then bind_hold_all(L, call.used, true), the core's work, the same with false, and end the
 * task. */
typedef struct bind_objectives {
    bind_task task; /* ties run under it, and fail as HALO_ECANCELLED when they raise */
    int kept, used; /* the stack's lists of what they borrow, and of their models and grids */
} bind_objectives;

void bind_push_objectives(lua_State *L, bind_objectives *call); /* two values */

/* Leaves the stack as it is. The result lasts as long as those two values. */
const halo_objective *bind_objective(lua_State *L, int index, bind_objectives *call);

/* A table's list of count numbers. Pushes two values, which hold its memory. */
const double *bind_numbers(lua_State *L, int index, const char *name, size_t count);
void bind_push_numbers(lua_State *L, const double *values, size_t count);

void bind_open_objectives(lua_State *L);
