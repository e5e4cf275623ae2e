/* exp(i x B) = J0(x) + 2 sum i^k Jk(x) Tk(B), which takes a few more terms than x. The tilts of a
 * tile share one whole number x, and each has its own gain, so that x B = t (A - centre).
 *
 * If A is not Hermitian its eigenvalues are off the real line, where Tk grows as rho^k. That needs
 * more terms, and the sum cancels, so the thickness is split into steps over which the growth is
 * small. */
#include "bloch/chebyshev.h"

#include <complex.h>
#include <math.h>
#include <string.h>

#include "core/util.h"

enum { MOST_STEPS = 256, MOST_PHASE = HALO_MOST_SERIES_TERMS / MOST_STEPS /* x, in a step */ };

/* By HALO_F32 and HALO_F64: the smallest term that is kept, and the most log(rho) x of a step. */
static const double cut[] = {1e-7, 1e-11}, most_growth[] = {2, 6};

/* A rectangle round the spectra of a tile's t (A - centre). */
typedef struct {
    double along, across; /* half of each side */
} extent;

/* Leaves room beside the corners, where rho would be large. */
static double phase_of(extent e) { return e.along + 2 * e.across; }

static double log_rho(extent e, double phase) {
    return e.across > 0 ? creal(cacosh((e.along + I * e.across) / phase)) : 0;
}

/* Writes each tilt's centre, and its t where its gain will be. */
static extent survey(const halo_pattern *pattern, const halo_crystal_state *state,
                     const halo_tile *tile, halo_coupling coupling, double *scaling) {
    extent e = {0, 0};
    for (size_t lane = 0; lane < tile->count; lane++) {
        size_t k = pattern->order[tile->first + lane];
        double t = state->t.values[state->t.count > 1 ? k : 0], bounds[2];
        halo_spectrum_bounds(&pattern->spectra[k], coupling, bounds);
        if (state->shift) {
            double least = INFINITY, most = -INFINITY;
            for (size_t i = pattern->first[k]; i < pattern->first[k + 1]; i++) {
                least = MIN(least, state->shift[i]);
                most = MAX(most, state->shift[i]);
            }
            bounds[0] += least, bounds[1] += most;
        }
        double along = t * (bounds[1] - bounds[0]) / 2, across = t * coupling.skew;
        e.along = isnan(along + across) ? INFINITY : MAX(e.along, along);
        e.across = MAX(e.across, across);
        scaling[lane] = (bounds[0] + bounds[1]) / 2;
        scaling[pattern->shape.width + lane] = t;
    }
    return e;
}

static halo_status count_steps(extent e, halo_dtype precision, size_t *steps, halo_error *err) {
    double phase = phase_of(e);
    if (!(phase <= HALO_MOST_SERIES_TERMS))
        return halo_fail(err, HALO_ERANGE,
                         "t times half the width of the spectrum is %.3g; expected at most %d",
                         phase, HALO_MOST_SERIES_TERMS);
    double needed =
        ceil(phase * fmax(log_rho(e, phase) / most_growth[precision], 1.0 / MOST_PHASE));
    if (needed > MOST_STEPS)
        return halo_fail(err, HALO_ERANGE,
                         "ug is so far from Hermitian that t needs %.0f steps; expected at most %d",
                         needed, MOST_STEPS);
    *steps = MAX(*steps, (size_t)needed);
    return HALO_OK;
}

/* Appends the coefficients for x, well past the last that counts, by Miller's downward recurrence.
 * Each has the sign of its i^k or i^(k-1). */
static halo_status add_coefficients(halo_chebyshev *series, double x, halo_error *err) {
    size_t count = (size_t)(x + 12 * cbrt(x)) + 30;
    TRY(GROW(series->reals, series->real_capacity, series->real_count + count, err));
    double *c = series->reals + series->real_count, next = 0, bessel = 1, evens = 0;
    for (size_t k = count - 1; k > 0; k--) {
        double before = 2 * (double)k / x * bessel - next;
        c[k] = k & 2 ? -2 * bessel : 2 * bessel;
        evens += k & 1 ? 0 : bessel;
        next = bessel, bessel = before;
    }
    c[0] = bessel;
    double scale = 1 / (bessel + 2 * evens);
    for (size_t k = 0; k < count; k++)
        c[k] *= scale;
    series->real_count += count;
    return HALO_OK;
}

