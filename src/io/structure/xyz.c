/* XYZ: a count, a title, and then an element and its x, y and z on each line. A file may hold
 * several such frames, which are its models, or the lines of atoms alone. */
#include <ctype.h>
#include <string.h>

#include "core/util.h"
#include "io/structure/atoms.h"

/* The first few of a line. */
static size_t words_of(const char *text, halo_cell words[4]) {
    size_t count = 0;
    while (count < 4 && !strchr("\r\n", *(text += strspn(text, " \t\"")))) {
        words[count] = (halo_cell){text, (int)MIN(strcspn(text, " \t\r\n\";"), INT_MAX)};
        text += words[count++].length;
        text += *text == ';';
    }
    return count;
}

static bool is_whole(halo_cell word) {
    return word.length > 0 && (int)strspn(word.text, "0123456789") == word.length;
}

/* By its number, or by the letters that the word starts with. */
static const halo_element *element_in(halo_cell word) {
    long number = is_whole(word) ? strtol(word.text, NULL, 10) : 0;
    size_t letters = 0;
    while (letters < (size_t)word.length && isalpha((unsigned char)word.text[letters]))
        letters++;
    return number >= 1 && number <= HALO_ELEMENTS ? &halo_elements[number]
                                                  : halo_element_find(word.text, letters);
}

bool halo_xyz_is_one(const char *text) {
    halo_cell words[4];
    size_t count = words_of(text + strspn(text, " \t\r\n"), words);
    return (count == 1 && is_whole(words[0])) ||
           (count == 4 && element_in(words[0]) && strchr("+-.0123456789", *words[1].text));
}

halo_status halo_xyz_read(const char *path, const char *text, halo_structure *structure,
                          halo_error *err) {
    halo_atom_record record = {.line = 1};
    long left = 0; /* in this frame */
    structure->bare = true;
    for (bool counted = false; *text; text = halo_line_after(text), record.line++) {
        halo_cell words[4];
        size_t count = words_of(text, words);
        if (count == 0)
            continue;
        if (count == 1 && is_whole(words[0]) && left <= 0) {
            left = strtol(words[0].text, NULL, 10);
            counted = true;
            text = halo_line_after(text);
            record.line++;
            record.model++;
            continue;
        }
        if (counted && left-- == 0)
            return halo_fail(err, HALO_EINVAL,
                             "%s:%zu: there are more atoms than the count above says", path,
                             record.line);
        if (count < 4 || !(record.element = element_in(words[0])))
            return halo_fail(
                err, HALO_EINVAL,
                "%s:%zu: the line is \"%.*s\"; expected a known element, and x, y and z", path,
                record.line, (int)MIN(strcspn(text, "\r\n"), 60), text);
        record.model = MAX(record.model, 1);
        record.name = record.symbol =
            (halo_cell){record.element->symbol, (int)strlen(record.element->symbol)};
        memcpy(record.at, words + 1, sizeof record.at);
        TRY(halo_atom_add(structure, path, &record, err));
    }
    return left > 0
               ? halo_fail(err, HALO_EINVAL, "%s ends %ld atoms short of its count", path, left)
               : HALO_OK;
}
