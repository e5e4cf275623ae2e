#include "cl/kernel.h"

#include <string.h>

#include "core/util.h"

halo_status halo_kernel_init(halo_kernel *kernel, const halo_program_info *program,
                             cl_kernel handle, halo_error *err) {
    halo_kernel_info *info = &kernel->info;
    kernel->dev = program->dev;
    kernel->handle = handle;
    info->program = program;
    halo_count_objects(1);
    cl_int rc =
        clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, sizeof info->name, info->name, NULL);
    if (rc == CL_SUCCESS)
        rc = clGetKernelWorkGroupInfo(handle, kernel->dev->info->id, CL_KERNEL_WORK_GROUP_SIZE,
                                      sizeof info->max_group, &info->max_group, NULL);
    return rc == CL_SUCCESS ? HALO_OK
                            : halo_fail_cl(err, rc, "inspecting a kernel of %s", program->name);
}

void halo_kernel_destroy(halo_kernel *kernel) {
    if (kernel->handle) {
        clReleaseKernel(kernel->handle);
        halo_count_objects(-1);
    }
    free(kernel->info.formals);
}

const halo_kernel_info *halo_kernel_about(const halo_kernel *kernel) { return &kernel->info; }

size_t halo_kernel_group(const halo_kernel *kernel, size_t wanted) {
    while (kernel && wanted > MAX(kernel->info.max_group, 1))
        wanted /= 2;
    return wanted;
}

/* 64 work-items: two warps, and the same on every device that can. */
static void choose_group(const halo_kernel *kernel, size_t axes, size_t group[3]) {
    static const size_t usual[3][3] = {{64, 1, 1}, {8, 8, 1}, {4, 4, 4}};
    size_t room = kernel->info.max_group;
    for (size_t d = 0; d < 3; d++) {
        group[d] = MIN(MIN(usual[axes - 1][d], kernel->dev->info->max_items[d]), room);
        room /= group[d];
    }
}

static halo_status check_group(const halo_kernel *kernel, const size_t group[3], halo_error *err) {
    const halo_kernel_info *info = &kernel->info;
    const size_t *fixed = info->fixed_group, *most = kernel->dev->info->max_items;
    if (fixed[0] && memcmp(group, fixed, sizeof info->fixed_group) != 0)
        return halo_fail(err, HALO_EINVAL,
                         "group is {%zu, %zu, %zu}; kernel %s requires {%zu, %zu, %zu}", group[0],
                         group[1], group[2], info->name, fixed[0], fixed[1], fixed[2]);
    for (size_t d = 0; d < 3; d++)
        if (group[d] > most[d])
            return halo_fail(err, HALO_ERANGE, "group[%zu] is %zu; kernel %s allows at most %zu",
                             d + 1, group[d], info->name, MIN(most[d], info->max_group));
    size_t items = group[0] * group[1] * group[2];
    if (items > info->max_group)
        return halo_fail(err, HALO_ERANGE, "group has %zu work-items; kernel %s allows at most %zu",
                         items, info->name, info->max_group);
    return HALO_OK;
}

halo_status halo_kernel_fit_range(const halo_kernel *kernel, size_t axes, halo_range *range,
                                  halo_error *err) {
    if (range->group[0] == 0 && kernel->info.fixed_group[0])
        memcpy(range->group, kernel->info.fixed_group, sizeof range->group);
    else if (range->group[0] == 0)
        choose_group(kernel, axes, range->group);
    TRY(check_group(kernel, range->group, err));
    double groups = 1;
    for (size_t d = 0; d < 3; d++)
        groups *= (double)ceil_div(range->global[d], range->group[d]);
    if (groups > INT32_MAX) /* the most that a CUDA grid has along its first axis */
        return halo_fail(err, HALO_ERANGE, "the range has %.0f work-groups; expected at most %d",
                         groups, INT32_MAX);
    return HALO_OK;
}

halo_status halo_window_open(halo_storage *storage, size_t offset, size_t bytes, halo_window *out,
                             halo_error *err) {
    cl_mem whole;
    cl_int rc;
    TRY(halo_storage_mem(storage, &whole, err));
    out->mem = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                 &(cl_buffer_region){offset, bytes}, &rc);
    if (rc != CL_SUCCESS)
        return halo_fail_cl(err, rc, "taking %zu bytes at %zu of a buffer", bytes, offset);
    halo_count_objects(1);
    return HALO_OK;
}

void halo_window_close(halo_window window) {
    if (window.mem) {
        clReleaseMemObject(window.mem);
        halo_count_objects(-1);
    }
}

static halo_status set_argument(halo_kernel *kernel, size_t i, halo_arg arg, halo_error *err) {
    cl_mem mem = NULL;
    if (arg.size == 0) {
        if (arg.value)
            TRY(halo_storage_mem((halo_storage *)arg.value, &mem, err));
        arg = (halo_arg){&mem, sizeof(cl_mem)};
    }
    cl_int rc = clSetKernelArg(kernel->handle, (cl_uint)i, arg.size, arg.value);
    if (rc != CL_SUCCESS)
        return halo_fail_cl(err, rc, "setting argument %zu of kernel %s", i + 1, kernel->info.name);
    return HALO_OK;
}

halo_status halo_kernel_launch(halo_kernel *kernel, const halo_range *range, const halo_arg *args,
                               size_t count, halo_error *err) {
    if (kernel->native) {
        halo_native_launch(kernel, range, args, count);
        return HALO_OK;
    }
    size_t global[3];
    for (int d = 0; d < 3; d++) {
        if (range->global[d] == 0) /* an error before OpenCL 2.1 */
            return HALO_OK;
        global[d] = round_up(range->global[d], range->group[d]);
    }
    for (size_t i = 0; i < count; i++)
        TRY(set_argument(kernel, i, args[i], err));
    cl_int rc = clEnqueueNDRangeKernel(
        halo_queue(kernel->dev), kernel->handle, 3, NULL, global, range->group, 0, NULL,
        halo_kernel_event(kernel->dev, kernel->info.name, kernel->info.program->name));
    return rc == CL_SUCCESS ? HALO_OK
                            : halo_fail_cl(err, rc, "launching kernel %s", kernel->info.name);
}
