/* Reads the signatures of functions out of a model's physics, without compiling it. */
#pragma once

#include "core/error.h"
#include "core/lexer.h"

/* A function or one of its arguments, with what its type says. */
typedef struct halo_declared {
    halo_token name;
    bool by_lane, whole, nothing, array; /* realv; int or the like; void; a pointer */
} halo_declared;

/* The text behind the opening bracket of a function's definition, or NULL if it has none. */
const char *halo_physics_function(const char *physics, const char *name, halo_declared *out);

/* Reads the argument at *text, and moves on. False at the end of the list. */
bool halo_physics_argument(const char **text, halo_declared *out);

/* Puts the file and line of a position in the physics before the message, if a #line gives them. */
halo_status halo_physics_blame(const char *physics, const char *spot, halo_error *err);
