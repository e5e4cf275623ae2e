/* One kernel for a whole expression, which either stores its values or folds them. */
#pragma once

#include "array/expression.h"
#include "array/kernels.h"
#include "kernels/array/layout.h"

/* A node, after its operands. */
typedef struct halo_step {
    const halo_op *op;
    uint8_t operand[HALO_MOST_OPERANDS]; /* earlier steps */
    uint8_t kind, type, work;
    uint8_t strided; /* a leaf whose elements do not lie as the result's do */
    uint32_t word;   /* where its values start in the Words */
} halo_step;

/* All that the source depends on. Sizes, offsets and numbers are arguments, so it holds none. It
 * has no padding, since its bytes are the key of its kernel. */
typedef struct halo_recipe {
    const halo_op *fold;   /* or NULL */
    const halo_op *custom; /* the user's operation, of which there is at most one */
    unsigned long serial;  /* and its serial */
    uint32_t lanes, group;
    uint32_t axes; /* that remain when those are merged which no leaf tells apart */
    uint32_t words, leaves, count;
    halo_step step[HALO_MOST_NODES];
} halo_recipe;

typedef struct halo_fused {
    halo_kernel *kernel;
    size_t group;
    size_t tile; /* the elements that a group stores */
    halo_recipe recipe;
    halo_expr *node[HALO_MOST_NODES];
    unsigned long word[HALO_MOST_AXES + HALO_MOST_LEAVES * HALO_MOST_AXES + 2 * HALO_MOST_NODES];
} halo_fused;

/* Finds or builds the kernel of expr, broadcast to shape. It takes no vectors if scalar is set. */
halo_status halo_fused_plan(halo_fused *fused, halo_device *dev, halo_expr *expr,
                            const halo_shape *shape, const halo_op *fold, bool scalar,
                            halo_error *err);

/* Queues it. The leaves may have moved since it was planned. */
halo_status halo_fused_launch(halo_fused *fused, Range range, size_t items, halo_storage *out,
                              halo_error *err);

/* A number's bits as a kernel computes with them, in one word or, if it is complex, two. */
void halo_fused_encode(halo_dtype type, halo_number number, unsigned long *words);

/* True for a sum that keeps what rounding drops, and so is two numbers. */
bool halo_fold_is_compensated(const halo_op *fold, halo_dtype type);

/* Writes and builds a recipe's kernel, whose key is its first size bytes. */
halo_status halo_recipe_build(const halo_recipe *recipe, size_t size, halo_device *dev,
                              halo_kernel **out, halo_error *err);
