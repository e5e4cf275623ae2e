#include "array/expression.h"

#include <string.h>

#include "core/util.h"

static halo_expr *make(halo_expr_kind kind, halo_dtype type) {
    halo_expr *expr = malloc(sizeof *expr);
    if (expr)
        *expr = (halo_expr){.refs = 1, .kind = kind, .type = type, .nodes = 1};
    return expr;
}

static void attach(halo_expr *expr, halo_storage *storage) {
    halo_leaf *leaf = &expr->leaf;
    leaf->storage = halo_storage_retain(storage);
    leaf->link = halo_storage_readers(storage);
    leaf->next = *leaf->link;
    if (leaf->next)
        leaf->next->leaf.link = &leaf->next;
    *leaf->link = expr;
}

static void detach(halo_leaf *leaf) {
    *leaf->link = leaf->next;
    if (leaf->next)
        leaf->next->leaf.link = leaf->link;
    halo_storage_release(leaf->storage);
}

halo_expr *halo_expr_leaf(const halo_buffer *acquired) {
    halo_expr *expr = make(EXPR_LEAF, acquired->type);
    if (!expr)
        return NULL;
    expr->leaves = 1;
    expr->leaf.offset = halo_buffer_byte(acquired, 0);
    expr->leaf.bytes = halo_buffer_bytes(acquired);
    expr->leaf.shape = acquired->shape;
    halo_shape_strides(&acquired->shape, expr->leaf.stride);
    attach(expr, acquired->storage);
    return expr;
}

halo_expr *halo_expr_number(halo_dtype type, halo_number number) {
    halo_expr *expr = make(EXPR_NUMBER, type);
    if (expr)
        expr->number = number;
    return expr;
}

halo_expr *halo_expr_index(void) { return make(EXPR_INDEX, HALO_I64); }

halo_expr *halo_expr_op(const halo_op *op, halo_dtype work, halo_dtype type, halo_expr **operands) {
    bool complete = true;
    for (unsigned i = 0; i < op->arity; i++)
        complete = complete && operands[i];
    halo_expr *expr = complete ? make(EXPR_OP, type) : NULL;
    if (!expr) {
        for (unsigned i = 0; i < op->arity; i++)
            halo_expr_release(operands[i]);
        return NULL;
    }
    expr->op = op;
    expr->work = work;
    for (unsigned i = 0; i < op->arity; i++) {
        expr->operand[i] = operands[i];
        expr->nodes += operands[i]->nodes;
        expr->leaves += operands[i]->leaves;
    }
    return expr;
}

void halo_expr_release(halo_expr *expr) {
    if (!expr || --expr->refs > 0)
        return;
    if (expr->kind == EXPR_LEAF)
        detach(&expr->leaf);
    for (unsigned i = 0; expr->kind == EXPR_OP && i < expr->op->arity; i++)
        halo_expr_release(expr->operand[i]);
    free(expr);
}

static bool overwrites_safely(const halo_expr *reader, const halo_buffer *target,
                              const halo_expr *writer) {
    bool own = false;
    for (unsigned i = 0; writer && writer->kind == EXPR_OP && i < writer->op->arity; i++)
        own = own || (writer->operand[i] == reader && writer->refs == 1 && reader->refs == 1);
    if (!own)
        return false;
    const halo_leaf *leaf = &reader->leaf;
    size_t stride[HALO_MOST_AXES];
    halo_shape_strides(&target->shape, stride);
    return reader->type == target->type && leaf->offset == halo_buffer_byte(target, 0) &&
           leaf->start == 0 && halo_shape_equal(&leaf->shape, &target->shape) &&
           memcmp(leaf->stride, stride, leaf->shape.axes * sizeof *stride) == 0;
}

static bool must_move(const halo_expr *reader, const halo_buffer *target, const halo_expr *writer) {
    const halo_leaf *leaf = &reader->leaf;
    return MAX(leaf->offset, halo_buffer_byte(target, 0)) <
               MIN(leaf->offset + leaf->bytes, halo_buffer_byte(target, target->count)) &&
           !overwrites_safely(reader, target, writer);
}

halo_status halo_expr_shield(const halo_buffer *target, bool overwritten, const halo_expr *writer,
                             halo_error *err) {
    halo_storage *storage = target->storage, *copy;
    halo_expr **readers = halo_storage_readers(storage);
    size_t first = SIZE_MAX, end = 0;
    for (const halo_expr *reader = *readers; reader; reader = reader->leaf.next) {
        if (must_move(reader, target, writer)) {
            first = MIN(first, reader->leaf.offset);
            end = MAX(end, reader->leaf.offset + reader->leaf.bytes);
        }
    }
    if (end == 0)
        return HALO_OK;
    /* If none of the old contents is to stay, every reader leaves with the memory itself. */
    bool swap = overwritten && halo_buffer_bytes(target) == halo_storage_bytes(storage);
    if (swap)
        first = 0, end = halo_storage_bytes(storage);
    TRY(halo_storage_new(halo_storage_device(storage), end - first, &copy, err));
    halo_status status = HALO_OK;
    if (swap)
        halo_storage_swap(storage, copy);
    else
        status = halo_storage_copy(copy, 0, storage, first, end - first, err);
    for (halo_expr *reader = *readers, *next; reader && status == HALO_OK; reader = next) {
        next = reader->leaf.next;
        if (swap || must_move(reader, target, writer)) {
            detach(&reader->leaf);
            reader->leaf.offset -= first;
            attach(reader, copy);
        }
    }
    halo_storage_release(copy);
    return status;
}
