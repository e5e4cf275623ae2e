/* Reductions. A pass cuts each line into chunks and folds those, and passes repeat until one is
 * left. The order depends only on the shape and the device. */
#include <string.h>

#include "array/array.h"
#include "array/fused.h"
#include "array/pending.h"
#include "array/small.h"
#include "core/util.h"

/* The most values that one accumulator takes. A compensated sum of n values errs by (n epsilon)^2,
 * which is then below epsilon. */
enum { LONGEST_CHAIN = 2048 };

/* So many partial sums are added on the host sooner than another pass is launched. */
enum { MOST_ON_HOST = 4400 };

typedef struct {
    halo_device *dev;
    const halo_op *op;
    halo_number neutral;
    bool compensated;
    bool to_number;
    halo_lines lines;
} reduction;

static Range plan_pass(const reduction *r, const halo_fused *fused, halo_dtype type) {
    halo_lines lines = r->lines;
    Range range = {.length = lines.length, .inner = lines.inner, .team = 1};
    size_t lanes = fused->recipe.lanes, steps = LONGEST_CHAIN;
    if (fused->group > 1) {
        while (lines.inner == 1 && range.team < fused->group && 4 * range.team < lines.length)
            range.team *= 2;
        /* As many work-items as the device runs at once, so that all end together. */
        size_t fill = 2048 * (size_t)halo_device_about(r->dev)->units;
        size_t share = ceil_div(lines.outer * lines.length * lines.inner, fill);
        steps = MIN(round_up(share, FOLDED_RUN), LONGEST_CHAIN / 4);
    } else if (lines.inner > 1) {
        steps = 32; /* rows that a CPU's prefetcher can follow at once */
    }
    range.chunk = steps * (lines.inner == 1 ? range.team * lanes : 1);
    range.chunks = ceil_div(lines.length, range.chunk);
    range.count = lines.outer * range.chunks * ceil_div(lines.inner, lanes);
    range.span = fused->group > 1 ? 1 : ceil_div(LONGEST_CHAIN, MIN(range.chunk, lines.length));
    range.halves = r->compensated && (range.chunks > 1 || r->to_number) ? 2 : 1;
    halo_fused_encode(type, r->neutral, &range.neutral);
    return range;
}

/* Gives the folded chunks of each line, which are the lines of the next pass. */
static halo_status pass(reduction *r, halo_buffer *buf, halo_expr *expr, bool *last,
                        halo_buffer **out, halo_error *err) {
    halo_fused fused;
    /* Vectors would be mostly empty, over many short runs. */
    size_t run = r->lines.inner == 1 ? r->lines.length : r->lines.inner;
    bool many = buf->count > LONGEST_CHAIN, by_lanes = many && r->lines.inner == 1 &&
                                                       run <= SHORT_LINE &&
                                                       halo_array_by_vectors(r->dev);
    bool scalar = many && !by_lanes && run < halo_device_about(r->dev)->lanes[HALO_F32];
    TRY(halo_fused_plan(&fused, r->dev, expr, &buf->shape, r->op, scalar, err));
    Range range = plan_pass(r, &fused, buf->type);
    r->lines.length = range.chunks * range.halves;
    *last =
        range.chunks == 1 || (r->compensated && r->to_number && r->lines.length <= MOST_ON_HOST);
    TRY(halo_buffer_new(r->dev, buf->type,
                        HALO_LIST(r->lines.outer * r->lines.length * r->lines.inner), out, err));
    if (by_lanes)
        range.span = LONGEST_CHAIN, range.team = 0;
    return halo_fused_launch(&fused, range, ceil_div(range.count, range.span) * MAX(range.team, 1),
                             (*out)->storage, err);
}

/* The caller frees *out, also on failure. */
static halo_status fold(reduction *r, halo_buffer *buf, halo_buffer **out, halo_error *err) {
    if (buf->count == 0) {
        TRY(halo_buffer_new(r->dev, buf->type, HALO_LIST(r->lines.outer * r->lines.inner), out,
                            err));
        return halo_buffer_fill(*out, r->neutral, err);
    }
    TRY(halo_pending_prepare(buf, buf->count, err));
    TRY(halo_array_pace(r->dev, buf->count, err));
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

/* Pairs of f32 or f64, each in a wider type. */
static double add_up(halo_dtype type, const void *values, size_t count) {
    const float *floats = values;
    const double *doubles = values;
    double sum = 0;
    long double long_sum = 0;
    for (size_t i = 0; type == HALO_F32 && i < count; i += 2)
        sum += (double)floats[i] + floats[i + 1];
    for (size_t i = 0; type == HALO_F64 && i < count; i += 2)
        long_sum += (long double)doubles[i] + doubles[i + 1];
    return sum + (double)long_sum;
}

/* One value, or the partial sums of a compensated sum, whose total keeps more digits than they. */
static halo_status read_number(halo_buffer *chunks, halo_number *out, halo_error *err) {
    halo_storage *pinned;
    size_t bytes = halo_buffer_bytes(chunks);
    TRY(halo_storage_new_pinned(halo_buffer_device(chunks), bytes, &pinned, err));
    halo_status status = halo_storage_fetch(pinned, chunks->storage, bytes, false, err);
    const void *values = halo_storage_host(pinned);
    if (status == HALO_OK)
        *out = chunks->count == 1 ? halo_dtype_load(chunks->type, values, 0)
                                  : halo_real(add_up(chunks->type, values, chunks->count));
    halo_storage_release(pinned);
    return status;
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
    if (r.to_number && buf->count > 0 && !op->definition && halo_small_suits(r.dev, buf->count)) {
        halo_expr *expr = halo_pending_use(buf);
        bool small = !expr || halo_small_takes(r.dev, expr, buf->count);
        halo_status status = !expr   ? halo_fail_memory(err)
                             : small ? halo_small_fold(expr, &buf->shape, op, number, err)
                                     : HALO_OK;
        halo_expr_release(expr);
        *out = NULL;
        if (small)
            return status;
    }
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
