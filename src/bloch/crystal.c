#include "bloch/crystal.h"

#include <math.h>

#include "bloch/pattern.h"
#include "core/util.h"

static const double REST_ENERGY = 510998.95, HC = 12398.419843320026; /* eV, and eV Ang */

enum { MOST_CELLS = 1 << 24 };

double halo_wavelength(double kV) { return HC / sqrt(1e3 * kV * (1e3 * kV + 2 * REST_ENERGY)); }

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double out[3]) {
    for (int i = 0; i < 3; i++)
        out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

static void combine(const double axes[3][3], const int indices[3], double out[3]) {
    for (int i = 0; i < 3; i++)
        out[i] = indices[0] * axes[0][i] + indices[1] * axes[1][i] + indices[2] * axes[2][i];
}

typedef struct {
    double direct[3][3], reciprocal[3][3], volume;
    int p, q, solved; /* the zone law gives the last index from the other two */
    int reach_p, reach_q;
} lattice;

static halo_status make_lattice(const halo_crystal *crystal, lattice *l, halo_error *err) {
    const double *cell = crystal->cell, degree = M_PI / 180;
    double x = cos(cell[4] * degree), c = cos(cell[5] * degree), s = sin(cell[5] * degree);
    double y = (cos(cell[3] * degree) - x * c) / s, z2 = 1 - x * x - y * y;
    if (!(z2 > 1e-12))
        return halo_fail(err, HALO_EINVAL,
                         "the cell's angles are %g, %g and %g; expected three that span a volume",
                         cell[3], cell[4], cell[5]);
    *l = (lattice){.direct = {{cell[0], 0, 0},
                              {cell[1] * c, cell[1] * s, 0},
                              {cell[2] * x, cell[2] * y, cell[2] * sqrt(z2)}}};
    l->volume = l->direct[0][0] * l->direct[1][1] * l->direct[2][2];
    for (int i = 0; i < 3; i++) {
        cross(l->direct[(i + 1) % 3], l->direct[(i + 2) % 3], l->reciprocal[i]);
        for (int k = 0; k < 3; k++)
            l->reciprocal[i][k] /= l->volume;
        if (crystal->zone[i] != 0)
            l->solved = i;
    }
    l->p = (l->solved + 1) % 3;
    l->q = (l->solved + 2) % 3;
    double p = ceil(crystal->gmax * cell[l->p]), q = ceil(crystal->gmax * cell[l->q]);
    if (!((4 * p + 1) * (4 * q + 1) <= MOST_CELLS))
        return halo_fail(err, HALO_ERANGE, "gmax is %g, which is too large for such a cell",
                         crystal->gmax);
    l->reach_p = (int)p;
    l->reach_q = (int)q;
    return HALO_OK;
}

typedef struct {
    double length; /* |g| / gmax, rounded so that equivalent beams are equal */
    int hkl[3];
} beam;

static int compare_beams(const void *first, const void *second) {
    const beam *a = first, *b = second;
    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    int i = a->hkl[0] != b->hkl[0] ? 0 : a->hkl[1] != b->hkl[1] ? 1 : 2;
    return b->hkl[i] - a->hkl[i];
}

static halo_status find_beams(const halo_crystal *crystal, const lattice *l, beam *beams,
                              size_t *count, halo_error *err) {
    const int *zone = crystal->zone;
    for (int p = -l->reach_p; p <= l->reach_p; p++) {
        for (int q = -l->reach_q; q <= l->reach_q; q++) {
            int sum = p * zone[l->p] + q * zone[l->q];
            beam b;
            double g[3];
            b.hkl[l->p] = p;
            b.hkl[l->q] = q;
            b.hkl[l->solved] = -sum / zone[l->solved];
            combine(l->reciprocal, b.hkl, g);
            b.length = round(1e12 * sqrt(dot(g, g)) / crystal->gmax) / 1e12;
            if (sum % zone[l->solved] != 0 || !(b.length <= 1))
                continue;
            if (*count == HALO_MOST_BEAMS)
                return halo_fail(err, HALO_ERANGE,
                                 "gmax is %g, which gives more beams than the limit of %d",
                                 crystal->gmax, HALO_MOST_BEAMS);
            beams[(*count)++] = b;
        }
    }
    if (*count < 2)
        return halo_fail(err, HALO_EINVAL,
                         "gmax is %g, within which the zone has no reflection; expected more",
                         crystal->gmax);
    qsort(beams, *count, sizeof *beams, compare_beams);
    return HALO_OK;
}

/* Column 0 comes first, so that beam r is reflection r. */
static halo_status number_reflections(const lattice *l, const beam *beams, halo_zone *z,
                                      halo_error *err) {
    size_t n = z->beams, capacity = 0, width = 4 * (size_t)l->reach_q + 1;
    uint32_t *seen = calloc((4 * (size_t)l->reach_p + 1) * width, sizeof *seen); /* number + 1 */
    z->index = malloc(n * n * sizeof *z->index);
    halo_status status = seen && z->index ? HALO_OK : halo_fail_memory(err);
    for (size_t c = 0; c < n && status == HALO_OK; c++) {
        status = GROW(z->hkl, capacity, z->reflections + n, err);
        for (size_t r = 0; r < n && status == HALO_OK; r++) {
            int *hkl = z->hkl[z->reflections];
            for (int i = 0; i < 3; i++)
                hkl[i] = beams[r].hkl[i] - beams[c].hkl[i];
            int row = hkl[l->p] + 2 * l->reach_p, column = hkl[l->q] + 2 * l->reach_q;
            uint32_t *cell = &seen[(size_t)row * width + (size_t)column];
            if (*cell == 0)
                *cell = (uint32_t)++z->reflections;
            z->index[r * n + c] = *cell - 1;
        }
    }
    free(seen);
    return status;
}

static void project(const halo_crystal *crystal, const lattice *l, halo_zone *z) {
    const int *x = crystal->x;
    double ex[3], ey[3], ez[3], g[3];
    combine(l->direct, crystal->zone, ez);
    combine(l->reciprocal, x[0] || x[1] || x[2] ? x : z->hkl[1], ex);
    cross(ez, ex, ey);
    for (size_t j = 0; j < z->reflections; j++) {
        combine(l->reciprocal, z->hkl[j], g);
        z->g[j][0] = dot(g, ex) / sqrt(dot(ex, ex));
        z->g[j][1] = dot(g, ey) / sqrt(dot(ey, ey));
    }
}

/* What an atom that vibrates by itself scatters out of the beams: the integral over the plane of
 * f(p) f(s - p) (exp(-B s^2) - exp(-B p^2 - B (s - p)^2)), which is closed for Gaussians. */
static double diffuse(const halo_site *atom, double s2) {
    double sum = 0, B = atom->B;
    for (int i = 0; i < HALO_MOST_GAUSSIANS && atom->b[i] > 0; i++) {
        for (int k = 0; k < HALO_MOST_GAUSSIANS && atom->b[k] > 0; k++) {
            double p = atom->b[i], q = atom->b[k], wide = p + q + 2 * B;
            sum += atom->a[i] * atom->a[k] *
                   (exp(-(B + p * q / (p + q)) * s2) / (p + q) -
                    exp(-(p + B) * (q + B) / wide * s2) / wide);
        }
    }
    return M_PI * sum;
}

static double gaussians(const halo_site *atom, double s2) {
    double f = 0;
    for (int i = 0; i < HALO_MOST_GAUSSIANS && atom->b[i] > 0; i++)
        f += atom->a[i] * exp(-atom->b[i] * s2);
    return f;
}

/* Gaussians fall too fast, so from there on f is Mott and Bethe's k (Z - fx) / s^2, with the X-ray
 * factor fx of a screened nucleus that meets them. Against Lobato and Van Dyck's factors up to
 * s = 12, the worst element is off by 8 % with this joint, and by 31 % with one at s = 2. */
static const double JOINT = 1.7 * 1.7, MOTT_BETHE = 0.023934; /* s^2 in 1/Ang^2, and k in 1/Ang */

static double elastic(const halo_site *atom, double s2) {
    if (atom->Z == 0 || s2 <= JOINT)
        return gaussians(atom, s2);
    return 1 / (1 / gaussians(atom, JOINT) + (s2 - JOINT) / (MOTT_BETHE * atom->Z));
}

/* What diffuse lacks at s = 0: the scattering beyond the joint, by midpoints in 1 / p^2. Those
 * angles are so wide that at another s it changes only by the Debye-Waller factor. */
static double diffuse_beyond(const halo_site *atom) {
    enum { NODES = 64 };
    double sum = 0;
    for (int k = 0; k < NODES; k++) {
        double p2 = JOINT * NODES / (k + 0.5), f = elastic(atom, p2), counted = gaussians(atom, p2);
        sum -= (f * f - counted * counted) * expm1(-2 * atom->B * p2) * p2 * p2;
    }
    return M_PI * sum / (JOINT * NODES);
}

static void add_atom(const halo_crystal *crystal, const halo_site *atom, double volume,
                     halo_zone *z) {
    double gamma = 1 + 1e3 * crystal->kV / REST_ENERGY;
    double weight = atom->occupancy * gamma / (M_PI * volume);
    double beyond = crystal->thermal ? diffuse_beyond(atom) : 0;
    for (size_t j = 0; j < z->reflections; j++) {
        const int *hkl = z->hkl[j];
        double s2 = (z->g[j][0] * z->g[j][0] + z->g[j][1] * z->g[j][1]) / 4;
        double damping = exp(-atom->B * s2), f = elastic(atom, s2) * damping;
        double lost = crystal->absorption * f;
        if (crystal->thermal) /* by the optical theorem */
            lost +=
                2 * gamma * halo_wavelength(crystal->kV) * (diffuse(atom, s2) + beyond * damping);
        double phase = -2 * M_PI * dot(atom->position, (double[]){hkl[0], hkl[1], hkl[2]});
        z->u[j][0] += weight * (f * cos(phase) - lost * sin(phase));
        z->u[j][1] += weight * (f * sin(phase) + lost * cos(phase));
    }
}

halo_status halo_zone_new(const halo_crystal *crystal, const halo_task *task, halo_zone **out,
                          halo_error *err) {
    lattice l;
    halo_zone *z = *out = calloc(1, sizeof *z);
    if (!z)
        return halo_fail_memory(err);
    TRY(make_lattice(crystal, &l, err));
    beam *beams = malloc(HALO_MOST_BEAMS * sizeof *beams);
    halo_status status =
        beams ? find_beams(crystal, &l, beams, &z->beams, err) : halo_fail_memory(err);
    if (status == HALO_OK)
        status = number_reflections(&l, beams, z, err);
    free(beams);
    TRY(status);
    z->g = calloc(z->reflections, sizeof *z->g);
    z->u = calloc(z->reflections, sizeof *z->u);
    if (!z->g || !z->u)
        return halo_fail_memory(err);
    project(crystal, &l, z);
    size_t stretch = ceil_div(100000, z->reflections);
    for (size_t n = 0; n < crystal->atom_count; n++) {
        if ((n + 1) % stretch == 0)
            TRY(halo_task_step(task, (double)n, (double)crystal->atom_count, err));
        add_atom(crystal, &crystal->atoms[n], l.volume, z);
    }
    for (size_t j = 0; j < z->reflections; j++)
        if (fabs(z->u[j][1]) < 1e-15) /* rounding, which would hide that u is real */
            z->u[j][1] = 0;
    return HALO_OK;
}

void halo_zone_free(halo_zone *zone) {
    if (!zone)
        return;
    free(zone->hkl);
    free(zone->g);
    free(zone->u);
    free(zone->index);
    free(zone);
}

void halo_zone_diagonal(const halo_zone *zone, double wavelength, const double tilt[2],
                        double *diagonal) {
    double x = sin(tilt[0] / 1e3) / wavelength, y = sin(tilt[1] / 1e3) / wavelength;
    for (size_t r = 0; r < zone->beams; r++) {
        const double *g = zone->g[r];
        diagonal[r] = 0 - g[0] * (g[0] + 2 * x) - g[1] * (g[1] + 2 * y);
    }
}

/* By inversion, or for a large mean from a normal number with the right skew. */
static double poisson(double mean, unsigned short stream[3]) {
    double share = erand48(stream), count = 0, p = exp(-mean);
    if (mean > 500) {
        double z = sqrt(-2 * log(1 - share)) * cos(2 * M_PI * erand48(stream));
        return round(mean + sqrt(mean) * z + (z * z - 1) / 6);
    }
    while (share > p && p > 0) {
        share -= p;
        p *= mean / ++count;
    }
    return count;
}

void halo_count_electrons(double *intensities, size_t count, double electrons, uint64_t seed) {
    seed = (seed + 1) * UINT64_C(0x9E3779B97F4A7C15); /* so that close seeds are unlike */
    unsigned short stream[3] = {(uint16_t)(seed >> 16), (uint16_t)(seed >> 32),
                                (uint16_t)(seed >> 48)};
    for (size_t i = 0; i < count; i++)
        intensities[i] = poisson(electrons * intensities[i], stream) / electrons;
}
