/* Expressions of few elements, on the processor itself: one operation after another, each by a loop
 * that was compiled from its row of ops.c when halo was built. They need no driver and no
 * compiling, and take less time than a driver's launch. */
#pragma once

#include <stdio.h>

#include "array/expression.h"

/* Whether so many elements on dev are worked on there: a few, or with no driver any number. */
bool halo_small_suits(const halo_device *dev, size_t count);

/* The same for an expression, which must also be of f64, i64 and u8, and of halo's own operations.
 */
bool halo_small_takes(const halo_device *dev, const halo_expr *expr, size_t count);

/* Its values, broadcast to the shape. The caller frees *out. */
halo_status halo_small_values(halo_expr *expr, const halo_shape *shape, void **out,
                              halo_error *err);

/* Folds all of them. A sum of f64 is compensated. */
halo_status halo_small_fold(halo_expr *expr, const halo_shape *shape, const halo_op *op,
                            halo_number *out, halo_error *err);

/* The source of those loops. Each is a LOOP(NAME_TYPE, ...) of kernels/native/entries.cl, and its
 * key is that of a kernel of that name in the empty program. */
void halo_small_write_source(FILE *out);

#define HALO_SMALL_TYPES (1u << HALO_F64 | 1u << HALO_I64 | 1u << HALO_U8)
