/* The Debye sum by pairs, for few points, wide angles or sparse shapes.
 *
 * A pair adds its weight times 1, d, d^2 and d^3 to the bin of its distance, d being its offset
 * from the middle. That is all that a cubic needs, and within a bin sinc(q r) is one, to (q
 * step)^4/3072. */
#include <string.h>

#include "cl/program.h"
#include "core/threads.h"
#include "core/util.h"
#include "kernels/atoms/layout.h"
#include "numeric/product.h"
#include "numeric/wide.h"
#include "sas/atoms/sum.h"

enum { SHARES = 32, LEAST_SHARE = 1 << 17, RUN = 256, BINS = 64, COLUMNS = 24 };

static const double MOST_BYTES = 2e9;

/* The pairs of some points of kind a with those of kind b, which is no later. */
typedef struct {
    size_t a, b, from, to;
} share;

typedef struct {
    const halo_sum *sum;
    double step;
    size_t bins;  /* 0 where pairs are fewer, and are taken one by one */
    size_t count; /* of the shares */
    share *shares;
    halo_four *moments; /* [share][bin] */
    double *curves;     /* [share][q] */
    bool *used;         /* by bin */
} counting;

static double pair_count(const halo_cloud *p) {
    return (double)p->count * ((double)p->count - 1) / 2;
}

/* The errors of a crystal's equal distances add up, but sinc has fallen by q r at most of them. */
static counting plan(const halo_sum *sum) {
    const halo_cloud *p = sum->points;
    double coherent = MAX(p->effective * MIN(0.2, 1.5 / (sum->q_max * p->radius)), 1);
    double step = pow(3072 * sum->options.tolerance / coherent, 0.25) / sum->q_max,
           bins = p->extent / step + 2;
    return (counting){sum, step, 4 * bins < pair_count(p) ? (size_t)bins : 0,
                      .count = halo_product_count(p->kinds) + SHARES};
}

double halo_pairs_cost(const halo_sum *sum, bool on_device) {
    counting c = plan(sum);
    double pairs = pair_count(sum->points), cells = (double)c.bins * (double)c.count,
           points = (double)sum->count;
    bool is_too_coarse = sum->points->effective * sum->points->effective >
                         1e13 * sum->options.tolerance * (double)sum->points->count;
    if (cells * sizeof(halo_four) > MOST_BYTES || (on_device && (c.bins == 0 || is_too_coarse)))
        return INFINITY;
    if (c.bins == 0)
        return pairs * (10 + 2 * points);
    double reading = (8 * (double)c.bins + 0.4 * cells) * points + 20 * cells;
    return reading + (on_device ? 0.1 * pairs + 1e6 * (double)(c.count - SHARES) : 1.5 * pairs);
}

static size_t last_partner(const halo_cloud *p, const share *s, size_t i) {
    return s->a == s->b ? i : p->first[s->b + 1];
}

/* They depend only on the points, so that no digit depends on the number of threads. */
static void divide(counting *c, double most_pairs) {
    const halo_cloud *p = c->sum->points;
    c->count = 0;
    for (size_t a = 0; a < p->kinds; a++)
        for (size_t b = 0; b <= a; b++)
            for (size_t i = p->first[a]; i < p->first[a + 1];) {
                share *s = &c->shares[c->count++];
                *s = (share){a, b, i, i};
                for (double pairs = 0; i < p->first[a + 1] && pairs < most_pairs; s->to = ++i)
                    pairs += (double)(last_partner(p, s, i) - p->first[b]);
            }
}

HALO_INLINE double distance(const halo_cloud *p, size_t i, size_t j) {
    double x = p->at[0][j] - p->at[0][i], y = p->at[1][j] - p->at[1][i],
           z = p->at[2][j] - p->at[2][i];
    return sqrt(x * x + y * y + z * z);
}

HALO_INLINE void count_run(const counting *c, size_t i, size_t first, size_t length,
                           halo_four *moments) {
    const halo_cloud *p = c->sum->points;
    _Alignas(64) double terms[RUN][4];
    int bins[RUN];
    double per_step = 1 / c->step;
    for (size_t j = 0; j < length; j++) {
        double r = distance(p, i, first + j) * per_step, w = p->weight[i] * p->weight[first + j];
        bins[j] = (int)r;
        double d = r - bins[j] - 0.5;
        terms[j][0] = w;
        terms[j][1] = w * d;
        terms[j][2] = w * d * d;
        terms[j][3] = w * d * d * d;
    }
    _Pragma("GCC unroll 4") for (size_t j = 0; j < length; j++) moments[bins[j]] +=
        *(halo_four *)terms[j];
}

