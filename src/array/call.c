/* A kernel takes a buffer as it is if it can, or through a window if it is an aligned slice.
 * Otherwise it gets a copy, which is copied back if the kernel may have written to it. */
#include "array/call.h"

#include "core/util.h"

static size_t start_of(const halo_buffer *buf) { return halo_buffer_byte(buf, 0); }

static halo_status check_type(const halo_kernel_info *kernel, const halo_formal *formal,
                              halo_passed *op, halo_error *err) {
    int wanted = formal->scalar ? formal->scalar->dtype : -1;
    halo_dtype type = op->buffer->type;
    op->widened = type == HALO_F16 && wanted == HALO_F32 && kernel->program->precision == HALO_F16;
    /* Bytes are of either sign, and a short may be any 16 bits. */
    bool bytes =
        (wanted == HALO_I8 && type == HALO_U8) || ((wanted == HALO_I16 || wanted == HALO_U16) &&
                                                   (halo_dtype_size(type) == 2 || type == HALO_U8));
    if (wanted < 0 || wanted == (int)halo_dtypes[type].real_type || op->widened || bytes)
        return HALO_OK;
    return halo_fail(err, HALO_EINVAL, "%s is a buffer of %s; kernel %s takes %s, so expected %s",
                     formal->name, halo_dtype_names[type], kernel->name, formal->type,
                     halo_dtype_names[wanted]);
}

static size_t bytes_seen(const halo_passed *op) {
    return halo_buffer_bytes(op->buffer) * (op->widened ? 2 : 1);
}

static halo_status check_limits(const halo_kernel_info *kernel, const halo_arg *args,
                                const halo_passed *ops, halo_error *err) {
    const halo_device_info *device = halo_device_about(kernel->program->dev);
    size_t local = kernel->local_memory, constant = 0;
    if (local > device->local_memory)
        return halo_fail(err, HALO_ERANGE,
                         "kernel %s declares %zu bytes of local memory; %s has %zu", kernel->name,
                         local, device->name, device->local_memory);
    for (size_t i = 0; i < kernel->formal_count; i++) {
        const halo_formal *formal = &kernel->formals[i];
        if (formal->passed == HALO_IN_LOCAL && (local += args[i].size) > device->local_memory)
            return halo_fail(err, HALO_ERANGE, "%s brings local memory to %zu bytes; %s has %zu",
                             formal->name, local, device->name, device->local_memory);
        if (formal->passed == HALO_IN_CONSTANT &&
            (constant += bytes_seen(&ops[i])) > device->constant_memory)
            return halo_fail(
                err, HALO_ERANGE,
                "%s brings constant memory to %zu bytes; %s has %zu, so declare it global const",
                formal->name, constant, device->name, device->constant_memory);
    }
    return HALO_OK;
}

/* Operands that start at one place share the copy of the longest, so that they still alias. */
static halo_passed *carrier_of(const halo_passed *op, halo_passed *ops, size_t count) {
    halo_passed *longest = NULL;
    for (halo_passed *other = ops; other < ops + count; other++)
        if (other->buffer && other->buffer->storage == op->buffer->storage &&
            start_of(other->buffer) == start_of(op->buffer) && other->widened == op->widened &&
            (!longest || bytes_seen(other) > bytes_seen(longest)))
            longest = other;
    return longest;
}

static bool overlap(const halo_buffer *a, const halo_buffer *b) {
    return a->storage == b->storage &&
           MAX(start_of(a), start_of(b)) <
               MIN(start_of(a) + halo_buffer_bytes(a), start_of(b) + halo_buffer_bytes(b));
}

static halo_status choose_copies(const halo_kernel_info *kernel, halo_passed *ops,
                                 halo_error *err) {
    const halo_device_info *device = halo_device_about(kernel->program->dev);
    const halo_formal *formals = kernel->formals;
    for (size_t i = 0; i < kernel->formal_count; i++) {
        const halo_buffer *buf = ops[i].buffer;
        if (!buf)
            continue;
        const halo_device *place = halo_buffer_device(buf);
        if (place && place != kernel->program->dev)
            return halo_fail(err, HALO_EINVAL,
                             "%s is on another device; move it to %s with :to(device)",
                             formals[i].name, device->name);
        if (!place || ops[i].widened || start_of(buf) % device->alignment != 0)
            ops[i].carrier = carrier_of(&ops[i], ops, kernel->formal_count);
        for (size_t j = 0; j < i && formals[i].written; j++)
            if (formals[j].written && ops[j].buffer && ops[j].carrier != ops[i].carrier &&
                overlap(buf, ops[j].buffer))
                return halo_fail(err, HALO_EINVAL,
                                 "%s and %s overlap, and one is passed as a copy, which would undo "
                                 "writes to the other; expected one of them to be const",
                                 formals[j].name, formals[i].name);
    }
    return HALO_OK;
}

