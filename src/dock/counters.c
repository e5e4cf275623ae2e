/* What a brick shares with a cell's 64 windows is 64 bytes, in which lane 8 m + k is byte m of
 * word k. AVX-512 counts the bits. Narrower vectors cannot, so they look up each row of the brick
 * in a table that they make for the cell. */
#include "dock/counters.h"

#include <string.h>

#include "core/util.h"

#define JOIN_NOW(a, b) a##_##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define SIZED(name) JOIN(name, WIDTH)

static const alignas(64) uint64_t steps[16] = {0, 1, 2,  3,  4,  5,  6,  7,
                                               8, 9, 10, 11, 12, 13, 14, 15};

#define WIDTH 16
#define TARGET
#define LESSEN(a, b) (((quarters)(a) - (b)) & (quarters)((quarters)(a) > (b)))
#define IS_ZERO(a) (((a)[0] | (a)[1]) == 0)
#include "dock/counters_loop.h"

#ifdef __x86_64__
#include <immintrin.h>

#define WIDTH 32
#define TARGET __attribute__((target("avx2,bmi2")))
#define LESSEN(a, b) _mm256_subs_epu16((__m256i)(a), (__m256i)(b))
#define IS_ZERO(a) _mm256_testz_si256((__m256i)(a), (__m256i)(a))
#include "dock/counters_loop.h" /* NOLINT(readability-duplicate-include) */

#define WIDTH 64
#define TARGET __attribute__((target("avx512bw,avx512vpopcntdq,avx512vbmi2")))
#define LESSEN(a, b) _mm512_subs_epu16((__m512i)(a), (__m512i)(b))
#define IS_ZERO(a) (_mm512_test_epi64_mask((__m512i)(a), (__m512i)(a)) == 0)
#include "dock/counters_loop.h" /* NOLINT(readability-duplicate-include) */
#endif

const halo_vectors *halo_vectors_find(const char *name) {
#ifdef __x86_64__
    static const halo_vectors avx512 = {"avx512", meet_64, restart_64};
    static const halo_vectors avx2 = {"avx2", meet_32, restart_32};
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vpopcntdq") &&
        __builtin_cpu_supports("avx512vbmi2") && (!name || strcmp(name, avx512.name) == 0))
        return &avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
        (!name || strcmp(name, avx2.name) == 0))
        return &avx2;
#endif
    static const halo_vectors portable = {"portable", meet_16, restart_16};
    return !name || strcmp(name, portable.name) == 0 ? &portable : NULL;
}
