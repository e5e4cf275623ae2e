#include "io/table/heading.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"
#include "core/util.h"
#include "data/units.h"

enum { LINES_SEARCHED = 6 };

/* Among blanks, a unit is a word of its own that belongs to the name before it. */
static bool continues(const halo_label *label, const halo_label *word) {
    const char *open = strpbrk(label->text, "(["), *close = open ? strpbrk(open, ")]") : NULL;
    if (strcmp(word->text, "%") == 0)
        return label->meaning == DATA_DI || label->meaning == DATA_DQ;
    if (strcasecmp(word->text, "FWHM") == 0 || strcasecmp(word->text, "HWHM") == 0)
        return label->meaning == DATA_DQ;
    return (open && !close) || strchr("([{/", *word->text) || strcmp(label->text, "%") == 0 ||
           strcmp(word->text, "in") == 0 || strcasecmp(word->text, "a.u.") == 0 ||
           (word->unit && word->meaning == NAME_UNKNOWN);
}

static void append(halo_label *label, const char *before, const char *text, const char *after) {
    size_t used = strlen(label->text);
    halo_format(label->text + used, sizeof label->text - used, "%s%s%s", before, text, after);
}

/* Of two errors, as sigma(q) and sigma(I), one that names only q is its width. */
static void tell_errors_apart(halo_label *labels, int count) {
    int errors = 0;
    for (int k = 0; k < count; k++)
        errors += labels[k].meaning == DATA_DI;
    for (int k = 0; errors > 1 && k < count; k++)
        if (labels[k].meaning == DATA_DI && halo_label_has(labels[k].text, "q|x") &&
            !halo_label_has(labels[k].text, "i|di|y|int*")) {
            labels[k].meaning = DATA_DQ;
            errors--;
        }
}

static int split_labels(const char *text, char separator, bool join, halo_label *labels) {
    halo_cell cells[HALO_MOST_CELLS];
    int total = halo_cells_split(text, separator, cells), count = 0;
    for (int k = 0; k < total; k++) {
        halo_label word = {0};
        halo_format(word.text, sizeof word.text, "%.*s",
                    MIN(cells[k].length, (int)sizeof word.text), cells[k].text);
        halo_label_read(&word);
        if (join && count && continues(&labels[count - 1], &word)) {
            append(&labels[count - 1], " ", word.text, "");
            halo_label_read(&labels[count - 1]);
        } else {
            labels[count++] = word;
        }
    }
    tell_errors_apart(labels, count);
    return count;
}

/* Puts each label at its column's position, if there is one for each. */
static bool align(halo_label *labels, int *count, uint64_t used, bool delimited) {
    uint64_t named = 0;
    for (int k = 0; k < *count; k++)
        named |= (uint64_t)(*labels[k].text != '\0') << k;
    if (halo_bits(named) == halo_bits(used) + 1 && strcmp(labels[0].text, "#") == 0)
        named &= ~UINT64_C(1); /* a comment's mark, to which a spreadsheet has given a cell */
    bool by_order = halo_bits(named) == halo_bits(used);
    bool by_position =
        delimited && *count > 63 - __builtin_clzll(used) && halo_bits(used & ~named) <= 1;
    if (!by_order && !by_position)
        return false;
    halo_label placed[HALO_MOST_CELLS];
    for (int k = 0, from = 0; k < HALO_MOST_CELLS; k++) {
        placed[k] = (halo_label){.meaning = NAME_UNKNOWN};
        while (by_order && from < *count && !(named >> from & 1))
            from++;
        if (used >> k & 1)
            placed[k] = labels[by_order ? from++ : k];
    }
    memcpy(labels, placed, sizeof placed);
    *count = HALO_MOST_CELLS;
    return true;
}

/* What follows a comment mark, and words such as "The 6 columns are". */
static const char *after_preamble(const char *text) {
    const char *start = text + strspn(text, " "), *word = strcasestr(text, "columns");
    if (*start && strchr("#%!", *start) && !strchr(",;", start[1]))
        text = start + strspn(start, "#%!");
    if (!word)
        return text;
    word += strlen("columns");
    word += strncmp(word, " are", 4) == 0 ? 4 : 0;
    return word + strspn(word, " :=|");
}

