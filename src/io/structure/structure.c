/* Tells the format of a structure's file, and keeps one location of each residue. */
#include "io/structure/structure.h"

#include <string.h>
#include <strings.h>

#include "core/file.h"
#include "core/text.h"
#include "core/util.h"
#include "io/structure/atoms.h"

static bool is_cif(const char *text) {
    while (*(text += strspn(text, " \t\r\n")) == '#')
        text = halo_line_after(text);
    return strncasecmp(text, "data_", 5) == 0 || strncasecmp(text, "loop_", 5) == 0;
}

/* Adds a location to a string that has each once. They are ASCII, so there is room. */
static void note(char *locations, char location) {
    if (!strchr(locations, location))
        locations[strlen(locations)] = location;
}

static int compare_residues(const halo_atom *a, const halo_atom *b) {
    int chains = strcmp(a->chain, b->chain);
    return chains ? chains : strcmp(a->residue, b->residue);
}

static int by_residue_and_order(const void *a, const void *b) {
    const halo_atom *first = *(halo_atom *const *)a, *second = *(halo_atom *const *)b;
    int residues = compare_residues(first, second);
    return residues ? residues : (first > second) - (first < second);
}

/* Some programs write one location of several residues and then the next, so a residue's atoms
 * need not be neighbours. Those that are to go lose their element. */
static void choose_locations(halo_atom **atoms, size_t count, char wanted) {
    qsort(atoms, count, sizeof(halo_atom *), by_residue_and_order);
    for (size_t first = 0, end = 0; first < count; first = end) {
        char chosen = atoms[first]->location;
        for (; end < count && compare_residues(atoms[first], atoms[end]) == 0; end++)
            if (atoms[end]->location == wanted)
                chosen = wanted;
        for (size_t i = first; i < end; i++)
            if (atoms[i]->location != chosen)
                atoms[i]->element = NULL;
    }
}

static halo_status keep_location(halo_structure *structure, char wanted, halo_error *err) {
    halo_atom *atoms = structure->atoms;
    halo_atom **alternates = calloc(structure->count, sizeof(halo_atom *));
    if (!alternates)
        return halo_fail_memory(err);
    size_t count = 0, kept = 0;
    for (size_t i = 0; i < structure->count; i++)
        if (atoms[i].location)
            alternates[count++] = &atoms[i];
    choose_locations(alternates, count, wanted);
    free(alternates);
    for (size_t i = 0; i < structure->count; i++) {
        note(structure->locations, atoms[i].location);
        if (atoms[i].element) {
            note(structure->kept, atoms[i].location);
            atoms[kept++] = atoms[i];
        }
    }
    structure->count = kept;
    return HALO_OK;
}

static halo_status read_atoms(const char *name, const char *text, char location,
                              halo_structure *structure, halo_error *err) {
    TRY((is_cif(text)            ? halo_mmcif_read
         : halo_xyz_is_one(text) ? halo_xyz_read
                                 : halo_pdb_read)(name, text, structure, err));
    if (structure->models == 0)
        return halo_fail(err, HALO_EINVAL,
                         "%s has no atoms; expected the ATOM or HETATM records of a PDB file, "
                         "the _atom_site loop of an mmCIF file, or an XYZ file",
                         name);
    if (structure->count == 0)
        return halo_fail(err, HALO_EINVAL, "%s has no model %d; its first is %d, and its last %d",
                         name, structure->model, structure->first_model, structure->last_model);
    TRY(keep_location(structure, location, err));
    if (!strchr(structure->locations, location))
        return halo_fail(err, HALO_EINVAL, "%s has no alternate location %c; it has %s", name,
                         location, structure->locations[0] ? structure->locations : "none");
    return HALO_OK;
}

halo_status halo_structure_parse(const char *name, const char *text, size_t size,
                                 halo_structure_choice choice, halo_structure **out,
                                 halo_error *err) {
    TRY(halo_text_check(name, text, size, err));
    TRY(halo_lines_limit(name, text, HALO_MOST_ATOMS, err));
    halo_structure *structure = calloc(1, sizeof *structure);
    if (!structure)
        return halo_fail_memory(err);
    structure->model = choice.model;
    halo_status status = read_atoms(name, halo_past_mark(text), choice.location, structure, err);
    if (status == HALO_OK)
        *out = structure;
    else
        halo_structure_free(structure);
    return status;
}

halo_status halo_structure_load(const char *path, halo_structure_choice choice,
                                halo_structure **out, halo_error *err) {
    char *bytes;
    size_t size;
    TRY(halo_file_read(path, HALO_LARGEST_STRUCTURE_FILE, &bytes, &size, err));
    halo_status status = halo_structure_parse(path, bytes, size, choice, out, err);
    free(bytes);
    return status;
}

void halo_structure_free(halo_structure *structure) {
    if (structure)
        free(structure->atoms);
    free(structure);
}
