/* Text: numbers under the C locale whatever the process has set, and misspelt names. */
#pragma once

#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

#include "core/error.h"

/* As vsnprintf and snprintf. */
void halo_vformat(char *out, size_t size, const char *format, va_list args);
void halo_format(char *out, size_t size, const char *format, ...) HALO_PRINTF(3);

/* For a message, where "-nan" would only puzzle. */
static inline double halo_shown(double value) { return isnan(value) ? NAN : value; }

/* Editors begin a file with a byte-order mark, which says nothing here. */
static inline const char *halo_past_mark(const char *text) {
    return text + (strncmp(text, "\uFEFF", 3) == 0 ? 3 : 0);
}

/* True if all of text is one number. */
bool halo_parse_number(const char *text, double *out);

/* The one of names that a misspelt name may stand for, or NULL. */
const char *halo_nearest(const char *name, const char *const *names, size_t count);

/* Fails with: unknown WHAT "name"; then the nearest of names or, if none is near, all of them. */
halo_status halo_fail_unknown(halo_error *err, const char *what, const char *name,
                              const char *const *names, size_t count);

/* The position of name in a NULL-terminated list; otherwise fails as halo_fail_unknown. */
halo_status halo_choose(const char *what, const char *name, const char *const *names, int *index,
                        halo_error *err);
