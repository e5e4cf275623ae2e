/* A text file as a header and columns of numbers: what every format of rows and columns shares. */
#pragma once

#include "io/table/runs.h"
#include "io/text/head.h"

typedef struct halo_table {
    const halo_input *source;
    halo_dataset *set;
    halo_line *lines;
    size_t line_count;
    halo_run run;
    bool unfinished; /* the last line has no end, so the file may have been cut short */
    bool has_footer; /* the lines below the rows belong to the header */
    double *cells[HALO_MOST_CELLS]; /* by their position in a row, the columns that are not taken */
} halo_table;

/* Adds a set to the list, splits the source into lines, and leaves the rest to interpret. */
halo_status halo_table_read(const halo_input *source, halo_datasets *list,
                            halo_status (*interpret)(halo_table *, halo_error *), halo_error *err);

/* The position of the first line from that one on that bears the signature, or line_count. */
size_t halo_table_locate(const halo_table *table, size_t from, halo_signature *signature);

/* What follows that key in the first line that has it (halo_line_value), or "". */
const char *halo_table_value(const halo_table *table, const char *key);

/* Leaves out all from the first line that is no row of so many numbers, after some that are.
 * Returns the position of the first of those rows, from that one on. */
size_t halo_table_section(halo_table *table, size_t from, int numbers);

/* Finds the rows among the lines from that one on, and fills cells. marked is as in a halo_run. */
halo_status halo_table_find(halo_table *table, size_t from, bool marked, halo_error *err);

/* The first position from that one on that still has a column, or HALO_MOST_CELLS. */
int halo_table_next(const halo_table *table, int from);

/* Leaves out the first rows, or the last, before any column is taken or after. */
void halo_table_trim(halo_table *table, size_t first, size_t last);

/* Moves a column into the set; or frees it. */
void halo_table_take(halo_table *table, int position, halo_column meaning);
void halo_table_drop(halo_table *table, int position);

/* Warn of each column that is left, and if the line does not open with the number of rows. */
void halo_table_report_rest(const halo_table *table, size_t line_number);
void halo_table_check_count(const halo_table *table, const halo_line *line);

/* Keeps the text above the rows as the set's header, but for two lines, which may be NULL. */
halo_status halo_table_keep_header(halo_table *table, const halo_line *names,
                                   const halo_line *units, halo_error *err);