HALO_FUSED static void count_share(void *user, size_t k) {
    const counting *c = user;
    const halo_sum *sum = c->sum;
    const halo_cloud *p = sum->points;
    const share *s = &c->shares[k];
    double *curve = c->curves + k * sum->count;
    for (size_t i = s->from; i < s->to && !halo_is_cancelled(sum->options.task); i++)
        for (size_t j = p->first[s->b], end = last_partner(p, s, i); j < end;
             j += c->bins ? RUN : 1) {
            if (c->bins) {
                count_run(c, i, j, MIN(RUN, end - j), c->moments + k * c->bins);
                continue;
            }
            double r = distance(p, i, j), w = p->weight[i] * p->weight[j];
            for (size_t n = 0; n < sum->count; n++)
                curve[n] += w * halo_sinc(sum->q[n] * r);
        }
}

/* Each bin's cubic goes through the Chebyshev points -far, -near, near and far. */
HALO_FUSED static void read_columns(void *user, size_t strip) {
    static const double near = 0.19134171618254489, far = 0.46193976625564337,
                        apart = 1 / (far * far - near * near);
    const counting *c = user;
    size_t start = strip * COLUMNS, width = MIN(COLUMNS, c->sum->count - start);
    double cubics[BINS][4][COLUMNS], q[COLUMNS] = {0};
    for (size_t n = 0; n < width; n++)
        q[n] = c->sum->q[start + n] * c->step;
    for (size_t first = 0; first < c->bins && !halo_is_cancelled(c->sum->options.task);
         first += BINS) {
        size_t length = MIN(BINS, c->bins - first);
        if (!memchr(c->used + first, true, length))
            continue;
        memset(cubics, 0, sizeof cubics);
        for (size_t b = 0; b < length; b++) {
            double r = (double)(first + b) + 0.5;
            if (!c->used[first + b])
                continue;
            for (size_t n = 0; n < COLUMNS; n++) {
                double a = halo_sinc(q[n] * (r - far)), below = halo_sinc(q[n] * (r - near));
                double above = halo_sinc(q[n] * (r + near)), z = halo_sinc(q[n] * (r + far));
                double even = (above + below) / 2, odd = (above - below) / (2 * near);
                cubics[b][2][n] = ((z + a) / 2 - even) * apart;
                cubics[b][3][n] = ((z - a) / (2 * far) - odd) * apart;
                cubics[b][0][n] = even - cubics[b][2][n] * near * near;
                cubics[b][1][n] = odd - cubics[b][3][n] * near * near;
            }
        }
        halo_multiply((halo_product){c->count, 4 * length, width, (double *)(c->moments + first),
                                     4 * c->bins, **cubics, COLUMNS, c->curves + start,
                                     c->sum->count, true});
    }
}

enum { POINTS, COPIES, TOTALS, STORAGES };

/* Rows take turns at copies of the histogram, as many as fit a GPU's second cache. */
static halo_status launch_shares(const counting *c, halo_device *dev, halo_storage **on,
                                 halo_error *err) {
    const halo_cloud *p = c->sum->points;
    size_t bytes = c->bins * sizeof(halo_four),
           copies = MIN(MAX((24 << 20) / MAX(bytes, 1), 1), 256);
    halo_source source = {"#include \"halo/atoms/pairs.cl\"\n", "the Debye sum", HALO_F64, false,
                          1};
    halo_program *program;
    halo_kernel *count, *drain;
    TRY(halo_program_shared(dev, &source, c->sum->options.task, &program, err));
    TRY(halo_program_kernel(program, "count_pairs", &count, err));
    TRY(halo_program_kernel(program, "drain", &drain, err));
    size_t group = halo_kernel_group(count, halo_kernel_group(drain, PAIR_GROUP));
    TRY(halo_storage_new(dev, 4 * p->count * sizeof(double), &on[POINTS], err));
    TRY(halo_storage_new(dev, copies * bytes, &on[COPIES], err));
    TRY(halo_storage_new(dev, bytes, &on[TOTALS], err));
    TRY(halo_storage_write(on[POINTS], 0, p->at[0], 4 * p->count * sizeof(double), true, err));
    TRY(halo_storage_fill(on[COPIES], 0, copies * bytes, &(double){0}, sizeof(double), err));
    Counting n = {1 / c->step,
                  p->heaviest > 0 ? p->heaviest : 1,
                  (int)p->count,
                  4 * (int)c->bins,
                  (int)copies,
                  0,
                  0,
                  0};
    for (const share *s = c->shares; s < c->shares + c->count; s++) {
        n.first = (int)p->first[s->b];
        n.end = (int)p->first[s->b + 1];
        size_t columns = MAX((size_t)(n.end - n.first), 1),
               rows = copies * (PAIRS_OF_A_COPY / columns);
        TRY(halo_storage_fill(on[TOTALS], 0, bytes, &(double){0}, sizeof(double), err));
        for (size_t row = s->from, launches = 1; row < s->to; row += rows, launches++) {
            halo_range range = {
                .global = {MIN(rows, s->to - row) * group, ceil_div(columns, PAIR_RUN), 1},
                .group = {group, 1, 1}};
            n.row = (int)row;
            TRY(halo_kernel_launch(
                count, &range,
                (halo_arg[]){ARG_VALUE(n), ARG_STORAGE(on[POINTS]), ARG_STORAGE(on[COPIES])}, 3,
                err));
            TRY(halo_kernel_launch(
                drain, &(halo_range){.global = {4 * c->bins, 1, 1}, .group = {group, 1, 1}},
                (halo_arg[]){ARG_VALUE(n), ARG_STORAGE(on[COPIES]), ARG_STORAGE(on[TOTALS])}, 3,
                err));
            TRY(launches % 4 ? HALO_OK : halo_device_finish(dev, err));
            TRY(halo_work_status(c->sum->options.task, false, err));
        }
        TRY(halo_storage_read(on[TOTALS], 0, c->moments + (size_t)(s - c->shares) * c->bins, bytes,
                              err));
    }
    return HALO_OK;
}

