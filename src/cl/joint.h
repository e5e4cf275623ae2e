/* A queue and memory that halo uses jointly with the program that embeds it. The handles are a
 * cl_command_queue and a cl_mem.
 *
 * A joint storage keeps its cl_mem for life: it is never swapped, staged, mapped or pooled. */
#pragma once

#include "cl/storage.h"

/* A device that works through the program's queue, which it retains. The caller owns *out. */
halo_status halo_joint_device(void *queue, halo_device **out, halo_error *err);

/* The queue that the device uses outside a profile. */
halo_status halo_joint_queue(halo_device *dev, void **out, halo_error *err);

/* The storage of the program's memory, which it retains. The caller owns a reference to *out. */
halo_status halo_joint_import(halo_device *dev, void *mem, halo_storage **out, halo_error *err);

/* Makes a storage on a device joint. *out is NULL if it is empty. */
halo_status halo_joint_export(halo_storage *storage, void **out, halo_error *err);

/* The device's joint storages: the first, and the one after each. NULL ends them. */
halo_storage *halo_joint_first(const halo_device *dev);
halo_storage *halo_joint_next(const halo_storage *storage);

/* Comes whenever control passes between halo and the program, so that each one's work follows the
 * other's. It waits only during a profile, which has a queue of its own. */
halo_status halo_joint_take_turns(halo_device *dev, halo_error *err);
