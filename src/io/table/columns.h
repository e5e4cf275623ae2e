/* Columns of text: q I [dI [dq]], those of NIST ABS, or whatever a heading names. */
#pragma once

#include "io/table/table.h"

halo_reader halo_columns_read;

/* For a format that has found its rows, and leaves their meaning to these rules. */
halo_status halo_columns_assign(halo_table *table, halo_error *err);
