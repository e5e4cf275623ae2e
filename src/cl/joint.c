#include "cl/joint.h"

#include "cl/internal.h"
#include "core/util.h"

#define ASK(get, object, what, into) get(object, what, sizeof(into), &(into), NULL)

// NOLINTBEGIN(bugprone-sizeof-expression): OpenCL's handles are pointers

halo_status halo_joint_device(void *queue, halo_device **out, halo_error *err) {
    cl_context context = NULL;
    cl_device_id id = NULL;
    cl_command_queue_properties properties = 0;
    cl_int rc = ASK(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT, context);
    if (rc != CL_SUCCESS)
        return halo_fail_cl(err, rc, "inspecting options.queue");
    ASK(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, id);
    ASK(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES, properties);
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return halo_fail(err, HALO_EINVAL, "options.queue is out of order; expected one in order");
    const halo_device_info *info;
    size_t count;
    TRY(halo_devices(&info, &count, err));
    for (; count > 0 && info->id != id; count--)
        info++;
    if (count == 0)
        return halo_fail(err, HALO_EINVAL,
                         "options.queue is on part of a device; expected a whole one");
    TRY(halo_device_new(info, out, err));
    clRetainContext((*out)->context = context);
    clRetainCommandQueue((*out)->queue = queue);
    halo_count_objects(1);
    return HALO_OK;
}

/* Kernels read and write whole vectors, which on a CPU must be aligned. */
static halo_status check_memory(const halo_device *dev, cl_mem mem, halo_error *err) {
    cl_mem_object_type type = 0;
    cl_context context = NULL;
    cl_mem_flags flags = 0;
    void *host = NULL;
    cl_int rc = ASK(clGetMemObjectInfo, mem, CL_MEM_TYPE, type);
    if (rc == CL_INVALID_MEM_OBJECT)
        return halo_fail(err, HALO_EINVAL, "the cl_mem is not valid; expected a buffer");
    if (rc != CL_SUCCESS)
        return halo_fail_cl(err, rc, "inspecting a cl_mem");
    ASK(clGetMemObjectInfo, mem, CL_MEM_CONTEXT, context);
    ASK(clGetMemObjectInfo, mem, CL_MEM_FLAGS, flags);
    ASK(clGetMemObjectInfo, mem, CL_MEM_HOST_PTR, host);
    if (type != CL_MEM_OBJECT_BUFFER)
        return halo_fail(err, HALO_EINVAL, "the cl_mem is an image; expected a buffer");
    if (context != dev->context)
        return halo_fail(err, HALO_EINVAL,
                         "the cl_mem is of another context; expected that of the host's queue");
    if (flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY))
        return halo_fail(err, HALO_EINVAL,
                         "the cl_mem is read-only or write-only; expected CL_MEM_READ_WRITE");
    if (dev->info->kind == HALO_CPU && (uintptr_t)host % dev->info->alignment != 0)
        return halo_fail(err, HALO_EINVAL,
                         "the cl_mem's host pointer is %p; expected a multiple of %zu", host,
                         dev->info->alignment);
    return HALO_OK;
}

// NOLINTEND(bugprone-sizeof-expression)

halo_status halo_joint_queue(halo_device *dev, void **out, halo_error *err) {
    TRY(halo_device_open(dev, err));
    *out = halo_profile_plain_queue(dev);
    return HALO_OK;
}

static void join(halo_storage *storage) {
    storage->joint = &storage->dev->joint;
    storage->next_joint = *storage->joint;
    if (storage->next_joint)
        storage->next_joint->joint = &storage->next_joint;
    *storage->joint = storage;
}

void halo_joint_release(halo_storage *storage) {
    *storage->joint = storage->next_joint;
    if (storage->next_joint)
        storage->next_joint->joint = storage->joint;
    clReleaseMemObject(storage->block.mem);
    halo_count_objects(-1);
}

/* One cl_mem has one storage, so that a write through any view of it is seen to be one. */
halo_status halo_joint_import(halo_device *dev, void *mem, halo_storage **out, halo_error *err) {
    for (*out = dev->joint; *out; *out = (*out)->next_joint) {
        if ((*out)->block.mem == mem) {
            halo_storage_retain(*out);
            return HALO_OK;
        }
    }
    size_t bytes = 0;
    TRY(halo_device_open(dev, err));
    TRY(check_memory(dev, mem, err));
    ASK(clGetMemObjectInfo, mem, CL_MEM_SIZE, bytes);
    if (!(*out = malloc(sizeof **out)))
        return halo_fail_memory(err);
    **out = (halo_storage){.refs = 1,
                           .on_device = true,
                           .dev = halo_device_retain(dev),
                           .bytes = bytes,
                           .block = {mem, NULL, bytes}};
    dev->bytes_in_use += bytes;
    clRetainMemObject(mem);
    halo_count_objects(1);
    join(*out);
    return HALO_OK;
}

halo_status halo_joint_export(halo_storage *storage, void **out, halo_error *err) {
    cl_mem mem;
    TRY(halo_storage_mem(storage, &mem, err));
    if (mem && !storage->joint)
        join(storage);
    *out = mem;
    return HALO_OK;
}

halo_storage *halo_joint_first(const halo_device *dev) { return dev->joint; }

halo_storage *halo_joint_next(const halo_storage *storage) { return storage->next_joint; }

halo_status halo_joint_take_turns(halo_device *dev, halo_error *err) {
    cl_int rc = dev->joint_failure;
    dev->joint_failure = CL_SUCCESS;
    if (rc == CL_SUCCESS && dev->profiling && dev->queue &&
        (rc = clFinish(dev->queue)) == CL_SUCCESS)
        rc = clFinish(halo_profile_plain_queue(dev));
    return rc == CL_SUCCESS
               ? HALO_OK
               : halo_fail_cl(err, rc, "working on shared memory on %s", dev->info->name);
}
