#include "sas/atoms/lattice.h"

#include <string.h>

#include "core/threads.h"
#include "core/util.h"
#include "numeric/product.h"
#include "sas/atoms/window.h"

static const double MOST_BYTES = 4e9;

/* Each cell of a window but one gains a digit. */
static int width_for(double error) {
    return 2 * (int)fmin(fmax(ceil((log10(1 / error) + 1) / 2), 3), 99);
}

/* At 0.75 the first alias would lie on the rim of the main lobe, and be 2.5 times as large. */
static double sharpness(int width) { return 0.733 * M_PI * width; }

/* I0(beta sqrt(1 - z^2)) exp(-beta). */
static double window(int width, double z) {
    double beta = sharpness(width), x = beta * beta * (1 - z * z) / 4, term = exp(-beta),
           sum = term;
    for (int j = 1; term > 1e-17 * sum; j++)
        sum += term *= x / (j * j);
    return sum;
}

/* What the window multiplies a wave by, whose phase advances so much from cell to cell. */
static double gain(int width, double phase) {
    double beta = sharpness(width), xi = phase * width / 2, root = sqrt(beta * beta - xi * xi);
    return width * exp(root - beta) / (2 * root);
}

/* Newton's form through Chebyshev points, multiplied out. */
static void fit_window(Lattice *shape) {
    int width = shape->width;
    for (int cell = 0; cell < width; cell++) {
        double t[MOST_WIDTH + 1], c[MOST_WIDTH + 1];
        for (int j = 0; j <= width; j++) {
            t[j] = cos(M_PI * (j + 0.5) / (width + 1)) / 2;
            c[j] = window(width, (2 * (cell + 0.5 - t[j]) - width) / width);
        }
        for (int order = 1; order <= width; order++)
            for (int j = width; j >= order; j--)
                c[j] = (c[j] - c[j - 1]) / (t[j] - t[j - order]);
        for (int j = width - 1; j >= 0; j--)
            for (int power = j; power < width; power++)
                c[power] -= t[j] * c[power + 1];
        for (int power = 0; power <= width; power++)
            shape->window[power][cell] = c[power];
    }
}

typedef struct {
    halo_lattice *lattice;
    const halo_task *task;
    double per_cell[3]; /* of the grid */
    size_t side[3];     /* likewise; the middle cell is at 0 */
    size_t rows[3];     /* of waves along each axis */
    double *waves[3];
    size_t grid_size, middle_size; /* of one thread's two scratch areas */
    atomic_size_t taken;
    atomic_bool out_of_memory;
} transform;

static transform plan(halo_lattice *lattice, const halo_cloud *points, double q_max, double error) {
    *lattice = (halo_lattice){.shape.width = width_for(error), .points = points, .size = 2};
    Lattice *shape = &lattice->shape;
    transform t = {.lattice = lattice};
    int half_width = shape->width / 2;
    for (int a = 0; a < 3; a++) {
        shape->per_step[a] = 2 * MAX(points->half[a], 1e-3 / q_max) / M_PI;
        shape->reach[a] = (int)fmin(ceil(q_max * shape->per_step[a]), 1e4) + half_width;
        t.per_cell[a] = 2 * shape->reach[a] / shape->per_step[a] / M_PI;
        t.side[a] = 2 * ((size_t)(points->half[a] * t.per_cell[a]) + 1 + (size_t)half_width) + 1;
        t.rows[a] = 2 * (a ? (size_t)shape->reach[a] + 1 : cells_along(shape, 0));
        lattice->size *= cells_along(shape, a);
    }
    t.grid_size =
        MAX(t.side[0] * t.side[1] * t.side[2] + 4, t.side[2] * cells_along(shape, 1) * t.rows[0]);
    t.middle_size =
        MAX(t.side[2] * t.side[1] + t.rows[1], t.rows[2] * cells_along(shape, 1)) * t.rows[0];
    return t;
}

/* Along x they are columns, for every k of the lattice. Along y and z they are rows, a cosine and a
 * sine for each k from 0. */
static void fill_waves(const transform *t, int axis) {
    const Lattice *shape = &t->lattice->shape;
    size_t side = t->side[axis], rows = t->rows[axis], middle = side / 2;
    int first = axis ? 0 : -shape->width / 2;
    for (size_t row = 0; row < rows; row += 2) {
        double phase = (first + (double)row / 2) / shape->per_step[axis] / t->per_cell[axis],
               scale = 1 / gain(shape->width, phase);
        for (size_t i = 0; i < side; i++) {
            double *to = t->waves[axis] + (axis ? row * side + i : i * rows + row),
                   angle = phase * ((double)i - (double)middle);
            to[0] = scale * cos(angle);
            to[axis ? side : 1] = scale * sin(angle);
        }
    }
}

/* Some planes of one kind's grid. Threads take a few each, and so add the points in the same order.
 */
