#include "sas/model/expression.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "core/text.h"
#include "core/util.h"

#define OPERATORS "+*@"

typedef struct {
    halo_model *model;
    const halo_model_recipe *recipe;
    size_t member_capacity;
    bool used[HALO_MOST_MEMBERS]; /* of the aliases */
} reader;

static bool ends_as_a_file(const char *name, size_t length) {
    static const char *const endings[] = {".lua", ".py", ".pdb", ".ent", ".cif", ".xyz", ".gz"};
    for (size_t k = 0; k < COUNT_OF(endings); k++) {
        size_t own = strlen(endings[k]);
        if (length > own && strncasecmp(name + length - own, endings[k], own) == 0)
            return true;
    }
    return false;
}

static bool is_path(const char *name, size_t length) {
    return memchr(name, '/', length) || ends_as_a_file(name, length);
}

/* The length of the name at the start of text, which runs up to one of the operators. A path with
 * a folder may hold those too, and runs to its extension. */
static size_t name_length(const char *text, const char *operators) {
    size_t length = strcspn(text, operators);
    for (bool folder = memchr(text, '/', length);;
         length += 1 + strcspn(text + length + 1, operators)) {
        size_t trimmed = length;
        while (trimmed > 0 && text[trimmed - 1] == ' ')
            trimmed--;
        if (!folder || !text[length] || ends_as_a_file(text, trimmed))
            return trimmed;
    }
}

/* Copies the next name, and moves *at to the operator behind it or to the end. False if there is
 * no name there. One that is too long for a model is cut short, to be reported as unknown. */
static bool take_name(const char **at, const char *operators, char name[PATH_MAX]) {
    const char *start = *at + strspn(*at, " ");
    size_t length = name_length(start, operators);
    bool path = is_path(start, length);
    halo_format(name, path ? PATH_MAX : HALO_NAME_SIZE, "%.*s", (int)MIN(length, PATH_MAX), start);
    *at = start + length + strspn(start + length, " ");
    return length > 0 && (path || !strpbrk(name, " " OPERATORS));
}

static halo_status add_member(reader *r, const char *name, halo_error *err) {
    halo_model *model = r->model;
    if (model->member_count == HALO_MOST_MEMBERS)
        return halo_fail(err, HALO_ERANGE,
                         "the model is \"%.100s\"; expected at most %d models in it, structure "
                         "factors included",
                         r->recipe->expression, HALO_MOST_MEMBERS);
    TRY(GROW(model->members, r->member_capacity, model->member_count + 1, err));
    halo_member *member = memset(&model->members[model->member_count++], 0, sizeof *member);
    member->component = model->component_count - 1;
    const char *physics;
    TRY(r->recipe->find(r->recipe->user, name, &member->def, &physics, err));
    if (!(member->physics = strdup(physics)))
        return halo_fail_memory(err);
    return halo_definition_bind(&member->def, physics, err);
}

static halo_status add_alias(reader *r, const halo_alias *alias, halo_error *err) {
    char name[PATH_MAX];
    for (const char *at = alias->value;; at++) {
        if (!take_name(&at, "@", name))
            return halo_fail(err, HALO_EINVAL,
                             "member %s is \"%.100s\"; expected NAME, FORM@STRUCTURE or a path",
                             alias->name, alias->value);
        TRY(add_member(r, name, err));
        if (!*at)
            return HALO_OK;
    }
}

/* A component takes the name of the alias that it starts with. */
static halo_status add_name(reader *r, const char *name, halo_error *err) {
    halo_component *component = &r->model->components[r->model->component_count - 1];
    for (size_t k = 0; k < r->recipe->alias_count; k++) {
        if (strcmp(r->recipe->aliases[k].name, name) != 0)
            continue;
        r->used[k] = true;
        if (component->form == r->model->member_count)
            halo_format(component->name, sizeof component->name, "%s", name);
        return add_alias(r, &r->recipe->aliases[k], err);
    }
    return add_member(r, name, err);
}

static halo_status close_component(const reader *r, halo_error *err) {
    halo_model *model = r->model;
    halo_component *component = &model->components[model->component_count - 1];
    const halo_member *form = &model->members[component->form];
    size_t count = model->member_count - component->form;
    component->has_structure = count > 1;
    if (count > 2 || (count == 2 && (form->def.structure_factor || !form[1].def.structure_factor)))
        return halo_fail(err, HALO_EINVAL,
                         "the model is \"%.100s\"; expected a form factor before @, and one "
                         "structure factor after it",
                         r->recipe->expression);
    return HALO_OK;
}

static halo_status read_names(reader *r, halo_error *err) {
    halo_model *model = r->model;
    const char *at = r->recipe->expression;
    char name[PATH_MAX], *written = model->expression;
    for (char before = '+'; before; before = *written++ = *at++) {
        if (!take_name(&at, OPERATORS, name))
            return halo_fail(err, HALO_EINVAL,
                             "the model is \"%.100s\"; expected names joined by +, * or @",
                             r->recipe->expression);
        model->term_count += before == '+';
        if (before != '@' && model->member_count < HALO_MOST_MEMBERS)
            model->components[model->component_count++] =
                (halo_component){.form = model->member_count, .term = model->term_count - 1};
        TRY(add_name(r, name, err));
        if (*at != '@')
            TRY(close_component(r, err));
        written = stpcpy(written, name);
    }
    return HALO_OK;
}

/* As in sasmodels, the factors of products take their letters first, and the other terms follow.
 * A component that has a name uses up its letter. */
static void give_letters(halo_model *model) {
    char letter = 'A';
    for (int products = 1; products >= 0; products--) {
        for (size_t c = 0; c < model->component_count; c++) {
            halo_component *component = &model->components[c];
            if ((__builtin_popcount(halo_model_term(model, component->term)) > 1) != products)
                continue;
            if (!*component->name)
                *component->name = letter;
            letter++;
        }
    }
    if (model->component_count == 1)
        *model->components[0].name = '\0';
}

static halo_status check_alias(const char *name, halo_error *err) {
    bool word = isalpha((unsigned char)*name) && strlen(name) < HALO_NAME_SIZE;
    for (const char *c = name; *c; c++)
        word = word && (isalnum((unsigned char)*c) || *c == '_');
    if (word)
        return HALO_OK;
    return halo_fail(err, HALO_EINVAL,
                     "a member is named \"%.100s\"; expected a letter, then up to %d letters, "
                     "digits or underscores",
                     name, HALO_NAME_SIZE - 2);
}

halo_status halo_expression_read(halo_model *model, const halo_model_recipe *recipe,
                                 halo_error *err) {
    if (recipe->alias_count > HALO_MOST_MEMBERS)
        return halo_fail(err, HALO_ERANGE, "%zu members are named; expected at most %d",
                         recipe->alias_count, HALO_MOST_MEMBERS);
    for (size_t k = 0; k < recipe->alias_count; k++)
        TRY(check_alias(recipe->aliases[k].name, err));
    if (!(model->expression = calloc(strlen(recipe->expression) + 1, 1)))
        return halo_fail_memory(err);
    reader r = {.model = model, .recipe = recipe};
    TRY(read_names(&r, err));
    for (size_t k = 0; k < recipe->alias_count; k++)
        if (!r.used[k])
            return halo_fail(err, HALO_EINVAL,
                             "member %s is not in the model \"%.100s\"; expected it there",
                             recipe->aliases[k].name, recipe->expression);
    give_letters(model);
    return HALO_OK;
}
