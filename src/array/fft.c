#include "array/fft.h"

#include "array/kernels.h"
#include "cl/fft.h"
#include "core/util.h"

halo_status halo_array_fft(halo_buffer *buf, size_t axes, halo_error *err) {
    TRY(halo_buffer_acquire(buf, HALO_WRITE, err));
    if (!halo_buffer_device(buf) || halo_dtype_kind(buf->type) != HALO_COMPLEX || buf->count == 0 ||
        buf->offset > 0 || axes > MIN(buf->shape.axes, HALO_FFT_MOST_AXES))
        return halo_fail(err, HALO_EINVAL, "the buffer is not prepared for a Fourier transform");
    halo_fft_layout layout = {.type = buf->type, .batch = buf->count};
    for (size_t back = 1; back <= axes; back++) {
        size_t size = buf->shape.size[buf->shape.axes - back];
        if (size > 1) /* one point is its own transform */
            layout.size[layout.axes++] = size;
        layout.batch /= size;
    }
    if (layout.axes == 0)
        return HALO_OK;
    halo_arrays *arrays;
    TRY(halo_arrays_of(halo_buffer_device(buf), &arrays, err));
    return halo_fft_forward(&arrays->plans, &layout, buf->storage, err);
}
