/* A stream of random numbers on the host: Philox 4x32-10, with the seed as its key. */
#pragma once

#include <Random123/philox.h>
#include <math.h>
#include <stddef.h>

typedef struct halo_random {
    uint64_t seed, position;
} halo_random;

/* Between 0 and 1, and neither. */
static inline double halo_random_uniform(halo_random *random) {
    uint64_t position = random->position++;
    philox4x32_ctr_t counter = {{(uint32_t)position, (uint32_t)(position >> 32), 0, 0}};
    philox4x32_key_t key = {{(uint32_t)random->seed, (uint32_t)(random->seed >> 32)}};
    philox4x32_ctr_t block = philox4x32(counter, key);
    return ((double)((uint64_t)block.v[1] << 20 | block.v[0] >> 12) + 0.5) * 0x1p-52;
}

static inline size_t halo_random_below(halo_random *random, size_t count) {
    return (size_t)(halo_random_uniform(random) * (double)count);
}

/* By Box and Muller. */
static inline double halo_random_normal(halo_random *random) {
    double radius = sqrt(-2 * log(halo_random_uniform(random)));
    return radius * cos(2 * M_PI * halo_random_uniform(random));
}
