/* Columns of text, q I [dI [dq]], which include ISIS text and NIST ABS. */
#ifndef HALO_IO_COLUMNS_H
#define HALO_IO_COLUMNS_H

#include "io/dataset.h"

/* Fills set, which starts zeroed, and changes text. q_unit is as in io/units.h, or 0 for the
 * file's own. */
halo_status halo_columns_read(const char *path, char *text, double q_unit, halo_dataset *set,
                              halo_error *err);

#endif
