/* The line that names the columns, and the units that it gives them. */
#pragma once

#include "io/table/label.h"
#include "io/text/lines.h"

typedef struct halo_heading {
    const halo_line *line, *units; /* either may be NULL */
    bool aligned;                  /* there is a label for each column, at its cell's position */
    int count;                     /* of the labels, which are in their order if not aligned */
    halo_label labels[HALO_MOST_CELLS];
} halo_heading;

/* Looks in the last few lines above the rows. used has a bit for each cell that those fill. */
void halo_heading_find(const halo_line *above, size_t count, uint64_t used, halo_heading *out);

/* Whether the line has a label, of any name, for each column. */
bool halo_heading_fit(const halo_line *line, uint64_t used, halo_heading *out);

/* The unit that free text gives to q, as "q is in 1/nm" and "units: 1/nm" do, or 0. */
double halo_heading_q_unit(const char *text);
