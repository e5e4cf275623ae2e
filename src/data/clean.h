/* What is done to a data set after any reader: units, and the row policy. */
#pragma once

#include "data/dataset.h"

/* Converts units; drops rows that are masked, are not finite or have q <= 0; sorts 1D rows by q,
 * stably; and removes columns that are all zero. name opens each message. */
halo_status halo_dataset_clean(halo_dataset *set, const char *name, double q_unit, halo_error *err);
