#include "core/text.h"

#include <ctype.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/util.h"

static locale_t c_locale;

static void make_c_locale(void) { c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0); }

static locale_t enter_c_locale(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_c_locale);
    return uselocale(c_locale);
}

void halo_vformat(char *out, size_t size, const char *format, va_list args) {
    locale_t before = enter_c_locale();
    vsnprintf(out, size, format, args);
    uselocale(before);
}

void halo_format(char *out, size_t size, const char *format, ...) {
    va_list args;
    va_start(args, format);
    halo_vformat(out, size, format, args);
    va_end(args);
}

bool halo_parse_number(const char *text, double *out) {
    char *end;
    locale_t before = enter_c_locale();
    *out = strtod(text, &end);
    uselocale(before);
    return end != text && *end == '\0';
}

enum { LONGEST_NAME = 64 };

/* Insertions, deletions, replacements and swaps of neighbours, ignoring case. */
static size_t edit_distance(const char *a, const char *b) {
    size_t n = strnlen(a, LONGEST_NAME), m = strnlen(b, LONGEST_NAME);
    size_t d[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= n; i++) {
        for (size_t j = 0; j <= m; j++) {
            if (i == 0 || j == 0) {
                d[i][j] = i + j;
                continue;
            }
            bool same = tolower((unsigned char)a[i - 1]) == tolower((unsigned char)b[j - 1]);
            d[i][j] = MIN(MIN(d[i - 1][j], d[i][j - 1]) + 1, d[i - 1][j - 1] + !same);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                d[i][j] = MIN(d[i][j], d[i - 2][j - 2] + 1);
        }
    }
    return d[n][m];
}

const char *halo_nearest(const char *name, const char *const *names, size_t count) {
    const char *nearest = NULL;
    size_t best = strnlen(name, LONGEST_NAME) / 3 + 2;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(name, names[i]);
        if (distance < best) {
            best = distance;
            nearest = names[i];
        }
    }
    return nearest;
}

halo_status halo_fail_unknown(halo_error *err, const char *what, const char *name,
                              const char *const *names, size_t count) {
    const char *nearest = halo_nearest(name, names, count);
    if (nearest)
        return halo_fail(err, HALO_EINVAL, "unknown %s \"%.100s\"; did you mean \"%s\"?", what,
                         name, nearest);
    char list[1536] = "";
    for (size_t i = 0, used = 0; i < count; i++, used = strlen(list))
        halo_format(list + used, sizeof list - used, "%s%s", i ? ", " : "", names[i]);
    return halo_fail(err, HALO_EINVAL, "unknown %s \"%.100s\"; expected %s%s", what, name,
                     count ? "one of " : "none", list);
}

halo_status halo_choose(const char *what, const char *name, const char *const *names, int *index,
                        halo_error *err) {
    for (*index = 0; names[*index]; ++*index)
        if (strcmp(name, names[*index]) == 0)
            return HALO_OK;
    return halo_fail_unknown(err, what, name, names, (size_t)*index);
}
