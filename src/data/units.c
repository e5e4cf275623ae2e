#include "data/units.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"
#include "core/util.h"

enum { LONGEST = 256, DEEPEST = 4 };

typedef struct {
    double factor, size; /* the powers of ten; the lengths, in Å^power */
    int power;
    bool relative; /* it has counts, a time or a mass, so it is no absolute scale */
} unit;

static const struct {
    const char *names;
    unit is;
} words[] = {
    {" a aa ang angs angstrom angstroem aangstroem aangstrom ", {1, 1, 1, false}},
    {" nm nanometre nanometer ", {1, HALO_NANOMETRE, 1, false}},
    {" um micron micrometre micrometer ", {1, 1e4, 1, false}},
    {" mm millimetre millimeter ", {1, 1e7, 1, false}},
    {" cm centimetre centimeter ", {1, HALO_CENTIMETRE, 1, false}},
    {" m metre meter ", {1, 1e10, 1, false}},
    {" sr ster sterad steradian ", {1, 1, 0, false}},
    {" arb arbitrary au unit count cts cps photon neutron pixel s sec second min g mg ml l mol ",
     {1, 1, 0, true}},
};

/* Lower-case ASCII. Å is also spelt as in Latin-1, Mac Roman and DOS, and as its UTF-8 looks when
 * it is misread. An exponent in superscripts gets a caret. */
