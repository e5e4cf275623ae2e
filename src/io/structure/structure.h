/* The atoms of a molecule, from a PDB, mmCIF or XYZ file. */
#pragma once

#include <limits.h>
#include <stdbool.h>

#include "core/error.h"
#include "data/elements.h"

/* Bytes, packed or not; and atoms, or lines. */
enum { HALO_LARGEST_STRUCTURE_FILE = 512 << 20, HALO_MOST_ATOMS = 5000000 };

/* In place of a model's number. */
enum { HALO_FIRST_MODEL = INT_MIN, HALO_ALL_MODELS };

typedef struct halo_atom {
    double at[3]; /* Å */
    const halo_element *element;
    char chain[12];   /* the author's, and empty if it is blank */
    char residue[16]; /* the author's number, and any insertion code: "52A" */
    char name[11];
    char kind[6];    /* the residue's name */
    char label[8];   /* of the chain, as an assembly names it */
    char unknown[3]; /* the file's element, if there is none such */
    bool stated;     /* the file gives its element, which is otherwise told from its name */
    bool hetero;
    int model;
    unsigned copy; /* within an assembly */
    char location; /* the alternate one that it belongs to, or 0 */
} halo_atom;

/* A residue that lacks the location, which may be 0, keeps the first that it has. */
typedef struct halo_structure_choice {
    int model;
    char location;
} halo_structure_choice;

typedef struct halo_structure {
    halo_atom *atoms; /* in the file's order */
    size_t count, capacity;
    bool bare;                      /* it has no residues */
    int model;                      /* that was kept */
    size_t models;                  /* in the file */
    int first_model, last_model;    /* their numbers */
    char locations[128], kept[128]; /* the model's alternate locations, and those of atoms */
} halo_structure;

/* The content decides the format, and the file may be gzipped. The caller owns *out
 * (halo_structure_free), which has at least one atom. */
halo_status halo_structure_load(const char *path, halo_structure_choice choice,
                                halo_structure **out, halo_error *err);

/* The same for text in memory, with a NUL after it. The name is for messages. */
halo_status halo_structure_parse(const char *name, const char *text, size_t size,
                                 halo_structure_choice choice, halo_structure **out,
                                 halo_error *err);

/* Some chains, each between commas, and where they go: a rotation, with a shift as its last column.
 */
typedef struct halo_copy {
    const char *chains;
    double transform[3][4];
} halo_copy;

/* Replaces its atoms by those copies. */
halo_status halo_structure_assemble(halo_structure *structure, const char *name,
                                    const halo_copy *copies, size_t count, halo_error *err);

enum { HALO_PDB_LINE = 79 };

/* Writes a line for each atom, and a NUL. The numbers follow serial. A chain whose letter is among
 * those taken gets another, and each is added to them. */
halo_status halo_pdb_write(const halo_structure *s, const double transform[3][4], size_t serial,
                           char taken[128], char *out, halo_error *err);

/* Visits each value of a category of mmCIF, such as "_cell.", with the rest of its tag. Neither
 * ends in a NUL. */
typedef void halo_cif_visitor(void *user, size_t row, const char *tag, size_t tag_length,
                              const char *value, size_t length);
halo_status halo_mmcif_visit(const char *path, const char *text, const char *category,
                             halo_cif_visitor *visit, void *user, halo_error *err);

void halo_structure_free(halo_structure *structure); /* accepts NULL */