static halo_status copy_in(halo_device *dev, halo_passed *op, halo_error *err) {
    halo_buffer *buf = op->buffer;
    if (op->widened) {
        TRY(halo_buffer_to(buf, dev, HALO_F32, &op->copy, err));
        return halo_buffer_acquire(op->copy, HALO_WRITE, err);
    }
    TRY(halo_buffer_new(dev, buf->type, &buf->shape, &op->copy, err));
    return halo_storage_copy(op->copy->storage, 0, buf->storage, start_of(buf),
                             halo_buffer_bytes(buf), err);
}

static halo_status copy_out(halo_device *dev, const halo_passed *op, halo_error *err) {
    halo_buffer *buf = op->buffer, *copy = op->carrier->copy, *narrow = NULL;
    if (op->widened)
        TRY(halo_buffer_to(copy, dev, HALO_F16, &narrow, err));
    halo_status status = narrow ? halo_buffer_acquire(narrow, HALO_READ, err) : HALO_OK;
    if (status == HALO_OK)
        status = halo_storage_copy(buf->storage, start_of(buf), (narrow ? narrow : copy)->storage,
                                   0, halo_buffer_bytes(buf), err);
    halo_buffer_free(narrow);
    return status;
}

/* A driver holds all of a storage, not just the part in use, to the limit on constant memory. */
static halo_status pass(const halo_formal *formal, halo_passed *op, halo_arg *arg,
                        halo_error *err) {
    const halo_buffer *buf = op->carrier ? op->carrier->copy : op->buffer;
    size_t bytes = bytes_seen(op);
    bool partial = formal->passed == HALO_IN_CONSTANT && bytes < halo_storage_bytes(buf->storage);
    if (bytes == 0 || (buf->offset == 0 && !partial)) {
        *arg = ARG_STORAGE(bytes ? buf->storage : NULL);
        return HALO_OK;
    }
    *arg = ARG_VALUE(op->window);
    return halo_window_open(buf->storage, start_of(buf), bytes, &op->window, err);
}

static halo_status launch(halo_kernel *kernel, const halo_range *range, halo_arg *args,
                          halo_passed *ops, halo_error *err) {
    const halo_kernel_info *info = halo_kernel_about(kernel);
    size_t count = info->formal_count;
    for (size_t i = 0; i < count; i++)
        if (ops[i].buffer && ops[i].carrier == &ops[i])
            TRY(copy_in(info->program->dev, &ops[i], err));
    for (size_t i = 0; i < count; i++)
        if (ops[i].buffer)
            TRY(pass(&info->formals[i], &ops[i], &args[i], err));
    TRY(halo_kernel_launch(kernel, range, args, count, err));
    for (size_t i = 0; i < count; i++)
        if (ops[i].buffer && ops[i].carrier && info->formals[i].written &&
            copy_out(info->program->dev, &ops[i], err) != HALO_OK)
            return halo_fail(err, HALO_EDEVICE, "kernel %s ran, but %s was not copied back: %s",
                             info->name, info->formals[i].name, err ? err->message : "");
    return HALO_OK;
}

halo_status halo_kernel_call(halo_kernel *kernel, const halo_range *range, halo_arg *args,
                             halo_passed *operands, halo_error *err) {
    const halo_kernel_info *info = halo_kernel_about(kernel);
    for (size_t i = 0; i < info->formal_count; i++)
        if (operands[i].buffer)
            TRY(check_type(info, &info->formals[i], &operands[i], err));
    TRY(check_limits(info, args, operands, err));
    for (size_t i = 0; i < info->formal_count; i++)
        if (operands[i].buffer)
            TRY(halo_buffer_acquire(operands[i].buffer,
                                    info->formals[i].written ? HALO_WRITE : HALO_READ, err));
    TRY(choose_copies(info, operands, err));
    halo_status status = launch(kernel, range, args, operands, err);
    for (size_t i = 0; i < info->formal_count; i++) {
        halo_window_close(operands[i].window);
        halo_buffer_free(operands[i].copy);
        operands[i] = (halo_passed){.buffer = operands[i].buffer};
    }
    return status;
}
