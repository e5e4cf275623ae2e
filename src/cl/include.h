/* Includes are expanded before the compiler sees a source. It then reads no file, so every cache,
 * the driver's too, is keyed on all of the text, and no path has to survive a list of options. */
#pragma once

#include <stdio.h>

#include "cl/program.h"

/* The text of a source file, which the caller frees. */
halo_status halo_include_read(const char *path, char **out, halo_error *err);

/* Copies text, with each include replaced by the file, and with #line directives that keep the
 * compiler's messages true. An include that is not found becomes an #error, which only counts if
 * the preprocessor reaches it. What stands under #if 0 is left out. *has_math, which may be NULL,
 * tells whether halo's special functions came in. */
halo_status halo_include_expand(FILE *out, const char *text, const char *name,
                                const halo_origin *origin, bool *has_math, halo_error *err);

bool halo_is_identifier(const char *text);

/* False if the text would end a directive early, or carry it on to the next line. */
bool halo_is_one_line(const char *text);

/* Appends a compiler's log for an expanded text to a message. Some compilers ignore #line, and
 * write a mark and the line of that text, which become the file and line that it came from. */
void halo_include_append_log(char *message, size_t size, const char *log, const char *mark,
                             const char *text);
