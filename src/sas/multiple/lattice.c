/* Multiple scattering of an anisotropic pattern, by a Fourier transform each way on a square
 * lattice. Each level doubles its side, which makes it both finer and wider.
 *
 * A point is read off as a Gaussian mean of its neighbours, from a lattice that has been sharpened
 * by the same Gaussian beforehand, as in a non-uniform FFT. */
#include <math.h>

#include "core/util.h"
#include "numeric/fourier.h"
#include "sas/multiple/plane.h"

enum { LEAST_SIDE = 128, MOST_SIDE = 4096, STRETCH = 1 << 18, MOST_TAPS = 32 };

typedef struct {
    size_t side;    /* 0 if it would be too large */
    double step;    /* in 1/Å */
    double q_limit; /* the plane's, or else one that grows with the level */
    /* Complex. Along each axis the first half of the side has q >= 0, and the second q < 0. */
    double complex *values;
    double variance; /* of the Gaussian, in steps */
    int taps;
} lattice;

/* A step of pi/extent would do for the convolution, but reading between the nodes needs less. */
static lattice lattice_of(const halo_plane *p, const halo_sampling *s) {
    double growth = exp2(s->level / (p->q_limit > 0 ? 4.0 : 2.0));
    double digits = log(100 / p->fineness.tolerance);
    double span = 4 * (p->q_limit > 0 ? fmax(p->q_limit, p->q_max) : 1.5 * p->q_max);
    double first = fmax(exp2(ceil(log2(span * 1.2 * p->extent / M_PI))), LEAST_SIDE);
    double side = ldexp(first, (int)s->level);
    return (lattice){.side = fmax(side, 2 * first) <= MOST_SIDE ? (size_t)side : 0,
                     .step = span * growth / side,
                     .q_limit = p->q_limit > 0 ? p->q_limit : span * growth / 4,
                     .values = (double complex *)s->values,
                     .variance = digits / (M_PI * M_PI),
                     .taps = 2 * (int)ceil(M_SQRT2 * digits / M_PI)};
}

static double signed_index(const lattice *l, size_t i) {
    return i < l->side / 2 ? (double)i : (double)i - (double)l->side;
}

/* The points that one call of the engine computes. Each adds its share of I to a node. */
typedef struct {
    double qx[STRETCH], qy[STRETCH], share[STRETCH], values[STRETCH];
    size_t node[STRETCH], count;
} stretch;

static void add_point(stretch *points, double qx, double qy, double share, size_t node) {
    points->qx[points->count] = qx;
    points->qy[points->count] = qy;
    points->share[points->count] = share;
    points->node[points->count++] = node;
}

static halo_status sample_stretch(const halo_plane *p, const lattice *l, stretch *points,
                                  halo_sampling *s, halo_error *err) {
    halo_list fields[GRID_FIELDS] = {
        [GRID_QX] = {points->qx, points->count}, [GRID_QY] = {points->qy, points->count}};
    halo_grid *grid;
    TRY(halo_grid_new(fields, &grid, err));
    halo_status status = halo_plane_evaluate(p, grid, l->q_limit, points->values, err);
    halo_grid_free(grid);
    TRY(status);
    for (size_t n = 0; n < points->count; n++) {
        double mass = points->share[n] * points->values[n] * l->step * l->step;
        l->values[points->node[n]] += mass;
        s->total += mass;
        s->squares += mass * points->values[n];
    }
    points->count = 0;
    return HALO_OK;
}

/* At 0 a magnetic pattern depends on the direction, up to cos 4 phi, which the other nodes of a
 * square lattice sum to this and not to 0. The centre takes four directions that make up for it. */
#define LATTICE_SUM 1.59642264983

static void add_centre(const lattice *l, stretch *points) {
    double near = fmax(1e-5 * l->step, 2e-8); /* below 1e-8 such a pattern is 0 */
    for (int k = 0; k < 4; k++)
        add_point(points, near * cos(k * M_PI_4), near * sin(k * M_PI_4),
                  (1 + (k % 2 ? LATTICE_SUM : -LATTICE_SUM)) / 4, 0);
}

