#include "io/lines.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"
#include "core/util.h"

#define DIGITS "0123456789"

/* How programs and spreadsheets write a value that is missing; "nan" itself parses. */
static bool is_missing(const char *text) {
    static const char *const words[] = {"NA",      "N/A",   "#N/A", "#NV",  "#NUM!", "#DIV/0!",
                                        "#VALUE!", "#REF!", "null", "None", "-",     "--"};
    for (size_t k = 0; k < COUNT_OF(words); k++)
        if (strcasecmp(text, words[k]) == 0)
            return true;
    text += *text == '-' || *text == '+';
    return text[0] == '1' && (text[1] == '.' || text[1] == ',') && text[2] == '#'; /* 1.#QNAN */
}

/* Takes the separators out of 1,234.5 or 1.234,5 or 1 234. One point or comma alone is left as a
 * decimal mark; the result says that it might not be one. */
static bool ungroup(char *digits, bool blanks) {
    size_t lead = strspn(digits, DIGITS), groups = 0;
    char mark = digits[lead], *end = digits + lead;
    if (lead < 1 || lead > 3 || *digits == '0' || !mark || !strchr(blanks ? ".,' " : ".,'", mark))
        return false;
    for (; *end == mark && strspn(end + 1, DIGITS) == 3; end += 4)
        groups++;
    if (groups == 0 || *end == mark)
        return false;
    if (groups == 1 && (mark == '.' || mark == ',') && *end != '.' && *end != ',')
        return *end == '\0';
    char *to = digits;
    for (const char *from = digits; *from; from++)
        if (from >= end || *from != mark)
            *to++ = *from;
    *to = '\0';
    return false;
}

static bool parse_cell(halo_cell cell, char separator, double *value, uint8_t *marks) {
    char text[80];
    if (cell.length >= (int)sizeof text)
        return false;
    *(char *)mempcpy(text, cell.text, (size_t)cell.length) = '\0';
    char *digits = text + (*text == '-' || *text == '+');
    bool unsure = ungroup(digits, separator != ',');
    char *mark = strpbrk(text, ".,"), *exponent = strpbrk(text, "dD");
    int kind = !mark ? 0 : *mark == '.' ? MARK_POINT : MARK_COMMA;
    if (mark)
        *mark = '.';
    if (exponent && !strchr(text, '#'))
        *exponent = 'e';
    if (!strpbrk(text, "xX") && halo_parse_number(text, value)) {
        *marks |= (uint8_t)(unsure ? kind * MARK_UNSURE_POINT : kind);
        return true;
    }
    *value = NAN;
    return is_missing(text);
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

void halo_line_values(const halo_line *line, double values[HALO_MOST_CELLS]) {
    halo_cell cells[HALO_MOST_CELLS];
    int count = halo_cells_split(line->text, line->separator, cells);
    uint8_t marks = 0;
    for (int k = 0; k < HALO_MOST_CELLS; k++)
        if (k >= count || !parse_cell(cells[k], line->separator, &values[k], &marks))
            values[k] = NAN;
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

halo_status halo_lines_read(const char *path, char *text, halo_line **out, size_t *count,
                            halo_error *err) {
    size_t capacity = 0;
    *out = NULL;
    *count = 0;
    normalise(text);
    for (uint32_t number = 1; *text; number++) {
        if (number > HALO_MOST_LINES)
            return halo_fail(err, HALO_ERANGE, "%s is longer than the limit of %d lines", path,
                             HALO_MOST_LINES);
        char *line = text, *end = text + strcspn(text, "\r\n");
        text = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        if (line[strspn(line, " \t,;|\"-=_")] == '\0')
            continue;
        TRY(GROW(*out, capacity, *count + 1, err));
        (*out)[(*count)++] = read_line(line, number);
    }
    return HALO_OK;
}
