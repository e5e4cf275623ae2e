/* What the label of one column says. */
#pragma once

#include "data/dataset.h"

/* What a name may mean, besides a halo_column. */
enum { NAME_UNKNOWN = DATA_COLUMNS, NAME_SKIPPED };

typedef struct halo_label {
    char text[96];
    int meaning;
    bool exact;  /* the name is all that stands before the unit, as in "I" but not "I_model" */
    bool angle;  /* it means q, but names 2θ */
    double unit; /* the first inverse length in the text, as in data/units.h, or 0 */
} halo_label;

/* Fills in the rest from the text. */
void halo_label_read(halo_label *label);

/* Whether a word of the text, in any case, fits one of the patterns, such as "vs|rel*". */
bool halo_label_has(const char *text, const char *patterns);

/* Whether it names a function of its quantity, as "log10(q)" and "I*q^2" do. */
bool halo_label_is_transformed(const char *text);

/* For the label of a width or an error: what makes a standard deviation of it, as of an FWHM. */
double halo_label_to_sigma(const char *text);

/* For the label of a width: 0 if it is absolute, 0.01 if it is in percent, and 1 if it is a share.
 * of is the column that it is the width of, which has the label whole. */
double halo_label_share(const char *text, halo_column of, const char *whole);