static halo_status sample_disc(const halo_plane *p, const lattice *l, stretch *points,
                               halo_sampling *s, halo_error *err) {
    double rim = HALO_FADE_END * l->q_limit;
    points->count = 0;
    add_centre(l, points);
    for (size_t y = 0; y < l->side; y++) {
        for (size_t x = y == 0; x < l->side; x++) {
            double qx = signed_index(l, x) * l->step, qy = signed_index(l, y) * l->step;
            if (qx * qx + qy * qy > rim * rim)
                continue;
            if (points->count == STRETCH)
                TRY(sample_stretch(p, l, points, s, err));
            add_point(points, qx, qy, 1, y * l->side + x);
        }
    }
    return sample_stretch(p, l, points, s, err);
}

halo_status halo_lattice_sample(const halo_plane *p, halo_sampling *s, halo_error *err) {
    lattice l = lattice_of(p, s);
    if (l.side == 0)
        return HALO_ERANGE;
    l.values = calloc(l.side * l.side, sizeof *l.values);
    s->values = (double *)l.values;
    stretch *points = malloc(sizeof *points);
    halo_status status =
        l.values && points ? sample_disc(p, &l, points, s, err) : halo_fail_memory(err);
    free(points);
    return status;
}

/* The inverse is the forward transform of the conjugate, since the result is real. */
static halo_status convolve(const halo_plane *p, const lattice *l, double total, halo_error *err) {
    double sharpen[MOST_SIDE] = {0}, side = (double)l->side;
    for (size_t i = 0; i < l->side; i++)
        sharpen[i] = exp(2 * l->variance * pow(M_PI * signed_index(l, i) / side, 2)) /
                     (side * l->step * sqrt(2 * M_PI * l->variance));
    TRY(halo_fourier_square(l->values, l->side, err));
    for (size_t y = 0; y < l->side; y++) {
        double complex *row = l->values + y * l->side;
        TRY(halo_task_step(p->options.task, 0, 1, err));
        for (size_t x = 0; x < l->side; x++)
            row[x] = total * sharpen[y] * sharpen[x] * halo_plane_series(p, conj(row[x]) / total);
    }
    return halo_fourier_square(l->values, l->side, err);
}

/* The Gaussian's weights along one axis, and the first of their nodes, which wraps round. */
static size_t find_taps(const lattice *l, double q, double *weights) {
    double first = floor(q / l->step) + 1 - l->taps / 2.0, away = first - q / l->step;
    double ratio = exp(-(away + 0.5) / l->variance), bend = exp(-1 / l->variance);
    weights[0] = exp(-away * away / (2 * l->variance));
    for (int k = 1; k < l->taps; k++) {
        weights[k] = weights[k - 1] * ratio;
        ratio *= bend;
    }
    return (size_t)(first + (double)l->side);
}

static double read_off(const void *user, double qx, double qy) {
    const lattice *l = user;
    double across[MOST_TAPS] = {0}, down[MOST_TAPS] = {0}, columns[MOST_TAPS] = {0};
    size_t x = find_taps(l, qx, across), y = find_taps(l, qy, down), wrap = l->side - 1;
    for (size_t j = 0; j < (size_t)l->taps; j++) {
        const double complex *row = l->values + ((y + j) & wrap) * l->side;
        for (size_t k = 0; k < (size_t)l->taps; k++)
            columns[k] += down[j] * creal(row[(x + k) & wrap]);
    }
    return halo_dot(across, columns, (size_t)l->taps);
}

halo_status halo_lattice_convolve(const halo_plane *p, halo_sampling *s, double *added,
                                  halo_error *err) {
    lattice l = lattice_of(p, s);
    TRY(convolve(p, &l, s->total, err));
    return halo_plane_measure(p, read_off, &l, added, err);
}
