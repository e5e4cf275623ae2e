/* A limit on the bytes of Lua, of storage and of the heap. Host memory belongs to no device, so the
 * budget goes with the thread, for as long as it works for the budget's owner. */
#pragma once

#include <stdbool.h>

#include "core/error.h"

/* It must outlive all that is charged to it. */
typedef struct halo_budget {
    size_t used, limit;
} halo_budget;

/* How a refusal begins. */
#define HALO_OVER_BUDGET "the memory limit is reached"

static inline bool halo_budget_allows(const halo_budget *budget, size_t bytes) {
    return budget->used <= budget->limit && bytes <= budget->limit - budget->used;
}

/* Makes it this thread's, and returns the one before. Either may be NULL. */
halo_budget *halo_budget_use(halo_budget *budget);

/* Of this thread's; SIZE_MAX if it has none. */
size_t halo_budget_limit(void);

typedef struct halo_charge {
    halo_budget *budget;
    size_t bytes;
} halo_charge;

/* Charges this thread's budget, if it has one. */
halo_status halo_budget_charge(size_t bytes, halo_charge *out, halo_error *err);
void halo_budget_refund(halo_charge charge); /* accepts zeros */
