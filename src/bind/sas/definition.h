/* Copies a model's Lua table into C. */
#pragma once

#include "bind/sas/sas.h"

/* The user data of bind_find_model. */
typedef struct bind_finder {
    lua_State *L;
    int function; /* the index of a Lua function from a name to its table and its physics */
    bool raised;  /* the error is on top of the stack */
} bind_finder;

/* A halo_model_finder. It leaves the physics on the stack. */
halo_status bind_find_model(void *user, const char *name, halo_definition *def,
                            const char **physics, halo_error *err);

/* What Lua must know to check a table, and to name settings: halo.core.ModelWords. */
void bind_push_model_words(lua_State *L);

/* hosted.c: gives a definition the functions of the table on top of the stack. */
void bind_pop_hosted(lua_State *L, halo_definition *def);

/* molecule.c: likewise, the curve of a molecule. */
void bind_pop_molecule(lua_State *L, halo_definition *def);
