/* From an operation and its operands to an expression: types, shapes and places. */
#include <string.h>

#include "array/array.h"
#include "array/pending.h"
#include "core/util.h"

static bool is(const halo_op *op, const char *name) {
    return !op->definition && strcmp(op->name, name) == 0;
}

/* NumPy 2's rule: a number changes the type only if it is of a higher kind. A mask never does. */
static halo_dtype common_type(const halo_operand *operands, size_t count) {
    static const halo_dtype widest[] = {HALO_I64, HALO_F64, HALO_C128};
    halo_dtype type = HALO_U8;
    halo_kind kind = HALO_WHOLE;
    bool any = false, typed = false;
    for (size_t i = 0; i < count; i++) {
        const halo_buffer *buf = operands[i].buffer;
        if (!buf)
            kind = MAX(kind, operands[i].number.kind);
        else if (!buf->mask)
            type = typed ? halo_dtype_promote(type, buf->type) : buf->type, typed = true;
        any = any || buf;
    }
    if (any && kind <= halo_dtype_kind(type))
        return type;
    return halo_dtype_kind(type) == HALO_REAL ? halo_dtype_promote(type, HALO_C64) : widest[kind];
}

typedef struct {
    halo_device *dev;
    const halo_op *op;
    halo_operand operand[HALO_MOST_OPERANDS];
    halo_buffer *made[HALO_MOST_OPERANDS]; /* operands that are ours to free */
    halo_dtype work, result;
    bool mask; /* the result is one */
    halo_shape shape;
} call;

static void replace(call *c, size_t i, halo_buffer *buf) {
    halo_buffer_free(c->made[i]);
    c->operand[i].buffer = c->made[i] = buf;
}

/* Whether it gives only 0 and 1 from those. */
static bool keeps_truth(const halo_op *op) {
    return !(op->definition || is(op, "add") || is(op, "subtract") || is(op, "negative") ||
             is(op, "left_shift"));
}

/* Masks count as i64 where they might wrap, unless the result is to go into u8. */
static halo_dtype widen_masks(call *c, size_t first, const halo_buffer *into) {
    c->mask = keeps_truth(c->op);
    for (size_t i = first; i < c->op->arity; i++) {
        const halo_buffer *buf = c->operand[i].buffer;
        c->mask = c->mask && buf && buf->mask;
        if (buf && !buf->mask)
            return HALO_U8;
    }
    bool narrow = c->mask || c->op->gives == GIVES_TRUTH || (into && into->type == HALO_U8);
    return narrow ? HALO_U8 : HALO_I64;
}

static halo_status settle_types(call *c, const halo_buffer *into, halo_error *err) {
    size_t first = is(c->op, "where"); /* a condition has no say */
    halo_dtype common = common_type(c->operand + first, c->op->arity - first);
    if (common == HALO_U8)
        common = widen_masks(c, first, into);
    TRY(halo_op_types(c->op, common, &c->work, &c->result, err));
    for (size_t i = first; i < c->op->arity; i++) {
        if (c->operand[i].buffer || halo_dtype_holds(c->work, c->operand[i].number))
            continue;
        if (c->op->gives != GIVES_TRUTH)
            return halo_fail(
                err, HALO_EINVAL,
                "%s is given %lld, which %s cannot hold; convert the buffer by :astype",
                c->op->name, (long long)c->operand[i].number.whole, halo_dtype_names[c->work]);
        c->work = HALO_I64;
    }
    return halo_device_require(c->dev, c->work, err);
}

static halo_status check_place(const call *c, const halo_buffer *buf, halo_error *err) {
    halo_device *dev = halo_buffer_device(buf);
    if (!dev || dev == c->dev)
        return HALO_OK;
    return halo_fail(err, HALO_EINVAL,
                     "%s is given buffers on %s and on %s; expected one device, so move one by :to",
                     c->op->name, halo_device_about(c->dev)->name, halo_device_about(dev)->name);
}

