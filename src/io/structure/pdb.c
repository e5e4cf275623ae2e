/* The PDB format: the ATOM, HETATM and MODEL records, by their columns. */
#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "core/text.h"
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

static bool opens(const char *text, const char *word) {
    return strncmp(text, word, strlen(word)) == 0;
}

static halo_cell line_at(const char *text) { return (halo_cell){text, (int)strcspn(text, "\r\n")}; }

static bool is_atom(halo_cell line) {
    return opens(line.text, "ATOM") || opens(line.text, "HETATM");
}

/* Past 9999, hybrid-36 goes on with A000 to ZZZZ, and then a000 to zzzz. */
static long residue_number(halo_cell line) {
    char digits[5], *end;
    halo_format(digits, sizeof digits, "%.4s", line.text + 22);
    if (!isalpha((unsigned char)*digits))
        return strtol(digits, NULL, 10);
    long block = 36L * 36 * 36, value = strtol(digits, &end, 36);
    return *end ? 0 : 10000 + value - 10 * block + (*digits >= 'a' ? 26 * block : 0);
}

static bool adjoins_in_short_chain(halo_cell line, halo_cell other) {
    return other.length >= 54 && is_atom(other) && other.text[20] == ' ' &&
           other.text[21] == line.text[21] &&
           labs(residue_number(other) - residue_number(line)) == 1;
}

/* Column 21 has the first of a chain's two letters, or the fourth of a residue's name: a solvent or
 * a lipid, or a variant such as HISD within a chain of one letter. This is the residue's first
 * line. */
static bool has_long_chain(halo_cell line, halo_cell before) {
    char name[5];
    halo_format(name, sizeof name, "%.4s", line.text + 17);
    if (line.text[20] == ' ' || line.text[21] == ' ' || fnmatch("TIP?", name, 0) == 0 ||
        fnmatch("[DP][LMOPS]P[ACEGS]", name, 0) == 0)
        return false;
    halo_cell next = line;
    while (opens(next.text, "ANISOU") ||
           (next.length >= 54 && memcmp(next.text + 17, line.text + 17, 10) == 0))
        next = line_at(halo_line_after(next.text));
    return (next.length >= 54 && memcmp(next.text + 20, line.text + 20, 2) == 0) ||
           !(adjoins_in_short_chain(line, before) || adjoins_in_short_chain(line, next));
}

typedef struct {
    int model;
    halo_cell last;  /* record of an atom */
    bool long_chain; /* of its residue */
} reader;

static halo_status read_atom(const char *path, halo_cell line, size_t number, reader *r,
                             halo_structure *structure, halo_error *err) {
    if (line.length < 54)
        return halo_fail(err, HALO_EINVAL,
                         "%s:%zu: the record ends at column %d; expected x, y and z in columns 31 "
                         "to 54",
                         path, number, line.length);
    if (!r->last.length || memcmp(r->last.text + 17, line.text + 17, 10) != 0)
        r->long_chain = has_long_chain(line, r->last);
    r->last = line;
    halo_atom_record record = {
        .line = number,
        .model = r->model,
        .element = element_of(line),
        .name = columns(line, 13, 16),
        .location = columns(line, 17, 17),
        .chain = columns(line, 22 - r->long_chain, 22),
        .number = columns(line, 23, 26),
        .insertion = columns(line, 27, 27),
        .at = {columns(line, 31, 38), columns(line, 39, 46), columns(line, 47, 54)},
        .kind = columns(line, 18, 21 - r->long_chain),
        .label = columns(line, 22 - r->long_chain, 22),
        .symbol = columns(line, 77, 78),
        .hetero = line.text[0] == 'H',
    };
    char decimal[12];
    if (isalpha((unsigned char)line.text[22]) && residue_number(line)) {
        halo_format(decimal, sizeof decimal, "%ld", residue_number(line));
        record.number = (halo_cell){decimal, (int)strlen(decimal)};
    }
    return halo_atom_add(structure, path, &record, err);
}

/* A model takes the number in its record, unless that is missing or fails to rise, as where files
 * were joined. */
static int next_model(halo_cell line, const halo_structure *structure) {
    int model = 1;
    halo_model_number(columns(line, 6, 20), "", 0, &model, NULL);
    return structure->models ? MAX(model, structure->last_model + 1) : model;
}

/* Blanks, a byte order mark, and a terminal's codes for colours. */
static const char LEADING[] = " \t\xef\xbb\xbf\x1b[0123456789;m";

halo_status halo_pdb_read(const char *path, const char *text, halo_structure *structure,
                          halo_error *err) {
    reader r = {.model = 1};
    for (size_t number = 1; *text; text = halo_line_after(text), number++) {
        halo_cell line = line_at(text);
        if (is_atom(line))
            TRY(read_atom(path, line, number, &r, structure, err));
        else if (opens(text, "MODEL") || opens(text, "ENDMDL"))
            r.model = next_model(line, structure);
        else if (line.length >= 54 && is_atom(line_at(text + strspn(text, LEADING))))
            return halo_fail(err, HALO_EINVAL,
                             "%s:%zu: the record of an atom has blanks or unseen characters before "
                             "it; expected it to start in column 1",
                             path, number);
    }
    return HALO_OK;
}
