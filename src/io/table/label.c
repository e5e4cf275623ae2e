#include "io/table/label.h"

#include <ctype.h>
#include <fnmatch.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/util.h"
#include "data/units.h"

#define LOGARITHM "log|ln|lg"
#define RELATIVE "rel|relative|relerr*|errrel|frac|fractional"

enum { WORD_SIZE = 32 };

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
     "std*q|res|resol*|fwhm|hwhm"},
    {DATA_DI,
     "di|dy|e|sd|esd|sig*|err*|*err|*errs|*errbar*|*error*|*sigma*|std*|standard*|i*dev|istd|isig|*"
     "uncert*|unc|"
     "deltai|dint*|fehler*"},
    {DATA_Q,
     "q|x|typeq|modq|qmod|qval*|qvec*|scatteringvector*|momentumtransfer*|wavevector*|logq|lnq"},
    {DATA_I, "i|y|iq|int|*intens*|counts|iabs|iexp|iobs|imeas|logi|lni"},
};

/* The patterns are a shell's, with bars between them. */
static bool fits_any(const char *patterns, const char *name) {
    for (const char *at = patterns; *at; at += *at == '|') {
        char pattern[WORD_SIZE];
        size_t length = strcspn(at, "|");
        *(char *)mempcpy(pattern, at, length) = '\0';
        if ((*at == '*' || *at == *name) && fnmatch(pattern, name, 0) == 0)
            return true;
        at += length;
    }
    return false;
}

static int lookup(const char *name) {
    if (strcmp(name, "signal") == 0) /* no sigma */
        return DATA_I;
    for (size_t k = 0; k < COUNT_OF(names); k++)
        if (fits_any(names[k].patterns, name))
            return names[k].meaning;
    return NAME_UNKNOWN;
}

static bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

/* Copies the next run of letters in lower case, or "" if there is none, and returns its end. */
static const char *next_word(const char *at, char word[WORD_SIZE]) {
    size_t used = 0;
    while (*at && !is_letter(*at))
        at++;
    for (; is_letter(*at); at++)
        if (used + 1 < WORD_SIZE)
            word[used++] = (char)(*at | 0x20);
    word[used] = '\0';
    return at;
}

bool halo_label_has(const char *text, const char *patterns) {
    char word[WORD_SIZE];
    for (text = next_word(text, word); *word; text = next_word(text, word))
        if (fits_any(patterns, word))
            return true;
    return false;
}

/* Tries the words of a label up to its unit, then fewer and fewer: "I_sample (1/cm)" is I. */
static void find_meaning(halo_label *label) {
    char name[2 * sizeof label->text];
    size_t used = 0, ends[sizeof name], words = 0;
    for (const char *at = label->text;; at++) {
        bool sigma = strncmp(at, "σ", 2) == 0;
        if (sigma || strncmp(at, "Δ", 2) == 0 || strncmp(at, "δ", 2) == 0) {
            used = (size_t)(stpcpy(name + used, sigma ? "sig" : "d") - name);
            at++;
        } else if (is_letter(*at)) {
            name[used++] = (char)(*at | 0x20);
        } else {
            if (used > (words ? ends[words - 1] : 0))
                ends[words++] = used;
            name[used] = '\0';
            bool argument = strncasecmp(at, "(i)", 3) == 0 || fits_any(LOGARITHM, name);
            if (!*at || (strchr("([{/", *at) && !argument && used))
                break;
        }
    }
    label->meaning = strcmp(label->text, "#") == 0 ? NAME_SKIPPED : NAME_UNKNOWN;
    for (size_t k = words; k > 0 && label->meaning == NAME_UNKNOWN; k--) {
        name[ends[k - 1]] = '\0';
        label->meaning = lookup(name);
        label->exact = k == words;
    }
}

static bool names_two_theta(const char *text) {
    const char *name = text + strspn(text, "2*_- ");
    bool doubled = *text == '2' && (strncasecmp(name, "th", 2) == 0 || strncmp(name, "θ", 2) == 0);
    return doubled || strncasecmp(text, "twoth", 5) == 0 || halo_label_has(text, "tth") ||
           (halo_label_has(text, "two|scattering") && halo_label_has(text, "theta|angle"));
}

