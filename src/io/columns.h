/* Columns of text, q I [dI [dq]], which include ISIS text and NIST ABS. */
#ifndef HALO_IO_COLUMNS_H
#define HALO_IO_COLUMNS_H

#include "io/dataset.h"

halo_reader halo_columns_read;

#endif
