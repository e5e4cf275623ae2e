/* A molecule as a member of a model: a tabulated curve, whose evaluations touch no atom. */
#include "core/util.h"
#include "numeric/wide.h"
#include "sas/atoms/molecule.h"

/* Of q times the extent. A table has half as many nodes. */
static const double MOST_PHASE = 2e4;

typedef struct halo_table {
    struct halo_table *next;
    halo_series series;
    double *products, *means,
        *scratch; /* each by node; the means are of each channel's amplitude */
    double memory[];
} table;

void halo_tables_free(table *tables) {
    for (table *next; tables; tables = next) {
        next = tables->next;
        free(tables);
    }
}

/* About the middle of the volume. */
HALO_FUSED static void find_means(const halo_molecule *m, table *t) {
    const halo_cloud *p = &m->points;
    size_t count = t->series.count;
    double factors[HALO_MOST_CHANNELS * HALO_MOST_KINDS], *restrict sums = t->scratch;
    for (size_t kind = 0; kind < p->kinds; kind++) {
        for (size_t n = 0; n < count; n++)
            sums[n] = 0;
        for (size_t i = p->first[kind]; i < p->first[kind + 1]; i++) {
            double r = sqrt(halo_distance_squared((double[]){p->at[0][i], p->at[1][i], p->at[2][i]},
                                                  m->middle));
            for (size_t n = 0; n < count; n++)
                sums[n] += p->weight[i] * halo_sinc(t->series.q[n] * r);
        }
        for (size_t n = 0; n < count; n++) {
            halo_molecule_factors(m, t->series.q[n], NULL, factors);
            for (size_t c = 0; c < m->channels; c++)
                t->means[c * count + n] += factors[c * p->kinds + kind] * sums[n];
        }
    }
}

/* Its range is a rung of a fixed ladder, so that no value depends on earlier calls. */
static halo_status table_for(halo_molecule *m, double q_max, table **out, halo_error *err) {
    double extent = halo_molecule_extent(m),
           rung = exp2(ceil(4 * log2(MAX(q_max, 4 / extent)) - 1e-9) / 4);
    for (*out = m->tables; *out; *out = (*out)->next)
        if ((*out)->series.q_max == rung)
            return HALO_OK;
    if (!(q_max * extent <= MOST_PHASE))
        return halo_fail(err, HALO_ERANGE,
                         "a structure of %.0f Ang is asked for q = %.3g; expected at most %.3g",
                         m->points.extent, q_max, MOST_PHASE / extent);
    halo_series series = halo_series_of(rung, extent, m->options.tolerance / m->points.effective);
    size_t n = series.count, products = halo_product_count(m->channels);
    table *t = calloc(1, sizeof *t + (3 + products + m->channels) * n * sizeof(double));
    if (!t)
        return halo_fail_memory(err);
    halo_series_place(&series, t->memory);
    *t = (table){m->tables, series, t->memory + 3 * n, NULL, t->memory + 2 * n};
    halo_status status = halo_molecule_products(m, &series, NULL, t->products, err);
    if (status == HALO_OK)
        *out = m->tables = t;
    else
        free(t);
    return status;
}

static halo_status curve(void *user, const double *p, const halo_samples *samples,
                         halo_error *err) {
    halo_molecule *m = user;
    table *t;
    double q_max = 0, multiples[HALO_MOST_CHANNELS];
    for (size_t i = 0; i < samples->count; i++)
        q_max = MAX(q_max, samples->q[i]);
    TRY(table_for(m, q_max, &t, err));
    size_t count = t->series.count;
    halo_molecule_multiples(m->neutron, p, multiples);
    halo_products_add_up(t->products, m->channels, count, multiples, 1e-4, t->scratch);
    halo_series_read(&t->series, t->scratch, samples->q, samples->count, samples->square);
    if (!samples->mean)
        return HALO_OK;
    if (!t->means) {
        t->means = t->products + halo_product_count(m->channels) * count;
        find_means(m, t);
    }
    for (size_t n = 0; n < count; n++) {
        t->scratch[n] = 0;
        for (size_t c = 0; c < m->channels; c++)
            t->scratch[n] += 1e-2 * multiples[c] * t->means[c * count + n];
    }
    halo_series_read(&t->series, t->scratch, samples->q, samples->count, samples->mean);
    return HALO_OK;
}

static halo_status survey(void *user, const double *p, unsigned radius_mode, halo_particle *out,
                          halo_error *err) {
    (void)p, (void)err;
    const halo_molecule *m = user;
    *out = (halo_particle){m->volume, m->volume, radius_mode ? cbrt(m->volume * 3 / (4 * M_PI)) : 0,
                           halo_molecule_extent(m)};
    return HALO_OK;
}

static void release(void *user) { halo_molecule_release(user); }

halo_hosted halo_molecule_member(halo_molecule *m) {
    m->references++;
    return (halo_hosted){survey, curve, release, m};
}
