/* Finding the rows of data among the lines of a file, and reporting what is left over. */
#pragma once

#include "io/table/heading.h"

/* A stretch of lines that holds rows of one shape, and perhaps comments and damaged rows. */
typedef struct halo_run {
    size_t first, last, rows; /* first and last are positions in the list of lines */
    uint64_t used;            /* a bit for each cell that some row fills */
    bool even;                /* its rows differ only in their padding */
    bool marked;   /* the format says where it starts: it may be in any order, and hold words */
    uint8_t marks; /* of all its rows */
} halo_run;

/* The longest run. What else looks like data is reported in set. */
halo_status halo_run_find(const char *path, const halo_line *lines, size_t count, bool marked,
                          halo_run *out, halo_dataset *set, halo_error *err);

/* Whether line is a row of the run that opens with first. */
bool halo_run_takes(const halo_line *first, const halo_line *line);
