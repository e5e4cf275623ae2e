/* Large blocks of host memory. */
#pragma once

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HALO_HUGE_BLOCK = 4 << 20 };

/* Asks for huge pages under a block from malloc, which may be NULL, and returns it. Small pages can
 * take longer to fault in than to fill, above all in a virtual machine. The advice covers whole
 * pages, or it would split the block's mapping, which realloc could then only copy. */
static inline void *halo_huge_pages(void *block, size_t bytes) {
    if (block && bytes >= HALO_HUGE_BLOCK) {
        size_t before = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)block - before, before + bytes, MADV_HUGEPAGE);
    }
    return block;
}
