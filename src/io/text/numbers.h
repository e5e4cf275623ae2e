/* Numbers, as programs, spreadsheets and people write them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Decimal marks. An unsure one could also separate thousands, as in 1,234. */
enum { MARK_POINT = 1, MARK_COMMA = 2, MARK_UNSURE_POINT = 4, MARK_UNSURE_COMMA = 8 };

/* The quick way, for the plain number or "nan" that opens text, with that decimal mark: returns its
 * end, or NULL if there is none. Adds to *marks. */
const char *halo_number_scan(const char *text, char mark, double *value, uint8_t *marks);

/* Whether those bytes are a number in any spelling, or stand for a missing one, which is NaN.
 * Adds to *marks. */
bool halo_number_read(const char *text, size_t length, bool blanks_group, double *value,
                      uint8_t *marks);

/* The same text, for good, if a spreadsheet writes it for a formula that fails; otherwise NULL. */
const char *halo_spreadsheet_error(const char *text);