/* Past x the terms fall, ever faster. */
static size_t count_terms(const double *c, size_t count, size_t x, double log_growth,
                          double least) {
    size_t k = x + 1;
    double rho = exp(log_growth), growth = exp(log_growth * (double)k);
    for (; k < count && fabs(c[k]) * growth > least; k++)
        growth *= rho;
    return k - 1;
}

static halo_status make(const halo_pattern *pattern, const halo_crystal_state *state,
                        const halo_tile *tiles, size_t count, extent *extents, halo_chebyshev *out,
                        halo_error *err) {
    size_t width = pattern->shape.width, factors = pattern->info.factors;
    size_t scalings = STATE_U + 2 * (factors + 1);
    halo_dtype precision = pattern->info.precision;
    out->real_count = scalings + 2 * width * count;
    TRY(GROW(out->reals, out->real_capacity, out->real_count, err));
    memset(out->reals, 0, out->real_count * sizeof(double));
    out->reals[STATE_SCALE] = state->scale;
    out->reals[STATE_OFFSET] = state->offset;
    out->reals[STATE_ZIGMOID] = state->has_zigmoid ? state->zigmoid : 0;
    for (size_t j = 0; j < 2 * factors; j++) {
        out->reals[STATE_U + 2 + j] = state->ug[j];
        out->real &= j % 2 == 0 || state->ug[j] == 0;
    }

    halo_coupling coupling = {0, 0};
    for (size_t i = 0; i < count; i++) {
        const halo_index_matrix *matrix = &pattern->matrices[tiles[i].matrix];
        if (i == 0 || tiles[i].matrix != tiles[i - 1].matrix)
            coupling = halo_coupling_of(matrix->index, matrix->beams, out->reals + STATE_U);
        out->tiles[i] = (Tile){.beams = matrix->beams,
                               .rows = tiles[i].rows,
                               .data = tiles[i].data,
                               .index = matrix->offset,
                               .runs = matrix->runs,
                               .scaling = scalings + 2 * width * i};
        extents[i] =
            survey(pattern, state, &tiles[i], coupling, out->reals + out->tiles[i].scaling);
        TRY(count_steps(extents[i], precision, &out->steps, err));
    }
    out->real &= out->steps == 1;

    double steps = (double)out->steps, last_x = 0;
    size_t start = 0;
    for (size_t i = 0; i < count; i++) {
        Tile *tile = &out->tiles[i];
        double x = fmax(ceil(phase_of(extents[i]) / steps), 1);
        if (x != last_x) {
            start = out->real_count;
            TRY(add_coefficients(out, last_x = x, err));
        }
        tile->series = start;
        tile->terms = count_terms(out->reals + start, out->real_count - start, (size_t)x,
                                  log_rho(extents[i], x * steps), cut[precision] / steps);
        out->most_terms = MAX(out->most_terms, tile->terms);
        for (size_t lane = 0; lane < width; lane++)
            out->reals[tile->scaling + width + lane] /= x * steps;
    }
    return HALO_OK;
}

halo_status halo_chebyshev_make(const halo_pattern *pattern, const halo_crystal_state *state,
                                size_t first, size_t count, halo_chebyshev *out, halo_error *err) {
    *out = (halo_chebyshev){.tiles = calloc(count, sizeof(Tile)), .steps = 1, .real = true};
    extent *extents = calloc(count, sizeof *extents);
    halo_status status = out->tiles && extents ? make(pattern, state, pattern->tiles + first, count,
                                                      extents, out, err)
                                               : halo_fail_memory(err);
    free(extents);
    return status;
}

void halo_chebyshev_free(halo_chebyshev *series) {
    free(series->tiles);
    free(series->reals);
}
