#include "sas/atoms/mixture.h"

#include <math.h>
#include <string.h>

#include "core/threads.h"
#include "core/util.h"
#include "numeric/panel.h"
#include "numeric/product.h"
#include "sas/atoms/readout.h"

/* A curve has some tens of independent values, so no more members than this can have an amount. */
enum { MOST_ACTIVE = 128, MOST_TRIED = 1 << 20 };

struct halo_mixer {
    halo_readout readout;
    size_t count, channels;
    bool neutron;
    double *products;      /* [molecule][product][node], for a volume fraction of 1 */
    double *curves, *rows; /* of the chosen ones: at the nodes, and read out */
    double *basis;         /* MOST_ACTIVE rows */
};

typedef struct {
    halo_mixer *mix;
    halo_molecule *const *molecules;
    size_t first;
    atomic_int status;
    halo_error why;
} tabulating;

static size_t products_size(const halo_mixer *mix) {
    return halo_product_count(mix->channels) * mix->readout.series.count;
}

static void tabulate(void *user, size_t k) {
    tabulating *t = user;
    halo_molecule own = *t->molecules[t->first + k]; /* a device belongs to one thread */
    size_t size = products_size(t->mix);
    double *products = t->mix->products + (t->first + k) * size;
    halo_error why;
    int none = HALO_OK;
    own.options.on_host = true;
    halo_status status =
        halo_molecule_products(&own, &t->mix->readout.series, NULL, products, &why);
    if (status != HALO_OK && atomic_compare_exchange_strong(&t->status, &none, (int)status))
        t->why = why;
    for (size_t i = 0; i < size; i++)
        products[i] *= 1e-4 / own.volume;
}

halo_status halo_mixer_new(halo_molecule *const *molecules, size_t count, const halo_data *data,
                           const halo_task *task, halo_mixer **out, halo_error *err) {
    halo_mixer *mix = *out = calloc(1, sizeof *mix);
    if (!mix)
        return halo_fail_memory(err);
    *mix = (halo_mixer){
        .count = count, .channels = molecules[0]->channels, .neutron = molecules[0]->neutron};
    double extent = 0, effective = 1;
    for (size_t k = 0; k < count; k++) {
        extent = MAX(extent, halo_molecule_extent(molecules[k]));
        effective = MAX(effective, molecules[k]->points.effective);
    }
    TRY(halo_readout_init(&mix->readout, data, extent, molecules[0]->options.tolerance / effective,
                          task, err));
    size_t nodes = mix->readout.series.count, row = mix->readout.count + 1;
    if (!(mix->products = calloc(count * (products_size(mix) + nodes + row) + MOST_ACTIVE * row,
                                 sizeof(double))))
        return halo_fail_memory(err);
    mix->curves = mix->products + count * products_size(mix);
    mix->rows = mix->curves + count * nodes;
    mix->basis = mix->rows + count * row;
    tabulating t = {.mix = mix, .molecules = molecules};
    for (size_t run = 16 * halo_threads_count(); t.first < count; t.first += run) {
        halo_threads_for(MIN(run, count - t.first), tabulate, &t, true);
        if (t.status != HALO_OK)
            return halo_fail(err, (halo_status)t.status, "%s", t.why.message);
        TRY(halo_task_step(task, (double)MIN(t.first + run, count), (double)count, err));
    }
    return HALO_OK;
}

void halo_mixer_free(halo_mixer *mix) {
    if (!mix)
        return;
    free(mix->readout.matrix);
    free(mix->products);
    free(mix);
}

size_t halo_mixer_points(const halo_mixer *mix) { return mix->readout.count; }

size_t halo_mixer_count(const halo_mixer *mix) { return mix->count; }

static void read_out(halo_mixer *mix, const double *parameters, const size_t *chosen,
                     size_t count) {
    double multiples[HALO_MOST_CHANNELS];
    size_t nodes = mix->readout.series.count;
    halo_molecule_multiples(mix->neutron, parameters, multiples);
    for (size_t k = 0; k < count; k++)
        halo_products_add_up(mix->products + (chosen ? chosen[k] : k) * products_size(mix),
                             mix->channels, nodes, multiples, 1, mix->curves + k * nodes);
    halo_readout_apply(&mix->readout, mix->curves, count, mix->rows);
}

/* By Gram and Schmidt, twice over, since the curves of conformers are nearly parallel. False if the
 * last adds nothing. */
