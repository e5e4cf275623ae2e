#include "sas/atoms/neighbours.h"

#include <stdlib.h>

/* 21 bits an axis hold any coordinate that a file may have. */
static uint64_t index_of(const halo_neighbours *near, double x) {
    return (uint64_t)(x / near->side + (1 << 20));
}

static uint64_t cell_of(uint64_t x, uint64_t y, uint64_t z) { return x | y << 21 | z << 42; }

static size_t bucket_of(const halo_neighbours *near, uint64_t cell) {
    return cell * 0x9e3779b97f4a7c15 >> 36 & near->mask;
}

halo_status halo_neighbours_init(halo_neighbours *out, halo_neighbour *points, size_t count,
                                 double side, halo_error *err) {
    size_t buckets = 16;
    while (buckets < count)
        buckets *= 2;
    *out = (halo_neighbours){side, buckets - 1, calloc(buckets + 1, sizeof *out->first),
                             calloc(count + 1, sizeof *points)};
    if (!out->first || !out->sorted)
        return halo_fail_memory(err);
    for (halo_neighbour *p = points; p < points + count; p++) {
        p->cell =
            cell_of(index_of(out, p->at[0]), index_of(out, p->at[1]), index_of(out, p->at[2]));
        out->first[bucket_of(out, p->cell)]++;
    }
    for (size_t k = 0; k < buckets; k++)
        out->first[k + 1] += out->first[k];
    for (size_t i = count; i-- > 0;)
        out->sorted[--out->first[bucket_of(out, points[i].cell)]] = points[i];
    return HALO_OK;
}

void halo_neighbours_free(halo_neighbours *near) {
    free(near->first);
    free(near->sorted);
}

size_t halo_neighbours_find(const halo_neighbours *near, const double at[3], double reach,
                            const halo_neighbour **out) {
    uint64_t low[3], high[3];
    size_t count = 0;
    for (int a = 0; a < 3; a++) {
        low[a] = index_of(near, at[a] - reach);
        high[a] = index_of(near, at[a] + reach);
    }
    for (uint64_t z = low[2]; z <= high[2]; z++)
        for (uint64_t y = low[1]; y <= high[1]; y++)
            for (uint64_t x = low[0]; x <= high[0]; x++) {
                uint64_t cell = cell_of(x, y, z);
                const uint32_t *first = near->first + bucket_of(near, cell);
                for (const halo_neighbour *p = near->sorted + first[0];
                     p < near->sorted + first[1] && count < HALO_MOST_NEIGHBOURS; p++) {
                    out[count] = p;
                    count += (p->cell == cell) & (halo_distance_squared(p->at, at) < reach * reach);
                }
            }
    return count;
}
