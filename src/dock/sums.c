/* The sums of a search: adding to them, reading them, and packing them.
 *
 * Packed sums are unsigned LEB128 numbers: the version and the problem's digest; then, for each
 * value that is not 0, how many zeros precede it and the value, through the sums, the map and the
 * rotations that are done. Four bytes of CRC-32 end them, the lowest first. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "core/util.h"
#include "dock/tables.h"

enum { VERSION = 1, CRC_BYTES = 4 };

/* Most pages of occupancy are never written. These are given back, and so take no memory; they
 * are kept small, since few huge ones would be empty. */
static void zero_pages(void *memory, size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), head = MIN(-(uintptr_t)memory % page, bytes);
    size_t pages = (bytes - head) / page * page;
    madvise((char *)memory + head, pages, MADV_NOHUGEPAGE);
    if (madvise((char *)memory + head, pages, MADV_DONTNEED) != 0) /* they are locked */
        pages = 0;
    memset(memory, 0, head);
    memset((char *)memory + head + pages, 0, bytes - head - pages);
}

/* Of the map and the rotations that are done. */
static size_t mark_count(const halo_dock *dock) {
    return voxel_count(&dock->plan) + dock->info.rotations;
}

void halo_dock_clear(halo_dock *dock) {
    zero_pages(dock->sums, dock->sum_count * sizeof *dock->sums);
    memset(dock->map, 0, mark_count(dock));
    dock->pose_count = 0;
}

void halo_dock_add_counts(halo_dock *dock, size_t rotation, const uint32_t *counts) {
    uint64_t weight = rotation_weight(dock, rotation);
    for (size_t i = 0; i < counts_per_rotation(&dock->plan); i++)
        dock->sums[i] += weight * counts[i];
    dock->done[rotation] = 1;
}

void halo_dock_counts(const halo_dock *dock, double *out) {
    for (size_t i = 0; i < counts_per_rotation(&dock->plan); i++)
        out[i] = (double)dock->sums[i] * dock->unit;
}

const uint8_t *halo_dock_map(const halo_dock *dock) { return dock->map; }

const uint8_t *halo_dock_done(const halo_dock *dock) { return dock->done; }

/* Adds up count neighbouring items, in the rows from that level on of a table that has a row for
 * each analysed level. Says whether any sum is not 0. */
static inline bool sum_from_level(const Plan *plan, const uint64_t *items, size_t row, size_t level,
                                  size_t count, uint64_t *restrict sums) {
    uint64_t any = 0;
    memset(sums, 0, count * sizeof *sums);
    for (size_t k = level - (size_t)plan->min_level; k < analysed_levels(plan); k++)
        for (size_t i = 0; i < count; i++)
            any |= sums[i] += items[k * row + i];
    return any != 0;
}

void halo_dock_contacts(const halo_dock *dock, size_t level, double *receptor, double *ligand) {
    size_t count = residue_count(&dock->plan), split = dock->info.receptor_residues;
    for (size_t i = 0; i < count; i++) {
        uint64_t sum;
        sum_from_level(&dock->plan, dock->contacts + i, count, level, 1, &sum);
        *(i < split ? &receptor[i] : &ligand[i - split]) = (double)sum * dock->unit;
    }
}

void halo_dock_occupancy(const halo_dock *dock, size_t level, double scale, float *out) {
    const Plan *plan = &dock->plan;
    Point n = widened_shape(plan), shift = times((Point){1, 1, 1}, 3 + plan->reach);
    size_t nx = (size_t)n.x, ny = (size_t)n.y, nz = (size_t)n.z;
    size_t tiles = (size_t)box_size(plan->occupied);
    zero_pages(out, nx * ny * nz * sizeof *out);
    for (size_t tile = 0; tile < tiles; tile++) {
        uint64_t sums[64];
        if (!sum_from_level(plan, dock->occupancy + tile * 64, tiles * 64, level, 64, sums))
            continue;
        Point corner = plus(times(box_point(plan->occupied, (int)tile), 4), shift);
        for (int lane = 0; lane < 64; lane++) {
            Point p = plus(corner, bit_point(lane));
            size_t x = (size_t)p.x, y = (size_t)p.y, z = (size_t)p.z;
            if (sums[lane] && x < nx && y < ny && z < nz)
                out[(z * ny + y) * nx + x] = (float)(scale * dock->unit * (double)sums[lane]);
        }
    }
}

