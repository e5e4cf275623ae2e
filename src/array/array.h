/* Operations on buffers. They work on a device, and give the caller *out (halo_buffer_free).
 * Axes count from 0, and one that is an int may be HALO_ALL_AXES. */
#pragma once

#include "array/buffer.h"
#include "array/ops.h"

/* A buffer or, if that is NULL, a number. A number takes the type of the buffers beside it, as far
 * as its kind allows. */
typedef struct halo_operand {
    halo_buffer *buffer;
    halo_number number;
} halo_operand;

/* Element by element, with NumPy's broadcasting and promotion. Operands on the host are copied to
 * dev. The result is pending, unless the operation is a user's. If into is given, the result goes
 * there at once, and out is not used. */
halo_status halo_array_apply(halo_device *dev, const halo_op *op, const halo_operand *operands,
                             halo_buffer *into, halo_buffer **out, halo_error *err);

/* These three may give pending results. order lists the old axes in their new order. */
halo_status halo_array_convert(halo_buffer *buf, halo_dtype type, halo_buffer **out,
                               halo_error *err);
halo_status halo_array_transpose(halo_buffer *buf, const size_t *order, halo_buffer **out,
                                 halo_error *err);
halo_status halo_array_index(halo_device *dev, const halo_shape *shape, halo_buffer **out,
                             halo_error *err); /* 0, 1, 2, ... as i64 */

typedef struct halo_steps {
    size_t first, count;
    ptrdiff_t step;
} halo_steps;

/* The entries at those steps along an axis, which all lie within it. The result is pending. */
halo_status halo_array_section(halo_buffer *buf, size_t axis, halo_steps steps, halo_buffer **out,
                               halo_error *err);

/* Computes from straight into to, which has its device, type and shape. */
halo_status halo_array_assign(halo_buffer *to, halo_buffer *from, halo_error *err);

/* Queues every pending buffer that no other operation has taken in. */
halo_status halo_array_flush(halo_device *dev, halo_error *err);

/* Folds a real buffer with an associative and commutative operation, starting from neutral.
 * If no axis is left, *out is NULL and the result is *number.
 * Sums of f32 and f64 are compensated. */
halo_status halo_array_reduce(halo_buffer *buf, const halo_op *op, halo_number neutral, int axis,
                              halo_buffer **out, halo_number *number, halo_error *err);

/* Running sums of f32, f64 or i64, compensated, in the buffer's shape. */
halo_status halo_array_scan(halo_buffer *buf, int axis, halo_buffer **out, halo_error *err);

/* The entries along an axis that a buffer of i64 names. They count from 1.
 * The indices' axes take the place of that axis. */
halo_status halo_array_take(halo_buffer *buf, halo_buffer *indices, size_t axis, halo_buffer **out,
                            halo_error *err);

/* The sum of the weights (f32, f64 or i64), or with none the count, of the values between each two
 * edges. Edges rise, and have the values' type, f32 or f64. The last bin includes its end. */
halo_status halo_array_histogram(halo_buffer *values, halo_buffer *weights, halo_buffer *edges,
                                 halo_buffer **out, halo_error *err);

/* Floats, or the parts of complex numbers, from the stream of a seed. */
halo_status halo_array_random(halo_device *dev, halo_dtype type, const halo_shape *shape,
                              bool normal, uint64_t seed, halo_buffer **out, halo_error *err);

/* The text of that program, for a real type. */
const char *halo_array_random_source(halo_dtype type, bool normal, char *text, size_t size);
