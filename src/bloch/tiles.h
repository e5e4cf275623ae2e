/* The inside of a pattern: its tilts in the tiles that the kernels take. */
#pragma once

#include "bloch/pattern.h"
#include "bloch/spectrum.h"
#include "cl/program.h"
#include "kernels/bloch/layout.h"

/* How the kernels share a tile on this device; kernels/bloch/wave.cl has the meanings. */
typedef struct halo_tile_shape {
    size_t width, strip, team;
    unsigned lanes;
} halo_tile_shape;

/* An index matrix, with 0 on its diagonal. On the device it is followed by its runs, which list its
 * entries by structure factor: for each run its first entry and its factor, then the number of
 * entries, and then each entry as row << 16 | column. */
typedef struct halo_index_matrix {
    uint32_t *index;
    size_t beams;
    uint64_t hash;
    size_t offset, runs; /* in the indices */
} halo_index_matrix;

typedef struct halo_tile {
    size_t matrix;       /* rises from tile to tile, by 0 or 1 */
    size_t first, count; /* its tilts, in the pattern's order */
    size_t rows, data;   /* as in Tile */
} halo_tile;

struct halo_pattern {
    halo_pattern_info info;
    halo_tile_shape shape;
    halo_tilt *tilts;
    size_t *first;
    double *values;         /* by beam, for each section of the data */
    halo_spectrum *spectra; /* by tilt */
    size_t *order;          /* the tilts, tile after tile */
    halo_index_matrix *matrices;
    halo_tile *tiles;
    size_t matrix_count, tile_count;
    size_t section; /* as in TilePlan */
    halo_storage *data, *indices;
    bool shifted; /* the diagonals in data are not the pattern's own */

    /* What is kept from call to call. */
    halo_kernel *kernels[2][PASSES]; /* for real and for complex waves */
    halo_storage *table, *couplings, *scratch, *results;
    halo_storage *upload, *download; /* pinned */
};

/* Writes the tile's vector in a section: an array by beam, plus another that may be NULL. */
void halo_tile_pack(const halo_pattern *pattern, const halo_tile *tile, const double *by_beam,
                    const double *added, void *section);

/* Reads the beams of one of its tilts from there. */
void halo_tile_unpack(const halo_pattern *pattern, const halo_tile *tile, const void *section,
                      size_t lane, double *beams);

/* Of an array in the pattern's precision. */
static inline double halo_pattern_real(const halo_pattern *pattern, const void *reals, size_t i) {
    return pattern->info.precision == HALO_F64 ? ((const double *)reals)[i]
                                               : ((const float *)reals)[i];
}

/* Lays out the pattern's tilts, which have their matrices, and copies them to the device. */
halo_status halo_tiles_make(halo_pattern *pattern, const size_t *matrix_of, halo_error *err);
