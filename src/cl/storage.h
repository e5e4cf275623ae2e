/* Raw bytes on a device or the host, counted by reference. Offsets and sizes are in bytes. */
#pragma once

#include "cl/device.h"

typedef struct halo_storage halo_storage;

/* Each constructor gives the caller *out (halo_storage_release), with undefined contents.
 * This one allocates on dev, or on the host if dev is NULL. */
halo_status halo_storage_new(halo_device *dev, size_t bytes, halo_storage **out, halo_error *err);

/* On the host, in memory that dev copies to and from at full speed. */
halo_status halo_storage_new_pinned(halo_device *dev, size_t bytes, halo_storage **out,
                                    halo_error *err);

/* On dev, but held in host memory until a kernel needs it: reading it back is no wait. */
halo_status halo_storage_new_staged(halo_device *dev, size_t bytes, halo_storage **out,
                                    halo_error *err);

/* Fails if dev allows no storage of that size, however much is free. */
halo_status halo_storage_check_size(const halo_device *dev, size_t bytes, halo_error *err);

/* The bytes that this thread has allocated since it last asked. */
size_t halo_storage_take_tally(void);

/* Keeps *storage if it has that many bytes, and otherwise replaces it, losing its contents. */
halo_status halo_storage_reserve(halo_storage **storage, halo_device *dev, size_t bytes,
                                 bool pinned, halo_error *err);

halo_storage *halo_storage_retain(halo_storage *storage);
void halo_storage_release(halo_storage *storage); /* accepts NULL */

halo_device *halo_storage_device(const halo_storage *storage); /* NULL on the host */
size_t halo_storage_bytes(const halo_storage *storage);

/* Makes it read-only for good. halo_buffer_acquire holds writers to that. */
void halo_storage_freeze(halo_storage *storage);
bool halo_storage_is_frozen(const halo_storage *storage);

/* The head of the array layer's list of the expressions that have yet to read this storage. */
struct halo_expr **halo_storage_readers(halo_storage *storage);

/* Exchanges the contents of two storages of one size on one device, and copies nothing. If a is
 * joint (joint.h) it keeps its memory, b gets a copy, and b's old contents are lost. */
void halo_storage_swap(halo_storage *a, halo_storage *b);

/* A host storage with the contents of one on a CPU device, and no copy until either is written to.
 * *out is NULL for any other device, and for a joint storage. */
halo_status halo_storage_share(halo_storage *storage, halo_storage **out, halo_error *err);

/* The contents if they are in host memory now, else NULL. Write there only into a new storage. */
void *halo_storage_host(const halo_storage *storage);

/* Unless wait is set, data must stay as it is until the next wait on the device. */
halo_status halo_storage_write(halo_storage *storage, size_t offset, const void *data, size_t bytes,
                               bool wait, halo_error *err);

/* Waits for the work queued before it. */
halo_status halo_storage_read(halo_storage *storage, size_t offset, void *data, size_t bytes,
                              halo_error *err);

/* Between any two places. The ranges must not overlap. */
halo_status halo_storage_copy(halo_storage *to, size_t to_offset, halo_storage *from,
                              size_t from_offset, size_t bytes, halo_error *err);

/* Rows in a storage: where the first starts, and how far apart they start. */
typedef struct halo_rows {
    halo_storage *storage;
    size_t offset, pitch;
} halo_rows;

/* Copies count rows of that many bytes between any two different storages. */
halo_status halo_storage_copy_rows(halo_rows to, halo_rows from, size_t bytes, size_t count,
                                   halo_error *err);

/* Copies the start of a storage on a device to one on the host, with the least delay if that is
 * pinned. brief says that the work before it should end within HALO_BRIEF_WAIT seconds. */
halo_status halo_storage_fetch(halo_storage *to, halo_storage *from, size_t bytes, bool brief,
                               halo_error *err);

#define HALO_BRIEF_WAIT 70e-6 /* storage.c says what the watching saves */

/* Repeats a pattern whose size is a power of two that divides offset and bytes. */
halo_status halo_storage_fill(halo_storage *storage, size_t offset, size_t bytes,
                              const void *pattern, size_t size, halo_error *err);
