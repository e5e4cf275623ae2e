/* Looking at the first lines of a file without changing them, to tell its format. A spreadsheet may
 * have put quotes round the words, and any separator between them. */
#pragma once

#include "data/dataset.h"

enum { HALO_HEAD_SIZE = 16384 }; /* bytes */

#define HALO_PADDING " \t,;|\""

/* Tells a format, or a section of it, by a line and the three that follow. Blank lines do not
 * count, and those past the end are empty. */
typedef bool halo_signature(const char *const lines[4]);

/* Whether one of the first so many lines, within the head, bears the signature. */
bool halo_head_has(const halo_input *source, size_t most, halo_signature *signature);

/* These take a line that ends in CR, LF or NUL, and ignore case. */
bool halo_line_opens(const char *line, const char *words);
bool halo_line_holds(const char *line, const char *word);
int halo_line_integers(const char *line); /* how many it holds, or 0 if it holds anything else */
