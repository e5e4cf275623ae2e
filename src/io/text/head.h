/* Looking at the first lines of a file without changing them, to tell its format. A spreadsheet may
 * have put quotes round the words, and any separator between them. */
#pragma once

#include "data/dataset.h"

enum { HALO_HEAD_SIZE = 16384 }; /* bytes */

#define HALO_PADDING " \t,;|\""

/* Tells a format, or a section of it, by a line and the three that follow. Each starts past its
 * padding. Blank lines do not count, and those past the end are empty. */
typedef bool halo_signature(const char *const lines[4]);

/* Whether one of the first so many lines, within the head, bears the signature. */
bool halo_head_has(const halo_input *source, size_t most, halo_signature *signature);

/* These take a line that ends in CR, LF or NUL, and ignore case. */
bool halo_line_opens(const char *line, const char *words);
bool halo_line_holds(const char *line, const char *word);

/* Copies a line without its padding and quotes, and with one blank between its words. */
void halo_line_tidy(const char *line, char *out, size_t size);

/* The positive number that opens the text, with either decimal mark, and its end; or 0. */
double halo_line_number(const char *text, const char **end);

/* What follows a key that stands as a word of its own, past any : or =; or NULL. */
const char *halo_line_value(const char *line, const char *key);
int halo_line_integers(const char *line); /* how many it holds, or 0 if it holds anything else */
