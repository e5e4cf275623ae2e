/* C as tokens: the one scanner, under includes, the signatures of physics, and plug-ins. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct halo_token {
    const char *start;
    size_t length;
    enum {
        TOKEN_END,
        TOKEN_SPACE, /* blanks, a comment, or a backslash that joins two lines */
        TOKEN_NEWLINE,
        TOKEN_WORD,
        TOKEN_NUMBER,
        TOKEN_QUOTED,
        TOKEN_MARK,        /* any other one character */
        TOKEN_OPEN_COMMENT /* all the rest, as it has no end */
    } kind;
} halo_token;

halo_token halo_token_at(const char *at);

/* The next that is no TOKEN_SPACE. Moves *text past it. */
halo_token halo_token_next(const char **text);

/* The start of the next line as the preprocessor sees it, or the end of the text. */
const char *halo_line_skip(const char *text);

bool halo_token_spells(halo_token token, const char *word);

/* Where a line came from. The name is written as in a string, and has no NUL at its end. */
typedef struct halo_location {
    const char *file;
    int length;
    long line;
} halo_location;

/* From that of the line at text to that of the one that holds end, as #line directives say. */
halo_location halo_location_after(halo_location at, const char *text, const char *end);
