#include "io/structure/atoms.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"
#include "core/util.h"

static const double FARTHEST = 1e6; /* Å */

/* Adds a cell to a string. False if there is no room, or the cell is not printable ASCII. */
static bool append(char *text, size_t size, halo_cell cell) {
    size_t used = strlen(text);
    if ((size_t)cell.length >= size - used)
        return false;
    for (int i = 0; i < cell.length; i++) {
        if (cell.text[i] < ' ' || cell.text[i] > '~')
            return false;
        text[used++] = cell.text[i];
    }
    text[used] = '\0';
    return true;
}

static bool is_number(halo_cell cell, double most, double *out) {
    char text[40] = "";
    if (!append(text, sizeof text, cell))
        return false;
    const char *end = halo_number_scan(text, '.', out, &(uint8_t){0});
    return ((end && !*end) || halo_parse_number(text, out)) && fabs(*out) <= most;
}

static halo_status refuse(const char *path, size_t line, const char *what, halo_cell cell,
                          const char *expected, halo_error *err) {
    return halo_fail(err, HALO_EINVAL, "%s:%zu: %s is \"%.*s\"; expected %s", path, line, what,
                     MIN(cell.length, 40), cell.length ? cell.text : "", expected);
}

halo_status halo_model_number(halo_cell cell, const char *path, size_t line, int *model,
                              halo_error *err) {
    double number;
    if (!is_number(cell, 1e9, &number) || number != floor(number))
        return refuse(path, line, "the model", cell, "a whole number", err);
    *model = (int)number;
    return HALO_OK;
}

/* That of the first letter, as in 1HB; or carbon. */
static const halo_element *element_by_name(const char *name) {
    const char *letter = name + strspn(name, "0123456789");
    const halo_element *element = halo_element_find(letter, *letter != '\0');
    return element ? element : halo_element_find("C", 1);
}

static halo_status convert(const char *path, const halo_atom_record *record, halo_atom *atom,
                           halo_error *err) {
    char location[2] = "";
    const struct {
        const char *what;
        halo_cell cell;
        char *text;
        size_t size;
    } words[] = {
        {"the chain", record->chain, atom->chain, sizeof atom->chain},
        {"the residue", record->number, atom->residue, sizeof atom->residue},
        {"the insertion code", record->insertion, atom->residue, sizeof atom->residue},
        {"the atom's name", record->name, atom->name, sizeof atom->name},
        {"the alternate location", record->location, location, sizeof location},
    };
    for (size_t k = 0; k < COUNT_OF(words); k++)
        if (!append(words[k].text, words[k].size, words[k].cell))
            return refuse(path, record->line, words[k].what, words[k].cell,
                          "a shorter name, in ASCII", err);
    for (int k = 0; k < 3; k++)
        if (!is_number(record->at[k], FARTHEST, &atom->at[k]))
            return refuse(path, record->line, (char[]){"xyz"[k], '\0'}, record->at[k],
                          "a coordinate within a million angstroms of 0", err);
    append(atom->kind, sizeof atom->kind, record->kind);
    append(atom->label, sizeof atom->label, record->label);
    atom->stated =
        record->element && record->symbol.length == (record->element->symbol[1] ? 2 : 1) &&
        strncasecmp(record->symbol.text, record->element->symbol, (size_t)record->symbol.length) ==
            0;
    if (!atom->stated && record->symbol.length && isalpha((unsigned char)record->symbol.text[0]) &&
        isalpha((unsigned char)record->symbol.text[record->symbol.length - 1]))
        append(atom->unknown, sizeof atom->unknown,
               (halo_cell){record->symbol.text, MIN(record->symbol.length, 2)});
    atom->hetero = record->hetero;
    atom->model = record->model;
    atom->location = location[0];
    atom->element = record->element ? record->element : element_by_name(atom->name);
    return HALO_OK;
}

halo_status halo_atom_add(halo_structure *structure, const char *path,
                          const halo_atom_record *record, halo_error *err) {
    if (structure->models == 0) {
        structure->first_model = structure->last_model = record->model;
        structure->models = 1;
    } else if (record->model > structure->last_model) { /* not one that was seen before */
        structure->last_model = record->model;
        structure->models++;
    }
    if (structure->model == HALO_FIRST_MODEL)
        structure->model = record->model;
    if (structure->model != record->model && structure->model != HALO_ALL_MODELS)
        return HALO_OK;
    if (structure->count == HALO_MOST_ATOMS)
        return halo_fail(err, HALO_ERANGE, "%s has more atoms than the limit of %d", path,
                         HALO_MOST_ATOMS);
    halo_atom atom = {0};
    TRY(convert(path, record, &atom, err));
    TRY(GROW(structure->atoms, structure->capacity, structure->count + 1, err));
    structure->atoms[structure->count++] = atom;
    return HALO_OK;
}

const char *halo_line_after(const char *text) {
    text += strcspn(text, "\r\n");
    text += *text == '\r';
    return text + (*text == '\n');
}
