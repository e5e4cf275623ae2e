#include "io/heading.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"
#include "core/util.h"
#include "io/units.h"

enum { LINES_SEARCHED = 6 };

/* Patterns for a name in lower case, without punctuation or unit. The first that fits wins. */
static const struct {
    int meaning;
    const char *patterns;
} names[] = {
    {DATA_QX, "qx"},
    {DATA_QY, "qy"},
    {DATA_DQ_PERP, "dqperp*|sig*qperp*"},
    {DATA_XI, "xi"},
    {DATA_DXI, "dxi"},
    {DATA_Q_ACCEPT, "qaccept"},
    {DATA_MASK, "mask|masked"},
    {NAME_SKIPPED,
     "index|idx|id|n|no|nr|num|number|row|point|pt|bin|channel|unnamed*|fit|residual"},
    {DATA_PIXEL, "pixel"},
    {DATA_Q_MEAN, "meanq|qmean|qbar"},
    {DATA_SHADOW, "shadow*"},
    {DATA_SLIT_LENGTH, "dql|slitlength"},
    {DATA_SLIT_WIDTH, "dqw|slitwidth"},
    {DATA_DQ,
     "dq|dsigq|dqpar*|sig*qpar*|dx|sq|q*dev|qerr*|qsig*|qres*|qunc*|xerr*|sig*q|err*q|deltaq|"
     "std*q|res|resol*"},
    {DATA_DI, "di|dy|e|sd|esd|sig*|*err*|*sigma*|std*|standard*|i*dev|istd|isig|*uncert*|unc|"
              "deltai|dint*|fehler*"},
    {DATA_Q, "q|x|modq|qmod|qval*|qvec*|scatteringvector*|momentumtransfer*|wavevector*|logq|lnq"},
    {DATA_I, "i|y|iq|int|*intens*|counts|iabs|iexp|iobs|imeas|logi|lni"},
};

/* Whether name fits the pattern that ends at the next bar, in which * stands for any text. */
static bool fits(const char *pattern, const char *name) {
    const char *star = NULL, *resume = NULL;
    while (*name) {
        if (*pattern == '*') {
            star = ++pattern;
            resume = name;
        } else if (*pattern == *name) {
            pattern++;
            name++;
        } else if (star) {
            pattern = star;
            name = ++resume;
        } else {
            return false;
        }
    }
    pattern += *pattern == '*';
    return !*pattern || *pattern == '|';
}

static int lookup(const char *name) {
    if (strcmp(name, "signal") == 0) /* no sigma */
        return DATA_I;
    for (size_t k = 0; k < COUNT_OF(names); k++)
        for (const char *at = names[k].patterns; *at; at = strchrnul(at, '|'))
            if (fits(at += *at == '|', name))
                return names[k].meaning;
    return NAME_UNKNOWN;
}

bool halo_label_is_log(const char *label) {
    return strncasecmp(label, "log", 3) == 0 || strncasecmp(label, "ln", 2) == 0;
}

/* Tries the words of a label up to its unit, then fewer and fewer: "I_sample (1/cm)" is I. */
static int meaning_of(const char *label) {
    char name[2 * sizeof((halo_label *)0)->text];
    size_t used = 0, ends[sizeof name], words = 0;
    if (strcmp(label, "#") == 0)
        return NAME_SKIPPED;
    for (const char *at = label;; at++) {
        bool argument = strncasecmp(at, "(i)", 3) == 0 || (halo_label_is_log(label) && used <= 3);
        bool sigma = strncmp(at, "σ", 2) == 0;
        if (sigma || strncmp(at, "Δ", 2) == 0 || strncmp(at, "δ", 2) == 0) {
            used = (size_t)(stpcpy(name + used, sigma ? "sig" : "d") - name);
            at++;
        } else if ((*at | 0x20) >= 'a' && (*at | 0x20) <= 'z') {
            name[used++] = (char)(*at | 0x20);
        } else {
            if (used > (words ? ends[words - 1] : 0))
                ends[words++] = used;
            if (!*at || (strchr("([{/", *at) && !argument && used))
                break;
        }
    }
    while (words--) {
        name[ends[words]] = '\0';
        int meaning = lookup(name);
        if (meaning != NAME_UNKNOWN)
            return meaning;
    }
    return NAME_UNKNOWN;
}