typedef struct {
    const transform *t;
    size_t kind, planes;
    double *grid;
} spreading;

HALO_INLINE void spread_with(int width, const spreading *s, long low, long high) {
    const transform *t = s->t;
    const halo_cloud *p = t->lattice->points;
    const Lattice *shape = &t->lattice->shape;
    long nx = (long)t->side[0], ny = (long)t->side[1],
         middle[] = {nx / 2, ny / 2, (long)t->side[2] / 2};
    for (size_t i = p->first[s->kind]; i < p->first[s->kind + 1]; i++) {
        double place[3], weight = p->weight[i],
                         z = p->at[2][i] * t->per_cell[2] + (double)middle[2];
        if (2 * z + width < (double)(2 * low) || 2 * z - width > (double)(2 * high) ||
            halo_is_cancelled(t->task))
            continue;
        for (int a = 0; a < 3; a++) {
            place[a] = p->at[a][i] * t->per_cell[a];
            weight /= gain(width, p->at[a][i] / shape->per_step[a]);
        }
        window_values w;
        long first[3];
        windows_at(width, 3, shape, place, w, first);
        long bottom = first[2] + middle[2];
        for (long plane = MAX(bottom, low); plane < MIN(bottom + width, high); plane++) {
            double *row = s->grid + (plane * ny + first[1] + middle[1]) * nx + first[0] + middle[0];
            halo_four along[MOST_WIDTH / 4];
            for (int x = 0; x < (width + 3) / 4; x++)
                along[x] = weight * ((double *)w[2])[plane - bottom] * w[0][x];
            for (int y = 0; y < width; y++, row += nx)
                for (int x = 0; x < (width + 3) / 4; x++)
                    ((halo_four *)row)[x] += ((double *)w[1])[y] * along[x];
        }
    }
}

HALO_FUSED static void spread(void *user, size_t k) {
    const spreading *s = user;
    size_t low = k * s->planes, high = MIN(low + s->planes, s->t->side[2]),
           plane = s->t->side[0] * s->t->side[1];
    memset(s->grid + low * plane, 0, (high - low) * plane * sizeof *s->grid);
    FOR_WIDTH(s->t->lattice->shape.width, spread_with, s, (long)low, (long)high);
}

/* Transforms rows of complex values along y or z: at +k and -k it is the cosine's part +- i the
 * sine's. */
HALO_FUSED static void transform_rows(const transform *t, int axis, const double *in, size_t length,
                                      double *parts, double *out) {
    size_t reach = (size_t)t->lattice->shape.reach[axis];
    halo_multiply((halo_product){t->rows[axis], t->side[axis], length, t->waves[axis],
                                 t->side[axis], in, length, parts, length, false});
    for (size_t k = 0; k <= reach; k++) {
        const double *c = parts + 2 * k * length, *s = c + length;
        for (int sign = -1; sign <= 1; sign += 2) {
            double *to = out + (sign > 0 ? reach + k : reach - k) * length;
            for (size_t i = 0; i < length; i += 2) {
                to[i] = c[i] - sign * s[i + 1];
                to[i + 1] = c[i + 1] + sign * s[i];
            }
        }
    }
}

static void transform_kinds(void *user, size_t thread) {
    (void)thread;
    transform *t = user;
    halo_lattice *l = t->lattice;
    size_t row = t->rows[0], plane = cells_along(&l->shape, 1) * row,
           lines = t->side[2] * t->side[1];
    double *grid = calloc(t->grid_size + t->middle_size, sizeof *grid),
           *middle = grid + t->grid_size;
    t->out_of_memory |= !grid;
    for (size_t kind;
         grid && !halo_is_cancelled(t->task) && (kind = t->taken++) < l->points->kinds;) {
        size_t slabs = l->points->kinds > 1
                           ? 1
                           : MAX(MIN(halo_threads_count(), t->side[2] / 8), t->grid_size >> 18);
        spreading s = {t, kind, ceil_div(t->side[2], MAX(slabs, 1)), grid};
        halo_threads_for(ceil_div(t->side[2], MAX(s.planes, 1)), spread, &s, true);
        halo_multiply((halo_product){lines, t->side[0], row, grid, t->side[0], t->waves[0], row,
                                     middle, row, false});
        for (size_t z = 0; z < t->side[2]; z++)
            transform_rows(t, 1, middle + z * t->side[1] * row, row, middle + lines * row,
                           grid + z * plane);
        transform_rows(t, 2, grid, plane, middle, l->values + kind * l->size);
    }
    free(grid);
}

static double bytes_of(const transform *t, size_t channels) {
    double kinds = (double)t->lattice->points->kinds;
    return 8 * ((kinds + (double)channels) * (double)t->lattice->size +
                (double)(t->grid_size + t->middle_size));
}

