/* Reading lines from a terminal, with editing, history and completion. */
#pragma once

#include <stdbool.h>

typedef struct editor editor;

/* What Tab does. The strings must last until the completer is next called. */
typedef struct editor_completion {
    const char *insert; /* NULL completes the name of a file */
    const char *list;   /* lines to show, or NULL */
} editor_completion;

/* Is given the line up to the cursor, and the width of the terminal. */
typedef editor_completion editor_completer(void *user, const char *line, int columns);

/* NULL if memory is short. Sets LC_CTYPE. */
editor *editor_new(editor_completer *complete, void *user);
void editor_free(editor *e); /* accepts NULL */

/* A line with its newline, which lasts until the next call; NULL at the end, or after Ctrl-C. */
const char *editor_read(editor *e, const char *prompt, bool *cancelled);

/* Adds to the history, and to its file. */
void editor_remember(editor *e, const char *entry);