static halo_status check_into(call *c, const halo_buffer *into, halo_error *err) {
    TRY(check_place(c, into, err));
    TRY(halo_buffer_check_target(into, err));
    if (into->type != c->result)
        return halo_fail(err, HALO_EINVAL, "out is a buffer of %s; expected %s, which %s gives",
                         halo_dtype_names[into->type], halo_dtype_names[c->result], c->op->name);
    halo_shape both = c->shape;
    if (halo_shape_broadcast(&both, &into->shape, NULL) != HALO_OK ||
        !halo_shape_equal(&both, &into->shape))
        return halo_fail(err, HALO_EINVAL, "the shape of out is %s; expected %s",
                         halo_shape_say(&into->shape).text, halo_shape_say(&c->shape).text);
    c->shape = both;
    return HALO_OK;
}

/* The operand of where that chooses must keep its truth in any type, so it becomes 0 or 1. */
static halo_status settle_condition(call *c, halo_error *err) {
    halo_operand *condition = &c->operand[0];
    if (!condition->buffer) {
        condition->number = halo_whole(condition->number.re != 0 || condition->number.im != 0);
    } else if (condition->buffer->type != HALO_U8) {
        halo_operand operands[HALO_MOST_OPERANDS] = {*condition, {NULL, halo_whole(0)}};
        halo_buffer *truth;
        TRY(halo_array_apply(c->dev, halo_op_named("ne"), operands, NULL, &truth, err));
        replace(c, 0, truth);
    }
    return HALO_OK;
}

/* As in NumPy, the commonest powers are exact and quick. */
static halo_status settle_power(call *c, halo_error *err) {
    halo_number exponent = c->operand[1].number;
    if (c->operand[1].buffer || exponent.im != 0)
        return HALO_OK;
    if (exponent.re < 0 && halo_dtype_kind(c->work) == HALO_WHOLE)
        return halo_fail(err, HALO_EINVAL,
                         "the power of a buffer of %s is %lld; expected one >= 0, or a float",
                         halo_dtype_names[c->work], (long long)exponent.whole);
    if (exponent.re == 2 || exponent.re == 0.5)
        c->op = halo_op_named(exponent.re == 2 ? "square" : "sqrt");
    return HALO_OK;
}

/* Computes the largest pending operands until the whole is small enough for one kernel. */
static halo_status make_room(const halo_operand *operands, size_t count, halo_error *err) {
    for (;;) {
        unsigned nodes = 1, leaves = 0, most = 0;
        halo_buffer *largest = NULL;
        for (size_t i = 0; i < count; i++) {
            halo_buffer *buf = operands[i].buffer;
            const halo_expr *expr = buf && buf->pending ? buf->pending->expr : NULL;
            nodes += expr ? expr->nodes : 1;
            leaves += expr ? expr->leaves : buf != NULL;
            if (expr && expr->nodes > most)
                largest = buf, most = expr->nodes;
        }
        if (!largest || (nodes <= HALO_MOST_NODES && leaves <= HALO_MOST_LEAVES))
            return HALO_OK;
        TRY(halo_buffer_acquire(largest, HALO_READ, err));
    }
}

/* *out is NULL if there is no memory for it. */
static halo_status build(call *c, halo_expr **out, halo_error *err) {
    size_t count;
    TRY(halo_shape_count(&c->shape, &count, err));
    for (size_t i = 0; i < c->op->arity; i++) {
        halo_buffer *buf = c->operand[i].buffer;
        if (buf && !halo_buffer_device(buf)) {
            TRY(halo_buffer_to(buf, c->dev, buf->type, &buf, err));
            replace(c, i, buf);
        }
        if (buf)
            TRY(halo_pending_prepare(buf, count, err));
    }
    TRY(make_room(c->operand, c->op->arity, err));
    halo_expr *operands[HALO_MOST_OPERANDS];
    for (size_t i = 0; i < c->op->arity; i++)
        operands[i] = c->operand[i].buffer ? halo_pending_use(c->operand[i].buffer)
                                           : halo_expr_number(c->work, c->operand[i].number);
    *out = halo_expr_op(c->op, c->work, c->result, operands);
    return HALO_OK;
}

