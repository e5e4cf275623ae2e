/* What the readers of structures share. */
#pragma once

#include "io/structure/structure.h"
#include "io/text/lines.h"

/* An atom as its file spells it. A blank field has length 0. */
typedef struct halo_atom_record {
    size_t line;
    int model;
    const halo_element *element; /* NULL if the file names none */
    halo_cell chain, number, insertion, name, location, at[3];
    halo_cell kind, label, symbol; /* the last is its element, as that is spelt */
    bool hetero;
} halo_atom_record;

/* Adds the atom if it belongs to the structure's model. */
halo_status halo_atom_add(halo_structure *structure, const char *path,
                          const halo_atom_record *record, halo_error *err);

halo_status halo_model_number(halo_cell cell, const char *path, size_t line, int *model,
                              halo_error *err);

/* The start of the line after the one that text is in, however lines end. */
const char *halo_line_after(const char *text);

halo_status halo_pdb_read(const char *path, const char *text, halo_structure *structure,
                          halo_error *err);
bool halo_xyz_is_one(const char *text);
halo_status halo_xyz_read(const char *path, const char *text, halo_structure *structure,
                          halo_error *err);
halo_status halo_mmcif_read(const char *path, const char *text, halo_structure *structure,
                            halo_error *err);