static void simplify(const char *text, char out[LONGEST]) {
    static const char *const spellings[][2] = {
        {"Å", "a"},         {"å", "a"},         {"\u212B", "a"}, {"\xC5", "a"},  {"\x81", "a"},
        {"\x8F", "a"},      {"Ã…", "a"},        {"\uFFFD", "a"}, {"?", "a"},     {"µ", "u"},
        {"μ", "u"},         {"\xB5", "u"},      {"⁻", "^-"},     {"¹", "^1"},    {"\xB9", "^1"},
        {"²", "^2"},        {"³", "^3"},        {"⁴", "^4"},     {"⁶", "^6"},    {"⁹", "^9"},
        {"\\+(", "^("},     {"**", "^"},        {"{", ""},       {"}", ""},      {"$", ""},
        {"\\", ""},         {"·", " "},         {"×", "x"},      {"−", "-"},     {" -1", "-1"},
        {"inverse ", "1/"}, {"inverse_", "1/"}, {"inv_", "1/"},  {"inv ", "1/"}, {"inv", "1/"},
        {"per ", "1/"},     {"a.u", "au"},      {"a. u", "au"}};
    size_t used = 0;
    while (*text && used + 4 < LONGEST) {
        size_t k = 0;
        while (k < COUNT_OF(spellings) &&
               ((*text | 0x20) != (*spellings[k][0] | 0x20) ||
                strncasecmp(text, spellings[k][0], strlen(spellings[k][0])) != 0))
            k++;
        if (k < COUNT_OF(spellings)) {
            const char *to = spellings[k][1];
            bool raised = *to == '^' && used > 1 && out[used - 2] == '^' && out[used - 1] == '-';
            used = (size_t)(stpcpy(out + used, to + raised) - out);
            text += strlen(spellings[k][0]);
        } else {
            out[used++] = (char)(*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text);
            text++;
        }
    }
    out[used] = '\0';
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_letter(char c) { return c >= 'a' && c <= 'z'; }
static bool is_among(char c, const char *set) { return c && strchr(set, c); }

/* Each of these reads from `at`, and returns where it ends, or NULL. */

static const char *read_word(const char *at, unit *out) {
    int length = (int)strspn(at, "abcdefghijklmnopqrstuvwxyz");
    for (int plural = 0; plural <= (length > 4 && at[length - 1] == 's'); plural++) {
        char name[16];
        halo_format(name, sizeof name, " %.*s ", MIN(length - plural, 13), at);
        for (size_t k = 0; length && k < COUNT_OF(words); k++) {
            *out = words[k].is;
            if (strstr(words[k].names, name))
                return at + length;
        }
    }
    return NULL;
}

static const char *read_factor(const char *at, unit *out) {
    size_t length = strspn(at, "0123456789.");
    size_t sign = at[length] == 'e' ? 1 + is_among(at[length + 1], "+-") : 0;
    if (sign && is_digit(at[length + sign]))
        length += sign + strspn(at + length + sign, "0123456789");
    char digits[24];
    halo_format(digits, sizeof digits, "%.*s", (int)length, at);
    *out = (unit){.size = 1};
    bool read = halo_parse_number(digits, &out->factor) && out->factor > 0;
    return read && fabs(remainder(log10(out->factor), 1)) < 1e-12 ? at + length : NULL;
}

static const char *read_exponent(const char *at, int *out) {
    bool caret = *at == '^', open = caret && at[1] == '(';
    const char *number = at + caret + open;
    *out = 1;
    if (!is_digit(number[is_among(*number, "+-")]))
        return caret ? NULL : at;
    char *end;
    long exponent = strtol(number, &end, 10);
    *out = (int)exponent;
    return exponent > 30 || exponent < -30 || (open && *end != ')') ? NULL : end + open;
}

static const char *read_product(const char *at, int depth, unit *out);

static const char *read_item(const char *at, int depth, unit *out) {
    if (is_among(*at, "([")) {
        at = depth < DEEPEST ? read_product(at + 1, depth + 1, out) : NULL;
        at = at ? at + strspn(at, " ") : NULL;
        return at && is_among(*at, ")]") ? at + 1 : NULL;
    }
    return is_digit(*at) ? read_factor(at, out) : read_word(at, out);
}

/* It ends before a word that is no unit, unless an operator joins the two. */
static const char *read_product(const char *at, int depth, unit *out) {
    *out = (unit){.factor = 1, .size = 1};
    const char *end = NULL;
    for (int sign = 1, exponent;; at = end) {
        bool joined = false;
        for (; is_among(*at, " \t._*/") || (*at == 'x' && at[1 + (at[1] == ' ')] == '1'); at++) {
            sign = *at == '/' ? -1 : sign;
            joined |= is_among(*at, "*/");
        }
        unit item;
        if (!(at = read_item(at, depth, &item)) || !(at = read_exponent(at, &exponent)))
            return joined ? NULL : end;
        exponent *= sign;
        out->factor *= pow(item.factor, exponent);
        out->size *= pow(item.size, exponent);
        out->power += item.power * exponent;
        out->relative |= item.relative;
        end = at;
    }
}

/* Rounded to a power of ten, so that two spellings of a unit are equal. */
static double exactly(double size) {
    double decades = round(log10(size));
    return fabs(decades) < 100 ? pow(10, decades) : 0;
}

static double inverse_length(unit u) {
    return u.power == -1 && !u.relative ? exactly(1 / (u.factor * u.size)) : 0;
}

/* Whether a unit may start here, within other text. A bare number there is part of a name. */
static bool may_start(const char *text, const char *at, bool in_bracket) {
    char before = (char)(at > text ? at[-1] : ' ');
    if (*at == '/')
        return !in_bracket || !is_letter(before);
    if (is_letter(before) || is_digit(before) || is_among(before, "^.-"))
        return false;
    bool times = is_among((char)(before == ' ' && at > text + 1 ? at[-2] : before), "x*");
    if (is_digit(*at) && !in_bracket &&
        (times || is_among(at[strspn(at, "0123456789.e^+- ")], "([")))
        return false; /* as in "q x 10^3 (1/A)" */
    if (is_digit(*at))
        return is_among(before, "([") || is_among(at[strspn(at, "0123456789. ")], "/e^");
    return is_letter(*at) && (*at != 'x' || in_bracket);
}

/* The first inverse length from *at on, or 0. Leaves its start in *at, and its end in *end. With
 * any_scale, a bracket that opens with a relative unit counts too. */
static double scan(const char *text, const char **at, const char **end, bool any_scale) {
    for (int depth = 0; **at; ++*at) {
        depth += is_among(**at, "([") - is_among(**at, ")]");
        unit u;
        if (!may_start(text, *at, depth > 0) || !(*end = read_product(*at, 0, &u)))
            continue;
        if (inverse_length(u))
            return inverse_length(u);
        if (u.relative && depth > 0 && is_among((*at)[-1], "(["))
            return any_scale ? exactly(HALO_CENTIMETRE / u.factor) : 0;
    }
    return 0;
}

double halo_unit_size(const char *text, int power) {
    char simple[LONGEST];
    unit u;
    simplify(text, simple);
    for (char *at = simple; (at = strpbrk(at, ",;\"")); at++) /* a spreadsheet's */
        *at = ' ';
    const char *end = read_product(simple, 0, &u);
    bool whole = end && !end[strspn(end, " \t.")];
    return whole && u.power == power && !u.relative ? exactly(u.factor * u.size) : 0;
}

halo_status halo_unit_parse(const char *text, double *out, halo_error *err) {
    double size = halo_unit_size(text, -1);
    if (size == 0)
        return halo_fail(err, HALO_EINVAL,
                         "q_unit is \"%.100s\"; expected 1/A, 1/nm, 1/um, 1/mm, 1/cm or 1/m", text);
    *out = exactly(1 / size);
    return HALO_OK;
}

double halo_unit_angle(const char *text) {
    if (strcasestr(text, "deg") || strchr(text, '\xB0')) /* the last byte of ° */
        return M_PI / 180;
    if (strcasestr(text, "mrad") || strcasestr(text, "millirad"))
        return 1e-3;
    return strcasestr(text, "rad") != NULL;
}

/* As in "I x 1000" and "10^3 q", where it may have been applied, or may be meant to be. */
static bool has_factor(const char *from, const char *to) {
    for (const char *at = from; at < to; at++) {
        bool times = *at == '*' || (*at == 'x' && (at == from || !is_letter(at[-1])));
        bool starts = at == from || !(is_digit(at[-1]) || is_letter(at[-1]) || at[-1] == '_');
        if ((times && strncmp(at + 1 + (at[1] == ' '), "10", 2) == 0) ||
            (starts && (strncmp(at, "10^", 3) == 0 ||
                        (strncmp(at, "1e", 2) == 0 && is_among(at[2], "+-0123456789")))))
            return true;
    }
    return false;
}

/* Whether a label with no unit that can be read has something in its place. */
static bool seems_stated(const char *label, halo_unit_use use) {
    const char *bracket = strpbrk(label, "([");
    if (use != UNIT_OF_AXIS)
        return bracket && (strstr(bracket, "1/") || strstr(bracket, "^-"));
    if (bracket)
        return halo_unit_size(bracket, 1) != 1 &&
               !is_among(bracket[1], ")]"); /* "q (A)" is slang */
    return strpbrk(label, "/*") || strstr(label, "-1") || strstr(label, "nm") ||
           strstr(label, "nanomet");
}

double halo_unit_of(const char *label, halo_unit_use use) {
    char simple[LONGEST];
    simplify(label, simple);
    const char *name_end = simple + strspn(simple, "abcdefghijklmnopqrstuvwxyz");
    const char *last = simple + strlen(simple), *at = name_end, *end = last;
    const char *star = strchr(simple, '*');
    double length = star ? halo_unit_size(star, 1) : 0; /* q*nm is a pure number */
    if (length)
        return has_factor(simple, last) ? NAN : length;
    length = scan(simple, &at, &end, use == UNIT_OF_INTENSITY);
    if (has_factor(simple, at) || (*at && has_factor(end, last)))
        return NAN;
    if (!length)
        return (use == UNIT_OF_AXIS || !*at) && seems_stated(simple, use) ? NAN : 0;
    /* Beside an intensity, a bare A-1 is likelier a sample's name, and M-1 a concentration. */
    bool name =
        length == 1 ? at == simple || !is_among(at[-1], "([") : strstr(label, "M-1") != NULL;
    return use == UNIT_OF_INTENSITY && name ? 0 : length;
}

double halo_unit_stated(const char *text, halo_unit_use use) {
    char label[LONGEST];
    halo_format(label, sizeof label, "y (%.200s)", text);
    return *text && strcasecmp(text, "none") != 0 ? halo_unit_of(label, use) : 0;
}

double halo_unit_find(const char *text) {
    char simple[LONGEST];
    simplify(text, simple);
    for (const char *at = simple, *end; *at; at += *at != '\0') {
        double length = scan(simple, &at, &end, false);
        if (length)
            return length;
    }
    return 0;
}

double halo_unit_opening(const char *text) {
    char simple[LONGEST];
    unit u;
    simplify(text, simple);
    char *start = simple + strspn(simple, " \t([\"");
    for (char *end = start; *end;) { /* word by word, since the unit of I may follow */
        end += 1 + strcspn(end + 1, " \t");
        char next = *end;
        *end = '\0';
        if (read_product(start, 0, &u) && inverse_length(u))
            return inverse_length(u);
        *end = next;
    }
    return 0;
}

bool halo_unit_mentions_nm(const char *text) {
    for (const char *at = text; (at = strpbrk(at, "nN")); at++) {
        if (strncasecmp(at, "nm", 2) != 0 && strncasecmp(at, "nanomet", 7) != 0)
            continue;
        const char *from = at - MIN(at - text, 9); /* far enough back for "inverse " */
        for (char near[32]; from <= at; from++) {
            halo_format(near, sizeof near, "%.*s", (int)(at - from) + 16, from);
            if ((from == text || !isalpha((unsigned char)from[-1]) || *from == '/') &&
                halo_unit_opening(near) == HALO_NANOMETRE)
                return true;
        }
    }
    return false;
}
