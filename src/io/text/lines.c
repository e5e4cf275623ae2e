#include "io/text/lines.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "core/pages.h"
#include "core/util.h"

#define DIGITS "0123456789"

static bool parse_cell(halo_cell cell, char separator, double *value, uint8_t *marks) {
    return halo_number_read(cell.text, (size_t)cell.length, separator != ',', value, marks);
}

/* An apostrophe is a quote only in front, so that O3' stays whole. */
static halo_cell trim(const char *from, const char *to) {
    const char *padding = " \t\"";
    for (; from < to && strchr(" \t\"'", *from); from++)
        padding = *from == '\'' ? " \t\"'" : padding;
    while (from < to && strchr(padding, to[-1]))
        to--;
    return (halo_cell){from, (int)(to - from)};
}

/* The cell that opens text, up to one of stops that is not in quotes. */
static const char *cell_end(const char *text, const char *stops) {
    const char *quote = *text == '"' ? strchr(text + 1, '"') : NULL, *end = quote ? quote : text;
    return end + strcspn(end, stops);
}

int halo_cells_split(const char *text, char separator, halo_cell cells[HALO_MOST_CELLS]) {
    bool blanks = separator == ' ';
    const char *stops = blanks ? " \t" : (char[]){separator, '\0'};
    int count = 0;
    while (count < HALO_MOST_CELLS) {
        text += strspn(text, blanks ? " \t" : " ");
        if (blanks && !*text)
            break;
        const char *end = cell_end(text, stops);
        bool punctuated = blanks && end - text > 1 && (end[-1] == ',' || end[-1] == ';');
        cells[count++] = trim(text, end - punctuated);
        if (!*end)
            break;
        text = end + 1;
    }
    return count;
}

#define SEPARATORS ", \t;|" /* from the second on, where a comma is a decimal mark */

/* Whether no word has more than one comma, and that between digits. */
static bool commas_may_be_decimal(const char *line) {
    for (const char *at = line; (at = strchr(at, ',')); at++)
        if (at == line || !isdigit((unsigned char)at[-1]) || !isdigit((unsigned char)at[1]) ||
            at[1 + strcspn(at + 1, SEPARATORS)] == ',')
            return false;
    return true;
}

halo_words halo_words_of(char *line, bool decimals) {
    halo_words words = {.at = line};
    char *hash = strchr(line, '#');
    if (hash) {
        hash[strcspn(hash, SEPARATORS "\"")] = '\0';
        words.failed = halo_spreadsheet_error(hash);
        *hash = '\0';
    }
    words.stops = &SEPARATORS[decimals && commas_may_be_decimal(line)];
    return words;
}

bool halo_words_next(halo_words *words, halo_cell *out) {
    do {
        const char *start = words->at + strspn(words->at, words->stops);
        words->at = cell_end(start, words->stops);
        *out = trim(start, words->at);
    } while (out->length == 0 && *words->at);
    return out->length > 0;
}

double halo_line_first(const halo_line *line) {
    if (!line->numbers)
        return NAN;
    halo_cell cells[HALO_MOST_CELLS];
    double value;
    halo_cells_split(line->text, line->separator, cells);
    parse_cell(cells[__builtin_ctzll(line->numbers)], line->separator, &value, &(uint8_t){0});
    return value;
}

static bool mostly_digits(halo_cell cell) {
    int digits = 0, letters = 0;
    for (int i = 0; i < cell.length; i++) {
        digits += isdigit((unsigned char)cell.text[i]) != 0;
        letters += !strchr(DIGITS ".,+-", cell.text[i]);
    }
    return digits > 0 && digits >= letters;
}

