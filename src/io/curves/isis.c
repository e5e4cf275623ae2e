/* ISIS text: two lines of titles, two of integers and a Fortran format, then columns. */
#include "io/curves/formats.h"
#include "io/table/columns.h"

static bool is_header(const char *const lines[4]) {
    return halo_line_integers(lines[0]) == 7 && halo_line_integers(lines[1]) == 4 &&
           (halo_line_holds(lines[2], "(F") || halo_line_holds(lines[2], "(E"));
}

bool halo_isis_recognise(const halo_input *source) { return halo_head_has(source, 8, is_header); }

static halo_status interpret(halo_table *table, halo_error *err) {
    const halo_line *lines = table->lines;
    size_t at = halo_table_locate(table, 0, is_header);
    TRY(halo_table_find(table, at + 3, false, err));
    halo_table_check_count(table, &lines[at]);
    if (at > 0)
        TRY(halo_dataset_note(table->set, "title", lines[at - 1].text, NULL, err));
    return halo_columns_assign(table, err);
}

halo_status halo_isis_read(const halo_input *source, halo_datasets *list, halo_error *err) {
    return halo_table_read(source, list, interpret, err);
}
