/* What a pattern is asked for: checks the state, and reads the results of the passes. */
#include <math.h>

#include "bloch/passes.h"
#include "core/text.h"
#include "core/util.h"

/* The position of the first value that is not finite, or count. */
static size_t first_wild(const double *values, size_t count) {
    size_t i = 0;
    while (i < count && isfinite(values[i]))
        i++;
    return i;
}

static halo_status check_number(const char *name, double value, halo_error *err) {
    if (!isfinite(value))
        return halo_fail(err, HALO_EINVAL, "%s is %g; expected a finite number", name,
                         halo_shown(value));
    return HALO_OK;
}

static halo_status check_list(const char *name, const double *values, size_t count, size_t reals,
                              halo_error *err) {
    size_t i = first_wild(values, count * reals);
    if (i < count * reals)
        return halo_fail(err, HALO_EINVAL, "%s[%zu] is %g; expected a finite number", name,
                         i / reals + 1, halo_shown(values[i]));
    return HALO_OK;
}

static halo_status check_thickness(halo_list t, size_t tilts, halo_error *err) {
    if (t.count != 1 && t.count != tilts)
        return halo_fail(err, HALO_EINVAL,
                         "t has %zu values; expected 1, or %zu, one for each tilt", t.count, tilts);
    for (size_t k = 0; k < t.count; k++) {
        if (t.values[k] >= 0 && isfinite(t.values[k]))
            continue;
        char name[32];
        halo_format(name, sizeof name, "t[%zu]", k + 1);
        return halo_fail(err, HALO_EINVAL, "%s is %g; expected a finite number >= 0",
                         t.count > 1 ? name : "t", halo_shown(t.values[k]));
    }
    return HALO_OK;
}

static halo_status check_state(const halo_pattern_info *info, const halo_crystal_state *state,
                               halo_error *err) {
    TRY(check_list("ug", state->ug, info->factors, 2, err));
    TRY(check_thickness(state->t, info->count, err));
    TRY(check_number("scale", state->scale, err));
    TRY(check_number("offset", state->offset, err));
    if (state->has_zigmoid)
        TRY(check_number("zigmoid", state->zigmoid, err));
    if (state->incident >= info->least_beams)
        return halo_fail(err, HALO_EINVAL, "incident is %zu; expected 1 to %zu",
                         state->incident + 1, info->least_beams);
    return state->shift ? check_list("shift", state->shift, info->first[info->count], 1, err)
                        : HALO_OK;
}

static halo_status check_results(const halo_pattern *pattern, const double *values, size_t count,
                                 halo_error *err) {
    if (first_wild(values, count) < count)
        return halo_fail(err, HALO_ERANGE,
                         "the result overflows %s; expected a smaller t or scale, or ug nearer to "
                         "Hermitian",
                         halo_dtype_names[pattern->info.precision]);
    return HALO_OK;
}

static const void *results_at(const halo_pattern *pattern, size_t offset) {
    return (char *)halo_storage_host(pattern->download) +
           offset * halo_dtype_size(pattern->info.precision);
}

static halo_status read_by_beam(const halo_pattern *pattern, size_t offset, double *out,
                                halo_error *err) {
    for (size_t i = 0; i < pattern->tile_count; i++) {
        const halo_tile *tile = &pattern->tiles[i];
        for (size_t lane = 0; lane < tile->count; lane++)
            halo_tile_unpack(pattern, tile, results_at(pattern, offset), lane,
                             out + pattern->first[pattern->order[tile->first + lane]]);
    }
    return check_results(pattern, out, pattern->first[pattern->info.count], err);
}

/* by_tilt, which may be NULL, gets each tilt's derivative by t. */
static void read_totals(const halo_pattern *pattern, double totals[TOTALS], double *by_tilt) {
    size_t width = pattern->shape.width;
    for (size_t i = 0; i < pattern->tile_count; i++) {
        const halo_tile *tile = &pattern->tiles[i];
        const void *results = results_at(pattern, i * TOTALS * width);
        for (size_t lane = 0; lane < tile->count; lane++) {
            for (size_t j = 0; j < TOTALS; j++)
                totals[j] += halo_pattern_real(pattern, results, j * width + lane);
            if (by_tilt)
                by_tilt[pattern->order[tile->first + lane]] =
                    halo_pattern_real(pattern, results, TOTAL_T * width + lane);
        }
    }
}

halo_status halo_pattern_misfit(halo_pattern *pattern, const halo_crystal_state *state,
                                const halo_task *task, halo_misfit *out,
                                halo_misfit_gradient *gradient, halo_error *err) {
    TilePlan plan;
    double totals[TOTALS] = {0};
    TRY(check_state(&pattern->info, state, err));
    TRY(halo_passes_run(pattern, state,
                        (halo_wave_request){0, pattern->tile_count, false, gradient}, task, &plan,
                        err));
    read_totals(pattern, totals, gradient && state->t.count > 1 ? gradient->t : NULL);
    TRY(check_results(pattern, totals, TOTALS, err));
    *out = (halo_misfit){totals[TOTAL_SQUARE], totals[TOTAL_ABSOLUTE]};
    if (!gradient)
        return HALO_OK;
    gradient->scale = totals[TOTAL_SCALE];
    gradient->offset = totals[TOTAL_OFFSET];
    if (state->t.count == 1)
        gradient->t[0] = totals[TOTAL_T];
    if (gradient->ug) {
        for (size_t j = 0; j < 2 * plan.factors; j++)
            gradient->ug[j] = j % 2 && gradient->real_only
                                  ? 0
                                  : halo_pattern_real(pattern, results_at(pattern, plan.by_u), j);
        TRY(check_results(pattern, gradient->ug, 2 * plan.factors, err));
    }
    return gradient->shift ? read_by_beam(pattern, plan.by_diagonal, gradient->shift, err)
                           : HALO_OK;
}

halo_status halo_pattern_intensities(halo_pattern *pattern, const halo_crystal_state *state,
                                     size_t tilt, const halo_task *task, double *out,
                                     halo_error *err) {
    TilePlan plan;
    halo_wave_request request = {0, pattern->tile_count, true, NULL};
    TRY(check_state(&pattern->info, state, err));
    if (tilt == HALO_ALL_TILTS) {
        TRY(halo_passes_run(pattern, state, request, task, &plan, err));
        return read_by_beam(pattern, plan.intensities, out, err);
    }
    if (tilt >= pattern->info.count)
        return halo_fail(err, HALO_EINVAL, "tilt is %zu; expected 1 to %zu", tilt + 1,
                         pattern->info.count);
    size_t position = 0;
    while (pattern->order[position] != tilt)
        position++;
    const halo_tile *tile = pattern->tiles;
    while (position >= tile->first + tile->count)
        tile++;
    request.first = (size_t)(tile - pattern->tiles), request.count = 1;
    TRY(halo_passes_run(pattern, state, request, task, &plan, err));
    halo_tile_unpack(pattern, tile, results_at(pattern, plan.intensities), position - tile->first,
                     out);
    return check_results(pattern, out, pattern->tilts[tilt].beams, err);
}
