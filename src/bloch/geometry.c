#include "bloch/geometry.h"

#include <math.h>
#include <string.h>

#include "core/util.h"

typedef struct {
    double g[2]; /* first in steps of the lattice, then in 1/Ang */
    size_t uses;
    bool placed;
} reflection;

/* How many beams of a tilt's matrix to visit: none if the last tilt had the same. */
static size_t new_beams(const halo_pattern_info *info, size_t k) {
    return halo_pattern_has_new_index(info, k) ? info->tilts[k].beams : 0;
}

static reflection *between(reflection *all, const halo_tilt *tilt, size_t r, size_t c) {
    return &all[r == c ? 0 : tilt->index[r * tilt->beams + c]];
}

/* Wherever two of g[r], g[c] and their difference are placed, places the third. */
static bool spread(const halo_pattern_info *info, reflection *all) {
    bool grew = false;
    for (size_t k = 0; k < info->count; k++) {
        const halo_tilt *tilt = &info->tilts[k];
        for (size_t n = new_beams(info, k), at = 0; at < n * n; at++) {
            reflection *r = between(all, tilt, at / n, 0), *c = between(all, tilt, at % n, 0),
                       *d = between(all, tilt, at / n, at % n);
            if (d == all || r->placed + c->placed + d->placed != 2)
                continue;
            reflection *third = !d->placed ? d : !c->placed ? c : r;
            for (int i = 0; i < 2; i++)
                third->g[i] = third == r   ? c->g[i] + d->g[i]
                              : third == c ? r->g[i] - d->g[i]
                                           : r->g[i] - c->g[i];
            grew = third->placed = true;
        }
    }
    return grew;
}

/* The commonest difference of two beams is a shortest step of the lattice, and the commonest that
 * is no multiple of it is the other. */
static bool index_on_lattice(const halo_pattern_info *info, reflection *all) {
    for (size_t k = 0; k < info->count; k++)
        for (size_t n = new_beams(info, k), at = 0; at < n * n; at++)
            between(all, &info->tilts[k], at / n, at % n)->uses++;
    all[0] = (reflection){.placed = true};
    for (int axis = 0;; axis++) {
        reflection *step = all;
        for (reflection *r = all; r <= all + info->factors; r++)
            step = !r->placed && r->uses > step->uses ? r : step;
        if (step == all || axis == 2)
            return step == all;
        step->g[axis] = 1;
        step->placed = true;
        while (spread(info, all))
            continue;
    }
}

enum { LINEAR = 2, QUADRATIC = 5 };

/* Least squares for -d = 2 x0 gx + 2 x1 gy + x2 gx^2 + 2 x3 gx gy + x4 gy^2. It finds the first
 * few of x, takes the others as they are, and returns the misfit as a share of d. */
static double fit_diagonal(reflection *all, const halo_tilt *tilt, int unknowns,
                           double x[QUADRATIC]) {
    double normal[QUADRATIC + 1][QUADRATIC + 1] = {0}, size = 0;
    for (size_t r = 0; r < tilt->beams; r++) {
        const double *g = between(all, tilt, r, 0)->g;
        double d = tilt->diagonal[r] - tilt->diagonal[0];
        double row[] = {2 * g[0], 2 * g[1], g[0] * g[0], 2 * g[0] * g[1], g[1] * g[1], -d};
        for (int i = unknowns; i < QUADRATIC; i++)
            row[QUADRATIC] -= x[i] * row[i];
        for (int i = 0; i <= QUADRATIC; i++)
            for (int k = 0; k <= QUADRATIC; k++)
                normal[i][k] += row[i] * row[k];
        size += d * d;
    }
    for (int pivot = 0; pivot < unknowns; pivot++) {
        normal[pivot][pivot] += 1e-12; /* so that what a single row of beams leaves open is 0 */
        for (int i = 0; i <= QUADRATIC; i++) {
            double factor = i == pivot ? 0 : normal[i][pivot] / normal[pivot][pivot];
            for (int k = 0; k <= QUADRATIC; k++)
                normal[i][k] -= factor * normal[pivot][k];
        }
    }
    for (int i = 0; i < unknowns; i++)
        x[i] = normal[i][QUADRATIC] / normal[i][i];
    return size > 0 ? sqrt(fabs(normal[QUADRATIC][QUADRATIC]) / size) : 0;
}

static bool infer(const halo_pattern_info *info, reflection *all, double (*g)[2], double (*K)[2]) {
    if (!index_on_lattice(info, all))
        return false;
    const halo_tilt *fullest = info->tilts;
    while (fullest->beams < info->most_beams)
        fullest++;
    double m[QUADRATIC];
    fit_diagonal(all, fullest, QUADRATIC, m);
    if (!(m[2] > 0))
        return false;
    double a = sqrt(m[2]), bx = m[3] / a, by = sqrt(fmax(m[4] - bx * bx, 0));
    for (size_t j = 1; j <= info->factors; j++) {
        g[j - 1][0] = a * all[j].g[0] + bx * all[j].g[1];
        g[j - 1][1] = by * all[j].g[1];
        memcpy(all[j].g, g[j - 1], sizeof g[j - 1]);
    }
    for (size_t k = 0; k < info->count; k++) {
        double x[QUADRATIC] = {0, 0, 1, 0, 1};
        if (!(fit_diagonal(all, &info->tilts[k], LINEAR, x) < 0.01))
            return false;
        memcpy(K[k], x, sizeof K[k]);
    }
    return true;
}

halo_status halo_pattern_geometry(const halo_pattern *pattern, double (*g)[2], double (*K)[2],
                                  halo_error *err) {
    const halo_pattern_info *info = halo_pattern_about(pattern);
    reflection *all = calloc(info->factors + 1, sizeof *all);
    if (!all)
        return halo_fail_memory(err);
    bool found = infer(info, all, g, K);
    free(all);
    return found ? HALO_OK
                 : halo_fail(err, HALO_EINVAL,
                             "the pattern has no geometry; expected beams on a plane lattice, "
                             "with diagonals of the form -|g|^2 - 2 K.g");
}
