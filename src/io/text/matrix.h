/* Matrices and lists of numbers in text, held strictly to the form that the caller expects. */
#pragma once

#include <stdbool.h>

#include "core/error.h"

enum { HALO_MOST_MATRIX_VALUES = 1 << 24 };

/* A field that is 0 asks for nothing. */
typedef struct halo_matrix_form {
    size_t count;   /* of values, however they are spread over lines; they make one column */
    size_t columns; /* by default, as many as the first row has */
    bool square;
    size_t indices;     /* every value is a whole number from 0 to this less 1 */
    const char *reason; /* for count or indices, to end a message with */
    const char *(*objection)(const double *row, size_t width); /* what is wrong with it, or NULL */
} halo_matrix_form;

typedef struct halo_matrix {
    double *values; /* finite, row by row */
    size_t rows, columns;
    const char *heading; /* the last line of words above them, within the text; or NULL */
    size_t heading_line;
} halo_matrix;

/* The values are the words of lines.h. A row may open with its number from 0 and a colon.
 * Empty lines, remarks after #, and lines of words above the first row are left out. An error gives
 * name and the line. text is cut up. The caller frees out->values, also after a failure. */
halo_status halo_matrix_parse(const char *name, char *text, const halo_matrix_form *form,
                              halo_matrix *out, halo_error *err);
