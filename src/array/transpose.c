/* Reordering axes. The result is an expression, unless that would read down long columns. */
#include "array/array.h"
#include "array/kernels.h"
#include "array/pending.h"
#include "cl/native.h"
#include "core/text.h"
#include "core/util.h"
#include "kernels/array/layout.h"

enum { LEAST_SIDE = 16, LEAST_COUNT = 1 << 14 };

static halo_status by_squares(halo_buffer *buf, const halo_leaf *view, size_t moved,
                              halo_buffer **out, halo_error *err) {
    halo_device *dev = halo_buffer_device(buf);
    size_t last = view->shape.axes - 1, plain[HALO_MOST_AXES];
    halo_shape_strides(&view->shape, plain);
    Exchange e = {.offset = buf->offset,
                  .rows = view->shape.size[last],
                  .columns = view->shape.size[moved],
                  .row_step = view->stride[last],
                  .column_step = plain[moved]};
    for (size_t axis = 0, k = 0; axis < last; axis++)
        if (axis != moved)
            e.size[k] = view->shape.size[axis], e.from[k] = view->stride[axis],
            e.to[k++] = plain[axis];

    size_t team = halo_array_team(dev), side = 32;
    if (halo_array_by_vectors(dev))
        side = halo_dtype_size(buf->type) > 4 ? 64 : 128;
    halo_kernel *kernel = NULL;
    do {
        char text[128];
        team = halo_kernel_group(kernel, team);
        halo_format(text, sizeof text,
                    "#define T %s\n#define SIDE %zu\n#define TEAM %zu\n#include "
                    "\"halo/array/transpose.cl\"",
                    halo_array_bits(buf->type), side, team);
        TRY(halo_array_kernel(dev, &(halo_source){.text = text, .name = "transpose"}, &kernel,
                              err));
    } while (halo_kernel_group(kernel, team) < team);
    TRY(halo_array_pace(dev, buf->count, err));
    halo_buffer *result;
    TRY(halo_buffer_new(dev, buf->type, &view->shape, &result, err));
    size_t squares =
        buf->count / e.rows / e.columns * ceil_div(e.rows, side) * ceil_div(e.columns, side);
    const halo_arg args[] = {ARG_STORAGE(buf->storage), ARG_STORAGE(result->storage), ARG_VALUE(e)};
    return halo_buffer_deliver(
        halo_array_launch(kernel, squares * team, team, args, COUNT_OF(args), err), result, out);
}

halo_status halo_array_transpose(halo_buffer *buf, const size_t *order, halo_buffer **out,
                                 halo_error *err) {
    TRY(halo_buffer_acquire(buf, HALO_READ, err));
    halo_expr *expr = halo_expr_leaf(buf);
    if (!expr)
        return halo_fail_memory(err);
    halo_leaf was = expr->leaf, *view = &expr->leaf;
    size_t last = was.shape.axes - 1, moved = last;
    for (size_t i = 0; i <= last; i++) {
        view->shape.size[i] = was.shape.size[order[i]];
        view->stride[i] = was.stride[order[i]];
        moved = order[i] == last ? i : moved;
    }
    if (moved < last && MIN(view->shape.size[moved], view->shape.size[last]) >= LEAST_SIDE &&
        buf->count >= LEAST_COUNT && halo_device_has_driver(halo_buffer_device(buf))) {
        halo_status status = by_squares(buf, view, moved, out, err);
        halo_expr_release(expr);
        TRY(status);
    } else {
        TRY(halo_pending_new(halo_buffer_device(buf), expr, &view->shape, out, err));
    }
    (*out)->mask = buf->mask;
    return HALO_OK;
}
