/* Reading measured data from a file, whose format is told from its content. */
#pragma once

#include "data/dataset.h"

enum { HALO_LARGEST_DATA_FILE = 512 << 20 }; /* bytes */

/* options may be NULL. At least one set of *out has no fault. The caller owns *out
 * (halo_datasets_free). */
halo_status halo_load(const char *path, const halo_reading *options, halo_datasets **out,
                      halo_error *err);

/* The same for a file in memory. */
halo_status halo_load_source(halo_input source, halo_datasets **out, halo_error *err);
