/* The array kernels that a device has built, and their launch. */
#pragma once

#include "array/buffer.h"
#include "cl/fft.h"
#include "cl/program.h"

/* What this layer keeps for a device. */
typedef struct halo_arrays {
    struct halo_built *built; /* the most recently used first */
    halo_buffer *unused;      /* pending buffers that nothing has used yet */
    halo_fft_plan *plans;
    size_t queued; /* elements that fused kernels were given since the last wait for them */
} halo_arrays;

halo_status halo_arrays_of(halo_device *dev, halo_arrays **out, halo_error *err);

/* The kernel that was built under a key of that many bytes, or NULL. It lasts until another is
 * built. */
halo_kernel *halo_array_kernel_find(halo_device *dev, const void *key, size_t size);

/* Builds a program, and keeps its kernel source->name under the key. */
halo_status halo_array_kernel_build(halo_device *dev, const void *key, size_t size,
                                    const halo_source *source, halo_kernel **out, halo_error *err);

/* Either of these, for a source that is short enough to be its own key. */
halo_status halo_array_kernel(halo_device *dev, const halo_source *source, halo_kernel **out,
                              halo_error *err);

/* True where a few work-items are to take long runs of vectors, and false where many are to take
 * neighbouring scalars. */
static inline bool halo_array_by_vectors(const halo_device *dev) {
    return halo_device_about(dev)->lanes[HALO_F32] > 1;
}

/* The work-items that share a tile (kernels/array/team.cl), if the kernel allows as many. */
static inline size_t halo_array_team(const halo_device *dev) {
    return halo_array_by_vectors(dev) ? 1 : halo_device_group(halo_device_about(dev), 128);
}

/* A type of OpenCL C that holds an element's bits, whatever they mean. */
static inline const char *halo_array_bits(halo_dtype type) {
    static const char *const of_size[] = {
        [1] = "uchar", [2] = "ushort", [4] = "uint", [8] = "ulong", [16] = "ulong2"};
    return of_size[halo_dtype_size(type)];
}

/* Comes before work on that many elements. It waits if much is queued, so that a loop in Lua cannot
 * run so far ahead of the device that Ctrl-C has nothing left to stop. */
halo_status halo_array_pace(halo_device *dev, size_t elements, halo_error *err);

/* Queues that many work-items, in groups of at most group. */
halo_status halo_array_launch(halo_kernel *kernel, size_t items, size_t group, const halo_arg *args,
                              size_t count, halo_error *err);
