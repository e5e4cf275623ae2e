#include "data/units.h"

#include <ctype.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

#include "core/util.h"

/* Where one name opens another, the longer comes first. */
static const struct {
    const char *name;
    double angstroms;
} lengths[] = {{"angstrom", 1},
               {"angs", 1},
               {"ang", 1},
               {"aa", 1},
               {"a", 1},
               {"nanometre", 10},
               {"nanometer", 10},
               {"nm", 10},
               {"micrometre", 1e4},
               {"micrometer", 1e4},
               {"micron", 1e4},
               {"um", 1e4},
               {"mm", 1e7},
               {"cm", HALO_CENTIMETRE},
               {"metre", 1e10},
               {"meter", 1e10},
               {"m", 1e10}};

/* Lower-case ASCII, without the marks of an exponent. */
static void simplify(const char *text, char *out, size_t size) {
    static const char *const spellings[][2] = {
        {"Å", "a"},    {"å", "a"},         {"\u212B", "a"}, {"\xC5", "a"},  {"µ", "u"},
        {"μ", "u"},    {"\xB5", "u"},      {"⁻", "-"},      {"¹", "1"},     {"\xB9", "1"},
        {"²", "2"},    {"^(", ""},         {"\\+(", ""},    {"^", ""},      {"**", ""},
        {"{", ""},     {"}", ""},          {"$", ""},       {"\\", ""},     {" / ", "/"},
        {" -1", "-1"}, {"inverse ", "1/"}, {"inv_", "1/"},  {"inv ", "1/"}, {"inv", "1/"},
        {"per ", "1/"}};
    size_t used = 0;
    while (*text && used + 3 < size) {
        size_t k = 0;
        while (k < COUNT_OF(spellings) &&
               ((*text | 0x20) != (*spellings[k][0] | 0x20) ||
                strncasecmp(text, spellings[k][0], strlen(spellings[k][0])) != 0))
            k++;
        if (k < COUNT_OF(spellings)) {
            used = (size_t)(stpcpy(out + used, spellings[k][1]) - out);
            text += strlen(spellings[k][0]);
        } else {
            out[used++] = (char)(*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text);
            text++;
        }
    }
    out[used] = '\0';
}

/* The length whose name opens text, or 0. */
static double length_at(const char *text, const char **end) {
    for (size_t k = 0; k < COUNT_OF(lengths); k++) {
        if (*text == *lengths[k].name &&
            strncmp(text, lengths[k].name, strlen(lengths[k].name)) == 0) {
            *end = text + strlen(lengths[k].name);
            *end += *end - text > 4 && **end == 's'; /* a word's plural */
            return lengths[k].angstroms;
        }
    }
    return 0;
}

/* The unit that opens text, as /nm or nm-1, or 0. */
static double match(const char *text, const char **end) {
    bool slash = *text == '/';
    double length = length_at(text + slash, end);
    if (!length)
        return 0;
    bool power = strncmp(*end, "-1", 2) == 0;
    *end += power ? 2 : 0;
    bool ends = !isalnum((unsigned char)**end) && strncmp(*end, ".u", 2) != 0;
    return (slash || power) && ends ? length : 0;
}

halo_status halo_unit_parse(const char *text, double *unit, halo_error *err) {
    char simple[64];
    const char *end = simple;
    simplify(text, simple, sizeof simple);
    *unit = match(simple + (strncmp(simple, "1/", 2) == 0), &end);
    if (*unit == 0 || *end)
        return halo_fail(err, HALO_EINVAL,
                         "q_unit is \"%.100s\"; expected 1/A, 1/nm, 1/um, 1/mm, 1/cm or 1/m", text);
    return HALO_OK;
}

double halo_unit_find(const char *label) {
    char simple[256];
    simplify(label, simple, sizeof simple);
    for (const char *at = simple, *end; *at; at++) {
        bool in_word = at > simple && *at != '/' && isalpha((unsigned char)at[-1]);
        double unit = in_word ? 0 : match(at, &end);
        if (unit)
            return unit;
    }
    return 0;
}

double halo_unit_opening(const char *text) {
    char simple[64];
    const char *end;
    simplify(text, simple, sizeof simple);
    const char *at = simple + strspn(simple, " \t([\"");
    return match(at + (strncmp(at, "1/", 2) == 0), &end);
}

double halo_unit_size(const char *text, int power) {
    char simple[64] = "";
    simplify(text, simple, sizeof simple);
    double size = 1;
    int sign = 1;
    for (const char *at = simple + (strncmp(simple, "1/", 2) == 0); *at;) {
        sign = *at == '/' ? -1 : sign;
        if (strchr(" \t,;\"/()[]*.", *at)) {
            at++;
            continue;
        }
        double length = length_at(at, &at);
        if (!length || isalpha((unsigned char)*at))
            return 0;
        int exponent = *at == '-' ? -sign : sign;
        at += *at == '-';
        exponent *= isdigit((unsigned char)*at) ? *at++ - '0' : 1;
        size *= pow(length, exponent);
        power -= exponent;
    }
    return power == 0 ? size : 0;
}
