/* A data set: columns of equal length, and what the reader has to say of them. */
#ifndef HALO_IO_DATASET_H
#define HALO_IO_DATASET_H

#include "core/error.h"

/* q and its widths are in 1/Å. dI and dq are one standard deviation. */
typedef enum halo_column {
    DATA_Q,
    DATA_I,
    DATA_DI,
    DATA_DQ,
    DATA_Q_MEAN,
    DATA_SHADOW,
    DATA_SLIT_LENGTH,
    DATA_SLIT_WIDTH,
    DATA_COLUMNS
} halo_column;

extern const char *const halo_column_names[];

enum { HALO_MOST_WARNINGS = 20 };

typedef struct halo_dataset {
    size_t count, dropped;
    double *column[DATA_COLUMNS]; /* NULL if absent */
    char *title;                  /* NULL if the format has no place for one */
    char *header;                 /* the free text above the rows, each line ended by LF */
    size_t warning_count;         /* also counts those that there was no room for */
    char warnings[HALO_MOST_WARNINGS][1024];
} halo_dataset;

void halo_dataset_warn(halo_dataset *set, const char *format, ...) HALO_PRINTF(2);

/* The row policy: drops rows that are not finite or have q <= 0, sorts the rest by q, stably, and
 * removes columns that are all zero. lines gives each row's line in the file, for messages. */
halo_status halo_dataset_tidy(halo_dataset *set, const char *path, const size_t *lines,
                              halo_error *err);

void halo_dataset_remove(halo_dataset *set, halo_column column);
void halo_dataset_free(halo_dataset *set); /* accepts NULL */

#endif