/* Returns the size so far. bytes may be NULL, to measure. */
static size_t put_number(unsigned char *bytes, size_t size, uint64_t number) {
    do {
        if (bytes)
            bytes[size] = (unsigned char)((number & 127) | (number > 127 ? 128 : 0));
        size++;
    } while (number >>= 7);
    return size;
}

static void put_crc(const unsigned char *bytes, size_t size, unsigned char out[CRC_BYTES]) {
    unsigned long crc = crc32_z(0, bytes, size);
    for (int i = 0; i < CRC_BYTES; i++)
        out[i] = (unsigned char)(crc >> 8 * i);
}

size_t halo_dock_pack(const halo_dock *dock, unsigned char *bytes) {
    size_t size = put_number(bytes, put_number(bytes, 0, VERSION), dock->info.digest);
    size_t count = dock->sum_count + mark_count(dock), next = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t value = i < dock->sum_count ? dock->sums[i] : dock->map[i - dock->sum_count];
        if (value) {
            size = put_number(bytes, put_number(bytes, size, i - next), value);
            next = i + 1;
        }
    }
    if (bytes)
        put_crc(bytes, size, bytes + size);
    return size + CRC_BYTES;
}

typedef struct reader {
    const unsigned char *at, *end;
} reader;

static bool take_number(reader *in, uint64_t *number) {
    *number = 0;
    for (int shift = 0; shift < 64 && in->at < in->end; shift += 7) {
        *number |= (uint64_t)(*in->at & 127) << shift;
        if (*in->at++ < 128)
            return true;
    }
    return false;
}

/* Whether a value may be added at that position. */
static bool is_sound(const halo_dock *dock, size_t position, uint64_t value) {
    size_t first_rotation = dock->sum_count + voxel_count(&dock->plan);
    if (position < first_rotation)
        return position < dock->sum_count || value <= dock->info.restraints;
    return value == 1 && !dock->done[position - first_rotation];
}

/* Says whether all the values are sound. */
static bool take_sums(halo_dock *dock, reader in, bool add) {
    size_t count = dock->sum_count + mark_count(dock);
    for (size_t i = 0; in.at < in.end; i++) {
        uint64_t zeros, value;
        if (!take_number(&in, &zeros) || !take_number(&in, &value) || zeros >= count - i)
            return false;
        i += zeros;
        if (!is_sound(dock, i, value))
            return false;
        if (add && i < dock->sum_count)
            dock->sums[i] += value;
        else if (add && value > dock->map[i - dock->sum_count])
            dock->map[i - dock->sum_count] = (uint8_t)value;
    }
    return true;
}

halo_status halo_dock_merge(halo_dock *dock, const unsigned char *bytes, size_t size,
                            halo_error *err) {
    static const char damaged[] = "the sums are damaged";
    if (size < CRC_BYTES)
        return halo_fail(err, HALO_EINVAL, damaged);
    reader in = {bytes, bytes + size - CRC_BYTES};
    unsigned char crc[CRC_BYTES];
    put_crc(bytes, size - CRC_BYTES, crc);
    uint64_t version, digest;
    if (memcmp(crc, in.end, CRC_BYTES) != 0 || !take_number(&in, &version) ||
        !take_number(&in, &digest))
        return halo_fail(err, HALO_EINVAL, damaged);
    if (version != VERSION)
        return halo_fail(err, HALO_EINVAL, "the sums have version %llu; expected %d",
                         (unsigned long long)version, VERSION);
    if (digest != dock->info.digest)
        return halo_fail(err, HALO_EINVAL, "the sums are those of another search");
    if (!take_sums(dock, in, false))
        return halo_fail(err, HALO_EINVAL, damaged);
    take_sums(dock, in, true);
    return HALO_OK;
}
