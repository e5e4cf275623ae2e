/* The atoms of a molecule, from a PDB or an mmCIF file. */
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

void halo_structure_free(halo_structure *structure); /* accepts NULL */
