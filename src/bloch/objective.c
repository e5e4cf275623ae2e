#include "bloch/objective.h"

#include <math.h>
#include <string.h>

#include "core/util.h"

static const double DEGREE = M_PI / 180, MRAD = 1e-3;

static bool moves_tilts(const halo_bloch_objective *o) {
    return o->first[BLOCKS] > o->first[BLOCK_CALIBRATION];
}

typedef struct {
    double turned[2], angle[2]; /* after the calibration, and after the correction too */
    double cosine, sine;        /* of the rotation */
} moved_tilt;

static moved_tilt move_tilt(const halo_bloch_objective *o, const double *p, size_t k) {
    const double *c = halo_block_size(o, BLOCK_CALIBRATION) ? p + o->first[BLOCK_CALIBRATION]
                                                            : (const double[]){1, 1, 0, 0, 0};
    double x = c[0] * o->tilts[k][0] + c[2], y = c[1] * o->tilts[k][1] + c[3];
    moved_tilt m = {.cosine = cos(c[4] * DEGREE), .sine = sin(c[4] * DEGREE)};
    m.angle[0] = m.turned[0] = m.cosine * x - m.sine * y;
    m.angle[1] = m.turned[1] = m.sine * x + m.cosine * y;
    for (size_t i = 0; i < 2 && halo_block_size(o, BLOCK_CORRECTIONS); i++)
        m.angle[i] += p[o->first[BLOCK_CORRECTIONS] + 2 * k + i];
    return m;
}

/* From the tilt's first beam. Another origin would add a constant to d, which is only a phase. */
static const double *g_of_beam(const halo_bloch_objective *o, const halo_tilt *tilt, size_t r) {
    static const double origin[2];
    uint32_t j = r ? tilt->index[r * tilt->beams] : 0;
    return j ? o->g[j - 1] : origin;
}

/* d = -|g|^2 - 2 K.g, with K = sin(angle) / wavelength along each axis. */
static void shift_diagonals(const halo_bloch_objective *o, const double *p) {
    const halo_pattern_info *info = halo_pattern_about(o->pattern);
    for (size_t k = 0; k < info->count; k++) {
        moved_tilt m = move_tilt(o, p, k);
        double K[2];
        for (int i = 0; i < 2; i++)
            K[i] = (sin(m.angle[i] * MRAD) - sin(o->tilts[k][i] * MRAD)) / o->wavelength;
        for (size_t r = 0; r < info->tilts[k].beams; r++) {
            const double *g = g_of_beam(o, &info->tilts[k], r);
            o->shift[info->first[k] + r] = -2 * (K[0] * g[0] + K[1] * g[1]);
        }
    }
}

/* The chain rule, back through shift_diagonals and move_tilt. */
static void add_tilt_gradient(const halo_bloch_objective *o, const double *p,
                              const double *by_shift, double *gradient) {
    const halo_pattern_info *info = halo_pattern_about(o->pattern);
    for (size_t k = 0; k < info->count; k++) {
        moved_tilt m = move_tilt(o, p, k);
        double by[2] = {0, 0};
        for (size_t i = 0; i < 2; i++) {
            for (size_t r = 0; r < info->tilts[k].beams; r++)
                by[i] += by_shift[info->first[k] + r] * g_of_beam(o, &info->tilts[k], r)[i];
            by[i] *= -2 * cos(m.angle[i] * MRAD) * MRAD / o->wavelength;
            if (halo_block_size(o, BLOCK_CORRECTIONS))
                gradient[o->first[BLOCK_CORRECTIONS] + 2 * k + i] = by[i];
        }
        if (!halo_block_size(o, BLOCK_CALIBRATION))
            continue;
        double *c = gradient + o->first[BLOCK_CALIBRATION];
        double unturned[2] = {m.cosine * by[0] + m.sine * by[1], m.cosine * by[1] - m.sine * by[0]};
        for (int i = 0; i < 2; i++) {
            c[i] += unturned[i] * o->tilts[k][i];
            c[2 + i] += unturned[i];
        }
        c[4] += DEGREE * (by[1] * m.turned[0] - by[0] * m.turned[1]);
    }
}

static double add_penalties(const halo_bloch_objective *o, const double (*u)[2], double (*by)[2]) {
    double sum = 0;
    for (size_t j = 0; j < halo_block_size(o, BLOCK_UG) / 2; j++) {
        double size = hypot(u[j][0], u[j][1]), excess = o->kinematic ? size - o->amplitudes[j] : 0;
        double pull = 2 * o->ridge + (size > 0 ? 2 * o->kinematic * excess / size : 0);
        sum += o->ridge * size * size + o->kinematic * excess * excess;
        const double *mate = o->friedel && o->mates[j] ? u[o->mates[j] - 1] : NULL;
        for (int i = 0; i < 2; i++) {
            double gap = mate ? u[j][i] - (i ? -mate[i] : mate[i]) : 0;
            sum += o->friedel * gap * gap / 2; /* a pair comes twice */
            by[j][i] += pull * u[j][i] + 2 * o->friedel * gap;
        }
    }
    return sum;
}

