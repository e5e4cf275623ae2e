/* Making a pattern: checking and copying its tilts, and finding those that share a matrix. */
#include <math.h>
#include <string.h>

#include "bloch/tiles.h"
#include "core/text.h"
#include "core/util.h"

static halo_status count_beams(halo_pattern *pattern, const halo_tilt *tilts, halo_error *err) {
    halo_pattern_info *info = &pattern->info;
    info->least_beams = SIZE_MAX;
    for (size_t k = 0; k < info->count; k++) {
        size_t beams = tilts[k].beams;
        if (beams < 1 || beams > HALO_MOST_BEAMS)
            return halo_fail(err, HALO_ERANGE, "tilt %zu has %zu beams; expected 1 to %d", k + 1,
                             beams, HALO_MOST_BEAMS);
        pattern->first[k + 1] = pattern->first[k] + beams;
        info->least_beams = MIN(info->least_beams, beams);
        info->most_beams = MAX(info->most_beams, beams);
    }
    return halo_storage_check_size(info->dev, pattern->first[info->count] * sizeof(double), err);
}

static halo_status copy_values(halo_pattern *pattern, size_t k, const halo_tilt *tilt,
                               halo_error *err) {
    static const char *const names[DATA_SECTIONS] = {"diagonal", "intensities", "weights"};
    const double *from[DATA_SECTIONS] = {tilt->diagonal, tilt->observed, tilt->weights};
    double *to[DATA_SECTIONS];
    for (size_t s = 0; s < DATA_SECTIONS; s++) {
        to[s] = pattern->values + s * pattern->first[pattern->info.count] + pattern->first[k];
        for (size_t r = 0; r < tilt->beams; r++) {
            double value = from[s] ? from[s][r] : s == DATA_WEIGHT;
            if (!isfinite(value))
                return halo_fail(err, HALO_EINVAL,
                                 "%s[%zu] of tilt %zu is %g; expected a finite number", names[s],
                                 r + 1, k + 1, halo_shown(value));
            to[s][r] = s == DATA_OBSERVED ? MAX(value, 0) : value;
        }
    }
    pattern->tilts[k] = (halo_tilt){tilt->beams, NULL, to[DATA_DIAGONAL], to[DATA_OBSERVED],
                                    tilt->weights ? to[DATA_WEIGHT] : NULL};
    pattern->spectra[k] = halo_spectrum_of(tilt->diagonal, tilt->beams);
    return HALO_OK;
}

/* Copies the tilt's matrix to the position after the last. */
static halo_status copy_matrix(halo_pattern *pattern, size_t k, const halo_tilt *tilt, size_t limit,
                               halo_error *err) {
    size_t n = tilt->beams;
    halo_index_matrix *matrix = &pattern->matrices[pattern->matrix_count];
    *matrix = (halo_index_matrix){.index = calloc(n * n, sizeof(uint32_t)), .beams = n, .hash = n};
    if (!matrix->index)
        return halo_fail_memory(err);
    pattern->matrix_count++;
    for (size_t r = 0; r < n; r++) {
        for (size_t c = 0; c < n; c++) {
            uint32_t j = r == c ? 0 : tilt->index[r * n + c];
            if (j > limit)
                return halo_fail(err, HALO_ERANGE,
                                 "index[%zu][%zu] of tilt %zu is %u; expected 0 to %zu", r + 1,
                                 c + 1, k + 1, j, limit);
            matrix->index[r * n + c] = j;
            matrix->hash = (matrix->hash ^ j) * 0x100000001b3; /* FNV's prime */
            pattern->info.factors = MAX(pattern->info.factors, j);
        }
    }
    return HALO_OK;
}

/* The number of the matrix just copied, or of an equal one, for which it is dropped. seen is a hash
 * table with more positions than there are tilts, of numbers plus one. */
static size_t keep_if_new(halo_pattern *pattern, size_t *seen, size_t positions) {
    halo_index_matrix *last = &pattern->matrices[pattern->matrix_count - 1];
    size_t position = last->hash % positions;
    for (; seen[position]; position = (position + 1) % positions) {
        const halo_index_matrix *old = &pattern->matrices[seen[position] - 1];
        if (old->hash == last->hash && old->beams == last->beams &&
            memcmp(old->index, last->index, old->beams * old->beams * sizeof(uint32_t)) == 0) {
            free(last->index);
            pattern->matrix_count--;
            return seen[position] - 1;
        }
    }
    seen[position] = pattern->matrix_count;
    return seen[position] - 1;
}

