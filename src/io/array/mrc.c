#include "io/array/mrc.h"

#include <math.h>
#include <string.h>

#include "core/file.h"
#include "core/util.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the header is written as it lies");

typedef struct {
    int32_t size[3], mode, start[3], samples[3];
    float cell[3], angles[3];
    int32_t axes[3];
    float min, max, mean;
    int32_t space_group, extended_bytes, unused[3], version, more_unused[21];
    float origin[3];
    char magic[4], machine[4];
    float deviation;
    int32_t label_count;
    char labels[800];
} mrc_header;

_Static_assert(sizeof(mrc_header) == 1024, "the header has 256 words");

static void add_statistics(const halo_buffer *map, mrc_header *header) {
    double min = INFINITY, max = -INFINITY, sum = 0, squares = 0, count = (double)map->count;
    const uint8_t *bytes = halo_buffer_host(map);
    const float *floats = halo_buffer_host(map);
    for (size_t i = 0; i < map->count; i++) {
        double value = map->type == HALO_U8 ? (double)bytes[i] : floats[i];
        min = MIN(min, value), max = MAX(max, value);
        sum += value, squares += value * value;
    }
    header->min = (float)min, header->max = (float)max;
    header->mean = (float)(sum / count);
    header->deviation = (float)sqrt(fmax(squares - sum * sum / count, 0) / count);
}

static mrc_header header_of(const halo_buffer *map, const double origin[3], double voxel) {
    mrc_header header = {.mode = map->type == HALO_U8 ? 1 : 2,
                         .space_group = 1,
                         .version = 20140,
                         .magic = "MAP ",
                         .machine = {0x44, 0x41}};
    for (int k = 0; k < 3; k++) {
        header.size[k] = header.samples[k] = (int32_t)map->shape.size[2 - k];
        header.start[k] = (int32_t)lrint(origin[k] / voxel); /* for readers that ignore origin */
        header.cell[k] = (float)(header.size[k] * voxel);
        header.angles[k] = 90;
        header.axes[k] = k + 1;
        header.origin[k] = (float)origin[k];
    }
    memset(header.labels, ' ', sizeof header.labels);
    add_statistics(map, &header);
    return header;
}

static halo_status write_map(halo_draft *draft, const mrc_header *header, const halo_buffer *map,
                             halo_error *err) {
    enum { STEP = 4096 };
    TRY(halo_draft_write(draft, header, sizeof *header, err));
    if (map->type == HALO_F32)
        return halo_draft_write(draft, halo_buffer_host(map), halo_buffer_bytes(map), err);
    const uint8_t *bytes = halo_buffer_host(map);
    for (size_t first = 0; first < map->count; first += STEP) {
        size_t count = MIN((size_t)STEP, map->count - first);
        int16_t shorts[STEP];
        for (size_t i = 0; i < count; i++)
            shorts[i] = bytes[first + i];
        TRY(halo_draft_write(draft, shorts, count * sizeof *shorts, err));
    }
    return HALO_OK;
}

halo_status halo_mrc_save(const char *path, const halo_buffer *map, const double origin[3],
                          double voxel, const atomic_int *cancel, halo_error *err) {
    if (map->shape.axes != 3 || map->count == 0 || halo_buffer_device(map) ||
        (map->type != HALO_U8 && map->type != HALO_F32))
        return halo_fail(
            err, HALO_EINVAL,
            "the map for %s is %s of %s; expected three axes of u8 or f32, on the host", path,
            halo_shape_say(&map->shape).text, halo_dtype_names[map->type]);
    mrc_header header = header_of(map, origin, voxel);
    halo_draft draft;
    TRY(halo_draft_open(&draft, path, 0666, cancel, err));
    return halo_draft_close(&draft, write_map(&draft, &header, map, err), err);
}
