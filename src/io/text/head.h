/* Looking at the first lines of a file without changing them, to tell its format. A spreadsheet may
 * have put quotes round the words, and any separator between them. */
#pragma once

#include "data/dataset.h"

enum { HALO_HEAD_SIZE = 16384 }; /* bytes */

#define HALO_PADDING " \t,;|\""

/* The first line that is not blank, or the next after line; an empty one beyond the head. */
const char *halo_head_first(const halo_input *source);
const char *halo_head_next(const halo_input *source, const char *line);

/* These take a line that ends in CR, LF or NUL, and ignore case. */
bool halo_line_opens(const char *line, const char *words);
bool halo_line_holds(const char *line, const char *word);
int halo_line_integers(const char *line); /* how many it holds, or 0 if it holds anything else */
