#include "sas/atoms/molecule.h"

#include <string.h>

#include "core/util.h"
#include "numeric/wide.h"

enum { ATOMS, DISPLACED, LAYER, FIXED_H, LABILE_H };

/* Å: a bond to hydrogen, and the thickness of the layer, which is also the width of its beads. */
static const double BOND = 1.04, THICKNESS = 3;
/* The lengths of H and D, in 1e-6 Å, and the SLDs of H2O and D2O. */
static const double OF_H = -37.39, OF_D = 66.71, LIGHT = -0.56, HEAVY = 6.37;

static halo_status kind_of(halo_molecule *m, const halo_group *g, const halo_scatterer *elements,
                           size_t *kinds, size_t *out, halo_error *err) {
    for (*out = 0; *out < *kinds; ++*out) {
        const halo_group *known = &m->kinds[*out].group;
        if (known->element == g->element && known->hydrogens == g->hydrogens &&
            known->labile == g->labile && known->volume == g->volume)
            return HALO_OK;
    }
    if (*kinds == HALO_MOST_KINDS)
        return halo_fail(err, HALO_ERANGE,
                         "there are over %d kinds of atom, by element and hydrogens",
                         HALO_MOST_KINDS);
    m->kinds[(*kinds)++] = (halo_atom_kind){*g, g->element ? elements[g->element - halo_elements]
                                                           : (halo_scatterer){0}};
    if (g->element && isnan(m->kinds[*out].own.constant))
        return halo_fail(err, HALO_EINVAL, "%s has no known scattering length for %s",
                         g->element->symbol, m->neutron ? "neutrons" : "X-rays");
    return HALO_OK;
}

/* The list has the beads in its second half, and gets the groups and then those beads that are
 * exposed. */
static halo_status list_points(halo_molecule *m, const halo_chemistry *c,
                               const halo_scatterer *elements, halo_weighted_point *list,
                               halo_error *err) {
    size_t count = 0, kinds = 0;
    for (size_t i = 0; i < c->count; i++) {
        const halo_group *g = &c->groups[i];
        if (!g->element)
            continue;
        list[count] = (halo_weighted_point){
            {c->atoms[i].at[0], c->atoms[i].at[1], c->atoms[i].at[2]}, g->weight, 0};
        TRY(kind_of(m, g, elements, &kinds, &list[count++].kind, err));
        m->atoms += !halo_is_hydrogen(g->element);
        m->electrons += g->weight * (double)(MAX(g->element - halo_elements, 1) + g->hydrogens);
        m->volume += g->weight * g->volume;
        for (int a = 0; a < 3; a++)
            m->middle[a] += g->weight * g->volume * c->atoms[i].at[a];
    }
    if (m->atoms == 0)
        return halo_fail(err, HALO_EINVAL,
                         "no atom is left but hydrogen, water or what the options leave out");
    for (halo_weighted_point *bead = list + c->count; bead < list + 2 * c->count; bead++) {
        if (bead->weight == 0)
            continue;
        TRY(kind_of(m, &(halo_group){0}, elements, &kinds, &bead->kind, err));
        bead->weight /= THICKNESS * THICKNESS; /* to be of the size of the others */
        list[count++] = *bead;
    }
    TRY(halo_cloud_init(&m->points, list, count, err));
    for (int a = 0; a < 3; a++)
        m->middle[a] = m->middle[a] / m->volume - m->points.centre[a];
    return HALO_OK;
}

