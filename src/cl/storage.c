#include <string.h>
#include <unistd.h>

#include "cl/internal.h"
#include "core/pages.h"
#include "core/util.h"

/* Pinned memory cannot be paged out, so large arrays do not get it. */
#define MOST_PINNED ((size_t)64 << 20)

enum { MOST_UNOPENED = 256 << 10 }; /* bytes */

typedef enum { PLAIN, PINNED, STAGED, DEVICE } placement;

static _Thread_local size_t tally;

size_t halo_storage_take_tally(void) {
    size_t bytes = tally;
    tally = 0;
    return bytes;
}

halo_status halo_storage_check_size(const halo_device *dev, size_t bytes, halo_error *err) {
    const halo_device_info *info = dev->info;
    if (bytes > info->max_alloc)
        return halo_fail(err, HALO_ERANGE, "%zu bytes are asked for; %s allows %zu in one buffer",
                         bytes, info->name, info->max_alloc);
    return HALO_OK;
}

halo_status halo_storage_check_room(const halo_device *dev, size_t bytes, halo_error *err) {
    const halo_device_info *info = dev->info;
    TRY(halo_storage_check_size(dev, bytes, err));
    if (dev->bytes_in_use + bytes > info->memory)
        return halo_fail(err, HALO_ENOMEM, "%zu bytes are asked for; %s has %zu, with %zu in use",
                         bytes, info->name, info->memory, dev->bytes_in_use);
    return HALO_OK;
}

/* malloc may promise more than the machine has, and the process is then killed for using it. */
static bool exceeds_host(size_t bytes) {
    return bytes > 1 << 30 &&
           bytes / (size_t)sysconf(_SC_PAGESIZE) > (size_t)sysconf(_SC_PHYS_PAGES);
}

static halo_status take_memory(halo_storage *storage, halo_device *dev, size_t bytes,
                               placement where, halo_error *err) {
    halo_charge charge;
    TRY(halo_budget_charge(bytes, &charge, err));
    storage->charge = charge;
    if (where == PINNED || where == DEVICE) {
        TRY(halo_block_take(dev, bytes, where == PINNED, &storage->block, err));
        storage->host = storage->block.mapped;
    } else if (exceeds_host(bytes) ||
               !(storage->host = halo_huge_pages(malloc(MAX(bytes, 1)), bytes))) {
        return halo_fail(err, HALO_ENOMEM, "out of host memory for %zu bytes", bytes);
    }
    return HALO_OK;
}

/* The processor's driver is not opened for the sake of memory, unless that is large. */
static bool stays_in_host(const halo_device *dev, size_t bytes) {
    return dev->owner || (dev->twin && !halo_queue(dev) &&
                          (bytes <= MOST_UNOPENED || !halo_device_has_driver(dev)));
}

static halo_status allocate(halo_device *dev, size_t bytes, placement where, halo_storage **out,
                            halo_error *err) {
    if (where == DEVICE &&
        (bytes == 0 || stays_in_host(dev, bytes))) /* OpenCL has no empty buffer */
        where = STAGED;
    bool on_device = where == STAGED || where == DEVICE;
    if (on_device)
        TRY(halo_storage_check_room(dev, bytes, err));
    halo_storage *storage = calloc(1, sizeof *storage);
    if (!storage)
        return halo_fail_memory(err);
    halo_status status = take_memory(storage, dev, bytes, where, err);
    if (status != HALO_OK) {
        halo_budget_refund(storage->charge);
        free(storage);
        return status;
    }
    storage->refs = 1;
    storage->bytes = bytes;
    storage->on_device = on_device;
    storage->dev = where == PLAIN ? NULL : halo_device_retain(dev);
    if (on_device)
        dev->bytes_in_use += bytes;
    tally += bytes;
    *out = storage;
    return HALO_OK;
}

halo_status halo_storage_new(halo_device *dev, size_t bytes, halo_storage **out, halo_error *err) {
    return allocate(dev, bytes, dev ? DEVICE : PLAIN, out, err);
}

halo_status halo_storage_new_pinned(halo_device *dev, size_t bytes, halo_storage **out,
                                    halo_error *err) {
    bool pin = !dev->owner && (halo_queue(dev) || !dev->twin) && bytes > 0 &&
               bytes <= MIN(MOST_PINNED, dev->info->max_alloc);
    return allocate(dev, bytes, pin ? PINNED : PLAIN, out, err);
}

halo_status halo_storage_new_staged(halo_device *dev, size_t bytes, halo_storage **out,
                                    halo_error *err) {
    return allocate(dev, bytes, STAGED, out, err);
}