static halo_status write_into(halo_buffer *into, halo_expr *expr, halo_error *err) {
    halo_status status = expr ? halo_pending_write(into, expr, err) : halo_fail_memory(err);
    halo_expr_release(expr);
    return status;
}

static halo_status run(call *c, halo_buffer *into, halo_buffer **out, halo_error *err) {
    for (size_t i = 0; i < c->op->arity; i++) {
        if (c->operand[i].buffer) {
            TRY(check_place(c, c->operand[i].buffer, err));
            TRY(halo_shape_broadcast(&c->shape, &c->operand[i].buffer->shape, err));
        }
    }
    TRY(settle_types(c, into, err));
    if (into)
        TRY(check_into(c, into, err));
    if (is(c->op, "where"))
        TRY(settle_condition(c, err));
    if (is(c->op, "power"))
        TRY(settle_power(c, err));
    halo_expr *expr;
    TRY(build(c, &expr, err));
    if (into && halo_buffer_device(into))
        return write_into(into, expr, err);

    halo_buffer *result;
    TRY(halo_pending_new(c->dev, expr, &c->shape, &result, err));
    result->mask = c->op->gives == GIVES_TRUTH || (c->mask && c->result == HALO_U8);
    /* A user's code is compiled now, so that a mistake in it is raised at this call. */
    halo_status status = into                ? halo_buffer_copy(into, result, NULL, err)
                         : c->op->definition ? halo_buffer_acquire(result, HALO_READ, err)
                                             : HALO_OK;
    if (status == HALO_OK && !into)
        *out = result;
    else
        halo_buffer_free(result);
    return status;
}

halo_status halo_array_apply(halo_device *dev, const halo_op *op, const halo_operand *operands,
                             halo_buffer *into, halo_buffer **out, halo_error *err) {
    call c = {.dev = dev, .op = op, .shape = {1, {1}}};
    memcpy(c.operand, operands, op->arity * sizeof *operands);
    halo_status status = run(&c, into, out, err);
    for (size_t i = 0; i < op->arity; i++)
        halo_buffer_free(c.made[i]);
    return status;
}

halo_status halo_array_convert(halo_buffer *buf, halo_dtype type, halo_buffer **out,
                               halo_error *err) {
    call c = {.dev = halo_buffer_device(buf),
              .op = &halo_op_identity,
              .operand = {{.buffer = buf}},
              .work = type,
              .result = type,
              .shape = buf->shape};
    halo_expr *expr;
    TRY(build(&c, &expr, err));
    return halo_pending_new(c.dev, expr, &c.shape, out, err);
}

halo_status halo_array_assign(halo_buffer *to, halo_buffer *from, halo_error *err) {
    TRY(halo_buffer_check_target(to, err));
    TRY(halo_pending_prepare(from, to->count, err));
    return write_into(to, halo_pending_use(from), err);
}

halo_status halo_array_section(halo_buffer *buf, size_t axis, halo_steps steps, halo_buffer **out,
                               halo_error *err) {
    TRY(halo_buffer_acquire(buf, HALO_READ, err));
    halo_expr *expr = halo_expr_leaf(buf);
    if (!expr)
        return halo_fail_memory(err);
    halo_leaf *leaf = &expr->leaf;
    leaf->start = steps.first * leaf->stride[axis];
    leaf->stride[axis] *= (size_t)steps.step;
    leaf->shape.size[axis] = steps.count;
    TRY(halo_pending_new(halo_buffer_device(buf), expr, &leaf->shape, out, err));
    (*out)->mask = buf->mask;
    (*out)->section = true;
    return HALO_OK;
}

halo_status halo_array_index(halo_device *dev, const halo_shape *shape, halo_buffer **out,
                             halo_error *err) {
    return halo_pending_new(dev, halo_expr_index(), shape, out, err);
}
