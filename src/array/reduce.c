/* Reductions. A pass cuts each line into parts and folds those, and passes repeat until one part is
 * left. The order depends only on the shape and the device. */
#include <string.h>

#include "array/array.h"
#include "array/fused.h"
#include "array/pending.h"
#include "core/util.h"

/* The most values that one accumulator takes. A compensated sum of n values errs by (n epsilon)^2,
 * which is then below epsilon. */
enum { LONGEST_CHAIN = 2048 };

typedef struct {
    halo_device *dev;
    const halo_op *op;
    halo_number neutral;
    bool compensated;
    bool to_number; /* the host then adds the two halves of a compensated sum, in double */
    halo_lines lines;
} reduction;

static Range plan_pass(const reduction *r, const halo_fused *fused, halo_dtype type) {
    halo_lines lines = r->lines;
    Range range = {.length = lines.length, .inner = lines.inner, .team = 1};
    size_t lanes = fused->recipe.lanes, steps = LONGEST_CHAIN;
    if (fused->group > 1) {
        while (lines.inner == 1 && range.team < fused->group && 4 * range.team < lines.length)
            range.team *= 2;
        /* Short chains fill the device, and a long one keeps more loads in flight. */
        size_t fill = 2048 * (size_t)halo_device_about(r->dev)->units;
        steps = MIN(MAX(lines.outer * lines.length * lines.inner / fill, 32), 128);
    } else if (lines.inner > 1) {
        steps = 32; /* rows that a CPU's prefetcher can follow at once */
    }
    range.chunk = steps * (lines.inner == 1 ? range.team * lanes : 1);
    range.parts = ceil_div(lines.length, range.chunk);
    range.count = lines.outer * range.parts * ceil_div(lines.inner, lanes);
    range.halves = r->compensated && (range.parts > 1 || r->to_number) ? 2 : 1;
    halo_fused_encode(type, r->neutral, &range.neutral);
    return range;
}

/* Gives the folded parts of each line, which are the lines of the next pass. */
static halo_status pass(reduction *r, halo_buffer *buf, halo_expr *expr, bool *last,
                        halo_buffer **out, halo_error *err) {
    halo_fused fused;
    TRY(halo_fused_plan(&fused, r->dev, expr, &buf->shape, r->op, err));
    Range range = plan_pass(r, &fused, buf->type);
    r->lines.length = range.parts * range.halves;
    *last = range.parts == 1;
    TRY(halo_buffer_new(r->dev, buf->type,
                        HALO_LIST(r->lines.outer * r->lines.length * r->lines.inner), out, err));
    return halo_fused_launch(&fused, range, range.count * range.team, (*out)->storage, err);
}

/* The caller frees *out, also on failure. */
static halo_status fold(reduction *r, halo_buffer *buf, halo_buffer **out, halo_error *err) {
    if (buf->count == 0) {
        TRY(halo_buffer_new(r->dev, buf->type, HALO_LIST(r->lines.outer * r->lines.inner), out,
                            err));
        return halo_buffer_fill(*out, r->neutral, err);
    }
    TRY(halo_pending_prepare(buf, buf->count, err));
    for (bool last = false; !last; buf = *out) {
        halo_buffer *next = NULL;
        halo_expr *expr = halo_pending_use(buf);
        halo_status status = expr ? pass(r, buf, expr, &last, &next, err) : halo_fail_memory(err);
        halo_expr_release(expr);
        halo_buffer_free(*out);
        *out = next;
        TRY(status);
    }
    return HALO_OK;
}

static halo_status read_number(halo_buffer *halves, halo_number *out, halo_error *err) {
    double raw[2];
    TRY(halo_buffer_read(halves, 0, halves->count, raw, err));
    *out = halo_dtype_load(halves->type, raw, 0);
    if (halves->count == 2)
        out->re += halo_dtype_load(halves->type, raw, 1).re;
    return HALO_OK;
}

halo_status halo_array_reduce(halo_buffer *buf, const halo_op *op, halo_number neutral, int axis,
                              halo_buffer **out, halo_number *number, halo_error *err) {
    if (halo_dtype_kind(buf->type) == HALO_COMPLEX)
        return halo_fail(err, HALO_EINVAL, "%s is given %s; expected real numbers", op->name,
                         halo_dtype_names[buf->type]);
    reduction r = {halo_buffer_device(buf),
                   op,
                   neutral,
                   halo_fold_is_compensated(op, buf->type),
                   axis == HALO_ALL_AXES || buf->shape.axes == 1,
                   halo_shape_lines(&buf->shape, axis)};
    halo_buffer *result = NULL;
    halo_status status = fold(&r, buf, &result, err);
    if (status == HALO_OK && r.to_number)
        status = read_number(result, number, err);
    if (status != HALO_OK || r.to_number) {
        halo_buffer_free(result);
        *out = NULL;
        return status;
    }
    halo_shape *shape = &result->shape;
    *shape = buf->shape;
    memmove(shape->size + axis, shape->size + axis + 1,
            (--shape->axes - (size_t)axis) * sizeof *shape->size);
    *out = result;
    return HALO_OK;
}
