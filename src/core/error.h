/* Failures: a status that is returned, and a message that the caller owns. */
#pragma once

#include <stdbool.h>

#include "halo.h"

#define HALO_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

/* Numbers in the message have a decimal point under any locale. err may be NULL. */
void halo_error_set(halo_error *err, halo_status status, const char *format, ...) HALO_PRINTF(3);

/* Macros, so that a static analyser sees that the status is not HALO_OK. */
#define halo_fail(err, status, ...) (halo_error_set(err, status, __VA_ARGS__), (status))
#define halo_fail_memory(err) halo_fail(err, HALO_ENOMEM, "%s", halo_memory_failure())

/* Why an allocation of this thread has just failed: the machine's limit, or a budget's. */
const char *halo_memory_failure(void);

/* Two statuses that halo.h has no name for. A host gives HALO_EIO and HALO_ESCRIPT in their place.
 */
#define HALO_EFULL ((halo_status)14)   /* the disk is full */
#define HALO_ECLOSED ((halo_status)15) /* an object was used after it was closed */

/* Whether a failure is the machine's, and so says nothing of the input. */
static inline bool halo_is_fault(halo_status status) {
    return status == HALO_ENOMEM || status == HALO_EDEVICE || status == HALO_EFULL;
}

/* Returns a failure to the caller. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        halo_status tried = (call);                                                                \
        if (tried != HALO_OK)                                                                      \
            return tried;                                                                          \
    } while (0)
