#include "array/kernels.h"

#include <string.h>

#include "core/util.h"

enum { KEPT_KERNELS = 256 };

typedef struct halo_built {
    struct halo_built *next;
    halo_program *program;
    halo_kernel *kernel;
    size_t size;
    char key[];
} halo_built;

static void free_from(halo_built **link) {
    while (*link) {
        halo_built *built = *link;
        *link = built->next;
        halo_program_free(built->program);
        free(built);
    }
}

static void release(void *data) {
    free_from(&((halo_arrays *)data)->built);
    halo_fft_plans_free(((halo_arrays *)data)->plans);
    free(data);
}

halo_status halo_arrays_of(halo_device *dev, halo_arrays **out, halo_error *err) {
    halo_attachment *attachment = halo_device_attachment(dev);
    if (!attachment->data)
        *attachment = (halo_attachment){calloc(1, sizeof(halo_arrays)), release};
    *out = attachment->data;
    return *out ? HALO_OK : halo_fail_memory(err);
}

halo_kernel *halo_array_kernel_find(halo_device *dev, const void *key, size_t size) {
    halo_arrays *arrays = halo_device_attachment(dev)->data;
    if (!arrays)
        return NULL;
    for (halo_built **link = &arrays->built, *built; (built = *link); link = &built->next) {
        if (built->size == size && memcmp(built->key, key, size) == 0) {
            *link = built->next;
            built->next = arrays->built;
            arrays->built = built;
            return built->kernel;
        }
    }
    return NULL;
}

halo_status halo_array_kernel_build(halo_device *dev, const void *key, size_t size,
                                    const halo_source *source, halo_kernel **out, halo_error *err) {
    halo_arrays *arrays;
    TRY(halo_arrays_of(dev, &arrays, err));
    halo_built *built = calloc(1, sizeof *built + size);
    if (!built)
        return halo_fail_memory(err);
    halo_status status = halo_program_generated(dev, source, &built->program, err);
    if (status == HALO_OK)
        status = halo_program_kernel(built->program, source->name, &built->kernel, err);
    if (status != HALO_OK) {
        free_from(&built);
        return status;
    }
    built->size = size;
    memcpy(built->key, key, size);
    built->next = arrays->built;
    arrays->built = built;
    *out = built->kernel;
    halo_built **link = &arrays->built;
    for (int k = 0; *link && k < KEPT_KERNELS; k++)
        link = &(*link)->next;
    free_from(link);
    return HALO_OK;
}

halo_status halo_array_kernel(halo_device *dev, const halo_source *source, halo_kernel **out,
                              halo_error *err) {
    size_t size = strlen(source->text);
    *out = halo_array_kernel_find(dev, source->text, size);
    return *out ? HALO_OK : halo_array_kernel_build(dev, source->text, size, source, out, err);
}

halo_status halo_array_pace(halo_device *dev, size_t elements, halo_error *err) {
    /* About a tenth of a second of a costly function. */
    size_t most = (size_t)1 << (halo_device_kind_of(dev) == HALO_CPU ? 24 : 31);
    halo_arrays *arrays;
    TRY(halo_arrays_of(dev, &arrays, err));
    if (arrays->queued > most) {
        TRY(halo_device_finish(dev, err));
        arrays->queued = 0;
    }
    arrays->queued += elements + most / 4096; /* a launch costs time too */
    return HALO_OK;
}

halo_status halo_array_launch(halo_kernel *kernel, size_t items, size_t group, const halo_arg *args,
                              size_t count, halo_error *err) {
    halo_range range = {.global = {items, 1, 1}, .group = {halo_kernel_group(kernel, group), 1, 1}};
    return halo_kernel_launch(kernel, &range, args, count, err);
}
