#include "io/text/head.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"
#include "io/text/numbers.h"

static const char *line_from(const halo_input *source, const char *at) {
    at += strspn(at, HALO_PADDING "\r\n");
    return at - source->bytes < HALO_HEAD_SIZE ? at : source->bytes + source->size;
}

enum { MOST_ROWS = 16 }; /* that open with a digit, one after another, before a signature */

bool halo_head_has(const halo_input *source, size_t most, halo_signature *signature) {
    const char *lines[4] = {"", "", "", line_from(source, halo_past_mark(source->bytes))};
    for (size_t i = 0, rows = 0; i < most + 3 && (i < 3 || *lines[0]) && rows < MOST_ROWS; i++) {
        rows = *lines[0] >= '0' && *lines[0] <= '9' ? rows + 1 : 0;
        if (i >= 3 && signature(lines))
            return true;
        memmove(lines, lines + 1, 3 * sizeof *lines);
        lines[3] = line_from(source, lines[2] + strcspn(lines[2], "\r\n"));
    }
    return false;
}

bool halo_line_opens(const char *line, const char *words) {
    while (*words) {
        size_t length = strcspn(words, " ");
        line += strspn(line, HALO_PADDING "\u00A0");
        if (strncasecmp(line, words, length) != 0)
            return false;
        line += length;
        words += length + (words[length] == ' ');
    }
    return true;
}

bool halo_line_holds(const char *line, const char *word) {
    for (; *line && *line != '\r' && *line != '\n'; line++)
        if ((*line | 0x20) == (*word | 0x20) && strncasecmp(line, word, strlen(word)) == 0)
            return true;
    return false;
}

void halo_line_tidy(const char *line, char *out, size_t size) {
    *out = '\0';
    for (size_t used = 0; *(line += strspn(line, HALO_PADDING "'")) && used + 1 < size;
         used = strlen(out)) {
        int length = (int)strcspn(line, HALO_PADDING "'");
        halo_format(out + used, size - used, "%s%.*s", used ? " " : "", length, line);
        line += length;
    }
}

double halo_line_number(const char *text, const char **end) {
    double value;
    const char *after = text + strspn(text, "0123456789");
    char mark = *after == ',' && isdigit((unsigned char)after[1]) ? ',' : '.';
    *end = halo_number_scan(text, mark, &value, &(uint8_t){0});
    return *end && value > 0 && isfinite(value) ? value : 0;
}

static bool is_in_word(char c) { return isalnum((unsigned char)c) || c == '_'; }

const char *halo_line_value(const char *line, const char *key) {
    size_t length = strlen(key);
    for (const char *at = line; *at && *at != '\r' && *at != '\n'; at++)
        if ((*at | 0x20) == (*key | 0x20) && strncasecmp(at, key, length) == 0 &&
            (at == line || !is_in_word(at[-1])) && !is_in_word(at[length]))
            return at + length + strspn(at + length, HALO_PADDING ":='");
    return NULL;
}

int halo_line_integers(const char *line) {
    for (int count = 0;; count++) {
        line += strspn(line, HALO_PADDING);
        size_t digits = strspn(line, "-0123456789");
        if (digits == 0)
            return strchr("\r\n", *line) ? count : 0;
        line += digits;
    }
}
