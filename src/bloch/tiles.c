#include "bloch/tiles.h"

#include <string.h>

#include "core/util.h"

/* On a CPU a row of a tile is two registers, and a strip of sums takes 12 of AVX2's 16 registers or
 * 22 of AVX-512's 32. On a GPU a strip of a tile is what one tensor instruction gives. */
static halo_tile_shape shape_for(const halo_device_info *device, halo_dtype precision) {
    unsigned native = device->lanes[precision], lanes = MIN(2 * native, 16);
    if (native == 1)
        return (halo_tile_shape){8, 16, halo_device_group(device, 256), 4};
    return (halo_tile_shape){lanes, native * halo_dtype_size(precision) >= 64 ? 11 : 6, 1, lanes};
}

typedef struct {
    size_t matrix, tilt;
    double width; /* of its diagonal */
} ranked;

static int compare_ranked(const void *left, const void *right) {
    const ranked *a = left, *b = right;
    if (a->matrix != b->matrix)
        return a->matrix < b->matrix ? -1 : 1;
    if (a->width != b->width)
        return a->width > b->width ? -1 : 1;
    return a->tilt < b->tilt ? -1 : 1;
}

/* A tile takes as many terms as its widest tilt, so tilts of like width go together. */
static void lay_out(halo_pattern *pattern, const size_t *matrix_of, ranked *ranks) {
    size_t count = pattern->info.count;
    for (size_t k = 0; k < count; k++)
        ranks[k] = (ranked){matrix_of[k], k, pattern->spectra[k].most - pattern->spectra[k].least};
    qsort(ranks, count, sizeof *ranks, compare_ranked);
    halo_tile *tile = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!tile || tile->matrix != ranks[i].matrix || tile->count == pattern->shape.width) {
            size_t rows = round_up(pattern->tilts[ranks[i].tilt].beams, pattern->shape.strip);
            tile = &pattern->tiles[pattern->tile_count++];
            *tile = (halo_tile){ranks[i].matrix, i, 0, rows, pattern->section};
            pattern->section += rows * pattern->shape.width;
        }
        tile->count++;
        pattern->order[i] = ranks[i].tilt;
    }
}

void halo_tile_pack(const halo_pattern *pattern, const halo_tile *tile, const double *by_beam,
                    const double *added, void *section) {
    size_t width = pattern->shape.width, size = halo_dtype_size(pattern->info.precision);
    char *vector = memset((char *)section + tile->data * size, 0, tile->rows * width * size);
    for (size_t lane = 0; lane < tile->count; lane++) {
        size_t k = pattern->order[tile->first + lane], at = lane;
        for (size_t i = pattern->first[k]; i < pattern->first[k + 1]; i++, at += width) {
            double value = by_beam[i] + (added ? added[i] : 0);
            if (size == sizeof(double))
                ((double *)vector)[at] = value;
            else
                ((float *)vector)[at] = (float)value;
        }
    }
}

void halo_tile_unpack(const halo_pattern *pattern, const halo_tile *tile, const void *section,
                      size_t lane, double *beams) {
    size_t count = pattern->matrices[tile->matrix].beams;
    for (size_t r = 0; r < count; r++)
        beams[r] =
            halo_pattern_real(pattern, section, tile->data + r * pattern->shape.width + lane);
}

static halo_status upload_data(halo_pattern *pattern, halo_error *err) {
    size_t bytes = pattern->section * halo_dtype_size(pattern->info.precision);
    TRY(halo_storage_new(pattern->info.dev, DATA_SECTIONS * bytes, &pattern->data, err));
    void *section = malloc(bytes);
    halo_status status = section ? HALO_OK : halo_fail_memory(err);
    for (size_t s = 0; s < DATA_SECTIONS && status == HALO_OK; s++) {
        const double *values = pattern->values + s * pattern->first[pattern->info.count];
        for (size_t i = 0; i < pattern->tile_count; i++)
            halo_tile_pack(pattern, &pattern->tiles[i], values, NULL, section);
        status = halo_storage_write(pattern->data, s * bytes, section, bytes, true, err);
    }
    free(section);
    return status;
}

