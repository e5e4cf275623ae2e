#include "io/text/json.h"

#include <errno.h>
#include <string.h>

halo_status halo_json_parse(const char *text, const char *name, json_t **out, halo_error *err) {
    json_error_t why;
    errno = 0; /* Jansson reports most failures to allocate as bad syntax */
    if ((*out = json_loads(text, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &why)))
        return HALO_OK;
    if (errno == ENOMEM)
        return halo_fail_memory(err);
    return halo_fail(err, HALO_EINVAL, "%s:%d: the JSON is damaged: %s", name, why.line, why.text);
}

void halo_json_from_python(char *text) {
    for (bool quoted = false; *text; text++) {
        size_t sign = *text == '-';
        size_t length = strncmp(text, "NaN", 3) == 0               ? 3
                        : strncmp(text + sign, "Infinity", 8) == 0 ? 8 + sign
                                                                   : 0;
        if (length && !quoted) {
            memset(text, ' ', length);
            text[0] = '[';
            text[1] = ']';
        }
        quoted ^= *text == '"';
        text += *text == '\\' && text[1];
    }
}
