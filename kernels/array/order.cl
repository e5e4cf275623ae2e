/* Ordering values of WIDTH bits, which T holds with no sign, by keys that rise as they do. */
#include "halo/array/team.cl"

#if TEAM == 1 /* a few long tiles, of equal lengths */
#undef TILE
#define TILE ((n - 1) / get_num_groups(0) + 1)
#endif

/* How many of n elements this group's tile has. */
INLINE uint tile_size(ulong n) { return min((ulong)TILE, n - get_group_id(0) * (ulong)TILE); }

#define TOP ((T)1 << (WIDTH - 1))

/* As in NumPy, the two zeros are equal, and so are all NaNs, which come last. */
INLINE T key_of(T bits) {
#if FRACTION
    const T infinity = (T)(TOP - 1) >> FRACTION << FRACTION;
    T size = bits & (T)(TOP - 1), sign = (T)0 - (bits >> (WIDTH - 1));
    return size > infinity ? (T)-1 : (T)(TOP + (size ^ sign) - sign);
#else
    return SIGNED ? (T)(bits ^ TOP) : bits;
#endif
}

/* A pass of a radix sort counts each tile's digits into counts[digit][tile], whose running sums
 * then say where each tile's values of each digit end. The keys count from that of least. */
#define DIGITS (1 << DIGIT_BITS)
#define DIGIT(bits) ((uint)((T)(key_of(bits) - base) >> shift) & (DIGITS - 1))
#define BASE (FRACTION ? 0 : key_of(least))
#define OWN(table, digit) table[(digit)*get_num_groups(0) + get_group_id(0)]

TEAM_KERNEL void tally(global const void *values, ulong n, long least, uint shift,
                       global long *counts) {
    global const T *in = (global const T *)values + get_group_id(0) * (ulong)TILE;
    const T base = BASE;
    SHARED uint seen[DIGITS];
    for (uint digit = RANK; digit < DIGITS; digit += TEAM)
        seen[digit] = 0;
    WAIT();
    uint size = tile_size(n);
#if TEAM == 1
    for (uint first = 0; first < size; first += 256) { /* the digits are found in vectors */
        uint digits[256], count = min(256u, size - first);
        for (size_t k = 0; k < count; k++)
            digits[k] = DIGIT((in + first)[k]);
        for (size_t k = 0; k < count; k++) {
            FETCH(in + first + k, 4096);
            seen[digits[k]]++;
        }
    }
#else
    for (uint i = RANK; i < size; i += TEAM)
        atomic_inc(seen + DIGIT(in[i]));
#endif
    WAIT();
    for (uint digit = RANK; digit < DIGITS; digit += TEAM)
        OWN(counts, digit) = seen[digit];
}

/* With ORDER, each value takes along its position, which in the first pass is where it stands. */
#define POSITION(i) (shift ? order[first + (i)] : (uint)(first + (i) + 1))

TEAM_KERNEL void move(global const void *values, ulong n, long least, uint shift,
                      global const long *ends, global void *moved, global const uint *order,
                      global uint *new_order) {
    ulong first = get_group_id(0) * (ulong)TILE;
    global const T *in = (global const T *)values + first;
    global T *out = moved;
    const T base = BASE;
    uint size = tile_size(n);
#if TEAM == 1
    uint next[DIGITS];
    for (uint digit = 0; digit < DIGITS; digit++)
        next[digit] = digit || first ? (&OWN(ends, digit))[-1] : 0;
    for (uint done = 0; done < size; done += 256) {
        uint digits[256], count = min(256u, size - done);
        for (size_t k = 0; k < count; k++)
            digits[k] = DIGIT((in + done)[k]);
        for (size_t k = 0; k < count; k++) { /* apart from the stores, which saves a tenth */
            FETCH(in + done + k, 4096);
            digits[k] = next[digits[k]]++;
        }
        for (uint k = 0; k < count; k++) {
            uint at = digits[k];
            FETCH(out + at, 64);
            out[at] = in[done + k];
            if (ORDER) {
                FETCH(new_order + at, 64);
                new_order[at] = POSITION(done + k);
            }
        }
    }
#else
    /* The tile is ordered in local memory first, so that neighbours write to neighbours. */
    local T held[TILE];
    local ushort next[DIGITS * TEAM], place[TILE];
    local uint sums[TEAM], start[DIGITS];
    for (uint i = RANK; i < size; i += TEAM)
        held[i] = in[i];
    for (uint digit = 0; digit < DIGITS; digit++)
        next[digit * TEAM + RANK] = 0;
    WAIT();
    uint own = RANK * RUN, end = min(own + RUN, size), sum = 0;
    for (uint i = own; i < end; i++)
        next[DIGIT(held[i]) * TEAM + RANK]++;
    WAIT();
    for (uint k = RANK * DIGITS; k < (RANK + 1) * DIGITS; k++)
        sum += next[k];
    sum = sum_before(sum, sums);
    for (uint k = RANK * DIGITS; k < (RANK + 1) * DIGITS; k++) {
        uint count = next[k];
        next[k] = sum;
        sum += count;
    }
    WAIT();
    for (uint i = own; i < end; i++)
        place[next[DIGIT(held[i]) * TEAM + RANK]++] = i;
    WAIT();
    for (uint digit = RANK; digit < DIGITS; digit += TEAM)
        start[digit] = OWN(ends, digit) - next[(digit + 1) * TEAM - 1];
    WAIT();
    for (uint k = RANK; k < size; k += TEAM) {
        uint i = place[k], at = start[DIGIT(held[i])] + k;
        out[at] = held[i];
        if (ORDER)
            new_order[at] = POSITION(i);
    }
#endif
}

/* Sorts short lines of [outer][length][inner]: a value's place is the count of those before it. */
kernel void rank_lines(global const void *values, ulong n, ulong length, ulong inner,
                       global void *out) {
    global const T *in = values;
    ulong i = get_global_id(0), own = i / inner % length, first = i - own * inner, rank = 0;
    if (i >= n)
        return;
    T key = key_of(in[i]);
    for (ulong k = 0; k < length; k++) {
        T other = key_of(in[first + k * inner]);
        rank += (other < key) | ((other == key) & (k < own));
    }
    if (ORDER)
        ((global long *)out)[first + rank * inner] = own + 1;
    else
        ((global T *)out)[first + rank * inner] = in[i];
}

/* One more than how many of the sorted lie below each value or, if right, not above it. */
kernel void search(global const void *sorted, ulong length, global const void *values, ulong n,
                   uint right, global long *out) {
    ulong i = get_global_id(0), low = 0;
    if (i >= n)
        return;
    T key = key_of(((global const T *)values)[i]);
    for (ulong high = length; low < high;) {
        ulong middle = (low + high) / 2;
        T other = key_of(((global const T *)sorted)[middle]);
        bool after = (other < key) | (right & (other == key));
        low = after ? middle + 1 : low;
        high = after ? high : middle;
    }
    out[i] = low + 1;
}