halo_status halo_molecule_new(const halo_atom *atoms, size_t count, bool bare,
                              const halo_molecule_options *options, halo_molecule **out,
                              halo_error *err) {
    halo_molecule *m = calloc(1, sizeof *m);
    halo_weighted_point *list = calloc(2 * count, sizeof *list);
    halo_chemistry c = {.atoms = atoms,
                        .count = count,
                        .hetero = options->hetero,
                        .waters = options->waters,
                        .bare = bare};
    halo_status status = m && list ? halo_chemistry_find(&c, err) : halo_fail_memory(err);
    if (status == HALO_OK)
        status = halo_layer_beads(&c, list + count, options->sum.task, err);
    if (status == HALO_OK) {
        *m = (halo_molecule){.hydrogen = options->elements[1],
                             .neutron = options->neutron,
                             .channels = options->neutron ? 5 : 3,
                             .found = c.found,
                             .options = {.tolerance = options->sum.tolerance,
                                         .on_host = options->sum.on_host,
                                         .method = options->sum.method,
                                         .task = &m->task},
                             .task.cancel = options->sum.task->cancel,
                             .references = 1};
        status = list_points(m, &c, options->elements, list, err);
    }
    free(list);
    free(c.groups);
    halo_neighbours_free(&c.near);
    if (status == HALO_OK)
        *out = m;
    else
        free(m);
    return status;
}

void halo_molecule_release(halo_molecule *m) {
    if (!m || --m->references > 0)
        return;
    halo_tables_free(m->tables);
    halo_device_release(m->options.device);
    free(m->points.at[0]);
    free(m);
}

/* Two beads blur a distance by a Gaussian of 4.2 Å. */
double halo_molecule_extent(const halo_molecule *m) { return m->points.extent + 8 * THICKNESS; }

void halo_molecule_multiples(bool neutron, const double *p, double out[HALO_MOST_CHANNELS]) {
    double solvent = neutron ? LIGHT + (HEAVY - LIGHT) * p[2] : p[2];
    out[ATOMS] = 1;
    out[DISPLACED] = -p[0] * solvent;
    out[LAYER] = p[1] * solvent;
    out[FIXED_H] = neutron ? OF_H + (OF_D - OF_H) * p[4] : 0;
    out[LABILE_H] = neutron ? OF_H + (OF_D - OF_H) * p[2] * p[3] : 0;
}

static double length_at(const halo_scatterer *s, double q) {
    double sum = s->constant;
    for (size_t k = 0; k < COUNT_OF(s->a) && s->a[0] != 0; k++)
        sum += s->a[k] * exp(-s->b[k] * q * q / (16 * M_PI * M_PI));
    return sum;
}

void halo_molecule_factors(const halo_molecule *m, double q, const double *multiples, double *out) {
    double hydrogen = length_at(&m->hydrogen, q), bond = halo_sinc(q * BOND);
    for (size_t k = 0; k < m->points.kinds; k++) {
        const halo_group *g = &m->kinds[k].group;
        double f[HALO_MOST_CHANNELS] = {
            length_at(&m->kinds[k].own, q),
            g->volume * exp(-q * q * cbrt(g->volume * g->volume) / (4 * M_PI)),
            g->element ? 0 : pow(THICKNESS, 3) * exp(-q * q * THICKNESS * THICKNESS / 2)};
        bool is_exchanged = m->neutron && g->element == halo_elements + 1;
        if (m->neutron)
            f[g->labile ? LABILE_H : FIXED_H] = is_exchanged + g->hydrogens * bond;
        f[ATOMS] = is_exchanged ? 0 : f[ATOMS] + (m->neutron ? 0 : g->hydrogens * bond * hydrogen);
        out[k] = 0;
        for (size_t c = 0; c < m->channels; c++)
            out[multiples ? k : c * m->points.kinds + k] =
                multiples ? out[k] + multiples[c] * f[c] : f[c];
    }
}

halo_status halo_molecule_products(const halo_molecule *m, const halo_series *series,
                                   const double *multiples, double *out, halo_error *err) {
    size_t channels = multiples ? 1 : m->channels, each = channels * m->points.kinds;
    double *factors = calloc(series->count, each * sizeof *factors);
    if (!factors)
        return halo_fail_memory(err);
    for (size_t n = 0; n < series->count; n++)
        halo_molecule_factors(m, series->q[n], multiples, factors + n * each);
    halo_status status = halo_sum_run((halo_sum){&m->points, m->options, series->q, series->count,
                                                 channels, factors, true, out, 0},
                                      err);
    free(factors);
    return status;
}
