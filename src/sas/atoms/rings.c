/* The Debye sum from a lattice, for many points that lie close: the mean over each sphere of k, by
 * a Gauss rule in the cosine from z and even steps round each ring. A ring lies in one plane, so
 * the lattice is interpolated to that plane once, and each step reads only a square of it. Half of
 * each ring stands for the whole. */
#include "core/threads.h"
#include "core/util.h"
#include "numeric/gauss.h"
#include "sas/atoms/lattice.h"
#include "sas/atoms/series.h"
#include "sas/atoms/window.h"

/* An error in the amplitude counts most where I is at its floor. tests/sas/test_debye.lua has the
 * clouds that set the powers for interpolation, which also brings the errors of other q there. */
static double error_of(const halo_sum *sum) {
    double power = !sum->interpolated ? 0.5 : sum->points->is_signed ? 1 : 0.6;
    return sum->options.tolerance / pow(sum->points->effective, power);
}

/* With weights of one sign, I falls from I(0) at least as a sheet's does, or else stays far from
 * its floor. */
static double error_of_rule(const halo_sum *sum, double q) {
    double fall = sum->points->is_signed ? 1 : pow(1 + q * sum->points->extent, 2);
    return sum->options.tolerance * MIN(fall / sum->points->effective, 0.1);
}

/* The same points, with the axis that they lie closest round as z, which spares the rings steps. */
static halo_cloud stood_up(const halo_cloud *p) {
    halo_cloud turned = *p;
    int z = p->across[0] < MIN(p->across[1], p->across[2]) ? 0
            : p->across[1] < p->across[2]                  ? 1
                                                           : 2;
    for (int a = 0; a < 3; a++) {
        turned.at[a] = p->at[(z + 1 + a) % 3];
        turned.half[a] = p->half[(z + 1 + a) % 3];
        turned.across[a] = p->across[(z + 1 + a) % 3];
    }
    return turned;
}

typedef struct {
    const halo_sum *sum;
    halo_lattice lattice;
    size_t planes, plane_size,
        combined_size; /* a lone kind needs no combining, and so has one plane */
    atomic_size_t taken;
    atomic_bool out_of_memory;
} averaging;

typedef struct {
    double height, radius, weight; /* of each step */
    size_t steps;                  /* round all of it; even */
} ring;

/* Only the cells that the ring's windows reach. */
HALO_INLINE void cut_plane(int width, const averaging *a, const double *values, const ring *r,
                           double *plane) {
    const Lattice *s = &a->lattice.shape;
    long half = width / 2, row = 2 * (long)cells_along(s, 0), first;
    window_values w;
    windows_at(width, 1, s, (double[]){r->height * s->per_step[2]}, w, &first);
    values += (size_t)(first + s->reach[2]) * a->plane_size;
    for (long y = -s->reach[1]; y <= s->reach[1]; y++) {
        double near = (double)MAX(labs(y) - half, 0) / s->per_step[1],
               far = (double)(labs(y) + half) / s->per_step[1];
        double outer = r->radius * r->radius * (1 + 1e-9) - near * near,
               inner = r->radius * r->radius - far * far;
        if (outer < 0)
            continue;
        long start = (y + s->reach[1]) * row + 2 * (long)(sqrt(MAX(inner, 0)) * s->per_step[0]);
        long end = (y + s->reach[1]) * row +
                   MIN(2 * ((long)(sqrt(outer) * s->per_step[0]) + width + 1), row);
        for (long i = end - 4; i > start - 4; i -= 4) {
            halo_four sum = {0};
            for (int z = 0; z < width; z++)
                sum += ((double *)w[0])[z] *
                       *(const halo_four *)(values + (size_t)z * a->plane_size + MAX(i, start));
            *(halo_four *)(plane + MAX(i, start)) = sum;
        }
    }
}

HALO_INLINE void add_ring_with(int width, const averaging *a, const double *values, const ring *r,
                               double *planes, double *products) {
    const Lattice *s = &a->lattice.shape;
    long row = 2 * (long)cells_along(s, 0);
    for (size_t c = 0; c < a->planes; c++)
        cut_plane(width, a, values + c * a->lattice.size, r, planes + c * a->plane_size);
    double step = M_PI / (double)r->steps, x = r->radius * sin(step), y = r->radius * cos(step),
           along = cos(2 * step), aside = sin(2 * step);
    for (size_t k = 0; k < r->steps / 2; k++) {
        window_values w;
        long first[2];
        double f[HALO_MOST_CHANNELS][2], next = x * along + y * aside;
        windows_at(width, 2, s, (double[]){x * s->per_step[0], y * s->per_step[1]}, w, first);
        y = y * along - x * aside;
        x = next;
        const double *corner = planes + (first[1] + s->reach[1]) * row + 2 * first[0] + width;
        for (size_t c = 0, n = 0; c < a->planes; c++, corner += a->plane_size) {
            halo_four sums[MOST_WIDTH / 2] = {0};
            for (int j = 0; j < width; j++)
                for (int i = 0; i < width / 2; i++)
                    sums[i] += ((double *)w[1])[j] * ((const halo_four *)(corner + j * row))[i];
            along_x(width, sums, w, f[c]);
            for (size_t d = 0; d <= c; d++)
                products[n++] += r->weight * (f[c][0] * f[d][0] + f[c][1] * f[d][1]);
        }
    }
}

