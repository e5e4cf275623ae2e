#include "sas/model/signature.h"

#include <string.h>

#include "core/util.h"

#define UNSET_NOTE                                                                                 \
    "\n// halo: unset: " /* lua/halo/model/plugin/unset.lua leaves it in the physics */

/* The next token of code, past directives. At the end its length is 0. */
static halo_token next_token(const char **text) {
    halo_token token;
    while ((token = halo_token_next(text)).kind == TOKEN_NEWLINE || *token.start == '#')
        *text = *token.start == '#' ? halo_line_skip(*text) : *text;
    return token;
}

/* The last word of a declaration is its name. */
static void declare(halo_declared *d, halo_token t) {
    static const char *const whole[] = {"int", "uint", "long", "short", "unsigned", "bool"};
    for (size_t i = 0; i < COUNT_OF(whole); i++)
        d->whole |= halo_token_spells(t, whole[i]);
    d->by_lane |= halo_token_spells(t, "realv");
    d->nothing |= halo_token_spells(t, "void");
    d->array |= *t.start == '*' || *t.start == '[';
    if (t.kind == TOKEN_WORD)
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

halo_status halo_physics_blame(const char *physics, const char *spot, halo_error *err) {
    halo_location at = halo_location_after((halo_location){NULL, 0, 1}, physics, spot);
    if (at.file && err)
        halo_error_set(err, err->status, "%.*s:%ld: %s", at.length, at.file, at.line, err->message);
    const char *suspects = strstr(physics, UNSET_NOTE);
    if (suspects && err && err->status == HALO_ENUMERIC) {
        halo_error why = *err;
        suspects += strlen(UNSET_NOTE);
        halo_error_set(err, why.status, "%s; one of these may be read before it is set: %.*s",
                       why.message, (int)strcspn(suspects, "\n"), suspects);
    }
    return HALO_EINVAL;
}
