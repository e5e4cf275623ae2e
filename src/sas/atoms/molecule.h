/* A structure in a solvent. docs/atoms.md defines its amplitude, which is linear in a few channels:
 * the atoms, the solvent that they displace, the hydration layer, and for neutrons the fixed and
 * the labile hydrogen. So the products of those channels, tabulated once, give the curve at any
 * parameters. */
#pragma once

#include "sas/atoms/chemistry.h"
#include "sas/atoms/series.h"
#include "sas/model/hosted.h"

/* In 1e-6 Å: the constant, and the sum of a exp(-b s^2) for s = q/4 pi. The constant is NaN if none
 * is known. */
typedef struct halo_scatterer {
    double constant, a[5], b[5];
} halo_scatterer;

typedef struct halo_molecule_options {
    bool neutron, hetero, waters;
    const halo_scatterer *elements; /* in the order of halo_elements */
    halo_sum_options sum;           /* but for its device, which the caller may give the molecule */
} halo_molecule_options;

typedef struct halo_atom_kind {
    halo_group group; /* a bead of the layer has no element */
    halo_scatterer own;
} halo_atom_kind;

typedef struct halo_molecule {
    halo_cloud points;
    halo_atom_kind kinds[HALO_MOST_KINDS];
    halo_scatterer hydrogen;
    bool neutron;
    size_t channels, atoms;              /* but for hydrogen */
    double electrons, volume, middle[3]; /* that of the volume, from the centre of the points */
    halo_findings found;
    halo_sum_options options;
    halo_task task;
    struct halo_table *tables;
    size_t references;
} halo_molecule;

/* On success the caller owns *out. */
halo_status halo_molecule_new(const halo_atom *atoms, size_t count, bool bare,
                              const halo_molecule_options *options, halo_molecule **out,
                              halo_error *err);
void halo_molecule_release(halo_molecule *m); /* accepts NULL */

/* The highest frequency in its curve, in Å. */
double halo_molecule_extent(const halo_molecule *m);

/* The multiple of each channel. The parameters are volume_scale, hydration, and sld_solvent; or for
 * neutrons, in place of the last, d2o, exchange and deuteration. */
void halo_molecule_multiples(bool neutron, const double *p, double out[HALO_MOST_CHANNELS]);

/* At q: for each channel, or for their sum with those multiples, the factor of each kind. */
void halo_molecule_factors(const halo_molecule *m, double q, const double *multiples, double *out);

/* At a series' nodes: the products of the channels, or with multiples the one of their sum. In
 * (1e-6 Å)^2. */
halo_status halo_molecule_products(const halo_molecule *m, const halo_series *series,
                                   const double *multiples, double *out, halo_error *err);

/* member.c: as a member of a model, which holds a reference. */
halo_hosted halo_molecule_member(halo_molecule *m);
void halo_tables_free(struct halo_table *tables);
