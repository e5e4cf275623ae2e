/* The library's allocator. The Makefile renames malloc and its kin to these, which charge the
 * thread's budget if that has a limit. The charges are kept apart from the blocks, so a block may
 * come from libc, as by strdup, or go to it. */
#include "core/heap.h"

#include <errno.h>
#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct counted {
    void *block;
    halo_charge charge;
    struct counted *next; /* while a budget is forgotten */
} counted;

enum { OVERHEAD = 96 }; /* bytes: its record, its node, and malloc's headers */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree;
static atomic_size_t entries;

static int by_address(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)((const counted *)left)->block,
              b = (uintptr_t)((const counted *)right)->block;
    return (a > b) - (a < b);
}

/* With the lock held. */
static void drop(counted *own) {
    tdelete(own, &tree, by_address);
    halo_budget_refund(own->charge);
    entries--;
    free(own);
}

static void refund(void *block) {
    if (!block || entries == 0)
        return;
    pthread_mutex_lock(&lock);
    counted **found = tfind(&(counted){.block = block}, &tree, by_address);
    if (found)
        drop(*found);
    pthread_mutex_unlock(&lock);
}

static bool admit(size_t count, size_t size, halo_charge *charge) {
    size_t bytes;
    *charge = (halo_charge){0};
    if (!__builtin_mul_overflow(count, size, &bytes) && bytes < SIZE_MAX / 2 &&
        (halo_budget_limit() == SIZE_MAX ||
         halo_budget_charge(bytes + OVERHEAD, charge, NULL) == HALO_OK))
        return true;
    errno = ENOMEM;
    return false;
}

/* A block whose charge cannot be recorded goes uncounted. */
static void *record(void *block, halo_charge charge) {
    counted *own = block && charge.budget ? malloc(sizeof *own) : NULL;
    if (own) {
        *own = (counted){block, charge, NULL};
        refund(block); /* of one at this address that libc freed */
        pthread_mutex_lock(&lock);
        bool kept = tsearch(own, &tree, by_address);
        entries += kept;
        pthread_mutex_unlock(&lock);
        if (kept)
            return block;
    }
    free(own);
    halo_budget_refund(charge);
    return block;
}

void *halo_malloc(size_t bytes) {
    halo_charge charge;
    return admit(1, bytes, &charge) ? record(malloc(bytes), charge) : NULL;
}

void *halo_calloc(size_t count, size_t size) {
    halo_charge charge;
    return admit(count, size, &charge) ? record(calloc(count, size), charge) : NULL;
}

void *halo_aligned_alloc(size_t alignment, size_t bytes) {
    halo_charge charge;
    return admit(1, bytes, &charge) ? record(aligned_alloc(alignment, bytes), charge) : NULL;
}

/* The old and the new count together, as they may both exist. */
void *halo_reallocarray(void *block, size_t count, size_t size) {
    halo_charge charge;
    if (!admit(count, size, &charge))
        return NULL;
    refund(block); /* before another thread can be given its address */
    return record(realloc(block, count * size), charge);
}

void *halo_realloc(void *block, size_t bytes) { return halo_reallocarray(block, 1, bytes); }

void halo_free(void *block) {
    refund(block);
    free(block);
}

typedef struct {
    const halo_budget *budget;
    counted *found;
} search;

static void collect(const void *node, VISIT visit, void *user) {
    counted *own = *(counted *const *)node;
    search *s = user;
    if ((visit == leaf || visit == postorder) && own->charge.budget == s->budget) {
        own->next = s->found;
        s->found = own;
    }
}

void halo_heap_forget(const halo_budget *budget) {
    search s = {budget, NULL};
    pthread_mutex_lock(&lock);
    twalk_r(tree, collect, &s);
    for (counted *next; s.found; s.found = next) {
        next = s.found->next;
        drop(s.found);
    }
    pthread_mutex_unlock(&lock);
}