halo_status halo_storage_reserve(halo_storage **storage, halo_device *dev, size_t bytes,
                                 bool pinned, halo_error *err) {
    if (*storage && (*storage)->bytes >= bytes)
        return HALO_OK;
    halo_storage_release(*storage);
    *storage = NULL;
    bytes = MAX(bytes, 4096);
    return pinned ? halo_storage_new_pinned(dev, bytes, storage, err)
                  : halo_storage_new(dev, bytes, storage, err);
}

halo_storage *halo_storage_retain(halo_storage *storage) {
    storage->refs++;
    return storage;
}

static void drop_host(halo_storage *storage) {
    if (storage->shared)
        halo_storage_release(storage->shared);
    else
        free(storage->host);
    storage->host = NULL;
    storage->shared = NULL;
}

void halo_storage_release(halo_storage *storage) {
    if (!storage || --storage->refs > 0)
        return;
    if (storage->on_device)
        storage->dev->bytes_in_use -= storage->bytes;
    if (storage->mapped_for_sharing)
        clEnqueueUnmapMemObject(halo_queue(storage->dev), storage->block.mem, storage->host, 0,
                                NULL, NULL);
    if (storage->joint)
        halo_joint_release(storage);
    else if (storage->block.mem)
        halo_block_give_back(storage->dev, storage->block);
    else
        drop_host(storage);
    halo_budget_refund(storage->charge);
    halo_device_release(storage->dev);
    free(storage);
}

halo_device *halo_storage_device(const halo_storage *storage) {
    return storage->on_device ? storage->dev : NULL;
}

size_t halo_storage_bytes(const halo_storage *storage) { return storage->bytes; }

void *halo_storage_host(const halo_storage *storage) { return storage->host; }

void halo_storage_freeze(halo_storage *storage) { storage->frozen = true; }

bool halo_storage_is_frozen(const halo_storage *storage) { return storage->frozen; }

struct halo_expr **halo_storage_readers(halo_storage *storage) {
    return &storage->readers;
}

void halo_storage_swap(halo_storage *a, halo_storage *b) {
    if (a->joint) {
        cl_int rc =
            clEnqueueCopyBuffer(halo_queue(a->dev), a->block.mem, b->block.mem, 0, 0, a->bytes, 0,
                                NULL, halo_copy_event(a->dev, HALO_WITHIN_DEVICE, a->bytes));
        a->dev->joint_failure = rc == CL_SUCCESS ? a->dev->joint_failure : rc;
        return;
    }
    halo_storage was = *a;
    a->host = b->host, a->block = b->block, a->shared = b->shared;
    b->host = was.host, b->block = was.block, b->shared = was.shared;
}

static halo_status moved(cl_int rc, const char *doing, size_t bytes, const halo_device *dev,
                         halo_error *err) {
    if (rc == CL_SUCCESS)
        return HALO_OK;
    return halo_fail_cl(err, rc, "%s %zu bytes on %s", doing, bytes, dev->info->name);
}

halo_status halo_storage_mem(halo_storage *storage, cl_mem *out, halo_error *err) {
    if (storage->host && storage->bytes > 0) {
        TRY(halo_block_take(storage->dev, storage->bytes, false, &storage->block, err));
        cl_int rc = clEnqueueWriteBuffer(
            halo_queue(storage->dev), storage->block.mem, CL_TRUE, 0, storage->bytes, storage->host,
            0, NULL, halo_copy_event(storage->dev, HALO_TO_DEVICE, storage->bytes));
        if (rc != CL_SUCCESS) {
            halo_block_give_back(storage->dev, storage->block);
            storage->block = (halo_block){0};
            return moved(rc, "writing", storage->bytes, storage->dev, err);
        }
        drop_host(storage);
    }
    *out = storage->block.mem;
    return HALO_OK;
}

/* The memory, for which the device's block is mapped, is handed to an owner; the storage is then as
 * if staged. */