static halo_line read_with(halo_line line, char separator) {
    halo_cell cells[HALO_MOST_CELLS];
    line.separator = separator;
    line.width = (uint8_t)halo_cells_split(line.text, separator, cells);
    int filled = 0, numeric = 0;
    bool opens_numeric = false, keyed = false;
    for (int k = 0; k < line.width; k++) {
        double value;
        if (cells[k].length == 0)
            continue;
        bool number = parse_cell(cells[k], separator, &value, &line.marks);
        bool digits = number || mostly_digits(cells[k]);
        *(number ? &line.numbers : &line.words) |= UINT64_C(1) << k;
        numeric += digits;
        if (filled++ == 0) {
            opens_numeric = digits;
            keyed = !digits && strpbrk(line.text, ":=");
        }
    }
    line.rowlike = !keyed && 2 * numeric + opens_numeric > filled;
    return line;
}

/* The first separator that gives only numbers, or else the one that fits best. Blanks come before
 * commas, since "0,01 9,5" is two numbers. */
static halo_line classify(halo_line line) {
    halo_line best = line;
    int best_score = 0;
    for (const char *separator = ";|\t ,"; *separator; separator++) {
        if (*separator != ' ' && !strchr(line.text, *separator))
            continue;
        halo_line tried = read_with(line, *separator);
        int numbers = halo_bits(tried.numbers), score = 2 * numbers + tried.rowlike;
        if (!tried.words && numbers >= 2)
            return tried;
        /* Cutting a decimal comma in two is no better fit. */
        bool cuts = *separator == ',' && best.numbers && !strchr(line.text, '.');
        if (!best.separator || (score > best_score && (!cuts || !tried.words) &&
                                !(*separator == ' ' && halo_bits(best.numbers) >= 2))) {
            best = tried;
            best_score = score;
        }
    }
    return best;
}

/* Replaces the typographic minus and blanks, byte-order marks and the end-of-file mark of DOS. */
static void normalise(char *text) {
    static const char *const changes[][2] = {{"\u2212", "-"}, {"\u2013", "-"}, {"\u00A0", " "},
                                             {"\u202F", " "}, {"\u2009", " "}, {"\uFEFF", ""},
                                             {"\u200B", ""},  {"\x1A", ""},    {"\f", ""}};
    char *to = text;
    while (*text) {
        size_t k = *text >= ' ' && *text <= '~' ? COUNT_OF(changes) : 0;
        while (k < COUNT_OF(changes) && strncmp(text, changes[k][0], strlen(changes[k][0])) != 0)
            k++;
        if (k == COUNT_OF(changes)) {
            *to++ = *text++;
            continue;
        }
        text += strlen(changes[k][0]);
        if (*changes[k][1])
            *to++ = *changes[k][1];
    }
    *to = '\0';
}

/* Ends the line at *text, whose length that is, and moves on to the next. */
static char *cut_at(char **text, size_t length) {
    char *start = *text, *end = start + length;
    *text = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    *end = '\0';
    return start;
}

char *halo_line_cut(char **text) {
    if (!**text)
        return NULL;
    char *line = cut_at(text, strcspn(*text, "\r\n"));
    normalise(line);
    return line;
}

halo_status halo_text_check(const char *name, const char *bytes, size_t size, halo_error *err) {
    if (!memchr(bytes, '\0', size))
        return HALO_OK;
    return halo_fail(err, HALO_EINVAL,
                     "%s is binary or UTF-16; expected text, saved as UTF-8 or ASCII", name);
}

static halo_line read_line(char *text, uint32_t number) {
    halo_line line = {.text = text, .number = number};
    const char *start = text + strspn(text, " \t\"");
    if (*start == '#') {
        halo_line row = start[1] >= 'A' && start[1] <= 'Z' ? classify(line) : line; /* #N/A */
        line.comment = true;
        return row.numbers & 1 ? row : line;
    }
    if (strchr(DIGITS "+-.", *start)) /* a remark after a row */
        for (char *hash = strchr(text, '#'); hash; hash = strchr(hash + 1, '#'))
            if (strchr(" \t", hash[-1]) && !isupper((unsigned char)hash[1]))
                *hash = '\0';
    return classify(line);
}

static bool ends_line(char c) { return c == '\n' || c == '\r' || c == '\0'; }

