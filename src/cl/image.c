#include "cl/image.h"

#include "cl/internal.h"
#include "core/util.h"

static halo_status translate(const halo_image_format *format, cl_image_format *out,
                             halo_error *err) {
    static const cl_channel_type types[HALO_DTYPES] = {[HALO_F32] = CL_FLOAT,
                                                       [HALO_F16] = CL_HALF_FLOAT,
                                                       [HALO_I32] = CL_SIGNED_INT32,
                                                       [HALO_U32] = CL_UNSIGNED_INT32,
                                                       [HALO_U8] = CL_UNSIGNED_INT8};
    static const cl_channel_order orders[] = {0, CL_R, CL_RG, 0, CL_RGBA};
    const char *dtype = halo_dtype_names[format->type];
    if (!types[format->type])
        return halo_fail(err, HALO_EINVAL,
                         "an image's dtype is %s; expected f32, f16, i32, u32 or u8", dtype);
    if (format->channels >= COUNT_OF(orders) || !orders[format->channels])
        return halo_fail(err, HALO_EINVAL, "channels is %zu; expected 1, 2 or 4", format->channels);
    if (format->normalized && format->type != HALO_U8)
        return halo_fail(err, HALO_EINVAL, "a normalized image's dtype is %s; expected u8", dtype);
    *out = (cl_image_format){orders[format->channels],
                             format->normalized ? CL_UNORM_INT8 : types[format->type]};
    return HALO_OK;
}

static halo_status check_size(const halo_device *dev, const halo_image_format *format,
                              size_t *bytes, halo_error *err) {
    static const char *const sides[] = {"width", "height", "depth"};
    const size_t *most = dev->info->max_image[format->axes == 3];
    if (most[0] == 0)
        return halo_fail(err, HALO_EDEVICE, "%s has no images", dev->info->name);
    *bytes = format->channels * halo_dtype_size(format->type);
    for (size_t d = 0; d < MIN(format->axes, COUNT_OF(sides)); d++) {
        if (format->size[d] < 1 || format->size[d] > most[d])
            return halo_fail(err, HALO_ERANGE, "the image's %s is %zu; %s allows 1 to %zu",
                             sides[d], format->size[d], dev->info->name, most[d]);
        *bytes *= format->size[d];
    }
    return halo_storage_check_room(dev, *bytes, err);
}

halo_status halo_image_new(halo_device *dev, const halo_image_format *format, halo_image **out,
                           halo_error *err) {
    halo_image image = {.dev = dev, .format = *format};
    cl_image_format layout;
    TRY(translate(format, &layout, err));
    TRY(check_size(dev, format, &image.bytes, err));
    TRY(halo_device_open(dev, err));
    cl_image_desc shape = {.image_type =
                               format->axes == 3 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D,
                           .image_width = format->size[0],
                           .image_height = format->size[1],
                           .image_depth = format->size[2]};
    cl_int rc;
    image.mem = clCreateImage(dev->context, CL_MEM_READ_WRITE, &layout, &shape, NULL, &rc);
    /* PoCL gives the second. */
    if (rc == CL_IMAGE_FORMAT_NOT_SUPPORTED || rc == CL_INVALID_OPERATION)
        return halo_fail(err, HALO_EDEVICE,
                         "%s has no such image of %s with channels = %zu; every device has 4",
                         dev->info->name, halo_dtype_names[format->type], format->channels);
    if (rc != CL_SUCCESS)
        return halo_fail_cl(err, rc, "making an image of %s with %zu channels on %s",
                            halo_dtype_names[format->type], format->channels, dev->info->name);
    if (!(*out = malloc(sizeof image))) {
        clReleaseMemObject(image.mem);
        return halo_fail_memory(err);
    }
    **out = image;
    halo_device_retain(dev)->bytes_in_use += image.bytes;
    halo_count_objects(1);
    return HALO_OK;
}

void halo_image_free(halo_image *image) {
    if (!image)
        return;
    clReleaseMemObject(image->mem);
    halo_count_objects(-1);
    image->dev->bytes_in_use -= image->bytes;
    halo_device_release(image->dev);
    free(image);
}

static const size_t corner[3] = {0, 0, 0};

halo_status halo_image_write(halo_image *image, halo_storage *from, size_t offset,
                             halo_error *err) {
    cl_mem mem;
    TRY(halo_storage_mem(from, &mem, err));
    cl_int rc = clEnqueueCopyBufferToImage(
        halo_queue(image->dev), mem, image->mem, offset, corner, image->format.size, 0, NULL,
        halo_copy_event(image->dev, HALO_WITHIN_DEVICE, image->bytes));
    return rc == CL_SUCCESS ? HALO_OK : halo_fail_cl(err, rc, "writing an image");
}

halo_status halo_image_read(halo_image *image, halo_storage *to, size_t offset, halo_error *err) {
    cl_mem mem;
    TRY(halo_storage_mem(to, &mem, err));
    cl_int rc = clEnqueueCopyImageToBuffer(
        halo_queue(image->dev), image->mem, mem, corner, image->format.size, offset, 0, NULL,
        halo_copy_event(image->dev, HALO_WITHIN_DEVICE, image->bytes));
    return rc == CL_SUCCESS ? HALO_OK : halo_fail_cl(err, rc, "reading an image");
}

const char *const halo_filter_names[] = {"nearest", "linear", NULL};
const char *const halo_address_names[] = {"clamp_to_edge", "clamp",           "none",
                                          "repeat",        "mirrored_repeat", NULL};

halo_status halo_sampler_new(const halo_sampler *wanted, halo_sampler **out, halo_error *err) {
    static const cl_filter_mode filters[] = {CL_FILTER_NEAREST, CL_FILTER_LINEAR};
    static const cl_addressing_mode modes[] = {CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP,
                                               CL_ADDRESS_NONE, CL_ADDRESS_REPEAT,
                                               CL_ADDRESS_MIRRORED_REPEAT};
    halo_sampler sampler = *wanted;
    cl_addressing_mode mode = modes[sampler.address];
    if (!sampler.normalized && (mode == CL_ADDRESS_REPEAT || mode == CL_ADDRESS_MIRRORED_REPEAT))
        return halo_fail(err, HALO_EINVAL, "address is \"%s\"; expected normalized = true with it",
                         halo_address_names[sampler.address]);
    TRY(halo_device_open(sampler.dev, err));
    cl_int rc;
    sampler.handle = clCreateSampler(sampler.dev->context, sampler.normalized, mode,
                                     filters[sampler.filter], &rc);
    if (rc != CL_SUCCESS)
        return halo_fail_cl(err, rc, "making a sampler on %s", sampler.dev->info->name);
    if (!(*out = malloc(sizeof sampler))) {
        clReleaseSampler(sampler.handle);
        return halo_fail_memory(err);
    }
    **out = sampler;
    halo_device_retain(sampler.dev);
    halo_count_objects(1);
    return HALO_OK;
}

void halo_sampler_free(halo_sampler *sampler) {
    if (!sampler)
        return;
    clReleaseSampler(sampler->handle);
    halo_count_objects(-1);
    halo_device_release(sampler->dev);
    free(sampler);
}
