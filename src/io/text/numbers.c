#include "io/text/numbers.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"
#include "core/util.h"

#define DIGITS "0123456789"

enum { LONGEST_NUMBER = 80 };

const char *halo_spreadsheet_error(const char *text) {
    static const char *const errors[] = {"#N/A",    "#NV",   "#NUM!", "#DIV/0!",
                                         "#VALUE!", "#REF!", "#NAME?"};
    for (size_t k = 0; k < COUNT_OF(errors); k++)
        if (strcasecmp(text, errors[k]) == 0)
            return errors[k];
    return NULL;
}

/* How programs and spreadsheets write a value that is missing; "nan" itself parses. */
static bool is_missing(const char *text) {
    static const char *const words[] = {"NA", "N/A", "null", "None", "-", "--"};
    if (halo_spreadsheet_error(text))
        return true;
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

bool halo_number_read(const char *cell, size_t length, bool blanks_group, double *value,
                      uint8_t *marks) {
    char text[LONGEST_NUMBER];
    *value = NAN;
    if (length == 0 || length >= sizeof text || !strchr(DIGITS "+-.,#nNiI", *cell))
        return false;
    *(char *)mempcpy(text, cell, length) = '\0';
    char *digits = text + (*text == '-' || *text == '+');
    bool unsure = ungroup(digits, blanks_group);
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

/* digits * 10^power, correctly rounded, where one operation on exact values gives it: in double
 * (Clinger's case), or else in long double. Rounding that again, to double, can err only if it lies
 * midway between two doubles. */
static bool scale_exactly(uint64_t digits, long power, double *value) {
    static const double tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    long size = labs(power);
    if (size <= 22 && digits <= UINT64_C(1) << DBL_MANT_DIG) {
        double exact = (double)(int64_t)digits;
        *value = power < 0 ? exact / tens[size] : exact * tens[size];
        return true;
    }
    if (LDBL_MANT_DIG < 64 || size > 27)
        return false;
    long double ten = (long double)tens[size / 2] * tens[size - size / 2];
    long double wide = power < 0 ? digits / ten : digits * ten;
    *value = (double)wide;
    long double mirrored = wide + (wide - *value);
    return mirrored == wide || mirrored != (double)mirrored;
}

/* Wraps round after 19 digits, which the caller sees from their count. */
static const char *scan_digits(const char *at, uint64_t *digits) {
    uint64_t sum = *digits;
    for (unsigned digit; (digit = (unsigned)(*at - '0')) < 10; at++)
        sum = 10 * sum + digit;
    *digits = sum;
    return at;
}

const char *halo_number_scan(const char *text, char mark, double *value, uint8_t *marks) {
    if ((*text | 0x20) == 'n' && strncasecmp(text, "nan", 3) == 0) {
        *value = NAN;
        return text + 3;
    }
    uint64_t digits = 0, exponent = 0;
    const char *first = text + (*text == '-' || *text == '+'), *point = scan_digits(first, &digits);
    const char *last = *point == mark ? scan_digits(point + 1, &digits) : point, *end = last;
    long whole = point - first, decimals = last > point ? last - point - 1 : 0, power = -decimals;
    if ((*last | 0x20) == 'e') {
        const char *start = last + 1 + (last[1] == '-' || last[1] == '+');
        end = scan_digits(start, &exponent);
        if (end == start || end - start > 4)
            return NULL;
        power += last[1] == '-' ? -(long)exponent : (long)exponent;
    }
    if (whole + decimals == 0 || end - text >= LONGEST_NUMBER)
        return NULL;
    if (last > point) {
        bool unsure = decimals == 3 && end == last && whole >= 1 && whole <= 3 && *first != '0';
        *marks |=
            (uint8_t)((mark == '.' ? MARK_POINT : MARK_COMMA) * (unsure ? MARK_UNSURE_POINT : 1));
    }
    long count = whole + decimals;
    for (const char *at = first; count > 19 && (*at == '0' || *at == mark); at++)
        count -= *at == '0';
    if (count <= 19 && scale_exactly(digits, power, value))
        *value = *text == '-' ? -*value : *value;
    else
        halo_number_read(text, (size_t)(end - text), false, value, marks);
    return end;
}
