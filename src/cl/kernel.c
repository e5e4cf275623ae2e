#include "cl/kernel.h"

#include <string.h>

#include "core/util.h"

static cl_int read_formal(cl_kernel handle, cl_uint i, halo_formal *formal) {
    cl_kernel_arg_address_qualifier space = 0;
    cl_int rc =
        clGetKernelArgInfo(handle, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    /* A name too long for its field stays empty: it is only for messages. */
    clGetKernelArgInfo(handle, i, CL_KERNEL_ARG_NAME, sizeof formal->name, formal->name, NULL);
    clGetKernelArgInfo(handle, i, CL_KERNEL_ARG_TYPE_NAME, sizeof formal->type, formal->type, NULL);
    formal->type[strcspn(formal->type, "*")] = '\0';
    formal->passed = space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? HALO_BY_VALUE
                     : space == CL_KERNEL_ARG_ADDRESS_LOCAL ? HALO_IN_LOCAL
                                                            : HALO_IN_GLOBAL;
    return rc;
}

halo_status halo_kernel_init(halo_kernel *kernel, halo_device *dev, cl_kernel handle,
                             bool with_signature, halo_error *err) {
    kernel->dev = dev;
    kernel->handle = handle;
    halo_count_objects(1);
    cl_int rc =
        clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, sizeof kernel->name, kernel->name, NULL);
    if (rc == CL_SUCCESS)
        rc = clGetKernelWorkGroupInfo(handle, dev->info->id, CL_KERNEL_WORK_GROUP_SIZE,
                                      sizeof kernel->max_group, &kernel->max_group, NULL);
    cl_uint count = 0;
    if (rc == CL_SUCCESS && with_signature)
        rc = clGetKernelInfo(handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    if (count > 0 && !(kernel->formals = calloc(count, sizeof *kernel->formals)))
        return halo_fail_memory(err);
    kernel->formal_count = count;
    for (cl_uint i = 0; i < count && rc == CL_SUCCESS; i++)
        rc = read_formal(handle, i, &kernel->formals[i]);
    return rc == CL_SUCCESS ? HALO_OK : halo_fail_cl(err, rc, "inspecting kernel %s", kernel->name);
}

void halo_kernel_destroy(halo_kernel *kernel) {
    if (kernel->handle) {
        clReleaseKernel(kernel->handle);
        halo_count_objects(-1);
    }
    free(kernel->formals);
}

const halo_formal *halo_kernel_signature(const halo_kernel *kernel, size_t *count) {
    *count = kernel->formal_count;
    return kernel->formals;
}

const char *halo_kernel_name(const halo_kernel *kernel) { return kernel->name; }

halo_device *halo_kernel_device(const halo_kernel *kernel) { return kernel->dev; }

size_t halo_kernel_max_group(const halo_kernel *kernel) { return kernel->max_group; }

static halo_status set_argument(halo_kernel *kernel, size_t i, halo_arg arg, halo_error *err) {
    cl_mem mem = NULL;
    if (arg.size == 0) {
        if (arg.value)
            TRY(halo_storage_mem((halo_storage *)arg.value, &mem, err));
        arg = (halo_arg){&mem, sizeof(cl_mem)};
    }
    cl_int rc = clSetKernelArg(kernel->handle, (cl_uint)i, arg.size, arg.value);
    if (rc != CL_SUCCESS)
        return halo_fail_cl(err, rc, "setting argument %zu of kernel %s", i + 1, kernel->name);
    return HALO_OK;
}

halo_status halo_kernel_launch(halo_kernel *kernel, const halo_range *range, const halo_arg *args,
                               size_t count, halo_error *err) {
    size_t global[3];
    for (int d = 0; d < 3; d++) {
        if (range->global[d] == 0) /* an error before OpenCL 2.1 */
            return HALO_OK;
        global[d] = round_up(range->global[d], range->group[d]);
    }
    for (size_t i = 0; i < count; i++)
        TRY(set_argument(kernel, i, args[i], err));
    cl_int rc = clEnqueueNDRangeKernel(kernel->dev->queue, kernel->handle, 3, NULL, global,
                                       range->group, 0, NULL, NULL);
    return rc == CL_SUCCESS ? HALO_OK : halo_fail_cl(err, rc, "launching kernel %s", kernel->name);
}
