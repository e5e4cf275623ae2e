/* Columns of text: q I [dI [dq]], those of NIST ABS, or whatever a heading names. */
#pragma once

#include "io/table/table.h"

#define HALO_EXPECTED_COLUMNS                                                                      \
    "expected the option columns (--columns), such as {q = 1, I = 2, dI = 3}"

halo_reader halo_columns_read;
halo_status halo_columns_interpret(halo_table *table, halo_error *err); /* what that does */

/* The user's choice overrules both of the next two. */
static inline bool halo_columns_are_chosen(const halo_table *table) {
    return table->source->options.columns[DATA_I];
}

/* For a format that has found its rows, and leaves their meaning to these rules. */
halo_status halo_columns_assign(halo_table *table, halo_error *err);

/* For one that knows what its first columns are; NULL stands for q, I, dI. The others stay in the
 * table. If names is not NULL, that line has their labels, which give the units. */
halo_status halo_columns_take(halo_table *table, const halo_line *names,
                              const halo_column *meanings, int count, halo_error *err);

/* Gives the axis the unit, or the angle, that a label states. */
halo_status halo_columns_axis(halo_table *table, const char *text, uint32_t line, halo_error *err);
