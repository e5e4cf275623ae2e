/* The PDB format: the ATOM, HETATM and MODEL records, by their columns. */
#include <string.h>

#include "core/util.h"
#include "io/structure/atoms.h"

/* Columns first to last of a line, counted from 1, without their padding. */
static halo_cell columns(halo_cell line, int first, int last) {
    int end = MIN(last, line.length), start = MIN(first - 1, end);
    while (start < end && line.text[start] == ' ')
        start++;
    while (start < end && line.text[end - 1] == ' ')
        end--;
    return (halo_cell){line.text + start, end - start};
}

static const halo_element *element_in(halo_cell cell) {
    return halo_element_find(cell.text, (size_t)cell.length);
}

/* Failing its own columns, a hetero atom has its element at the start of its name. One of four
 * characters starts there only for want of room: HG11 is no mercury. */
static const halo_element *element_of(halo_cell line) {
    const halo_element *element = element_in(columns(line, 77, 78));
    if (element || line.text[0] != 'H' || columns(line, 13, 16).length == 4)
        return element;
    return element_in(columns(line, 13, 14));
}

static halo_status read_atom(const char *path, halo_cell line, size_t number, int model,
                             halo_structure *structure, halo_error *err) {
    if (line.length < 54)
        return halo_fail(err, HALO_EINVAL,
                         "%s:%zu: the record ends at column %d; expected x, y and z in columns 31 "
                         "to 54",
                         path, number, line.length);
    halo_atom_record record = {
        .line = number,
        .model = model,
        .element = element_of(line),
        .name = columns(line, 13, 16),
        .location = columns(line, 17, 17),
        .chain = columns(line, 22, 22),
        .number = columns(line, 23, 26),
        .insertion = columns(line, 27, 27),
        .at = {columns(line, 31, 38), columns(line, 39, 46), columns(line, 47, 54)},
    };
    return halo_atom_add(structure, path, &record, err);
}

static bool opens(const char *text, const char *word) {
    return strncmp(text, word, strlen(word)) == 0;
}

/* A model takes the number in its record, unless that is missing or fails to rise, as where files
 * were joined. */
static int next_model(halo_cell line, const halo_structure *structure) {
    int model = 1;
    halo_model_number(columns(line, 6, 20), "", 0, &model, NULL);
    return structure->models ? MAX(model, structure->last_model + 1) : model;
}

halo_status halo_pdb_read(const char *path, const char *text, halo_structure *structure,
                          halo_error *err) {
    int model = 1;
    for (size_t number = 1; *text; text = halo_line_after(text), number++) {
        halo_cell line = {text, (int)strcspn(text, "\r\n")};
        if (opens(text, "ATOM") || opens(text, "HETATM"))
            TRY(read_atom(path, line, number, model, structure, err));
        else if (opens(text, "MODEL") || opens(text, "ENDMDL"))
            model = next_model(line, structure);
    }
    return HALO_OK;
}