size_t halo_lattice_threads(size_t doubles, size_t tasks) {
    return MIN(MIN(halo_threads_count(), tasks), 1 + (size_t)(MOST_BYTES / 16) / (doubles + 1));
}

double halo_lattice_plan(halo_lattice *out, const halo_cloud *points, double q_max, double error,
                         size_t channels) {
    transform t = plan(out, points, q_max, error);
    if (out->shape.width > MOST_WIDTH || bytes_of(&t, channels) > MOST_BYTES)
        return INFINITY;
    size_t products =
        t.side[2] * t.rows[0] *
        (t.side[1] * (t.side[0] + t.rows[1]) + t.rows[2] * cells_along(&out->shape, 1));
    return 3e5 + (double)points->count * (80 + 0.2 * pow(out->shape.width, 3)) +
           0.08 * (double)(points->kinds * products);
}

halo_status halo_lattice_init(halo_lattice *out, const halo_cloud *points, double q_max,
                              double error, const halo_task *task, halo_error *err) {
    transform t = plan(out, points, q_max, error);
    if (out->shape.width > MOST_WIDTH || bytes_of(&t, 1) > MOST_BYTES)
        return halo_fail(
            err, HALO_ERANGE,
            "a particle that spans %.3g is too large for q = %.3g; expected a lower qmax",
            points->extent, q_max);
    t.task = task;
    fit_window(&out->shape);
    bool failed = !(out->values = malloc(points->kinds * out->size * sizeof *out->values));
    for (int a = 0; a < 3; a++)
        if ((t.waves[a] = malloc(t.rows[a] * t.side[a] * sizeof(double))))
            fill_waves(&t, a);
        else
            failed = true;
    if (!failed)
        halo_threads_for(halo_lattice_threads(t.grid_size + t.middle_size, points->kinds),
                         transform_kinds, &t, true);
    for (int a = 0; a < 3; a++)
        free(t.waves[a]);
    return halo_work_status(task, failed || t.out_of_memory, err);
}

HALO_FUSED static void combine_run(const halo_lattice *l, size_t start, size_t length,
                                   const double *factors, size_t channels, double *restrict out) {
    for (size_t c = 0; c < channels; c++, out += l->size) {
        memset(out + start, 0, length * sizeof *out);
        for (size_t kind = 0; kind < l->points->kinds; kind++) {
            double factor = *factors++;
            const double *from = l->values + kind * l->size + start;
            for (size_t i = 0, end = factor != 0 ? length : 0; i < end; i++)
                out[start + i] += factor * from[i];
        }
    }
}

void halo_lattice_combine(const halo_lattice *lattice, double q, const double *factors,
                          size_t channels, double *out) {
    const Lattice *s = &lattice->shape;
    int half = s->width / 2;
    size_t row = 2 * cells_along(s, 0);
    for (int z = -s->reach[2]; z <= s->reach[2]; z++) {
        double height = MAX(abs(z) - half, 0) / s->per_step[2],
               left = q * q * (1 + 1e-9) - height * height;
        if (left < 0)
            continue;
        int rows = MIN((int)(sqrt(left) * s->per_step[1]) + half, s->reach[1]);
        size_t first = (size_t)(z + s->reach[2]) * cells_along(s, 1) + (size_t)(s->reach[1] - rows);
        for (size_t done = 0, length = (2 * (size_t)rows + 1) * row; done < length; done += 256)
            combine_run(lattice, first * row + done, MIN(256, length - done), factors, channels,
                        out);
    }
}

HALO_INLINE void read_with(int width, const Lattice *s, const double *values, const double k[3],
                           double out[2]) {
    double sign = k[0] < 0 ? -1 : 1, place[3];
    for (int a = 0; a < 3; a++)
        place[a] = sign * k[a] * s->per_step[a];
    window_values w;
    long first[3], row = 2 * (long)cells_along(s, 0), plane = row * (long)cells_along(s, 1);
    windows_at(width, 3, s, place, w, first);
    const double *corner = values + (first[2] + s->reach[2]) * plane +
                           (first[1] + s->reach[1]) * row + 2 * first[0] + width;
    halo_four sums[MOST_WIDTH / 2] = {0};
    for (int z = 0; z < width; z++)
        for (int y = 0; y < width; y++)
            for (int x = 0; x < width / 2; x++)
                sums[x] += ((double *)w[2])[z] * ((double *)w[1])[y] *
                           ((const halo_four *)(corner + z * plane + y * row))[x];
    along_x(width, sums, w, out);
    out[1] *= sign;
}

HALO_FUSED static void read_any(const Lattice *shape, const double *values, const double k[3],
                                double out[2]) {
    FOR_WIDTH(shape->width, read_with, shape, values, k, out);
}

void halo_lattice_read(const halo_lattice *lattice, const double *channel, const double k[3],
                       double out[2]) {
    read_any(&lattice->shape, channel, k, out);
}