/* work has a zero for each tilt, and then positions of them. */
static halo_status copy_tilts(halo_pattern *pattern, const halo_tilt *tilts, size_t *work,
                              size_t positions, halo_error *err) {
    size_t count = pattern->info.count, *matrix_of = work;
    size_t limit = pattern->info.factors ? pattern->info.factors : HALO_MOST_FACTORS;
    TRY(count_beams(pattern, tilts, err));
    if (!(pattern->values = calloc(pattern->first[count], DATA_SECTIONS * sizeof(double))))
        return halo_fail_memory(err);
    for (size_t k = 0; k < count; k++) {
        TRY(copy_values(pattern, k, &tilts[k], err));
        if (k > 0 && tilts[k].index == tilts[k - 1].index && tilts[k].beams == tilts[k - 1].beams) {
            matrix_of[k] = matrix_of[k - 1];
        } else {
            TRY(copy_matrix(pattern, k, &tilts[k], limit, err));
            matrix_of[k] = keep_if_new(pattern, work + count, positions);
        }
        pattern->tilts[k].index = pattern->matrices[matrix_of[k]].index;
    }
    return halo_tiles_make(pattern, matrix_of, err);
}

static halo_status fill(halo_pattern *pattern, const halo_tilt *tilts, halo_error *err) {
    size_t count = pattern->info.count, positions = 2 * count + 1;
    pattern->info.tilts = pattern->tilts = calloc(count, sizeof *pattern->tilts);
    pattern->info.first = pattern->first = calloc(count + 1, sizeof *pattern->first);
    pattern->spectra = calloc(count, sizeof *pattern->spectra);
    pattern->matrices = calloc(count, sizeof *pattern->matrices);
    size_t *work = calloc(count + positions, sizeof *work);
    halo_status status =
        pattern->tilts && pattern->first && pattern->spectra && pattern->matrices && work
            ? copy_tilts(pattern, tilts, work, positions, err)
            : halo_fail_memory(err);
    free(work);
    return status;
}

halo_status halo_pattern_new(halo_device *dev, halo_dtype precision, const halo_tilt *tilts,
                             size_t count, size_t factors, halo_pattern **out, halo_error *err) {
    if (precision != HALO_F64 && precision != HALO_F32)
        return halo_fail(err, HALO_EINVAL, "precision is \"%s\"; expected \"f64\" or \"f32\"",
                         halo_dtype_names[precision]);
    if (count < 1 || count > HALO_MOST_TILTS)
        return halo_fail(err, HALO_ERANGE, "there are %zu tilts; expected 1 to %d", count,
                         HALO_MOST_TILTS);
    if (factors > HALO_MOST_FACTORS)
        return halo_fail(err, HALO_ERANGE, "there are %zu structure factors; expected at most %d",
                         factors, HALO_MOST_FACTORS);
    TRY(halo_device_require(dev, precision, err));
    halo_pattern *pattern = calloc(1, sizeof *pattern);
    if (!pattern)
        return halo_fail_memory(err);
    pattern->info = (halo_pattern_info){
        .dev = halo_device_retain(dev), .precision = precision, .factors = factors, .count = count};
    halo_status status = fill(pattern, tilts, err);
    if (status == HALO_OK)
        *out = pattern;
    else
        halo_pattern_free(pattern);
    return status;
}

void halo_pattern_free(halo_pattern *pattern) {
    if (!pattern)
        return;
    halo_storage *storages[] = {pattern->data,    pattern->indices, pattern->table,
                                pattern->scratch, pattern->results, pattern->couplings,
                                pattern->upload,  pattern->download};
    for (size_t i = 0; i < COUNT_OF(storages); i++)
        halo_storage_release(storages[i]);
    for (size_t m = 0; m < pattern->matrix_count; m++)
        free(pattern->matrices[m].index);
    free(pattern->matrices);
    free(pattern->tiles);
    free(pattern->order);
    free(pattern->spectra);
    free(pattern->values);
    free(pattern->first);
    free(pattern->tilts);
    halo_device_release(pattern->info.dev);
    free(pattern);
}

const halo_pattern_info *halo_pattern_about(const halo_pattern *pattern) { return &pattern->info; }
