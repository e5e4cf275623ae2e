/* The inside of a kernel, which program.c makes and kernel.c launches. */
#pragma once

#include <stdio.h>

#include "cl/internal.h"

struct halo_kernel {
    halo_device *dev;
    cl_kernel handle;
    halo_native_function *native; /* in its place, on a twin */
    halo_kernel_info info;
};

/* Fills in a zeroed kernel around a handle, which it then owns, also on failure. */
halo_status halo_kernel_init(halo_kernel *kernel, const halo_program_info *program,
                             cl_kernel handle, halo_error *err);
void halo_kernel_destroy(halo_kernel *kernel);

void halo_native_launch(const halo_kernel *kernel, const halo_range *range, const halo_arg *args,
                        size_t count);

/* Fills in what only a user's kernel needs. */
halo_status halo_signature_read(halo_kernel *kernel, halo_error *err);

/* The driver gives only the name of a typedef or a struct, so the compiler is asked what it is.
 * This writes a kernel, halo_probe, to follow the program's text, and says if any type needs it. */
bool halo_signature_write_probe(FILE *out, const halo_kernel *kernels, size_t count);
halo_status halo_signature_run_probe(halo_kernel *probe, halo_kernel *kernels, size_t count,
                                     halo_error *err);
