/* From the atoms of a file to groups, each an atom with its hydrogens, and to the beads of its
 * hydration layer. */
#pragma once

#include "io/structure/structure.h"
#include "sas/atoms/neighbours.h"
#include "sas/atoms/sum.h"

typedef struct halo_group {
    const halo_element *element; /* NULL if the atom is left out */
    int hydrogens;
    bool labile; /* those are, or it is such a hydrogen itself */
    bool aromatic, water;
    double weight; /* under 1 where copies of an atom coincide */
    double volume; /* Å³ */
} halo_group;

/* A few names, with commas between; and how many there were. */
typedef struct halo_names {
    char text[160];
    size_t count;
} halo_names;

typedef struct halo_findings {
    halo_names residues, elements; /* that are unknown */
    halo_names gaps, incomplete;
    size_t coincident, deuterium; /* atoms */
    size_t linked;                /* residues of chains, before any assembly */
} halo_findings;

typedef struct halo_chemistry {
    const halo_atom *atoms;
    size_t count;
    bool hetero, waters;
    bool bare;            /* there are no residues, so hydrogens stay where they are */
    halo_group *groups;   /* one for each atom */
    halo_neighbours near; /* the groups but hydrogens */
    halo_findings found;
} halo_chemistry;

/* Fills in the last three. The caller frees the first two of those, also on failure. */
halo_status halo_chemistry_find(halo_chemistry *c, halo_error *err);

#define HALO_PROBE 1.4 /* Å; the radius of water */

/* layer.c: a bead for each atom, whose weight is its exposed area, and so often 0. */
halo_status halo_layer_beads(const halo_chemistry *c, halo_weighted_point *beads,
                             const halo_task *task, halo_error *err);

static inline bool halo_is_hydrogen(const halo_element *e) {
    return e == halo_elements || e == halo_elements + 1;
}
