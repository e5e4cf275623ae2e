/* What a reader is given and what it makes: the bytes of a file, and a list of data sets.
 *
 * A reader adds a set for each curve or pattern, and fills in its columns as the file has them,
 * with their units. Conversion and the row policy (data/clean.h) follow, the same for every format.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/error.h"

/* A set has I, and q (1D), qx and qy (2D) or xi (SESANS). Once loaded, q and its widths are in 1/Å,
 * and xi and dxi in Å. dI, dq, dq_perp and dxi are one standard deviation. */
typedef enum halo_column {
    DATA_Q,
    DATA_I,
    DATA_DI,
    DATA_DQ, /* in 1D, a negative one becomes a slit length */
    DATA_Q_MEAN,
    DATA_SHADOW,
    DATA_SLIT_LENGTH,
    DATA_SLIT_WIDTH,
    DATA_QX,
    DATA_QY,
    DATA_DQ_PERP,
    DATA_XI,
    DATA_DXI,
    DATA_Q_ACCEPT,
    DATA_MASK,  /* not 0 in a row that is to be dropped; gone once loaded */
    DATA_PIXEL, /* the position in the image, from 1, along its rows (data/pixels.h) */
    DATA_COLUMNS
} halo_column;

#define DATA_BIT(name) (1u << DATA_##name)

extern const char *const halo_column_names[];

enum { HALO_MOST_WARNINGS = 20, HALO_MOST_NOTES = 1000, HALO_MOST_DATASETS = 100000 };

typedef struct halo_note {
    char *key, *value;
} halo_note;

typedef struct halo_dataset {
    size_t count, dropped;
    double *column[DATA_COLUMNS]; /* NULL if absent; NaN where a value is missing */
    double unit[DATA_COLUMNS];    /* as in data/units.h; if 0, a width has q's and dI has I's */
    /* If angle is not 0, the column q holds 2θ, in units of so many radians. */
    double angle, wavelength; /* Å, or 0 */
    bool mentions_nm;         /* its text speaks of 1/nm, though not as the unit of q */
    bool chosen;              /* the option columns was applied */
    bool implied;             /* q is in 1/Å only by the option implies_angstrom */
    uint32_t *lines;          /* each row's line in the file, for messages; or NULL */
    size_t shape[2];          /* 2D: rows and columns of an image that the rows fill, or 0 */
    char *header;             /* free text, each line ended by LF, to be searched for notes */
    halo_note *notes;
    size_t note_count, note_capacity;
    char *warnings[HALO_MOST_WARNINGS];
    size_t warning_count, warnings_lost; /* the second counts those that there was no room for */
    char *fault; /* why this set is of no use, in a file that has others which are; or NULL */
} halo_dataset;

typedef struct halo_datasets {
    halo_dataset **set;
    size_t count, capacity;
    const char *format; /* its name */
    uint32_t checksum;  /* CRC-32 of the file */
} halo_datasets;

/* What the user says of a file. Zeros say nothing. */
typedef struct halo_reading {
    double q_unit, wavelength;     /* each replaces the file's */
    uint8_t columns[DATA_COLUMNS]; /* the number of each in a row of text, from 1 */
    bool two_theta;                /* the one given for q holds that angle */
    bool implies_angstrom;         /* q is in 1/Å unless the file says otherwise, beyond doubt */
} halo_reading;

typedef struct halo_input {
    const char *name; /* for messages */
    char *bytes;      /* with a NUL after them; a reader may change them */
    size_t size;
    halo_reading options;
    uint32_t lines_before; /* where these bytes are a section of the file */
} halo_input;

/* A format gives one function of each type to the table in io/curves/load.c. What a reader has
 * added to the list is freed for it if it fails. */
typedef bool halo_recogniser(const halo_input *source);
typedef halo_status halo_reader(const halo_input *source, halo_datasets *list, halo_error *err);

/* Appends an empty set, which the list owns. */
halo_status halo_datasets_add(halo_datasets *list, halo_dataset **out, halo_error *err);
void halo_datasets_free(halo_datasets *list); /* these two accept NULL */
void halo_dataset_free(halo_dataset *set);

/* Gives the set a column of set->count zeros, in place of any that it has. */
halo_status halo_dataset_column(halo_dataset *set, halo_column column, halo_error *err);
void halo_dataset_remove(halo_dataset *set, halo_column column);

/* Keeps the listed rows, none twice, in that order. A failure leaves the set as it was. */
halo_status halo_dataset_keep(halo_dataset *set, const size_t *rows, size_t count, halo_error *err);

/* Where dq and dq_perp hold widths along x and y, projects those along q and across it. */
void halo_dataset_turn_widths(halo_dataset *set);

/* Refuses a value that is not finite, or an error that is negative. *zero tells if all are 0. */
halo_status halo_values_check(const char *name, const double *values, size_t count, bool is_error,
                              bool *zero, halo_error *err);

/* Copies an item of metadata; unit may be NULL. Of notes with one key, the first counts. The keys
 * "title", "run", "temperature" and "time" are the same in every format. */
halo_status halo_dataset_note(halo_dataset *set, const char *key, const char *value,
                              const char *unit, halo_error *err);

/* A sentence that opens with the name of the file. */
void halo_dataset_warn(halo_dataset *set, const char *format, ...) HALO_PRINTF(2);
