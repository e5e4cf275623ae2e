/* The inside of a kernel, which program.c makes and kernel.c launches. */
#ifndef HALO_CL_KERNEL_H
#define HALO_CL_KERNEL_H

#include "cl/internal.h"

struct halo_kernel {
    halo_device *dev;
    cl_kernel handle;
    char name[128];
    size_t max_group;
    halo_formal *formals;
    size_t formal_count;
};

/* Fills in a zeroed kernel around a handle, which it then owns, also on failure. */
halo_status halo_kernel_init(halo_kernel *kernel, halo_device *dev, cl_kernel handle,
                             bool with_signature, halo_error *err);
void halo_kernel_destroy(halo_kernel *kernel);

#endif
