/* Runs its argument as Lua, on devices that claim to have no double precision. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "halo.h"

typedef cl_int (*asker)(cl_device_id, cl_device_info, size_t, void *, size_t *);

/* Takes the place of the loader's, since the library is linked statically. */
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret) {
    asker ask = (asker)dlsym(RTLD_NEXT, "clGetDeviceInfo");
    cl_int rc = ask(device, param_name, param_value_size, param_value, param_value_size_ret);
    if (param_name == CL_DEVICE_DOUBLE_FP_CONFIG && param_value)
        memset(param_value, 0, param_value_size);
    return rc;
}

int main(int argc, char **argv) {
    halo_host *host = NULL;
    halo_error err = {.message = "usage: no_f64 CODE"};
    int failed = argc != 2 || halo_host_new(NULL, &host, &err) != HALO_OK ||
                 halo_host_run(host, argv[1], "code", &err) != HALO_OK;
    if (failed)
        fprintf(stderr, "%s\n", err.message);
    halo_host_free(host);
    return failed;
}
