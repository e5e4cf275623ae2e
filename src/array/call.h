/* Running a user's kernel on buffers, wherever they lie and wherever they start. */
#pragma once

#include "array/buffer.h"
#include "cl/signature.h"

/* The caller sets buffer for a pointer to global or constant memory, and zeroes the rest. */
typedef struct halo_passed {
    halo_buffer *buffer;
    bool widened;                /* from f16 to f32 */
    struct halo_passed *carrier; /* whose copy the kernel gets in place of buffer, or NULL */
    halo_buffer *copy;
    halo_window window;
} halo_passed;

/* Each array has an entry for every argument. The caller fills in args for all but buffers.
 * After HALO_ENOMEM the kernel has not run, and the call may be repeated. */
halo_status halo_kernel_call(halo_kernel *kernel, const halo_range *range, halo_arg *args,
                             halo_passed *operands, halo_error *err);