static bool least_squares(const halo_mixer *mix, const size_t *active, size_t count, double *x) {
    size_t n = mix->readout.count;
    double r[MOST_ACTIVE][MOST_ACTIVE];
    for (size_t j = 0; j < count; j++) {
        double *v = memcpy(mix->basis + j * n, mix->rows + active[j] * (n + 1), n * sizeof *v),
               before = halo_dot(v, v, n);
        memset(r[j], 0, sizeof r[j]);
        for (size_t turn = 0; turn < 2 * j; turn++) {
            const double *u = mix->basis + turn % j * n;
            double along = halo_dot(u, v, n);
            r[j][turn % j] += along;
            for (size_t i = 0; i < n; i++)
                v[i] -= along * u[i];
        }
        if (!((r[j][j] = sqrt(halo_dot(v, v, n))) > 1e-10 * sqrt(before)))
            return false;
        for (size_t i = 0; i < n; i++)
            v[i] /= r[j][j];
        x[j] = halo_dot(v, mix->readout.measured, n);
    }
    for (size_t j = count; j-- > 0;) {
        x[j] /= r[j][j];
        for (size_t k = 0; k < j; k++)
            x[k] -= r[j][k] * x[j];
    }
    return true;
}

/* Takes in the last of the active ones, and drops any that then reach 0. Returns how many are left,
 * or 0 if it cannot join. */
static size_t admit(const halo_mixer *mix, size_t *active, size_t count, double *amounts) {
    for (bool is_first = true;; is_first = false) {
        double x[MOST_ACTIVE], step = 1;
        size_t kept = 0, blocking = count;
        if (!least_squares(mix, active, count, x) || (is_first && !(x[count - 1] > 0)))
            return 0;
        for (size_t j = 0; j < count; j++) {
            double now = amounts[active[j]];
            if (x[j] <= 0 && now / (now - x[j]) <= step)
                step = now / (now - x[j]), blocking = j;
        }
        for (size_t j = 0; j < count; j++) {
            double *amount = &amounts[active[j]];
            *amount = j == blocking ? 0 : MAX(*amount + step * (x[j] - *amount), 0);
            active[kept] = active[j];
            kept += *amount > 0;
        }
        if (kept == count || kept == 0)
            return kept;
        count = kept;
    }
}

/* Lawson and Hanson, Solving Least Squares Problems, chapter 23. */
double halo_mixer_solve(halo_mixer *mix, const double *parameters, const size_t *chosen,
                        size_t count, double *amounts, double *residuals) {
    size_t n = mix->readout.count, active[MOST_ACTIVE] = {0}, used = 0;
    double flat = 0;
    read_out(mix, parameters, chosen, count);
    memset(amounts, 0, count * sizeof *amounts);
    for (size_t turn = 0;; turn++) {
        flat = mix->readout.measured[n];
        for (size_t i = 0; i < n; i++)
            residuals[i] = -mix->readout.measured[i];
        for (size_t j = 0; j < used; j++) {
            const double *row = mix->rows + active[j] * (n + 1);
            flat -= amounts[active[j]] * row[n];
            for (size_t i = 0; i < n; i++)
                residuals[i] += amounts[active[j]] * row[i];
        }
        size_t best = count;
        double steepest = 1e-9;
        for (size_t k = 0; k < count; k++) {
            const double *row = mix->rows + k * (n + 1);
            double slope =
                amounts[k] > 0 ? 0 : -halo_dot(row, residuals, n) / sqrt(halo_dot(row, row, n));
            if (slope > steepest)
                steepest = slope, best = k;
        }
        if (best == count || used == MOST_ACTIVE || turn == (size_t)20 * MOST_ACTIVE)
            break;
        active[used] = best;
        if (!(used = admit(mix, active, used + 1, amounts)))
            break;
    }
    return flat * mix->readout.unit;
}

typedef struct {
    size_t count;
    double *gram, *along, whole;
} normal_equations;

