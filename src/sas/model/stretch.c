#include "sas/model/stretch.h"

#include <string.h>

#include "core/text.h"
#include "core/util.h"
#include "sas/model/definition.h"

/* A vector goes by its name without the number. */
static bool is_called(const halo_parameter *p, const char *name) {
    char full[HALO_NAME_SIZE + 16];
    halo_format(full, sizeof full, p->entry ? "%.47s%u" : "%.47s", name, p->entry);
    return strcmp(p->name, full) == 0;
}

/* Multiplies the rule's last term by a number or a parameter. */
static bool multiply(const halo_definition *def, halo_stretch_rule *rule, const char *word) {
    double number;
    if (halo_parse_number(word, &number)) {
        rule->terms[rule->count - 1].factor *= (float)number;
        return number >= 0 && number < 1e30;
    }
    uint8_t *slot = memchr(rule->terms[rule->count - 1].times, 0, STRETCH_POWERS);
    for (size_t i = 0; i < def->parameter_count && slot; i++) {
        if (strcmp(def->parameters[i].name, word) == 0) {
            *slot = (uint8_t)(i + 1);
            return rule->varies = true;
        }
    }
    return false;
}

static bool parse(const halo_definition *def, const char *text, halo_stretch_rule *rule) {
    bool about = strncmp(text, "about ", 6) == 0;
    *rule = (halo_stretch_rule){.kind = about ? STRETCH_ABOUT : STRETCH_BOUND};
    if (strcmp(text, "steps") == 0) {
        rule->kind = STRETCH_STEPS;
        return true;
    }
    text += about ? 6 : 0;
    for (char sign = ','; sign; sign = *text++) {
        char word[HALO_NAME_SIZE];
        if (!strchr("*+,", sign) || (sign != '*' && rule->count == STRETCH_TERMS))
            return false;
        if (sign != '*') {
            rule->terms[rule->count].factor = 1;
            rule->terms[rule->count++].starts_sum = sign == ',';
        }
        text += strspn(text, " ");
        size_t length = strcspn(text, "*+, ");
        halo_format(word, sizeof word, "%.*s", (int)MIN(length, sizeof word), text);
        if (!multiply(def, rule, word))
            return false;
        text += length + strspn(text + length, " ");
    }
    return true;
}

halo_status halo_stretch_read(halo_definition *def, const char *size, const char *text,
                              halo_error *err) {
    halo_stretch_rule rule;
    if (!parse(def, text, &rule))
        return halo_fail(err, HALO_EINVAL,
                         "the stretch of %.47s is \"%.100s\"; expected at most %d products of a "
                         "number and up to %d parameters, such as \"2, 2 * axis_ratio\"",
                         size, text, STRETCH_TERMS, STRETCH_POWERS);
    bool found = false;
    for (size_t i = 0; i < def->parameter_count; i++) {
        if (def->parameters[i].kind == KIND_VOLUME && is_called(&def->parameters[i], size)) {
            def->stretches[i] = rule;
            found = true;
        }
    }
    return found
               ? HALO_OK
               : halo_fail(err, HALO_EINVAL,
                           "%.47s has a stretch; expected that only for a parameter of kind volume",
                           size);
}

double halo_stretch_value(const halo_stretch_rule *rule, const double *most) {
    double largest = 0, sum = 0;
    for (size_t k = 0; k < rule->count; k++) {
        double term = rule->terms[k].factor;
        for (size_t j = 0; j < STRETCH_POWERS; j++)
            term *= rule->terms[k].times[j] ? most[rule->terms[k].times[j] - 1] : 1;
        sum = rule->terms[k].starts_sum ? term : sum + term;
        largest = MAX(largest, sum);
    }
    return largest;
}
