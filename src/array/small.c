#include "array/small.h"

#include <math.h>
#include <string.h>

#include "array/fused.h"
#include "cl/native.h"
#include "core/util.h"

/* Ten arithmetic operations on so many elements take as long as one launch through PoCL, 25 us. */
enum { MOST_ELEMENTS = 4096 };

bool halo_small_suits(const halo_device *dev, size_t count) {
    return halo_device_twin(dev) && count <= UINT32_MAX &&
           (count <= MOST_ELEMENTS || !halo_device_has_driver(dev));
}

static bool is_plain(const halo_expr *expr) {
    bool plain = HALO_SMALL_TYPES >> expr->type & 1;
    if (expr->kind != EXPR_OP)
        return plain;
    for (unsigned i = 0; i < expr->op->arity; i++)
        plain = plain && is_plain(expr->operand[i]);
    return plain && !expr->op->definition && HALO_SMALL_TYPES >> expr->work & 1;
}

bool halo_small_takes(const halo_device *dev, const halo_expr *expr, size_t count) {
    return halo_device_twin(dev) && is_plain(expr) && halo_small_suits(dev, count);
}

/* args are the result, and then the operands. */
static void run(const char *name, halo_dtype type, const void *const *args, size_t count) {
    uint64_t key = halo_native_kernel_key(halo_native_key("", 1), name);
    key = halo_native_kernel_key(halo_native_kernel_key(key, "_"), halo_dtype_names[type]);
    halo_native_find(key)(args, (uint32_t[]){(uint32_t)count, 0, 0});
}

/* Walks the result's last axis within the others. */
static void gather(const halo_leaf *leaf, const char *from, size_t size, const halo_shape *shape,
                   size_t count, char *to) {
    size_t last = shape->axes - 1, run = shape->size[last],
           step = halo_leaf_stride(leaf, shape, last);
    for (size_t row = 0; row < count / run; row++, to += run * size) {
        size_t at = leaf->start;
        for (size_t axis = last, rest = row; axis-- > 0; rest /= shape->size[axis])
            at += rest % shape->size[axis] * halo_leaf_stride(leaf, shape, axis);
        if (step == 1)
            memcpy(to, from + at * size, run * size);
        for (size_t i = 0; step != 1 && i < run; i++)
            memcpy(to + i * size, from + (at + i * step) * size, size);
    }
}

static halo_status read_leaf(const halo_expr *expr, const halo_shape *shape, size_t count,
                             void *out, halo_error *err) {
    const halo_leaf *leaf = &expr->leaf;
    const char *host = halo_storage_host(leaf->storage);
    char *copy = host ? NULL : malloc(leaf->bytes);
    if (!host && !copy)
        return halo_fail_memory(err);
    halo_status status =
        host ? HALO_OK : halo_storage_read(leaf->storage, leaf->offset, copy, leaf->bytes, err);
    if (status == HALO_OK)
        gather(leaf, host ? host + leaf->offset : copy, halo_dtype_size(expr->type), shape, count,
               out);
    free(copy);
    return status;
}

/* Leaves the values in the first of as many stretches of count words as the expression has nodes.
 */
static halo_status compute(halo_expr *expr, const halo_shape *shape, size_t count, int64_t *out,
                           halo_error *err) {
    size_t size = halo_dtype_size(expr->type);
    expr->computed = true;
    if (expr->kind == EXPR_LEAF)
        return read_leaf(expr, shape, count, out, err);
    if (expr->kind == EXPR_NUMBER)
        halo_dtype_store(expr->type, out, 0, expr->number);
    for (size_t done = 1; expr->kind == EXPR_NUMBER && done < count; done *= 2)
        memcpy((char *)out + done * size, out, MIN(done, count - done) * size);
    for (size_t i = 0; expr->kind == EXPR_INDEX && i < count; i++)
        out[i] = (int64_t)i;
    if (expr->kind != EXPR_OP)
        return HALO_OK;
    const void *args[4] = {out};
    for (size_t i = 0; i < expr->op->arity; i++) {
        halo_expr *operand = expr->operand[i];
        int64_t *own = out + (i + 1) * count;
        TRY(compute(operand, shape, count, own, err));
        if (operand->type != expr->work) {
            run(halo_dtype_names[expr->work], operand->type, (const void *[]){out, own}, count);
            memcpy(own, out, count * halo_dtype_size(expr->work));
        }
        args[i + 1] = own;
    }
    run(expr->op->name, expr->work, args, count);
    return HALO_OK;
}

halo_status halo_small_values(halo_expr *expr, const halo_shape *shape, void **out,
                              halo_error *err) {
    size_t count = halo_shape_lines(shape, HALO_ALL_AXES).length;
    if (!(*out = reallocarray(NULL, count, expr->nodes * sizeof(int64_t))))
        return halo_fail_memory(err);
    halo_status status = compute(expr, shape, count, *out, err);
    if (status != HALO_OK)
        free(*out);
    return status;
}

/* Neumaier's. */
static double add_up(const double *values, size_t count) {
    double sum = 0, lost = 0;
    for (size_t i = 0; i < count; i++) {
        double next = sum + values[i];
        lost += fabs(sum) >= fabs(values[i]) ? (sum - next) + values[i] : (values[i] - next) + sum;
        sum = next;
    }
    return isfinite(sum) ? sum + lost : sum;
}

halo_status halo_small_fold(halo_expr *expr, const halo_shape *shape, const halo_op *op,
                            halo_number *out, halo_error *err) {
    char *values;
    size_t count = halo_shape_lines(shape, HALO_ALL_AXES).length,
           size = halo_dtype_size(expr->type);
    TRY(halo_small_values(expr, shape, (void **)&values, err));
    bool compensated = halo_fold_is_compensated(op, expr->type);
    for (size_t left = count; !compensated && left > 1; left -= left / 2)
        run(op->name, expr->type,
            (const void *[]){values, values, values + (left - left / 2) * size}, left / 2);
    *out = compensated ? halo_real(add_up((const double *)(void *)values, count))
                       : halo_dtype_load(expr->type, values, 0);
    free(values);
    return HALO_OK;
}