/* Among blanks, a unit is a word of its own that belongs to the name before it. */
static bool continues(const char *label, const char *word) {
    const char *open = strpbrk(label, "(["), *close = open ? strpbrk(open, ")]") : NULL;
    return (open && !close) || strchr("([{/%", *word) || strcmp(word, "in") == 0 ||
           strcasecmp(word, "FWHM") == 0 || strcasecmp(word, "a.u.") == 0 ||
           (halo_unit_find(word) && meaning_of(word) == NAME_UNKNOWN);
}

static int split_labels(const char *text, char separator, bool join, halo_label *labels) {
    halo_cell cells[HALO_MOST_CELLS];
    int total = halo_cells_split(text, separator, cells), count = 0;
    for (int k = 0; k < total; k++) {
        char word[sizeof labels->text];
        halo_format(word, sizeof word, "%.*s", MIN(cells[k].length, (int)sizeof word),
                    cells[k].text);
        bool joined = join && count && continues(labels[count - 1].text, word);
        char *label = labels[joined ? count - 1 : count++].text;
        size_t used = joined ? strlen(label) : 0;
        halo_format(label + used, sizeof word - used, "%s%s", joined ? " " : "", word);
    }
    for (int k = 0; k < count; k++) {
        labels[k].meaning = meaning_of(labels[k].text);
        labels[k].unit = halo_unit_find(labels[k].text);
    }
    return count;
}

/* Puts each label at its column's place, if there is one for each. */
static bool align(halo_label *labels, int *count, uint64_t used, bool delimited) {
    uint64_t named = 0;
    for (int k = 0; k < *count; k++)
        named |= (uint64_t)(*labels[k].text != '\0') << k;
    bool by_order = halo_bits(named) == halo_bits(used);
    bool by_place =
        delimited && *count > 63 - __builtin_clzll(used) && halo_bits(used & ~named) <= 1;
    if (!by_order && !by_place)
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
    out->aligned = align(out->labels, &out->count, used, separator != ' ');
    if ((q >= 0 && intensity >= 0) || planar > 1)
        return out->aligned ? 3 : 2 * known > filled ? 1 : 0;
    /* A title such as "high q data" is no heading. */
    return out->aligned && (q == 0 || intensity == 1 || (q > 0 && separator != ' ')) ? 2 : 0;
}

static void read_units(const halo_line *line, uint64_t used, halo_heading *heading) {
    for (const char *separator = ";|\t, "; *separator; separator++) {
        halo_label labels[HALO_MOST_CELLS];
        int count = split_labels(after_preamble(line->text), *separator, false, labels);
        if (count < 2)
            continue;
        if (!align(labels, &count, used, false) && *separator == ' ')
            continue;
        for (int k = 0; k < count; k++) {
            if (labels[k].unit && !heading->labels[k].unit) {
                heading->labels[k].unit = labels[k].unit;
                heading->units = line;
            }
        }
        return;
    }
}

void halo_heading_find(const halo_line *above, size_t count, uint64_t used, halo_heading *out) {
    *out = (halo_heading){0};
    int best = 0;
    for (size_t i = count; i > 0 && count - i < LINES_SEARCHED && best < 3; i--) {
        const halo_line *line = &above[i - 1];
        if (strcasestr(line->text, " vs") || strcasestr(line->text, " versus ") ||
            strcasestr(line->text, " against "))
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
        halo_format(near, sizeof near, "%.47s", q);
        double unit = halo_unit_find(near);
        if (unit && unit <= 10) /* a longer one is that of I */
            return unit;
    }
    return 0;
}
