/* A group of TEAM work-items, each of which takes RUN neighbours of the group's tile. */
#define TILE (TEAM * RUN)
#define TEAM_KERNEL kernel __attribute__((reqd_work_group_size(TEAM, 1, 1)))
#define RANK ((uint)get_local_id(0))

#if TEAM == 1
#define SHARED
#define WAIT()
#else
#define SHARED local
#define WAIT() barrier(CLK_LOCAL_MEM_FENCE)
#endif

/* For what a processor's own prefetcher cannot follow, or starts too late. */
#if HALO_CPU && __has_builtin(__builtin_prefetch)
#define FETCH(p, bytes_ahead) __builtin_prefetch((const void *)((size_t)(p) + (bytes_ahead)))
#else
#define FETCH(p, bytes_ahead)
#endif

/* The sum of the values of the lower ranks. sums has TEAM entries, and ends with that of all. */
INLINE uint sum_before(uint value, SHARED uint *sums) {
    uint sum = sums[RANK] = value;
    for (uint gap = 1; gap < TEAM; gap *= 2) {
        WAIT();
        sum += RANK >= gap ? sums[RANK - gap] : 0;
        WAIT();
        sums[RANK] = sum;
    }
    WAIT();
    return sum - value;
}
