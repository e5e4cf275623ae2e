/* Images, which a kernel reads through a sampler that can interpolate and wrap. */
#pragma once

#include "cl/program.h"

typedef struct halo_image_format {
    halo_dtype type;
    bool normalized; /* u8 is read as a float from 0 to 1 */
    size_t channels;
    size_t axes, size[3]; /* width, height and depth, which is 1 in 2D */
} halo_image_format;

typedef struct halo_image {
    halo_device *dev;
    halo_image_format format;
    size_t bytes;
    void *mem;
} halo_image;

/* Undefined contents. The caller owns *out, which keeps dev alive. */
halo_status halo_image_new(halo_device *dev, const halo_image_format *format, halo_image **out,
                           halo_error *err);
void halo_image_free(halo_image *image); /* accepts NULL */

/* Each copies the whole image, from or to a storage on its device. */
halo_status halo_image_write(halo_image *image, halo_storage *from, size_t offset, halo_error *err);
halo_status halo_image_read(halo_image *image, halo_storage *to, size_t offset, halo_error *err);

extern const char *const halo_filter_names[], *const halo_address_names[]; /* end with NULL */

typedef struct halo_sampler {
    halo_device *dev;
    int filter, address; /* positions among those names */
    bool normalized;     /* coordinates run from 0 to 1 */
    void *handle;
} halo_sampler;

/* wanted has all but the handle. The caller owns *out, which keeps its device alive. */
halo_status halo_sampler_new(const halo_sampler *wanted, halo_sampler **out, halo_error *err);
void halo_sampler_free(halo_sampler *sampler); /* accepts NULL */
