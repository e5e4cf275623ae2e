/* Expressions: trees of bounded size, whose nodes are shared and never change their meaning.
 *
 * A leaf stands for the values that its storage held when the leaf was made. Before those are
 * overwritten, it moves to a copy of them. That costs at most one pass over what is read, whereas
 * computing every reader would also compute the temporaries that Lua has not collected yet. */
#pragma once

#include "array/buffer.h"
#include "array/ops.h"

/* They keep a kernel's arguments within the 1024 bytes that every device allows. */
enum { HALO_MOST_NODES = 32, HALO_MOST_LEAVES = 8 };

typedef enum halo_expr_kind { EXPR_OP, EXPR_LEAF, EXPR_NUMBER, EXPR_INDEX } halo_expr_kind;

typedef struct halo_leaf {
    halo_storage *storage;
    size_t offset, bytes; /* the stretch that it reads, in bytes */
    size_t start;         /* the element of that stretch which comes first */
    halo_shape shape;
    size_t stride[HALO_MOST_AXES];  /* one that goes backwards wraps round */
    struct halo_expr *next, **link; /* among the storage's readers */
} halo_leaf;

typedef struct halo_expr {
    int refs;
    halo_expr_kind kind;
    halo_dtype type;
    unsigned nodes, leaves; /* a shared one counts each time */
    bool computed;          /* some kernel has done this work once */
    union {
        struct {
            const halo_op *op;
            halo_dtype work; /* the operands are converted to it */
            struct halo_expr *operand[HALO_MOST_OPERANDS];
        };
        halo_leaf leaf;
        halo_number number;
    };
} halo_expr;

/* How far a leaf moves along an axis of the result, which it is broadcast to. */
static inline size_t halo_leaf_stride(const halo_leaf *leaf, const halo_shape *result,
                                      size_t axis) {
    size_t missing = result->axes - leaf->shape.axes;
    return axis < missing || leaf->shape.size[axis - missing] == 1 ? 0
                                                                   : leaf->stride[axis - missing];
}

/* Each gives the caller a reference, or NULL if there is no memory. */
halo_expr *halo_expr_leaf(const halo_buffer *acquired);
halo_expr *halo_expr_number(halo_dtype type, halo_number number);
halo_expr *halo_expr_index(void); /* an element's position in the result, from 0 */

/* Takes over the references to the operands, also if it fails. Fails if one is NULL. */
halo_expr *halo_expr_op(const halo_op *op, halo_dtype work, halo_dtype type, halo_expr **operands);

void halo_expr_release(halo_expr *expr); /* accepts NULL */

/* Moves away the leaves that would see a write to target. If overwritten is set, target may lose
 * its contents. writer, unless NULL, is the expression to be written there: an operand of its own
 * that reads each element just where it will be written can stay. */
halo_status halo_expr_shield(const halo_buffer *target, bool overwritten, const halo_expr *writer,
                             halo_error *err);