halo_status halo_storage_share(halo_storage *storage, halo_storage **out, halo_error *err) {
    halo_device *dev = halo_storage_device(storage);
    *out = NULL;
    if (!dev || dev->info->kind != HALO_CPU || storage->joint)
        return HALO_OK;
    if (!storage->shared && storage->host) {
        if (!(storage->shared = malloc(sizeof *storage)))
            return halo_fail_memory(err);
        *storage->shared = (halo_storage){.refs = 1, .host = storage->host};
    } else if (!storage->shared) {
        halo_storage *owner = malloc(sizeof *owner);
        if (!owner)
            return halo_fail_memory(err);
        cl_int rc;
        void *mapped = clEnqueueMapBuffer(halo_queue(dev), storage->block.mem, CL_TRUE, CL_MAP_READ,
                                          0, storage->bytes, 0, NULL, NULL, &rc);
        if (rc != CL_SUCCESS) {
            free(owner);
            return moved(rc, "mapping", storage->bytes, storage->dev, err);
        }
        *owner = (halo_storage){.refs = 1,
                                .dev = halo_device_retain(dev),
                                .host = mapped,
                                .block = storage->block,
                                .mapped_for_sharing = true};
        storage->block = (halo_block){0};
        storage->host = mapped;
        storage->shared = owner;
    }
    halo_charge charge; /* as for a copy, since it may outlive the original */
    TRY(halo_budget_charge(storage->bytes, &charge, err));
    if (!(*out = malloc(sizeof **out))) {
        halo_budget_refund(charge);
        return halo_fail_memory(err);
    }
    **out = (halo_storage){.refs = 1,
                           .bytes = storage->bytes,
                           .host = storage->host,
                           .shared = halo_storage_retain(storage->shared),
                           .charge = charge};
    return HALO_OK;
}

/* Comes before every write. */
static halo_status stop_sharing(halo_storage *storage, halo_error *err) {
    if (!storage->shared)
        return HALO_OK;
    void *own = malloc(storage->bytes);
    if (!own)
        return halo_fail_memory(err);
    memcpy(own, storage->host, storage->bytes);
    drop_host(storage);
    storage->host = own;
    return HALO_OK;
}

halo_status halo_storage_write(halo_storage *storage, size_t offset, const void *data, size_t bytes,
                               bool wait, halo_error *err) {
    if (bytes == 0)
        return HALO_OK;
    TRY(stop_sharing(storage, err));
    if (storage->host) {
        memcpy((char *)storage->host + offset, data, bytes);
        return HALO_OK;
    }
    cl_int rc =
        clEnqueueWriteBuffer(halo_queue(storage->dev), storage->block.mem, wait, offset, bytes,
                             data, 0, NULL, halo_copy_event(storage->dev, HALO_TO_DEVICE, bytes));
    return moved(rc, "writing", bytes, storage->dev, err);
}

halo_status halo_storage_read(halo_storage *storage, size_t offset, void *data, size_t bytes,
                              halo_error *err) {
    if (bytes == 0)
        return HALO_OK;
    if (storage->host) {
        memcpy(data, (char *)storage->host + offset, bytes);
        return HALO_OK;
    }
    cl_int rc =
        clEnqueueReadBuffer(halo_queue(storage->dev), storage->block.mem, CL_TRUE, offset, bytes,
                            data, 0, NULL, halo_copy_event(storage->dev, HALO_FROM_DEVICE, bytes));
    return moved(rc, "reading", bytes, storage->dev, err);
}

halo_status halo_storage_copy(halo_storage *to, size_t to_offset, halo_storage *from,
                              size_t from_offset, size_t bytes, halo_error *err) {
    TRY(stop_sharing(to, err));
    if (from->host)
        return halo_storage_write(to, to_offset, (char *)from->host + from_offset, bytes, true,
                                  err);
    if (to->host)
        return halo_storage_read(from, from_offset, (char *)to->host + to_offset, bytes, err);
    if (bytes == 0)
        return HALO_OK;
    if (to->dev == from->dev) {
        cl_int rc = clEnqueueCopyBuffer(halo_queue(to->dev), from->block.mem, to->block.mem,
                                        from_offset, to_offset, bytes, 0, NULL,
                                        halo_copy_event(to->dev, HALO_WITHIN_DEVICE, bytes));
        return moved(rc, "copying", bytes, to->dev, err);
    }
    void *between = malloc(bytes);
    if (!between)
        return halo_fail_memory(err);
    halo_status status = halo_storage_read(from, from_offset, between, bytes, err);
    if (status == HALO_OK)
        status = halo_storage_write(to, to_offset, between, bytes, true, err);
    free(between);
    return status;
}

