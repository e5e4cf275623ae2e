/* Released allocations are kept for the next request of their size: allocating costs a GPU driver
 * more than a small evaluation does, and costs a CPU a page fault for every 4 kB. The queue is in
 * order, so a block that queued work still uses can be handed out again. */
#include <string.h>

#include "cl/internal.h"
#include "core/pages.h"
#include "core/util.h"

/* As much as is in use, so that a loop over large arrays finds its blocks again, and a program that
 * has dropped them gives the memory back. A large card's arrays are large too. */
static size_t pool_limit(const halo_device *dev) {
    size_t least =
        MAX((size_t)128 << 20, dev->info->rank == HALO_CARD ? dev->info->memory / 64 : 0);
    return MIN(MIN(dev->info->memory, halo_budget_limit()) / 4, MAX(dev->bytes_in_use, least));
}

/* Eight sizes to an octave, so that similar requests share blocks. Slack would hide an overrun from
 * a device that looks for them. */
static size_t block_size(const halo_device *dev, size_t bytes) {
    if (dev->info->checks_bounds)
        return bytes;
    size_t step = 512;
    while (step * 16 <= bytes)
        step *= 2;
    return MIN(round_up(bytes, step), dev->info->max_alloc);
}

static void destroy(halo_device *dev, halo_block block) {
    if (block.mapped)
        clEnqueueUnmapMemObject(halo_queue(dev), block.mem, block.mapped, 0, NULL, NULL);
    clReleaseMemObject(block.mem);
    halo_count_objects(-1);
}

static halo_block remove_at(halo_device *dev, size_t i) {
    halo_block block = dev->pool[i];
    dev->pool_count--;
    dev->pool_bytes -= block.bytes;
    memmove(&dev->pool[i], &dev->pool[i + 1], (dev->pool_count - i) * sizeof block);
    return block;
}

void halo_pool_empty(halo_device *dev) {
    while (dev->pool_count > 0)
        destroy(dev, remove_at(dev, dev->pool_count - 1));
}

/* With small pages a sort or a transpose spends much of its time on their addresses. */
static void ask_for_huge_pages(halo_device *dev, halo_block block) {
    void *memory = clEnqueueMapBuffer(halo_queue(dev), block.mem, CL_FALSE, CL_MAP_READ, 0,
                                      block.bytes, 0, NULL, NULL, NULL);
    if (halo_huge_pages(memory, block.bytes))
        clEnqueueUnmapMemObject(halo_queue(dev), block.mem, memory, 0, NULL, NULL);
}

static halo_status create(halo_device *dev, size_t bytes, bool pinned, halo_block *out,
                          halo_error *err) {
    /* Without ALLOC_HOST_PTR, PoCL allocates at first use, and aborts if it cannot. */
    bool in_host = pinned || dev->info->kind == HALO_CPU;
    cl_mem_flags flags = CL_MEM_READ_WRITE | (in_host ? CL_MEM_ALLOC_HOST_PTR : 0);
    cl_int rc;
    halo_block block = {clCreateBuffer(dev->context, flags, bytes, NULL, &rc), NULL, bytes};
    if (rc != CL_SUCCESS)
        return halo_fail_cl(err, rc, "allocating %zu bytes on %s", bytes, dev->info->name);
    halo_count_objects(1);
    if (in_host && !pinned && bytes >= HALO_HUGE_BLOCK)
        ask_for_huge_pages(dev, block);
    if (pinned)
        block.mapped = clEnqueueMapBuffer(halo_queue(dev), block.mem, CL_TRUE,
                                          CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, &rc);
    if (rc != CL_SUCCESS) {
        destroy(dev, block);
        return halo_fail_cl(err, rc, "pinning %zu bytes for %s", bytes, dev->info->name);
    }
    *out = block;
    return HALO_OK;
}

halo_status halo_block_take(halo_device *dev, size_t bytes, bool pinned, halo_block *out,
                            halo_error *err) {
    TRY(halo_device_open(dev, err));
    bytes = block_size(dev, bytes);
    for (size_t i = dev->pool_count; i-- > 0;) {
        if (dev->pool[i].bytes == bytes && (dev->pool[i].mapped != NULL) == pinned) {
            *out = remove_at(dev, i);
            return HALO_OK;
        }
    }
    if (dev->bytes_in_use + dev->pool_bytes + bytes > dev->info->memory)
        halo_pool_empty(dev);
    halo_status status = create(dev, bytes, pinned, out, err);
    if (status != HALO_ENOMEM || dev->pool_count == 0)
        return status;
    halo_pool_empty(dev);
    return create(dev, bytes, pinned, out, err);
}

void halo_block_give_back(halo_device *dev, halo_block block) {
    if (dev->pool_count == HALO_POOL_BLOCKS)
        destroy(dev, remove_at(dev, 0));
    if (block.bytes > pool_limit(dev)) {
        destroy(dev, block);
    } else {
        dev->pool[dev->pool_count++] = block;
        dev->pool_bytes += block.bytes;
    }
    while (dev->pool_bytes > pool_limit(dev))
        destroy(dev, remove_at(dev, 0));
}
