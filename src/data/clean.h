/* What is done to a data set after any reader: units, and the row policy. */
#pragma once

#include "data/dataset.h"

/* Converts units and angles, or refuses a unit of q that is in doubt. Drops rows that are masked,
 * are not finite, or have q <= 0 or a negative error; sorts 1D rows by q, stably; and removes
 * columns that are all zero. name opens each message. */
halo_status halo_dataset_clean(halo_dataset *set, const char *name, const halo_reading *options,
                               halo_error *err);
