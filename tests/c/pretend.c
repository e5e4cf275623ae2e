/* pretend MACHINE CODE: runs Lua on devices that are not what they are.
 *
 * MACHINE lists the devices, with commas between. Each is its name, whose words say what it is:
 * gpu or accelerator, unified, single (it has no f64), narrow (no 64-bit atomics), cramped (its
 * kernels allow groups of 32), large (many units), crooked (its cosine errs). The first is the
 * driver's first device in disguise, and the rest can only be listed. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "halo.h"

enum { MOST = 8 };

static char *names[MOST];
static cl_uint listed;
static cl_device_id real;

/* These take the place of the loader's, since the library is linked statically. */
#define LOADERS(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

static cl_device_id id_of(size_t k) { return k == 0 ? real : (cl_device_id)&names[k]; }

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices) {
    if (real || LOADERS(clGetDeviceIDs)(platform, device_type, 1, &real, NULL) != CL_SUCCESS)
        return CL_DEVICE_NOT_FOUND;
    for (size_t k = 0; k < listed && k < num_entries; k++)
        devices[k] = id_of(k);
    *num_devices = listed;
    return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret) {
    const char *name = device == real ? names[0] : *(char **)device;
    cl_int rc = LOADERS(clGetDeviceInfo)(real, param_name, param_value_size, param_value,
                                         param_value_size_ret);
    if (!param_value)
        return rc;
    if (param_name == CL_DEVICE_NAME)
        snprintf(param_value, param_value_size, "%s", name);
    if (param_name == CL_DEVICE_TYPE)
        *(cl_device_type *)param_value = strstr(name, "gpu")           ? CL_DEVICE_TYPE_GPU
                                         : strstr(name, "accelerator") ? CL_DEVICE_TYPE_ACCELERATOR
                                                                       : CL_DEVICE_TYPE_CPU;
    if (param_name == CL_DEVICE_HOST_UNIFIED_MEMORY)
        *(cl_bool *)param_value = strstr(name, "unified") != NULL;
    if (param_name == CL_DEVICE_MAX_COMPUTE_UNITS && strstr(name, "large"))
        *(cl_uint *)param_value *= 50;
    if ((param_name == CL_DEVICE_DOUBLE_FP_CONFIG && strstr(name, "single")) ||
        (param_name == CL_DEVICE_EXTENSIONS && strstr(name, "narrow")))
        memset(param_value, 0, param_value_size);
    return rc;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info param_name, size_t param_value_size,
                                void *param_value, size_t *param_value_size_ret) {
    cl_int rc = LOADERS(clGetKernelWorkGroupInfo)(kernel, device, param_name, param_value_size,
                                                  param_value, param_value_size_ret);
    if (param_name == CL_KERNEL_WORK_GROUP_SIZE && strstr(names[0], "cramped"))
        *(size_t *)param_value = 32;
    return rc;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event) {
    if (strstr(names[0], "cramped") && local_work_size[0] * local_work_size[1] > 32)
        return CL_INVALID_WORK_GROUP_SIZE;
    return LOADERS(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset,
                                           global_work_size, local_work_size,
                                           num_events_in_wait_list, event_wait_list, event);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret) {
    const char *crooked[] = {"#undef cos\n#define cos(x) sin((x) + 1.5707f)\n", strings[0]};
    return strstr(names[0], "crooked")
               ? LOADERS(clCreateProgramWithSource)(context, 2, crooked, NULL, errcode_ret)
               : LOADERS(clCreateProgramWithSource)(context, count, strings, lengths, errcode_ret);
}

int main(int argc, char **argv) {
    halo_host *host = NULL;
    halo_error err = {.message = "usage: pretend MACHINE CODE"};
    for (char *rest = argc == 3 ? argv[1] : NULL; rest && listed < MOST;)
        names[listed++] = strsep(&rest, ",");
    int failed = listed == 0 || unsetenv("HALO_DEVICE") != 0 ||
                 halo_host_new(NULL, &host, &err) != HALO_OK ||
                 halo_host_run(host, argv[2], "code", &err) != HALO_OK;
    if (failed)
        fprintf(stderr, "%s\n", err.message);
    halo_host_free(host);
    return failed;
}
