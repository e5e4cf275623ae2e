/* The element-wise operations: a new one is a row of the table in ops.c. */
#pragma once

#include "core/dtype.h"
#include "core/error.h"

enum { HALO_MOST_OPERANDS = 8 };

typedef struct halo_op {
    const char *name;
    unsigned arity;
    enum { GIVES_SAME, GIVES_TRUTH, GIVES_REAL_TYPE, GIVES_COMPLEX } gives;
    /* OpenCL for each halo_kind of operand. Whole numbers become floats if they have none. */
    const char *code[3];
    /* A user's operation is instead a function of scalars of halo_type, named halo_custom.
     * Its code has $* for all of the operands. serial tells it from every other. */
    const char *definition;
    unsigned long serial;
} halo_op;

extern const halo_op halo_ops[]; /* ends with a NULL name */

/* NULL for an unknown name. */
const halo_op *halo_op_named(const char *name);

/* It gives its operand. */
extern const halo_op halo_op_identity;

/* A user's operation, in one block that the caller frees. */
halo_status halo_op_new(const char *name, unsigned arity, const char *definition, halo_op **out,
                        halo_error *err);

/* The type in which op works on operands whose common type is that, and the type that it gives. */
halo_status halo_op_types(const halo_op *op, halo_dtype common, halo_dtype *work,
                          halo_dtype *result, halo_error *err);
