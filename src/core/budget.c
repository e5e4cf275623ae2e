#include "core/budget.h"

#include <stdint.h>

static _Thread_local halo_budget *current;
static _Thread_local bool refused; /* a charge, since the budget became this thread's */

halo_budget *halo_budget_use(halo_budget *budget) {
    halo_budget *before = current;
    current = budget;
    refused = false;
    return before;
}

size_t halo_budget_limit(void) { return current ? current->limit : SIZE_MAX; }

const char *halo_memory_failure(void) { return refused ? HALO_OVER_BUDGET : "out of host memory"; }

halo_status halo_budget_charge(size_t bytes, halo_charge *out, halo_error *err) {
    if (current && current->limit < SIZE_MAX && !halo_budget_allows(current, bytes)) {
        refused = true;
        return halo_fail(err, HALO_ENOMEM,
                         HALO_OVER_BUDGET ": %zu bytes are asked for, with %zu in use", bytes,
                         current->used);
    }
    if (current)
        current->used += bytes;
    *out = (halo_charge){current, bytes};
    return HALO_OK;
}

void halo_budget_refund(halo_charge charge) {
    if (charge.budget)
        charge.budget->used -= charge.bytes;
}