/* One side is on dev, and the other is there too or in host memory. */
static halo_status enqueue_rows(halo_device *dev, halo_rows to, halo_rows from, size_t bytes,
                                size_t count, halo_error *err) {
    const size_t region[3] = {bytes, count, 1};
    const size_t into[3] = {to.offset % to.pitch, to.offset / to.pitch, 0};
    const size_t out_of[3] = {from.offset % from.pitch, from.offset / from.pitch, 0};
    halo_storage *a = to.storage, *b = from.storage;
    cl_int rc;
    if (a->host)
        rc = clEnqueueReadBufferRect(halo_queue(dev), b->block.mem, CL_TRUE, out_of, into, region,
                                     from.pitch, 0, to.pitch, 0, a->host, 0, NULL,
                                     halo_copy_event(dev, HALO_FROM_DEVICE, bytes * count));
    else if (b->host)
        rc = clEnqueueWriteBufferRect(halo_queue(dev), a->block.mem, CL_TRUE, into, out_of, region,
                                      to.pitch, 0, from.pitch, 0, b->host, 0, NULL,
                                      halo_copy_event(dev, HALO_TO_DEVICE, bytes * count));
    else
        rc = clEnqueueCopyBufferRect(halo_queue(dev), b->block.mem, a->block.mem, out_of, into,
                                     region, from.pitch, 0, to.pitch, 0, 0, NULL,
                                     halo_copy_event(dev, HALO_WITHIN_DEVICE, bytes * count));
    return moved(rc, "copying", bytes * count, dev, err);
}

halo_status halo_storage_copy_rows(halo_rows to, halo_rows from, size_t bytes, size_t count,
                                   halo_error *err) {
    halo_storage *a = to.storage, *b = from.storage;
    if (bytes == 0 || count <= 1 || (to.pitch == bytes && from.pitch == bytes))
        return halo_storage_copy(a, to.offset, b, from.offset, bytes * count, err);
    TRY(stop_sharing(a, err));
    if (a->host && b->host) {
        for (size_t row = 0; row < count; row++)
            memcpy((char *)a->host + to.offset + row * to.pitch,
                   (char *)b->host + from.offset + row * from.pitch, bytes);
        return HALO_OK;
    }
    if (a->host || b->host || a->dev == b->dev)
        return enqueue_rows(a->host ? b->dev : a->dev, to, from, bytes, count, err);
    halo_rows between = {NULL, 0, bytes};
    TRY(halo_storage_new(NULL, bytes * count, &between.storage, err));
    halo_status status = enqueue_rows(b->dev, between, from, bytes, count, err);
    if (status == HALO_OK)
        status = enqueue_rows(a->dev, to, between, bytes, count, err);
    halo_storage_release(between.storage);
    return status;
}

/* The host watches for the end of the read for a while before it sleeps. That saves 5 us on an
 * H100, and 10 us with PoCL. But it makes PoCL's threads share the other cores, which slows longer
 * work. */
halo_status halo_storage_fetch(halo_storage *to, halo_storage *from, size_t bytes, bool brief,
                               halo_error *err) {
    halo_device *dev = from->dev;
    bool cpu = dev->info->kind == HALO_CPU;
    if (!to->block.mapped || from->host || bytes == 0 || dev->profiling || (cpu && !brief))
        return halo_storage_copy(to, 0, from, 0, bytes, err);
    cl_event event;
    cl_int state = CL_QUEUED;
    cl_int rc = clEnqueueReadBuffer(halo_queue(dev), from->block.mem, CL_FALSE, 0, bytes, to->host,
                                    0, NULL, &event);
    if (rc != CL_SUCCESS)
        return moved(rc, "reading", bytes, dev, err);
    rc = clFlush(halo_queue(dev));
    double end = halo_clock() + (cpu ? HALO_BRIEF_WAIT : 1e-3);
    while (rc == CL_SUCCESS && state > CL_COMPLETE && halo_clock() < end)
        rc = clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    if (state != CL_COMPLETE)
        rc = clWaitForEvents(1, &event);
    clReleaseEvent(event);
    return moved(rc, "reading", bytes, dev, err);
}

halo_status halo_storage_fill(halo_storage *storage, size_t offset, size_t bytes,
                              const void *pattern, size_t size, halo_error *err) {
    if (bytes == 0)
        return HALO_OK;
    TRY(stop_sharing(storage, err));
    if (storage->host) {
        char *start = (char *)storage->host + offset;
        memcpy(start, pattern, size);
        for (size_t done = size; done < bytes; done *= 2)
            memcpy(start + done, start, MIN(done, bytes - done));
        return HALO_OK;
    }
    cl_int rc =
        clEnqueueFillBuffer(halo_queue(storage->dev), storage->block.mem, pattern, size, offset,
                            bytes, 0, NULL, halo_copy_event(storage->dev, HALO_FILLING, bytes));
    return moved(rc, "filling", bytes, storage->dev, err);
}
