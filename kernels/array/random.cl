/* Philox 4x32-10 (Salmon, Moraes, Dror and Shaw, SC11). The key is the seed, and the counters 0, 1,
 * 2, ... give four words each. A value takes the next word or, in f64, the next two, low word
 * first.
 *
 * A uniform value is their top 11, 24 or 53 bits. Normal values come in pairs, by Box and Muller:
 * the first of two such numbers gives the radius, and the second, with a sign, the angle. */
#include "halo/math/trig.cl"
#include "halo/vendor/philox.h"

#define BITS (8 * sizeof(real))
#define UNIT (HALO_F64 ? R(0x1p-64f) : R(0x1p-32f))
#if HALO_F64
#define signed_bits long4
#define VALUES double8
#else
#define signed_bits int8
#define VALUES float16
#endif

INLINE realv uniform(realv_bits bits) {
    const uint dropped = BITS - (HALVES ? 11 : HALO_F64 ? 53 : 24);
    return JOIN(convert_, realv)(bits >> dropped << dropped) * UNIT;
}

kernel void random_numbers(global STORED *out, ulong count, ulong seed) {
    ulong item = get_global_id(0), start = item * 2 * LANES;
    if (start >= count)
        return;
    real_bits word[2 * LANES];
#pragma unroll
    for (int k = 0; k < 4; k++) {
        ulong position = 4 * item + k;
        philox4x32_ctr_t counter = {{(uint)position, (uint)(position >> 32), 0, 0}};
        philox4x32_key_t key = {{(uint)seed, (uint)(seed >> 32)}};
        philox4x32_ctr_t block = philox4x32_R(10, counter, key);
#pragma unroll
        for (int j = 0; j < LANES / 2; j++) {
            /* The even values go in the first vector, and the odd ones in the second. */
            int value = k * LANES / 2 + j;
            word[value % 2 * LANES + value / 2] =
                HALO_F64 ? upsample(block.v[(2 * j + 1) % 4], block.v[2 * j % 4]) : block.v[j];
        }
    }
    realv_bits even_bits = load_lanes(word), odd_bits = load_lanes(word + LANES);
#if NORMAL
    realv radius = sqrt(-2 * log((JOIN(convert_, realv)(even_bits) + R(0.5f)) * UNIT));
    realv angle = JOIN(convert_, realv)(JOIN(as_, signed_bits)(odd_bits)) * (2 * PI * UNIT);
    realv even, odd = radius * sin_cos(angle, &even);
    even *= radius;
#else
    realv even = uniform(even_bits), odd = uniform(odd_bits);
#endif
    VALUES values;
    values.even = even;
    values.odd = odd;
#if !HALVES
    if (start + 2 * LANES <= count) {
        ((global VALUES *)out)[item] = values;
        return;
    }
#endif
    for (uint k = 0; k < 2 * LANES && start + k < count; k++)
#if HALVES
        vstore_half(((real *)&values)[k], start + k, out);
#else
        out[start + k] = ((real *)&values)[k];
#endif
}
