/* What the bindings of programs, kernels, images and profiles share. */
#pragma once

#include "bind/base/bind.h"

extern const bind_class bind_program_class, bind_kernel_class, bind_image_class, bind_sampler_class;

/* Each is called by bind_open_programs, with the module on top of the stack. */
void bind_open_images(lua_State *L);
void bind_open_profile(lua_State *L);