/* Adds the curve of two kinds to every product of channels. */
static void distribute(const halo_sum *sum, size_t a, size_t b, const double *curve,
                       double constant) {
    size_t kinds = sum->points->kinds;
    for (size_t n = 0; n < sum->count; n++) {
        const double *f = sum->factors + n * sum->channels * kinds;
        double *out = sum->out + n;
        for (size_t c = 0; c < sum->channels; c++)
            for (size_t d = 0; d <= c; d++, out += sum->count)
                *out += (curve ? curve[n] : constant) *
                        (f[c * kinds + a] * f[d * kinds + b] + f[c * kinds + b] * f[d * kinds + a]);
    }
}

static halo_status count_and_read(counting *c, halo_device *dev, halo_error *err) {
    const halo_sum *sum = c->sum;
    const halo_cloud *p = sum->points;
    halo_storage *on[STORAGES] = {0};
    halo_status status = dev ? launch_shares(c, dev, on, err) : HALO_OK;
    for (size_t k = 0; k < STORAGES; k++)
        halo_storage_release(on[k]);
    TRY(status);
    if (!dev)
        halo_threads_for(c->count, count_share, c, pair_count(p) > LEAST_SHARE);
    for (size_t k = 0; k < c->count; k++)
        for (size_t b = 0; b < c->bins; b++) {
            const halo_four *m = &c->moments[k * c->bins + b];
            c->used[b] |= (*m)[0] != 0 || (*m)[1] != 0 || (*m)[2] != 0 || (*m)[3] != 0;
        }
    halo_threads_for(ceil_div(sum->count, COLUMNS), read_columns, c, false);
    memset(sum->out, 0, halo_product_count(sum->channels) * sum->count * sizeof *sum->out);
    for (size_t k = 0; k < c->count; k++)
        distribute(sum, c->shares[k].a, c->shares[k].b, c->curves + k * sum->count, 0);
    for (size_t a = 0; a < p->kinds; a++) {
        double squares = 0;
        for (size_t i = p->first[a]; i < p->first[a + 1]; i++)
            squares += p->weight[i] * p->weight[i];
        distribute(sum, a, a, NULL, squares / 2);
    }
    return halo_work_status(sum->options.task, false, err);
}

halo_status halo_pairs_sum(const halo_sum *sum, halo_device *dev, halo_error *err) {
    counting c = plan(sum);
    if (!(c.shares = calloc(c.count, sizeof *c.shares)))
        return halo_fail_memory(err);
    divide(&c,
           dev ? INFINITY
               : MAX(pair_count(sum->points) / SHARES + 1, MAX(LEAST_SHARE, 64 * (double)c.bins)));
    size_t bytes = (c.count * c.bins + 1) * sizeof(halo_four);
    c.moments = aligned_alloc(sizeof(halo_four), bytes);
    c.curves = calloc(c.count * sum->count + 1, sizeof *c.curves);
    c.used = calloc(c.bins + 1, sizeof *c.used);
    if (c.moments)
        memset(c.moments, 0, bytes);
    halo_status status =
        c.moments && c.curves && c.used ? count_and_read(&c, dev, err) : halo_fail_memory(err);
    free(c.shares);
    free(c.moments);
    free(c.curves);
    free(c.used);
    return status;
}
