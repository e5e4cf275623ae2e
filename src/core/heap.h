/* What malloc and its kin are within the library: they count against a budget. */
#pragma once

#include "core/budget.h"

void *halo_malloc(size_t bytes);
void *halo_calloc(size_t count, size_t size);
void *halo_aligned_alloc(size_t alignment, size_t bytes);
void *halo_realloc(void *block, size_t bytes);
void *halo_reallocarray(void *block, size_t count, size_t size);
void halo_free(void *block);

/* Before a budget ends. The blocks that outlive it are no longer counted. */
void halo_heap_forget(const halo_budget *budget);