halo_crystal_state halo_objective_state(const halo_bloch_objective *o, const double *p, double *t) {
    halo_crystal_state state = o->settings;
    state.ug = p;
    state.t = (halo_list){t, halo_block_size(o, BLOCK_T)};
    for (size_t k = 0; k < state.t.count; k++)
        t[k] = fabs(p[o->first[BLOCK_T] + k]);
    state.scale = p[o->first[BLOCK_SCALE]];
    state.offset = p[o->first[BLOCK_OFFSET]];
    state.shift = moves_tilts(o) ? o->shift : NULL;
    if (state.shift)
        shift_diagonals(o, p);
    return state;
}

halo_status halo_objective_eval(const halo_bloch_objective *o, const double *p, halo_wanted wanted,
                                const halo_task *task, halo_cost *out, double *gradient,
                                halo_error *err) {
    const halo_pattern_info *info = halo_pattern_about(o->pattern);
    double *t = malloc(halo_block_size(o, BLOCK_T) * sizeof *t);
    if (!t)
        return halo_fail_memory(err);
    memset(gradient, 0, o->first[BLOCKS] * sizeof *gradient);
    halo_crystal_state state = halo_objective_state(o, p, t);
    halo_misfit misfit;
    halo_misfit_gradient by = {.ug = wanted == WANT_NO_UG ? NULL : gradient,
                               .real_only = wanted == WANT_REAL_UG,
                               .t = gradient + o->first[BLOCK_T],
                               .shift = state.shift ? o->shift + info->first[info->count] : NULL};
    halo_status status = halo_pattern_misfit(o->pattern, &state, task, &misfit, &by, err);
    free(t);
    TRY(status);
    for (size_t i = o->first[BLOCK_T]; i < o->first[BLOCK_T + 1]; i++)
        gradient[i] *= copysign(1, p[i]);
    gradient[o->first[BLOCK_SCALE]] = by.scale;
    gradient[o->first[BLOCK_OFFSET]] = by.offset;
    if (by.shift)
        add_tilt_gradient(o, p, by.shift, gradient);
    double penalties = add_penalties(o, (const double(*)[2])p, (double(*)[2])gradient);
    *out = (halo_cost){misfit.square + penalties, misfit.square};
    if (!isfinite(out->objective))
        return halo_fail(err, HALO_ERANGE, "the objective overflows; expected smaller values");
    return HALO_OK;
}

halo_status halo_pattern_mates(const halo_pattern *pattern, uint32_t *mates, halo_error *err) {
    const halo_pattern_info *info = halo_pattern_about(pattern);
    memset(mates, 0, info->factors * sizeof *mates);
    for (size_t k = 0; k < info->count; k++) {
        const uint32_t *index = info->tilts[k].index;
        size_t n = halo_pattern_has_new_index(info, k) ? info->tilts[k].beams : 0;
        for (size_t r = 0; r < n; r++) {
            for (size_t c = 0; c < n; c++) {
                uint32_t j = index[r * n + c], mate = index[c * n + r];
                if (r == c || j == 0)
                    continue;
                if (mate == 0 || (mates[j - 1] && mates[j - 1] != mate))
                    return halo_fail(
                        err, HALO_EINVAL,
                        "g and -g cannot be paired: tilt %zu has the index %u in row %zu, column "
                        "%zu, and opposite it %u; expected one partner for each index, or the "
                        "constraint \"none\" with no Friedel penalty",
                        k + 1, j, r + 1, c + 1, mate);
                mates[j - 1] = mate;
            }
        }
    }
    return HALO_OK;
}

static bool is_measured(const halo_tilt *tilt, size_t r) {
    return !tilt->weights || tilt->weights[r] != 0;
}

double halo_pattern_brightness(const halo_pattern *pattern) {
    const halo_pattern_info *info = halo_pattern_about(pattern);
    double sum = 0;
    for (const halo_tilt *tilt = info->tilts; tilt < info->tilts + info->count; tilt++)
        for (size_t r = 0; r < tilt->beams; r++)
            sum += is_measured(tilt, r) ? tilt->observed[r] : 0;
    return sum / (double)info->count;
}

halo_status halo_pattern_kinematic(const halo_pattern *pattern, double t, double scale,
                                   size_t incident, double *amplitudes, halo_error *err) {
    const halo_pattern_info *info = halo_pattern_about(pattern);
    double(*sums)[2] = calloc(info->factors + 1, sizeof *sums); /* observed, and for |u| = 1 */
    if (!sums)
        return halo_fail_memory(err);
    for (const halo_tilt *tilt = info->tilts; tilt < info->tilts + info->count; tilt++) {
        for (size_t r = 0; r < tilt->beams; r++) {
            if (r == incident || !is_measured(tilt, r))
                continue;
            double d = tilt->diagonal[r] - tilt->diagonal[incident];
            double shape = d == 0 ? t : 2 * sin(t * d / 2) / d;
            double *sum = sums[tilt->index[r * tilt->beams + incident]];
            sum[0] += tilt->observed[r];
            sum[1] += fabs(scale) * shape * shape;
        }
    }
    for (size_t j = 1; j <= info->factors; j++)
        amplitudes[j - 1] = sums[j][1] > 0 ? sqrt(sums[j][0] / sums[j][1]) : 0;
    free(sums);
    return HALO_OK;
}