HALO_FUSED static void add_ring(const averaging *a, const double *values, const ring *r,
                                double *planes, double *products) {
    FOR_WIDTH(a->lattice.shape.width, add_ring_with, a, values, r, planes, products);
}

static size_t ring_count(const halo_sum *sum, double q) {
    return (size_t)(halo_order_for(q * sum->points->extent, error_of_rule(sum, q)) / 4) + 1;
}

static void average_at(const averaging *a, size_t n, double *combined, double *planes) {
    const halo_sum *sum = a->sum;
    const double *factors = sum->factors + n * sum->channels * sum->points->kinds;
    double q = sum->q[n], products[HALO_MOST_CHANNELS * HALO_MOST_CHANNELS] = {0};
    if (a->combined_size)
        halo_lattice_combine(&a->lattice, q, factors, sum->channels, combined);
    for (size_t rings = ring_count(sum, q), k = 0; k < 2 * rings; k++) {
        ring r;
        double angle = halo_legendre_node(2 * rings, k < rings ? k : 2 * rings - 1 - k, &r.weight);
        r.height = (k < rings ? q : -q) * cos(angle);
        r.radius = q * sin(angle);
        r.steps =
            2 *
            (size_t)(halo_order_for(r.radius * sum->points->across[2], error_of_rule(sum, q)) / 2 +
                     1);
        r.weight /= (double)r.steps;
        add_ring(a, a->combined_size ? combined : a->lattice.values, &r, planes, products);
    }
    for (size_t c = 0, k = 0; c < sum->channels; c++)
        for (size_t d = 0; d <= c; d++, k++)
            sum->out[k * sum->count + n] =
                a->combined_size ? products[k] : products[0] * factors[c] * factors[d];
}

static void average(void *user, size_t thread) {
    (void)thread;
    averaging *a = user;
    double *memory = calloc(a->combined_size + a->planes * a->plane_size, sizeof *memory);
    a->out_of_memory |= !memory;
    for (size_t k;
         memory && !halo_is_cancelled(a->sum->options.task) && (k = a->taken++) < a->sum->count;)
        average_at(a, a->sum->count - 1 - k, memory, memory + a->combined_size);
    free(memory);
}

double halo_rings_cost(const halo_sum *sum) {
    halo_lattice l;
    halo_cloud points = stood_up(sum->points);
    double cost = halo_lattice_plan(&l, &points, sum->q_max, error_of(sum), sum->channels),
           planes = points.kinds > 1 ? (double)sum->channels : 1;
    for (size_t n = 0; n < sum->count && isfinite(cost); n++) {
        double steps =
            0.8 * halo_order_for(sum->q[n] * points.across[2], error_of_rule(sum, sum->q[n]));
        cost += (double)ring_count(sum, sum->q[n]) *
                    (1000 + steps * (30 + 0.7 * planes * pow(l.shape.width, 2))) +
                0.3 * (double)((points.kinds - 1) * l.size);
    }
    return cost;
}

halo_status halo_rings_sum(const halo_sum *given, halo_error *err) {
    halo_sum sum = *given;
    halo_cloud points = stood_up(sum.points);
    sum.points = &points;
    averaging a = {.sum = &sum, .planes = points.kinds > 1 ? sum.channels : 1};
    halo_status status =
        halo_lattice_init(&a.lattice, &points, sum.q_max, error_of(&sum), sum.options.task, err);
    if (status == HALO_OK) {
        a.plane_size = a.lattice.size / cells_along(&a.lattice.shape, 2);
        a.combined_size = points.kinds > 1 ? sum.channels * a.lattice.size : 0;
        halo_threads_for(halo_lattice_threads(a.combined_size, sum.count), average, &a, true);
        status = halo_work_status(sum.options.task, a.out_of_memory, err);
    }
    free(a.lattice.values);
    return status;
}
