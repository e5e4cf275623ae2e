/* out[outer][k][inner] = in[outer][indices[k] - 1][inner], for range.parts values of k. */
#include "halo/array/layout.h"

kernel void take(global const T *in, ulong offset, global const long *indices, ulong first_index,
                 global T *out, Range range) {
    ulong i = get_global_id(0);
    if (i >= range.count)
        return;
    ulong row = i / range.inner, line = row / range.chunks;
    ulong entry = indices[first_index + (row - line * range.chunks)] - 1;
    out[i] = in[offset + (line * range.length + entry) * range.inner + (i - row * range.inner)];
}
