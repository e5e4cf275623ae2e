/* ISIS text: two lines of titles, two of integers and a Fortran format, then columns. */
#include "io/curves/formats.h"
#include "io/table/columns.h"
#include "io/text/head.h"

enum { LINES_SEARCHED = 8 };

static bool is_header(const char *counts, const char *more, const char *format) {
    return halo_line_integers(counts) == 7 && halo_line_integers(more) == 4 &&
           (halo_line_holds(format, "(F") || halo_line_holds(format, "(E"));
}

bool halo_isis_recognise(const halo_input *source) {
    const char *first = halo_head_first(source), *second = halo_head_next(source, first);
    for (int i = 0; i < LINES_SEARCHED; i++) {
        const char *third = halo_head_next(source, second);
        if (is_header(first, second, third))
            return true;
        first = second;
        second = third;
    }
    return false;
}

static halo_status interpret(halo_table *table, halo_error *err) {
    const halo_line *lines = table->lines;
    size_t at = 0; /* the line of counts */
    while (at + 2 < table->line_count &&
           !is_header(lines[at].text, lines[at + 1].text, lines[at + 2].text))
        at++;
    TRY(halo_table_find(table, at + 3, false, err));
    halo_table_check_count(table, &lines[at]);
    if (at > 0)
        TRY(halo_dataset_note(table->set, "title", lines[at - 1].text, NULL, err));
    return halo_columns_assign(table, err);
}

halo_status halo_isis_read(const halo_input *source, halo_datasets *list, halo_error *err) {
    return halo_table_read(source, list, interpret, err);
}
