/* Kernels that were compiled for the processor when halo was built, and so need no driver.
 *
 * The CPU device has a twin, which stands in for a driver: its storage is host memory, its programs
 * are those of the table below, and a launch on it is a loop on halo's own threads, which has ended
 * when it returns. Its kernels may also be given a staged storage of the device itself. */
#pragma once

#include <stdint.h>

#include "cl/program.h"

/* Runs one work-item. An argument points to a value, or is a storage's memory. */
typedef void halo_native_function(const void *const *args, const uint32_t item[3]);

/* scripts/tools/native.lua writes the table, which ends with a NULL function. */
typedef struct halo_native_entry {
    uint64_t key;
    unsigned width; /* the doubles in a register of the processors that it needs: 4 or 8 */
    halo_native_function *function;
} halo_native_entry;

/* Of a kernel, by its program's text and lanes. */
uint64_t halo_native_key(const char *text, unsigned lanes);
uint64_t halo_native_kernel_key(uint64_t program, const char *name);

/* The best that this processor can run, or NULL. */
halo_native_function *halo_native_find(uint64_t key);

/* The processor, as a device with no driver. It is NULL if halo has no kernels for it. */
const halo_device_info *halo_native_info(void);

/* NULL unless dev is that processor. It lasts as long as dev, and a reference to one holds both. */
halo_device *halo_device_twin(const halo_device *dev);

/* The processor may only stand in for the default device, so that no driver is loaded until work
 * proves long. Its successor is that device, which it owns. It is NULL if there is no better one.
 */
void halo_device_stand_in(halo_device *dev);
halo_device *halo_device_successor(halo_device *dev);

/* Whether OpenCL can run on dev. For the processor, asking loads the drivers. */
bool halo_device_has_driver(const halo_device *dev);