/* Writes the matrix's runs, unless out is NULL, and counts them. It is a counting sort that visits
 * only the factors of this matrix: tally has a 0 for each factor, and has again at the end. */
static size_t list_runs(const halo_index_matrix *matrix, uint32_t *tally, uint32_t *factors,
                        uint32_t *out) {
    size_t n = matrix->beams, runs = 0;
    for (size_t i = 0; i < n * n; i++)
        if (matrix->index[i] && tally[matrix->index[i]]++ == 0)
            factors[runs++] = matrix->index[i];
    if (out) {
        uint32_t start = 0;
        for (size_t run = 0; run < runs; run++) {
            uint32_t length = tally[factors[run]];
            *out++ = tally[factors[run]] = start;
            *out++ = factors[run];
            start += length;
        }
        *out++ = start;
        for (size_t r = 0; r < n; r++)
            for (size_t c = 0; c < n; c++)
                if (matrix->index[r * n + c])
                    out[tally[matrix->index[r * n + c]]++] = (uint32_t)(r << 16 | c);
    }
    for (size_t run = 0; run < runs; run++)
        tally[factors[run]] = 0;
    return runs;
}

static size_t runs_size(size_t beams, size_t runs) { return 2 * runs + 1 + beams * beams; }

static halo_status write_indices(halo_pattern *pattern, uint32_t *tally, uint32_t *factors,
                                 uint32_t *runs, halo_error *err) {
    size_t total = 0, word = sizeof(uint32_t);
    for (size_t m = 0; m < pattern->matrix_count; m++) {
        halo_index_matrix *matrix = &pattern->matrices[m];
        matrix->offset = total;
        matrix->runs = list_runs(matrix, tally, factors, NULL);
        total += matrix->beams * matrix->beams + runs_size(matrix->beams, matrix->runs);
    }
    TRY(halo_storage_new(pattern->info.dev, total * word, &pattern->indices, err));
    for (size_t m = 0; m < pattern->matrix_count; m++) {
        const halo_index_matrix *matrix = &pattern->matrices[m];
        size_t size = matrix->beams * matrix->beams;
        list_runs(matrix, tally, factors, runs);
        TRY(halo_storage_write(pattern->indices, matrix->offset * word, matrix->index, size * word,
                               true, err));
        TRY(halo_storage_write(pattern->indices, (matrix->offset + size) * word, runs,
                               runs_size(matrix->beams, matrix->runs) * word, true, err));
    }
    return HALO_OK;
}

static halo_status upload_indices(halo_pattern *pattern, halo_error *err) {
    size_t factors = pattern->info.factors + 1, beams = pattern->info.most_beams;
    size_t runs = MIN(factors, beams * beams);
    uint32_t *work = calloc(factors + runs + runs_size(beams, runs), sizeof *work);
    if (!work)
        return halo_fail_memory(err);
    halo_status status = write_indices(pattern, work, work + factors, work + factors + runs, err);
    free(work);
    return status;
}

halo_status halo_tiles_make(halo_pattern *pattern, const size_t *matrix_of, halo_error *err) {
    size_t count = pattern->info.count;
    pattern->shape = shape_for(halo_device_about(pattern->info.dev), pattern->info.precision);
    pattern->order = calloc(count, sizeof *pattern->order);
    pattern->tiles =
        calloc(count / pattern->shape.width + pattern->matrix_count, sizeof(halo_tile));
    ranked *ranks = pattern->order && pattern->tiles ? calloc(count, sizeof *ranks) : NULL;
    if (!ranks)
        return halo_fail_memory(err);
    lay_out(pattern, matrix_of, ranks);
    free(ranks);
    TRY(upload_data(pattern, err));
    return upload_indices(pattern, err);
}
