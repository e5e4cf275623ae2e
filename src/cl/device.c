/* The life of an open device. */
#include <stdatomic.h>

#include "cl/internal.h"
#include "core/util.h"

static atomic_long live_objects;

void halo_count_objects(int change) { live_objects += change; }

long halo_live_objects(void) { return live_objects; }

halo_status halo_device_new(const halo_device_info *info, halo_device **out, halo_error *err) {
    halo_device *dev = *out = calloc(1 + info->native, sizeof *dev);
    if (!dev)
        return halo_fail_memory(err);
    dev->info = info;
    dev->refs = 1;
    if (info->native) {
        dev->twin = dev + 1;
        dev->twin->info = halo_native_info();
        dev->twin->owner = dev;
    }
    return HALO_OK;
}

halo_status halo_device_open(halo_device *dev, halo_error *err) {
    if (halo_drivers_are_inherited)
        return halo_fail_cl(err, CL_INVALID_COMMAND_QUEUE, "opening %s", dev->info->name);
    if (dev->queue)
        return HALO_OK;
    cl_device_id id = halo_device_about(dev)->id;
    cl_int rc;
    if (!id)
        return halo_fail_driverless(
            "this work needs OpenCL, which is not installed for the processor (only the built-in "
            "models and plain arithmetic, in f64, do not)",
            err);
    dev->context = clCreateContext(NULL, 1, &id, NULL, NULL, &rc);
    if (rc != CL_SUCCESS)
        return halo_fail_cl(err, rc, "opening %s", dev->info->name);
    dev->queue = clCreateCommandQueue(dev->context, id, 0, &rc);
    if (rc != CL_SUCCESS) {
        clReleaseContext(dev->context);
        return halo_fail_cl(err, rc, "making a queue on %s", dev->info->name);
    }
    halo_count_objects(1);
    return dev->profiling ? halo_profile_take_queue(dev, err) : HALO_OK;
}

halo_device *halo_device_retain(halo_device *dev) {
    (dev->owner ? dev->owner : dev)->refs++;
    return dev;
}

void halo_device_release(halo_device *dev) {
    dev = dev && dev->owner ? dev->owner : dev;
    if (!dev || --dev->refs > 0)
        return;
    if (dev->twin)
        halo_programs_release_shared(dev->twin);
    halo_device_release(dev->successor);
    halo_profile_release(dev);
    if (dev->attachment.data)
        dev->attachment.release(dev->attachment.data);
    if (halo_queue(dev)) {
        halo_pool_empty(dev);
        clFinish(dev->queue);
        halo_programs_release_shared(dev);
        clReleaseCommandQueue(dev->queue);
        clReleaseContext(dev->context);
        halo_count_objects(-1);
    }
    free(dev);
}

const halo_device_info *halo_device_about(const halo_device *dev) {
    const halo_device_info *list;
    size_t count;
    if (dev->twin && dev->info == dev->twin->info && halo_devices(&list, &count, NULL) == HALO_OK)
        for (size_t i = 0; i < count; i++)
            if (list[i].native)
                ((halo_device *)dev)->info = &list[i];
    return dev->info;
}

const char *halo_device_name(const halo_device *dev) { return dev->info->name; }

halo_device_kind halo_device_kind_of(const halo_device *dev) { return dev->info->kind; }

halo_device *halo_device_twin(const halo_device *dev) { return dev->twin; }

void halo_device_stand_in(halo_device *dev) { dev->stands_in = dev->twin; }

halo_device *halo_device_successor(halo_device *dev) {
    const halo_device_info *best;
    if (dev->stands_in && halo_device_find(NULL, HALO_F64, &best, NULL) == HALO_OK && !best->native)
        halo_device_new(best, &dev->successor, NULL);
    dev->stands_in = false;
    return dev->successor;
}

bool halo_device_has_driver(const halo_device *dev) {
    return !halo_drivers_are_inherited && halo_device_about(dev)->id;
}

halo_attachment *halo_device_attachment(halo_device *dev) { return &dev->attachment; }

size_t halo_device_bytes_in_use(const halo_device *dev) {
    return dev->bytes_in_use + (dev->twin ? dev->twin->bytes_in_use : 0);
}

halo_status halo_device_require(const halo_device *dev, halo_dtype precision, halo_error *err) {
    if (halo_dtype_is_double(precision) && !dev->info->f64)
        return halo_fail(err, HALO_EDEVICE,
                         "%s has no f64; use precision = \"f32\" or another device",
                         dev->info->name);
    return HALO_OK;
}

halo_status halo_device_finish(halo_device *dev, halo_error *err) {
    cl_int rc = halo_queue(dev) ? clFinish(dev->queue) : CL_SUCCESS;
    return rc == CL_SUCCESS ? HALO_OK : halo_fail_cl(err, rc, "waiting for %s", dev->info->name);
}
