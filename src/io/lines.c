#include "io/lines.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "core/util.h"

#define DIGITS "0123456789"

static bool parse_cell(halo_cell cell, char separator, double *value, uint8_t *marks) {
    return halo_number_read(cell.text, (size_t)cell.length, separator != ',', value, marks);
}

static halo_cell trim(const char *from, const char *to) {
    while (from < to && strchr(" \t\"'", *from))
        from++;
    while (from < to && strchr(" \t\"'", to[-1]))
        to--;
    return (halo_cell){from, (int)(to - from)};
}

int halo_cells_split(const char *text, char separator, halo_cell cells[HALO_MOST_CELLS]) {
    bool blanks = separator == ' ';
    const char *stops = blanks ? " \t" : (char[]){separator, '\0'};
    int count = 0;
    while (count < HALO_MOST_CELLS) {
        text += strspn(text, blanks ? " \t" : " ");
        if (blanks && !*text)
            break;
        const char *quote = *text == '"' ? strchr(text + 1, '"') : NULL,
                   *end = quote ? quote : text;
        end += strcspn(end, stops);
        bool punctuated = blanks && end - text > 1 && (end[-1] == ',' || end[-1] == ';');
        cells[count++] = trim(text, end - punctuated);
        if (!*end)
            break;
        text = end + 1;
    }
    return count;
}

/* Fills in a line that holds only plain numbers and empty cells, given its separator and decimal
 * mark. Nearly every line of a large file is read by this alone. values may be NULL. */
static bool read_plain(halo_line *line, double *values) {
    const char *at = line->text;
    char separator = line->separator, tab = separator == ' ' ? '\t' : ' ';
    uint64_t numbers = 0;
    uint8_t marks = 0;
    for (int k = 0; k < HALO_MOST_CELLS; k++) {
        while (*at == ' ' || *at == tab)
            at++;
        const char *end = at;
        if (*at && *at != separator) {
            bool quoted = *at == '"';
            end = halo_number_scan(at + quoted, line->plain, values ? values + k : NULL, &marks);
            if (!end || (quoted && *end++ != '"'))
                return false;
            numbers |= UINT64_C(1) << k;
            end += separator == ' ' && *end == ','; /* as in "1, 2" */
        } else if (values) {
            values[k] = NAN;
        }
        for (at = end; *at == ' ' || *at == tab;)
            at++;
        if (!*at) {
            line->numbers = numbers;
            line->marks = marks;
            line->width = (uint8_t)(k + 1);
            return true;
        }
        if (separator == ' ' ? at == end : *at++ != separator)
            return false;
    }
    return false;
}

void halo_line_values(const halo_line *line, double values[HALO_MOST_CELLS]) {
    halo_line copy = *line;
    if (line->plain && read_plain(&copy, values))
        return;
    halo_cell cells[HALO_MOST_CELLS];
    int count = halo_cells_split(line->text, line->separator, cells);
    for (int k = 0; k < count; k++)
        parse_cell(cells[k], line->separator, &values[k], &copy.marks);
}

double halo_line_first(const halo_line *line) {
    double values[HALO_MOST_CELLS];
    if (!line->numbers)
        return NAN;
    halo_line_values(line, values);
    return values[__builtin_ctzll(line->numbers)];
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

/* The quick way: whether text is a plain row of the same shape as the last row. */
static bool read_like(const halo_line *last, const char *text, uint32_t number, halo_line *line) {
    *line = *last;
    line->text = text;
    line->number = number;
    return last->plain && read_plain(line, NULL) && line->numbers == last->numbers;
}

halo_status halo_lines_limit(const char *path, const char *text, int most, halo_error *err) {
    for (const char *end = "\n\r"; *end; end++) {
        int count = 0;
        for (const char *at = text; (at = strchr(at, *end)); at++)
            if (++count > most)
                return halo_fail(err, HALO_ERANGE, "%s is longer than the limit of %d lines", path,
                                 most);
    }
    return HALO_OK;
}

halo_status halo_lines_read(const char *path, char *text, halo_line **out, size_t *count,
                            halo_error *err) {
    size_t capacity = 0;
    halo_line last = {0};
    *out = NULL;
    *count = 0;
    TRY(halo_lines_limit(path, text, HALO_MOST_LINES, err));
    for (uint32_t number = 1; *text; number++) {
        char *start = text, *end = text + strcspn(text, "\r\n");
        text = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        if (start == end)
            continue;
        TRY(GROW(*out, capacity, *count + 1, err));
        halo_line *line = *out + *count;
        if (!read_like(&last, start, number, line)) {
            normalise(start);
            if (start[strspn(start, " \t,;|\"-=_")] == '\0')
                continue;
            *line = read_line(start, number);
            if (!line->words && halo_bits(line->numbers) >= 2) {
                bool comma = line->marks & (MARK_COMMA | MARK_UNSURE_COMMA);
                last = *line;
                last.plain = comma && line->separator != ',' ? ',' : '.';
            }
        }
        ++*count;
    }
    return HALO_OK;
}
