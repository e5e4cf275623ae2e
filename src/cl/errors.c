/* OpenCL's error codes by name. */
#include "cl/internal.h"
#include "core/text.h"

#define NAMED(code)                                                                                \
    case code:                                                                                     \
        return #code

static const char *error_name(cl_int code) {
    switch (code) {
        NAMED(CL_DEVICE_NOT_FOUND);
        NAMED(CL_DEVICE_NOT_AVAILABLE);
        NAMED(CL_COMPILER_NOT_AVAILABLE);
        NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        NAMED(CL_OUT_OF_RESOURCES);
        NAMED(CL_OUT_OF_HOST_MEMORY);
        NAMED(CL_PROFILING_INFO_NOT_AVAILABLE);
        NAMED(CL_MEM_COPY_OVERLAP);
        NAMED(CL_IMAGE_FORMAT_MISMATCH);
        NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED);
        NAMED(CL_BUILD_PROGRAM_FAILURE);
        NAMED(CL_MAP_FAILURE);
        NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET);
        NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        NAMED(CL_COMPILE_PROGRAM_FAILURE);
        NAMED(CL_LINKER_NOT_AVAILABLE);
        NAMED(CL_LINK_PROGRAM_FAILURE);
        NAMED(CL_DEVICE_PARTITION_FAILED);
        NAMED(CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
        NAMED(CL_PLATFORM_NOT_FOUND_KHR);
        NAMED(CL_INVALID_VALUE);
        NAMED(CL_INVALID_DEVICE_TYPE);
        NAMED(CL_INVALID_PLATFORM);
        NAMED(CL_INVALID_DEVICE);
        NAMED(CL_INVALID_CONTEXT);
        NAMED(CL_INVALID_QUEUE_PROPERTIES);
        NAMED(CL_INVALID_COMMAND_QUEUE);
        NAMED(CL_INVALID_HOST_PTR);
        NAMED(CL_INVALID_MEM_OBJECT);
        NAMED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
        NAMED(CL_INVALID_IMAGE_SIZE);
        NAMED(CL_INVALID_SAMPLER);
        NAMED(CL_INVALID_BINARY);
        NAMED(CL_INVALID_BUILD_OPTIONS);
        NAMED(CL_INVALID_PROGRAM);
        NAMED(CL_INVALID_PROGRAM_EXECUTABLE);
        NAMED(CL_INVALID_KERNEL_NAME);
        NAMED(CL_INVALID_KERNEL_DEFINITION);
        NAMED(CL_INVALID_KERNEL);
        NAMED(CL_INVALID_ARG_INDEX);
        NAMED(CL_INVALID_ARG_VALUE);
        NAMED(CL_INVALID_ARG_SIZE);
        NAMED(CL_INVALID_KERNEL_ARGS);
        NAMED(CL_INVALID_WORK_DIMENSION);
        NAMED(CL_INVALID_WORK_GROUP_SIZE);
        NAMED(CL_INVALID_WORK_ITEM_SIZE);
        NAMED(CL_INVALID_GLOBAL_OFFSET);
        NAMED(CL_INVALID_EVENT_WAIT_LIST);
        NAMED(CL_INVALID_EVENT);
        NAMED(CL_INVALID_OPERATION);
        NAMED(CL_INVALID_GL_OBJECT);
        NAMED(CL_INVALID_BUFFER_SIZE);
        NAMED(CL_INVALID_MIP_LEVEL);
        NAMED(CL_INVALID_GLOBAL_WORK_SIZE);
        NAMED(CL_INVALID_PROPERTY);
        NAMED(CL_INVALID_IMAGE_DESCRIPTOR);
        NAMED(CL_INVALID_COMPILER_OPTIONS);
        NAMED(CL_INVALID_LINKER_OPTIONS);
        NAMED(CL_INVALID_DEVICE_PARTITION_COUNT);
    /* A newer driver may give those of OpenCL 2.0 and 2.2, which the headers hide from 1.2. */
    case -69:
        return "CL_INVALID_PIPE_SIZE";
    case -70:
        return "CL_INVALID_DEVICE_QUEUE";
    case -71:
        return "CL_INVALID_SPEC_ID";
    case -72:
        return "CL_MAX_SIZE_RESTRICTION_EXCEEDED";
    default:
        return "of the driver's own";
    }
}

void halo_error_set_cl(halo_error *err, cl_int code, const char *doing, ...) {
    char action[512];
    va_list args;
    va_start(args, doing);
    halo_vformat(action, sizeof action, doing, args);
    va_end(args);
    if (halo_drivers_are_inherited)
        halo_error_set(err, HALO_EDEVICE,
                       "this work needs OpenCL, which does not outlive fork; expected a new "
                       "process, as multiprocessing's \"spawn\" starts");
    else
        halo_error_set(err, halo_status_of_cl(code), "OpenCL error %s (%d) while %s",
                       error_name(code), code, action);
}