/* 0 if the line does not name columns; more, the better it fits them. */
static int read_heading(const halo_line *line, char separator, uint64_t used, halo_heading *out) {
    out->line = line;
    out->count = split_labels(after_preamble(line->text), separator, separator == ' ', out->labels);
    int q = -1, intensity = -1, planar = 0, known = 0, filled = 0;
    for (int k = 0; k < out->count; k++) {
        int meaning = out->labels[k].meaning;
        q = q < 0 && (meaning == DATA_Q || meaning == DATA_XI) ? filled : q;
        intensity = intensity < 0 && meaning == DATA_I ? filled : intensity;
        planar += meaning == DATA_QX || meaning == DATA_QY;
        known += meaning != NAME_UNKNOWN;
        filled += *out->labels[k].text != '\0';
    }
    const char *colon = out->count ? strrchr(out->labels[0].text, ':') : NULL;
    bool keyed = colon && !colon[1] && out->labels[0].meaning == NAME_UNKNOWN;
    out->aligned = align(out->labels, &out->count, used, separator != ' ');
    if ((q >= 0 && intensity >= 0) || planar > 1)
        return out->aligned ? 3 : 2 * known > filled ? 1 : 0;
    /* A title such as "high q data" is no heading, nor is a key with its value. */
    return out->aligned && !keyed && (q == 0 || intensity == 1 || (q > 0 && separator != ' ')) ? 2
                                                                                               : 0;
}

/* What follows a comment mark, and "units:". */
static const char *after_units(const char *text) {
    text = after_preamble(text);
    const char *word = text + strspn(text, " ");
    return strncasecmp(word, "units:", 6) == 0 ? word + 6 : text;
}

/* A line is one of units, and no remark, if the axis has a unit or nothing in it. */
static bool are_units(const halo_label *cells, int count, const halo_heading *heading) {
    for (int k = 0; k < count; k++) {
        int meaning = heading->labels[k].meaning;
        if (meaning == DATA_Q || meaning == DATA_QX || meaning == DATA_XI)
            return !*cells[k].text || halo_unit_opening(cells[k].text) ||
                   halo_unit_size(cells[k].text, 1) ||
                   halo_label_has(cells[k].text, "deg*|rad|mrad");
    }
    return halo_unit_opening(cells[0].text) != 0;
}

/* Each becomes a part of the label above it. */
static void read_units(const halo_line *line, uint64_t used, halo_heading *heading) {
    for (const char *separator = ";|\t, "; *separator; separator++) {
        halo_label cells[HALO_MOST_CELLS];
        int count = split_labels(after_units(line->text), *separator, false, cells);
        if (count < 2 || (!align(cells, &count, used, false) && *separator == ' '))
            continue;
        if (!are_units(cells, count, heading))
            return;
        heading->units = line;
        for (int k = 0; k < count; k++) {
            halo_label *label = &heading->labels[k];
            if (!*cells[k].text || !*label->text || label->unit)
                continue;
            append(label, " (", cells[k].text, ")");
            label->unit = cells[k].unit;
        }
        return;
    }
}

/* As in "I(0) = 9.7, q max = 0.04". A label may have one in brackets. */
static bool states_a_value(const char *text) {
    for (int depth = 0; *text; text++) {
        depth += (strchr("([", *text) != NULL) - (strchr(")]", *text) != NULL);
        if (depth <= 0 && strchr(":=", *text) &&
            isdigit((unsigned char)text[1 + strspn(text + 1, " -")]))
            return true;
    }
    return false;
}

void halo_heading_find(const halo_line *above, size_t count, uint64_t used, halo_heading *out) {
    *out = (halo_heading){0};
    int best = 0;
    for (size_t i = count; i > 0 && count - i < LINES_SEARCHED && best < 3; i--) {
        const halo_line *line = &above[i - 1];
        if (halo_label_has(line->text, "vs|versus|against") ||
            states_a_value(after_preamble(line->text)))
            continue;
        for (const char *separator = ";|\t, "; *separator; separator++) {
            halo_heading tried = {0};
            int score =
                strchr(line->text, *separator) ? read_heading(line, *separator, used, &tried) : 0;
            if (score > best) {
                best = score;
                *out = tried;
            }
        }
    }
    if (out->aligned && out->line + 1 < above + count)
        read_units(out->line + 1, used, out);
}

bool halo_heading_fit(const halo_line *line, uint64_t used, halo_heading *out) {
    *out = (halo_heading){0};
    for (const char *separator = ";|\t, "; *separator && !out->aligned; separator++)
        if (strchr(line->text, *separator))
            read_heading(line, *separator, used, out);
    return out->aligned;
}

double halo_heading_q_unit(const char *text) {
    for (const char *q = strpbrk(text, "qQ"); q; q = strpbrk(q + 1, "qQ")) {
        if ((q > text && (isalpha((unsigned char)q[-1]) || q[-1] == '(')) ||
            isalpha((unsigned char)q[q[1] == 'x' ? 2 : 1]))
            continue;
        char near[48];
        const char *to = halo_label_has(q, "converted") ? strstr(q, " to ") : NULL;
        halo_format(near, sizeof near, "%.47s", to ? to : q);
        double unit = halo_unit_find(near);
        if (unit && unit <= HALO_NANOMETRE) /* a longer one is that of I */
            return unit;
    }
    return halo_unit_opening(after_units(text)) == HALO_NANOMETRE ? HALO_NANOMETRE : 0;
}
