/* Text as lines of cells, however a program, a spreadsheet or a person has separated them. */
#pragma once

#include "core/error.h"
#include "io/text/numbers.h"

enum { HALO_MOST_CELLS = 64, HALO_MOST_LINES = 10000000 };

typedef struct halo_cell {
    const char *text; /* without padding or quotes, and with no NUL at its end */
    int length;
} halo_cell;

typedef struct halo_line {
    const char *text;
    uint64_t numbers, words; /* a bit for each cell that is one; NaN is a number */
    uint32_t number;         /* in the file, from 1 */
    uint8_t width;           /* cells, with the empty ones */
    uint8_t marks;
    char separator; /* ' ' for any stretch of blanks and tabs */
    bool comment : 1;
    bool rowlike : 1; /* mostly digits: a row, or what is left of one */
} halo_line;

/* Refuses bytes that hold a NUL. */
halo_status halo_text_check(const char *name, const char *bytes, size_t size, halo_error *err);

/* Cuts the next line off the text, in place, however it ends; or NULL if there is none. It gets a
 * plain minus and plain blanks, and loses any byte-order mark. */
char *halo_line_cut(char **text);

/* The cells of a line that are not empty, whatever separates them, for a table that has no gaps. */
typedef struct halo_words {
    const char *at, *stops;
    const char
        *failed; /* what a spreadsheet wrote for a formula that failed, such as #N/A; or NULL */
} halo_words;

/* Cuts off any remark from # on. With decimals, 1,5 is one word. */
halo_words halo_words_of(char *line, bool decimals);
bool halo_words_next(halo_words *words, halo_cell *out);

/* Quickly refuses text of more than so many lines. */
halo_status halo_lines_limit(const char *path, const char *text, int most, halo_error *err);

/* Cuts text up in place, and leaves out lines that are blank or hold only separators. Where cell k
 * of row i is a number, cells[k][i] gets it. All three start empty, and the caller frees *out and
 * each of cells, also after a failure. So many lines of the file come before the text. */
halo_status halo_lines_read(const char *path, char *text, uint32_t before, halo_line **out,
                            size_t *count, double *cells[HALO_MOST_CELLS], halo_error *err);

/* Returns the number of cells. Those beyond HALO_MOST_CELLS are left out. */
int halo_cells_split(const char *text, char separator, halo_cell cells[HALO_MOST_CELLS]);

double halo_line_first(const halo_line *line); /* its first number, or NaN */

/* A row has at least two numbers. */
static inline bool halo_line_is_row(const halo_line *line) {
    return line->numbers & (line->numbers - 1);
}

static inline int halo_bits(uint64_t mask) { return __builtin_popcountll(mask); }
