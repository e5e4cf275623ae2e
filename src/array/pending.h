/* Buffers whose values are yet to be computed. */
#pragma once

#include "array/expression.h"

typedef struct halo_pending {
    halo_device *dev;
    halo_expr *expr;
    halo_buffer *next, **link; /* among the device's that nothing has used yet; or NULL */
} halo_pending;

/* Takes over the reference to expr, also if it fails. Fails if expr is NULL. */
halo_status halo_pending_new(halo_device *dev, halo_expr *expr, const halo_shape *shape,
                             halo_buffer **out, halo_error *err);

/* Gives a pending buffer its storage, and if asked its values. */
halo_status halo_pending_settle(halo_buffer *buf, bool compute, halo_error *err);

/* Forgets the expression, if there is one. */
void halo_pending_drop(halo_buffer *buf);

/* Readies a buffer to be part of an expression of count elements: computes it, if otherwise its
 * work would be done over and over. */
halo_status halo_pending_prepare(halo_buffer *buf, size_t count, halo_error *err);

/* A reference to any buffer's values as an expression, or NULL if there is no memory. */
halo_expr *halo_pending_use(halo_buffer *buf);

/* Queues the kernel that writes expr into target, whose type it has. */
halo_status halo_pending_write(halo_buffer *target, halo_expr *expr, halo_error *err);
