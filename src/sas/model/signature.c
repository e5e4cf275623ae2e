#include "sas/model/signature.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/util.h"

#define UNSET_NOTE                                                                                 \
    "\n// halo: unset: " /* lua/halo/model/plugin/unset.lua leaves it in the physics */

static bool in_word(char c) { return isalnum((unsigned char)c) || c == '_'; }

/* The next word or other character, past comments and directives. At the end its length is 0. */
static halo_token next_token(const char **text) {
    const char *at = *text;
    for (;;) {
        at += strspn(at, " \t\r\n\f\v");
        if (*at == '#' || strncmp(at, "//", 2) == 0) {
            do
                at = strchrnul(at + 1, '\n');
            while (*at && at[-1] == '\\');
        } else if (strncmp(at, "/*", 2) == 0) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            break;
        }
    }
    halo_token t = {at, *at != '\0'};
    while (in_word(*at) && in_word(at[t.length]))
        t.length++;
    *text = at + t.length;
    return t;
}

bool halo_token_spells(halo_token token, const char *word) {
    return strlen(word) == token.length && strncmp(token.start, word, token.length) == 0;
}

/* The last word of a declaration is its name. */
static void declare(halo_declared *d, halo_token t) {
    static const char *const whole[] = {"int", "uint", "long", "short", "unsigned", "bool"};
    for (size_t i = 0; i < COUNT_OF(whole); i++)
        d->whole |= halo_token_spells(t, whole[i]);
    d->by_lane |= halo_token_spells(t, "realv");
    d->nothing |= halo_token_spells(t, "void");
    d->array |= *t.start == '*' || *t.start == '[';
    if (in_word(*t.start))
        d->name = t;
}

bool halo_physics_argument(const char **text, halo_declared *out) {
    *out = (halo_declared){0};
    bool subscript = false;
    const char *before = *text;
    halo_token t = next_token(text);
    for (; t.length > 0 && !strchr(",)", *t.start); before = *text, t = next_token(text)) {
        if (!subscript)
            declare(out, t);
        subscript |= *t.start == '[';
    }
    if (*t.start != ',')
        *text = before;
    return out->name.length > 0 && !halo_token_spells(out->name, "void");
}

static bool has_body(const char *arguments) {
    for (halo_token t; (t = next_token(&arguments)).length > 0;)
        if (strchr("{;", *t.start))
            return *t.start == '{';
    return false;
}

const char *halo_physics_function(const char *physics, const char *name, halo_declared *out) {
    int depth = 0;
    *out = (halo_declared){0};
    for (halo_token t; (t = next_token(&physics)).length > 0;) {
        if (depth == 0 && *t.start == '(' && halo_token_spells(out->name, name) &&
            has_body(physics))
            return physics;
        depth += (*t.start == '{') - (*t.start == '}');
        declare(out, t);
        if (strchr("};", *t.start))
            *out = (halo_declared){0};
    }
    return NULL;
}

halo_status halo_physics_blame(const char *physics, const char *place, halo_error *err) {
    const char *file = NULL;
    long line = 0;
    for (const char *at = physics; *at && at <= place;) {
        const char *end = strchrnul(at, '\n');
        char *rest;
        line++;
        if (strncmp(at, "#line ", 6) == 0) {
            line = strtol(at + 6, &rest, 10) - 1;
            file = strncmp(rest, " \"", 2) == 0 ? rest + 2 : file;
        }
        at = end + (*end != '\0');
    }
    if (file && err) {
        halo_error why = *err;
        halo_error_set(err, why.status, "%.*s:%ld: %s", (int)strcspn(file, "\"\n"), file, line,
                       why.message);
    }
    const char *suspects = strstr(physics, UNSET_NOTE);
    if (suspects && err && err->status == HALO_ENUMERIC) {
        halo_error why = *err;
        suspects += strlen(UNSET_NOTE);
        halo_error_set(err, why.status, "%s; one of these may be read before it is set: %.*s",
                       why.message, (int)strcspn(suspects, "\n"), suspects);
    }
    return HALO_EINVAL;
}
