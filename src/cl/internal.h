/* What the files of this layer share. No other layer sees an OpenCL type. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "cl/device.h"
#include "cl/native.h"
#include "cl/profile.h"
#include "cl/program.h"
#include "cl/storage.h"
#include "core/budget.h"

/* One allocation: device memory or, if mapped is set, pinned host memory. */
typedef struct halo_block {
    cl_mem mem;
    void *mapped;
    size_t bytes;
} halo_block;

enum { HALO_POOL_BLOCKS = 256 };

typedef struct halo_profile halo_profile;

struct halo_device {
    const halo_device_info *info;
    int refs;
    halo_device *twin, *owner; /* of the processor, and of its twin (native.h) */
    halo_device *successor;
    bool stands_in;
    cl_context context;
    cl_command_queue queue;
    size_t bytes_in_use;
    halo_block pool[HALO_POOL_BLOCKS]; /* released blocks, the oldest first */
    size_t pool_count, pool_bytes;
    halo_program *programs; /* the shared ones */
    halo_attachment attachment;
    halo_profile *profile; /* the one that runs, or that ran last */
    bool profiling;
    halo_storage *joint;  /* those that the embedding program sees too */
    cl_int joint_failure; /* of a swap, which halo_joint_take_turns reports */
};

struct halo_storage {
    int refs;
    bool on_device, frozen;
    halo_device *dev; /* where it lives, or who lent the pinned memory; or NULL */
    size_t bytes;
    void *host; /* host memory; on a device, the contents until a kernel needs them */
    halo_block block;
    halo_storage *shared; /* the owner of host, if others read the same memory */
    struct halo_expr *readers;
    bool mapped_for_sharing; /* this is such an owner, and its block is a device's */
    halo_charge charge;
    halo_storage **joint, *next_joint; /* its link in the device's list, if it is joint */
};

/* A driver's threads do not outlive fork, and it would wait for them for ever. So the child of a
 * process that has loaded one has no queues, and every command fails. */
extern bool halo_drivers_are_inherited;

static inline cl_command_queue halo_queue(const halo_device *dev) {
    return halo_drivers_are_inherited ? NULL : dev->queue;
}

/* Makes the context and the queue, if they are not made yet. */
halo_status halo_device_open(halo_device *dev, halo_error *err);

/* Says what is lacking and how to get a driver, or else that memory ran out as they were loaded. */
halo_status halo_fail_driverless(const char *lacking, halo_error *err);

void halo_count_objects(int change);

/* Fails with: OpenCL error NAME while DOING. */
void halo_error_set_cl(halo_error *err, cl_int code, const char *doing, ...) HALO_PRINTF(3);
#define halo_fail_cl(err, code, ...)                                                               \
    (halo_error_set_cl(err, code, __VA_ARGS__), halo_status_of_cl(code))

static inline halo_status halo_status_of_cl(cl_int code) {
    return code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY ? HALO_ENOMEM
                                                                                     : HALO_EDEVICE;
}

halo_status halo_block_take(halo_device *dev, size_t bytes, bool pinned, halo_block *out,
                            halo_error *err);
void halo_block_give_back(halo_device *dev, halo_block block);
void halo_pool_empty(halo_device *dev);

/* Fails if dev cannot hold that many more bytes in one piece. */
halo_status halo_storage_check_room(const halo_device *dev, size_t bytes, halo_error *err);

/* The device memory of a storage, which is NULL if it is empty. */
halo_status halo_storage_mem(halo_storage *storage, cl_mem *out, halo_error *err);

void halo_joint_release(halo_storage *storage); /* of its memory */

void halo_programs_release_shared(halo_device *dev);

halo_status halo_profile_take_queue(halo_device *dev, halo_error *err);
cl_command_queue halo_profile_plain_queue(const halo_device *dev); /* of an open device */
void halo_profile_add(halo_profile *profile, const char *kernel, const char *program,
                      double seconds);
void halo_profile_release(halo_device *dev);
cl_event *halo_profile_event(halo_profile *profile, halo_activity activity, size_t bytes,
                             const char *kernel, const char *program);

/* The last argument of a command that a profile counts. It is NULL unless one runs. */
static inline cl_event *halo_copy_event(halo_device *dev, halo_activity activity, size_t bytes) {
    return dev->profiling ? halo_profile_event(dev->profile, activity, bytes, "", "") : NULL;
}

static inline cl_event *halo_kernel_event(halo_device *dev, const char *kernel,
                                          const char *program) {
    return dev->profiling ? halo_profile_event(dev->profile, HALO_COMPUTING, 0, kernel, program)
                          : NULL;
}

/* The disk cache. key is all that the binary depends on. A miss or a damaged entry gives NULL. */
unsigned char *halo_cache_load(const char *key, size_t *size);
void halo_cache_store(const char *key, cl_program program);