/* The quick way, which reads nearly every line of a large file. The line has the separator and the
 * numbers of an earlier row, which had that decimal mark. If its text holds just such numbers,
 * plainly spelt, this stores them, completes the line and returns its length; and otherwise 0. */
static size_t read_alike(halo_line *line, char mark, double *const *cells, size_t row) {
    const char *at = line->text;
    char separator = line->separator, tab = separator == ' ' ? '\t' : ' ';
    uint64_t wanted = line->numbers;
    uint8_t marks = 0;
    for (int k = 0; k < HALO_MOST_CELLS; k++, wanted >>= 1) {
        while (*at == ' ' || *at == tab)
            at++;
        const char *end = at;
        if (wanted & 1) {
            bool quoted = *at == '"';
            end = halo_number_scan(at + quoted, mark, &cells[k][row], &marks);
            if (!end || (quoted && *end++ != '"'))
                return 0;
            end += separator == ' ' && *end == ','; /* as in "1, 2" */
        }
        for (at = end; *at == ' ' || *at == tab;)
            at++;
        if (ends_line(*at)) {
            line->marks = marks;
            line->width = (uint8_t)(k + 1);
            return wanted > 1 ? 0 : (size_t)(at - line->text);
        }
        if (separator == ' ' ? at == end : *at++ != separator)
            return 0;
    }
    return 0;
}

/* A column gets room for so many lines when a row first has a number in it. */
static halo_status store_row(const halo_line *line, double **cells, size_t row, size_t room,
                             halo_error *err) {
    halo_cell texts[HALO_MOST_CELLS];
    int count = halo_cells_split(line->text, line->separator, texts);
    for (int k = 0; k < count; k++) {
        if (!(line->numbers >> k & 1))
            continue;
        size_t bytes = room * sizeof(double);
        if (!cells[k] && !(cells[k] = halo_huge_pages(malloc(bytes), bytes)))
            return halo_fail_memory(err);
        parse_cell(texts[k], line->separator, &cells[k][row], &(uint8_t){0});
    }
    return HALO_OK;
}

static halo_status count_ends(const char *path, const char *text, int most, size_t *count,
                              halo_error *err) {
    *count = 0;
    for (const char *end = "\n\r"; *end; end++)
        for (const char *at = text; (at = strchr(at, *end)); at++)
            if ((*at == '\n' || at[1] != '\n') && ++*count > (size_t)most)
                return halo_fail(err, HALO_ERANGE, "%s is longer than the limit of %d lines", path,
                                 most);
    return HALO_OK;
}

halo_status halo_lines_limit(const char *path, const char *text, int most, halo_error *err) {
    return count_ends(path, text, most, &(size_t){0}, err);
}

halo_status halo_lines_read(const char *path, char *text, uint32_t before, halo_line **out,
                            size_t *count, double *cells[HALO_MOST_CELLS], halo_error *err) {
    size_t room;
    TRY(count_ends(path, text, HALO_MOST_LINES, &room, err));
    size_t bytes = ++room * sizeof **out;
    if (!(*out = halo_huge_pages(malloc(bytes), bytes)))
        return halo_fail_memory(err);
    halo_line last = {0}; /* the last row that had no word */
    char mark = '\0';     /* its decimal mark */
    for (uint32_t number = before + 1; *text; number++) {
        halo_line *line = *out + *count;
        *line = last;
        line->text = text;
        line->number = number;
        size_t alike = mark ? read_alike(line, mark, cells, *count) : 0;
        char *start = alike ? cut_at(&text, alike) : halo_line_cut(&text);
        if (!alike) {
            if (start[strspn(start, " \t,;|\"-=_")] == '\0')
                continue;
            *line = read_line(start, number);
            if (halo_line_is_row(line))
                TRY(store_row(line, cells, *count, room, err));
            if (halo_line_is_row(line) && !line->words) {
                bool comma = line->marks & (MARK_COMMA | MARK_UNSURE_COMMA);
                mark = comma && line->separator != ',' ? ',' : '.';
                last = *line;
            }
        }
        ++*count;
    }
    return HALO_OK;
}
