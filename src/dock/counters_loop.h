/* The functions of a halo_vectors. counters.c includes this once for each width of vector, with
 * WIDTH in bytes, the TARGET that has it, and its instructions LESSEN and IS_ZERO. */

#define PARTS (64 / WIDTH)
#define wide SIZED(wide)
#define quarters SIZED(quarters)

typedef uint64_t wide __attribute__((vector_size(WIDTH), may_alias));
typedef uint16_t quarters __attribute__((vector_size(WIDTH)));

/* 0, 1, 2 and so on, from the first word of a part. */
#define STEPS(part) (((const wide *)steps)[part])

/* An entry of the table has a byte for each lane: what one row of a brick, with one of its 16
 * patterns, shares with that lane's window. Lane 8 m + k is byte m of word k. */
TARGET static inline void SIZED(fill_table)(const uint64_t windows[64], wide table[][PARTS]) {
    for (int row = 0; row < 16; row++, table += 16, windows += 4)
        UNROLLED for (int part = 0; part < PARTS; part++) {
            wide sums[16];
            table[0][part] = sums[0] = (wide){0};
            UNROLLED for (int x = 0; x < 4; x++) {
                wide voxel = ((wide){0} + windows[x]) >> STEPS(part) & 0x0101010101010101;
                UNROLLED for (int i = 0; i < 1 << x; i++) table[i + (1 << x)][part] =
                    sums[i + (1 << x)] = sums[i] + voxel;
            }
        }
}

TARGET static inline void SIZED(add_rows)(wide sum[PARTS], const void *table,
                                          const uint16_t entries[8]) {
    UNROLLED for (int row = 0; row < 8; row++) UNROLLED for (int part = 0; part < PARTS; part++)
        sum[part] += ((const wide *)((const char *)table + entries[row]))[part];
}

TARGET static size_t SIZED(meet)(const uint64_t windows[64], halo_pair *pairs, size_t count,
                                 const halo_brick_rows *bricks, halo_counter *counters) {
    alignas(64) wide table[256][PARTS];
    SIZED(fill_table)(windows, table);
    size_t spent = 0;
    for (size_t i = 0; i < count; i++) {
        halo_pair pair = pairs[i];
        const uint16_t *entries = bricks[pair.brick].entries;
        wide sum[PARTS] = {0}, any = {0}, *left = (wide *)counters[pair.counter].words;
        SIZED(add_rows)(sum, table, entries);
        if (entries[8])
            SIZED(add_rows)(sum, table, entries + 8);
        UNROLLED for (int part = 0; part < PARTS; part++) {
            any |= left[part] = (wide)LESSEN(left[part], (quarters)sum[part] & 255);
            any |= left[PARTS + part] = (wide)LESSEN(left[PARTS + part], (quarters)sum[part] >> 8);
        }
        pairs[spent] = pair;
        spent += IS_ZERO(any);
    }
    return spent;
}

TARGET static uint64_t SIZED(restart)(halo_counter *counter, int value) {
    wide *left = (wide *)counter->words, lanes = {0};
    UNROLLED for (int part = 0; part < 2 * PARTS; part++) {
        quarters running = (quarters)((quarters)left[part] != 0);
        left[part] = (wide)(running & (uint16_t)value);
        lanes |= (wide)(running & 1) << STEPS(part);
    }
    uint64_t all = 0;
    UNROLLED for (int i = 0; i < WIDTH / 8; i++) all |= lanes[i];
    return all;
}

#undef PARTS
#undef wide
#undef quarters
#undef STEPS
#undef WIDTH
#undef TARGET
#undef LESSEN
#undef IS_ZERO