/* By Cholesky. It is infinite unless each has an amount. */
static double chi2_of(const normal_equations *e, const halo_subset *s) {
    double l[HALO_MOST_STATES][HALO_MOST_STATES], y[HALO_MOST_STATES], chi2 = e->whole;
    for (size_t j = 0; j < s->count; j++) {
        const double *gram = e->gram + s->members[j] * e->count;
        for (size_t k = 0; k <= j; k++) {
            double sum = gram[s->members[k]] - halo_dot(l[j], l[k], k);
            if (k == j && !(sum > 1e-13 * gram[s->members[j]]))
                return INFINITY;
            l[j][k] = k == j ? sqrt(sum) : sum / l[k][k];
        }
        y[j] = (e->along[s->members[j]] - halo_dot(l[j], y, j)) / l[j][j];
        chi2 -= y[j] * y[j];
    }
    for (size_t j = s->count; j-- > 0;) {
        if (!((y[j] /= l[j][j]) > 0))
            return INFINITY;
        for (size_t k = 0; k < j; k++)
            y[k] -= l[j][k] * y[j];
    }
    return chi2;
}

static int by_chi2(const void *first, const void *second) {
    const halo_subset *a = first, *b = second;
    return a->chi2 != b->chi2 ? (a->chi2 > b->chi2) - (a->chi2 < b->chi2)
                              : memcmp(a->members, b->members, sizeof a->members);
}

/* Sorts them, and keeps at most so many that differ. */
static size_t keep_best(halo_subset *list, size_t count, size_t most) {
    size_t kept = 0;
    qsort(list, count, sizeof *list, by_chi2);
    for (size_t k = 0; k < count && kept < most; k++)
        if (kept == 0 || by_chi2(&list[k], &list[kept - 1]) != 0)
            list[kept++] = list[k];
    return kept;
}

/* Every subset of the beam with one more member; the best so many of those. grown has room for
 * twice as many. */
static size_t grow(const normal_equations *e, const halo_subset *beam, size_t width,
                   halo_subset *grown, size_t most) {
    size_t count = 0;
    double bar = NAN; /* what a subset must beat, once there are enough */
    for (const halo_subset *s = beam; s < beam + width; s++)
        for (size_t k = 0, place = 0; k < e->count; k++) {
            if (place < s->count && s->members[place] == k) {
                place++;
                continue;
            }
            halo_subset *more = &grown[count];
            *more = *s;
            memmove(more->members + place + 1, more->members + place,
                    (more->count++ - place) * sizeof *more->members);
            more->members[place] = k;
            more->chi2 = chi2_of(e, more);
            count += !(more->chi2 >= bar);
            if (count == 2 * most && (count = keep_best(grown, count, most)) == most)
                bar = grown[most - 1].chi2;
        }
    return keep_best(grown, count, most);
}

static halo_status search(const normal_equations *e, size_t states, const halo_task *task,
                          halo_subset *memory, size_t most, halo_subset *out, size_t *count,
                          halo_error *err) {
    halo_subset *beam = memory, *grown = beam + most, *best = grown + 2 * most;
    size_t width = 1, found = 0;
    for (size_t size = 1; size <= MIN(states, e->count); size++) {
        width = grow(e, beam, width, grown, size == states ? *count : most);
        memcpy(beam, grown, width * sizeof *beam);
        for (size_t k = 0; k < MIN(width, *count) && isfinite(beam[k].chi2); k++)
            best[found++] = beam[k];
        TRY(halo_work_status(task, false, err));
    }
    *count = keep_best(best, found, *count);
    memcpy(out, best, *count * sizeof *out);
    return HALO_OK;
}

halo_status halo_mixer_subsets(halo_mixer *mix, const double *parameters, size_t states,
                               const halo_task *task, halo_subset *out, size_t *count,
                               halo_error *err) {
    size_t n = mix->readout.count, k = mix->count,
           most = MAX(MAX(MOST_TRIED / MAX(k, 32), k), *count);
    normal_equations e = {k, calloc((k + 1 + n) * k, sizeof(double)), NULL,
                          halo_dot(mix->readout.measured, mix->readout.measured, n)};
    halo_subset *memory = calloc(3 * most + states * *count, sizeof *memory);
    halo_status status = e.gram && memory ? HALO_OK : halo_fail_memory(err);
    if (status == HALO_OK) {
        e.along = e.gram + k * k;
        double *columns = e.along + k;
        read_out(mix, parameters, NULL, k);
        for (size_t j = 0; j < k; j++) {
            e.along[j] = halo_dot(mix->rows + j * (n + 1), mix->readout.measured, n);
            for (size_t i = 0; i < n; i++)
                columns[i * k + j] = mix->rows[j * (n + 1) + i];
        }
        halo_multiply((halo_product){k, n, k, mix->rows, n + 1, columns, k, e.gram, k, false});
        status = search(&e, states, task, memory, most, out, count, err);
    }
    free(e.gram);
    free(memory);
    return status;
}
