/* The functions of a halo_vectors. counters.c includes this once for each WIDTH of vector in bytes,
 * with the TARGET that has it, and its instructions LESSEN and IS_ZERO. */

#define VECTORS (64 / WIDTH)
#define wide SIZED(wide)
#define quarters SIZED(quarters)

typedef uint64_t wide __attribute__((vector_size(WIDTH), may_alias));
typedef uint16_t quarters __attribute__((vector_size(WIDTH)));

/* The numbers of the words in a part. */
#define STEPS(vector) (((const wide *)steps)[vector])

#if WIDTH == 64

enum { SIZED(TABLE) = 8 };

TARGET static inline void SIZED(fill_table)(const uint64_t windows[64], wide *table) {
    UNROLLED
    for (size_t m = 0; m < 8; m++)
        table[m] = (wide)_mm512_loadu_si512(windows + 8 * m);
}

TARGET static inline void SIZED(share)(const wide *table, uint64_t brick, wide *shared) {
    __m512i bytes = _mm512_setzero_si512();
    UNROLLED
    for (int m = 0; m < 8; m++)
        bytes = _mm512_shrdi_epi64(bytes, _mm512_popcnt_epi64((__m512i)(table[m] & brick)), 8);
    *shared = (wide)bytes;
}

#else

/* For each of a brick's 16 rows, and each of its 16 patterns, an entry has what that shares with
 * the windows. It takes half a byte for a lane: word k + 4 lies in the upper halves of word k. */
#define ENTRY (VECTORS / 2)
enum { SIZED(TABLE) = 256 * ENTRY };

TARGET static inline void SIZED(fill_table)(const uint64_t windows[64], wide *table) {
    for (size_t row = 0; row < 16; row++) {
        UNROLLED
        for (size_t vector = 0; vector < ENTRY; vector++) {
            wide sums[16], *entries = table + 16 * row * ENTRY + vector;
            entries[0] = sums[0] = (wide){0};
            UNROLLED
            for (size_t x = 0; x < 4; x++) {
                wide voxel =
                    ((wide){0} + windows[4 * row + x]) >> STEPS(vector) & 0x1111111111111111;
                UNROLLED
                for (size_t i = 0, bit = 1 << x; i < bit; i++)
                    entries[(i + bit) * ENTRY] = sums[i + bit] = sums[i] + voxel;
            }
        }
    }
}

/* Three entries add up within their half bytes. */
TARGET static inline void SIZED(share)(const wide *table, uint64_t brick, wide *shared) {
    UNROLLED
    for (size_t vector = 0; vector < ENTRY; vector++) {
        wide all = {0}, upper = {0};
        UNROLLED
        for (size_t first = 0; first < 16; first += 3) {
            wide sum = {0};
            UNROLLED
            for (size_t row = first; row < MIN(first + 3, 16); row++)
                sum += table[(16 * row + (brick >> 4 * row & 15)) * ENTRY + vector];
            all += sum;
            upper += sum >> 4 & 0x0f0f0f0f0f0f0f0f;
        }
        shared[vector] = all - (upper << 4);
        shared[ENTRY + vector] = upper;
    }
}

#undef ENTRY
#endif

TARGET static size_t SIZED(meet)(const uint64_t windows[64], halo_pair *pairs, size_t count,
                                 halo_counter *counters) {
    wide table[SIZED(TABLE)];
    SIZED(fill_table)(windows, table);
    size_t spent = 0;
    for (size_t i = 0; i < count; i++) {
        wide shared[VECTORS], any = {0}, *left = (wide *)counters[pairs[i].slot].words;
        SIZED(share)(table, pairs[i].brick, shared);
        UNROLLED
        for (int vector = 0; vector < VECTORS; vector++) {
            any |= left[vector] = (wide)LESSEN(left[vector], (quarters)shared[vector] & 255);
            any |= left[VECTORS + vector] =
                (wide)LESSEN(left[VECTORS + vector], (quarters)shared[vector] >> 8);
        }
        if (__builtin_expect(IS_ZERO(any), 0))
            pairs[spent++] = pairs[i];
    }
    return spent;
}

TARGET static uint64_t SIZED(restart)(halo_counter *counter, int value) {
    wide *left = (wide *)counter->words, lanes = {0};
    UNROLLED
    for (int vector = 0; vector < 2 * VECTORS; vector++) {
        quarters running = (quarters)((quarters)left[vector] != 0);
        left[vector] = (wide)(running & (uint16_t)value);
        lanes |= (wide)(running & 1) << STEPS(vector);
    }
    uint64_t all = 0;
    UNROLLED
    for (int i = 0; i < WIDTH / 8; i++)
        all |= lanes[i];
    return all;
}

#undef VECTORS
#undef wide
#undef quarters
#undef STEPS
#undef WIDTH
#undef TARGET
#undef LESSEN
#undef IS_ZERO
