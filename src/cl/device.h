/* Devices: what the machine has, and a context and an in-order queue on one of them. */
#pragma once

#include <stdbool.h>

#include "core/dtype.h"
#include "core/error.h"

typedef enum halo_device_kind { HALO_CPU, HALO_ACCELERATOR, HALO_GPU } halo_device_kind;

extern const char *const halo_device_kind_names[];

/* Of two devices, that of the higher rank is taken to be the faster. An accelerator that is no
 * emulator is an FPGA or a DSP. An integrated GPU shares the host's memory, and a card has its own.
 */
typedef enum halo_device_rank {
    HALO_EMULATOR,
    HALO_FPGA,
    HALO_PROCESSOR,
    HALO_INTEGRATED,
    HALO_CARD
} halo_device_rank;

typedef struct halo_device_info {
    char name[256], platform[256], driver[256];
    size_t memory, max_alloc;             /* bytes */
    size_t max_group, max_items[3];       /* work-items in a group, and along each of its sides */
    size_t local_memory, constant_memory; /* bytes that one launch may have */
    size_t alignment;                     /* in bytes, of a window's start */
    size_t max_image[2][3]; /* width, height and depth in 2D and in 3D; 0 if it has no images */
    halo_device_kind kind;
    halo_device_rank rank;
    unsigned units, megahertz;
    unsigned warp;          /* work-items that run in step */
    unsigned lanes[2];      /* the width of realv, by HALO_F32 and HALO_F64 */
    bool f64, wide_atomics; /* it has doubles; it adds 64 bits atomically */
    bool exact_division;    /* it can round f32 quotients and roots correctly */
    bool inlines_badly;     /* always_inline spoils a struct that passes between functions */
    bool checks_bounds;     /* it is a simulator that reports overruns */
    bool native;            /* it is the processor, and halo has kernels for it (native.h) */
    void *id;               /* the cl_device_id; NULL if there is no driver */
} halo_device_info;

/* That size, which is a power of two, halved until the device allows it. */
static inline size_t halo_device_group(const halo_device_info *info, size_t wanted) {
    while (wanted > info->max_group && wanted > 1)
        wanted /= 2;
    return wanted;
}

/* Every device of every platform, the fastest first. The list lasts as long as the process.
 * Fails, saying why, if there is none. */
halo_status halo_devices(const halo_device_info **list, size_t *count, halo_error *err);

/* The device that is called "gpu", "cpu", an index from 1 or part of a name. NULL stands for
 * $HALO_DEVICE, or failing that for the fastest device that has the precision. Where several of
 * the best rank would do, the MPI ranks of a node take them in turn. Finding "cpu" loads no driver
 * if halo has kernels for it. */
halo_status halo_device_find(const char *name, halo_dtype precision, const halo_device_info **out,
                             halo_error *err);

/* The device of work that asks for no precision: the fastest that has f64, if any has. */
halo_status halo_device_usual(const halo_device_info **out, halo_error *err);

/* A device and all that is made on it belong to one thread at a time. */
typedef struct halo_device halo_device;

/* The caller owns *out (halo_device_release). The context is made on first use. */
halo_status halo_device_new(const halo_device_info *info, halo_device **out, halo_error *err);
halo_device *halo_device_retain(halo_device *dev);
void halo_device_release(halo_device *dev); /* accepts NULL */

/* For the processor this loads the drivers, which the other two need not. */
const halo_device_info *halo_device_about(const halo_device *dev);
const char *halo_device_name(const halo_device *dev);
halo_device_kind halo_device_kind_of(const halo_device *dev);

size_t halo_device_bytes_in_use(const halo_device *dev);

/* Fails, naming the way out, if the device lacks the precision. */
halo_status halo_device_require(const halo_device *dev, halo_dtype precision, halo_error *err);

/* What the array layer keeps for a device. release is called when the device goes, so it must hold
 * no reference to it. */
typedef struct halo_attachment {
    void *data;
    void (*release)(void *data);
} halo_attachment;

halo_attachment *halo_device_attachment(halo_device *dev);

/* Waits for all queued work. */
halo_status halo_device_finish(halo_device *dev, halo_error *err);

/* OpenCL objects alive in this process. A leak checker cannot see them, so tests count them. */
long halo_live_objects(void);
