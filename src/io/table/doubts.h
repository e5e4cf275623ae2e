/* What passes for data by its position in a table, but cannot be. Each is left out, with a warning.
 */
#pragma once

#include "io/table/table.h"

/* A title made of numbers, and a last number that was cut short. No column is taken yet. */
void halo_ends_check(halo_table *table);

/* A fitted curve in the place of dI or dq, and anything else that is no resolution. A dI that a
 * heading names is beyond doubt, and so is a dq that it names with a unit. */
void halo_doubts_of_columns(halo_table *table, bool dI_is_sure, bool dq_is_sure);

/* Drops the rows with which a fit goes on to q = 0, where nothing was measured. */
void halo_drop_unmeasured(halo_table *table, const double *fit);

/* Whether a column is a fit to the set's I. dI may be NULL. */
bool halo_follows(const halo_dataset *set, const double *fit, const double *dI);

/* Only warns: of a q that starts again, or is in no order though no heading has named it. */
void halo_doubts_of_order(const halo_table *table, bool named);
