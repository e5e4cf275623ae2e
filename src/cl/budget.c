#include "cl/budget.h"

#include <stdint.h>

static _Thread_local halo_budget *current;

halo_budget *halo_budget_use(halo_budget *budget) {
    halo_budget *before = current;
    current = budget;
    return before;
}

size_t halo_budget_limit(void) { return current ? current->limit : SIZE_MAX; }

halo_status halo_budget_charge(size_t bytes, halo_charge *out, halo_error *err) {
    if (current && current->limit < SIZE_MAX && !halo_budget_allows(current, bytes))
        return halo_fail(err, HALO_ENOMEM,
                         HALO_OVER_BUDGET ": %zu bytes are asked for, with %zu in use", bytes,
                         current->used);
    if (current)
        current->used += bytes;
    *out = (halo_charge){current, bytes};
    return HALO_OK;
}

void halo_budget_refund(halo_charge charge) {
    if (charge.budget)
        charge.budget->used -= charge.bytes;
}