void halo_label_read(halo_label *label) {
    find_meaning(label);
    label->unit = halo_unit_find(label->text);
    const char *bracket = strchr(label->text, ')');
    if (label->meaning == DATA_I && bracket && !strpbrk(bracket, "([") &&
        halo_label_has(bracket, "sd|esd|std*|dev|err|error*|sig|sigma|unc|uncert*"))
        label->meaning = DATA_DI; /* as "I(q) sd" */
    if (label->meaning == NAME_UNKNOWN && strcasestr(label->text, "*cm*sr"))
        label->meaning = DATA_I;
    label->angle = label->meaning == NAME_UNKNOWN && names_two_theta(label->text);
    if (label->angle)
        label->meaning = DATA_Q;
}

double halo_label_to_sigma(const char *text) {
    if (strcasestr(text, "FWHM") || strcasestr(text, "HWHM"))
        return 1 / sqrt((strcasestr(text, "FWHM") ? 8 : 2) * M_LN2);
    for (const char *at = text; (at = strpbrk(at, "23")); at++) { /* as in "2σ" and "3 sd" */
        const char *next = at + 1 + strspn(at + 1, " *-");
        if ((at == text || strchr(" ([,_", at[-1])) &&
            (strncmp(next, "σ", 2) == 0 || strncasecmp(next, "sig", 3) == 0 ||
             strncasecmp(next, "sd", 2) == 0 || strncasecmp(next, "std", 3) == 0))
            return 1.0 / (*at - '0');
    }
    return 1;
}

static bool opens_power(const char *text) {
    return (*text == '^' && isdigit((unsigned char)text[1])) || strncmp(text, "**", 2) == 0 ||
           strncmp(text, "²", 2) == 0 || strncmp(text, "⁴", 3) == 0;
}

bool halo_label_is_transformed(const char *text) {
    char first[WORD_SIZE], second[WORD_SIZE], third[WORD_SIZE];
    const char *after = next_word(text, first);
    next_word(next_word(after, second), third);
    if (fits_any("logq|lnq|logi|lni", first) || opens_power(after) || strncmp(text, "1/", 2) == 0)
        return true;
    for (const char *q = strpbrk(text, "qQ"); q; q = strpbrk(q + 1, "qQ"))
        if (opens_power(q + 1))
            return true;
    return fits_any(LOGARITHM, first) ? fits_any("q|i|iq|int|intens*", second)
                                      : fits_any(LOGARITHM, second) && !*third;
}

/* Not as in "95% CI". */
static bool says_percent(const char *text) {
    for (const char *at = strchr(text, '%'); at; at = strchr(at + 1, '%')) {
        const char *before = at - (at > text && at[-1] == ' ');
        if (before == text || !isdigit((unsigned char)before[-1]))
            return true;
    }
    return halo_label_has(text, "percent|pct");
}

/* As in "dI / I", but not "dI/I0". */
static bool says_ratio(const char *text, halo_column of) {
    for (const char *at = strchr(text, '/'); at; at = strchr(at + 1, '/')) {
        char word[WORD_SIZE];
        const char *after = next_word(at, word);
        if (is_letter(at[1 + (at[1] == ' ')]) && lookup(word) == (int)of &&
            !isdigit((unsigned char)*after) && *after != '_' && strncmp(after, "(0)", 3) != 0)
            return true;
    }
    return false;
}

/* What the label of the whole says too is the unit of both. So is "rel. units". */
double halo_label_share(const char *text, halo_column of, const char *whole) {
    if (says_percent(text) && !says_percent(whole))
        return 0.01;
    bool in_units = halo_label_has(text, "unit|units") || strcasestr(text, "rel.u") ||
                    strcasestr(text, "rel. u");
    bool relative = halo_label_has(text, RELATIVE) && !halo_label_has(whole, RELATIVE) && !in_units;
    return relative || (says_ratio(text, of) && !says_ratio(whole, of));
}
