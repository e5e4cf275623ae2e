/* The sums of a search: adding to them, reading them, and packing them.
 *
 * Packed sums are unsigned LEB128 numbers: the version and the problem's digest; then, for each
 * value that is not 0, how many zeros precede it and the value, through the sums and on through the
 * map. Four bytes of CRC-32 end them, the lowest first. */
#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "core/util.h"
#include "dock/tables.h"

enum { VERSION = 1, CRC_BYTES = 4 };

void halo_dock_add_counts(halo_dock *dock, const halo_dock_range *range, size_t rotation,
                          const uint32_t *counts) {
    size_t count = counts_per_rotation(&dock->plan);
    uint64_t weight = rotation_weight(dock, rotation);
    for (size_t i = 0; i < count; i++)
        dock->sums[i] += weight * counts[i];
    if (range->counts)
        memcpy(range->counts + (rotation - range->first) * count, counts, count * sizeof *counts);
}

void halo_dock_counts(const halo_dock *dock, double *out) {
    for (size_t i = 0; i < counts_per_rotation(&dock->plan); i++)
        out[i] = (double)dock->sums[i] * dock->unit;
}

const uint8_t *halo_dock_map(const halo_dock *dock) { return dock->map; }

/* Of an item of a table that has a row for each analysed level. */
static double sum_from_level(const halo_dock *dock, const uint64_t *item, size_t row,
                             size_t level) {
    uint64_t sum = 0;
    for (size_t k = level - (size_t)dock->plan.min_level; k < analysed_levels(&dock->plan); k++)
        sum += item[k * row];
    return (double)sum * dock->unit;
}

void halo_dock_contacts(const halo_dock *dock, size_t level, double *receptor, double *ligand) {
    size_t count = residue_count(&dock->plan), split = (size_t)dock->plan.receptor_residues;
    for (size_t i = 0; i < count; i++)
        *(i < split ? &receptor[i] : &ligand[i - split]) =
            sum_from_level(dock, dock->contacts + i, count, level);
}

void halo_dock_occupancy(const halo_dock *dock, size_t level, size_t margin, double scale,
                         float *out) {
    Box box = dock->plan.occupied;
    size_t n[3], row = (size_t)box_size(box) * 64;
    for (int axis = 0; axis < 3; axis++)
        n[axis] = dock->info.shape[axis] + 2 * margin;
    memset(out, 0, n[0] * n[1] * n[2] * sizeof *out);
    for (int tile = 0; tile < box_size(box); tile++) {
        Point corner =
            plus(times(box_point(box, tile), 4), times((Point){1, 1, 1}, 3 + (int)margin));
        for (int lane = 0; lane < 64; lane++) {
            Point p = plus(corner, bit_point(lane));
            size_t x = (size_t)p.x, y = (size_t)p.y, z = (size_t)p.z;
            const uint64_t *item = dock->occupancy + (size_t)tile * 64 + lane;
            if (x < n[0] && y < n[1] && z < n[2])
                out[(z * n[1] + y) * n[0] + x] =
                    (float)(scale * sum_from_level(dock, item, row, level));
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

static size_t put_sums(const halo_dock *dock, unsigned char *bytes) {
    size_t size = put_number(bytes, put_number(bytes, 0, VERSION), dock->info.digest);
    size_t count = dock->sum_count + voxel_count(&dock->plan), next = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t value = i < dock->sum_count ? dock->sums[i] : dock->map[i - dock->sum_count];
        if (value) {
            size = put_number(bytes, put_number(bytes, size, i - next), value);
            next = i + 1;
        }
    }
    return size;
}

static void put_crc(const unsigned char *bytes, size_t size, unsigned char out[CRC_BYTES]) {
    unsigned long crc = crc32_z(0, bytes, size);
    for (int i = 0; i < CRC_BYTES; i++)
        out[i] = (unsigned char)(crc >> 8 * i);
}

halo_status halo_dock_pack(const halo_dock *dock, unsigned char **bytes, size_t *size,
                           halo_error *err) {
    size_t body = put_sums(dock, NULL);
    *bytes = malloc(body + CRC_BYTES);
    if (!*bytes)
        return halo_fail_memory(err);
    put_sums(dock, *bytes);
    put_crc(*bytes, body, *bytes + body);
    *size = body + CRC_BYTES;
    return HALO_OK;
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

/* Says whether the values are sound. */
static bool take_sums(halo_dock *dock, reader in, bool add) {
    size_t count = dock->sum_count + voxel_count(&dock->plan);
    for (size_t i = 0; in.at < in.end; i++) {
        uint64_t zeros, value;
        if (!take_number(&in, &zeros) || !take_number(&in, &value) || zeros >= count - i)
            return false;
        i += zeros;
        if (i >= dock->sum_count && value > (uint64_t)dock->plan.restraints)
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
    static const char damaged[] = "the sums of the search are damaged";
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
