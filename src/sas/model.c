/* Composing a model from its members, and naming its settings. */
#include "sas/model.h"

#include <math.h>
#include <string.h>

#include "core/text.h"
#include "core/util.h"
#include "sas/workspace.h"

static halo_status add_member(halo_model *model, const char *name, halo_model_finder find,
                              void *user, halo_error *err) {
    halo_member *member = &model->members[model->member_count++];
    const char *physics;
    TRY(find(user, name, &member->def, &physics, err));
    if (!(member->physics = strdup(physics)))
        return halo_fail_memory(err);
    return halo_definition_bind(&member->def, physics, err);
}

static halo_status parse(halo_model *model, const char *expression, halo_model_finder find,
                         void *user, halo_error *err) {
    if (strpbrk(expression, "+*"))
        return halo_fail(err, HALO_EINVAL,
                         "the model is \"%.100s\"; expected NAME or FORM@STRUCTURE, as sums and "
                         "products of models are not supported",
                         expression);
    for (const char *at = expression;; at++) {
        char name[HALO_NAME_SIZE];
        at += strspn(at, " ");
        size_t length = strcspn(at, "@ ");
        halo_format(name, sizeof name, "%.*s", (int)MIN(length, sizeof name), at);
        at += length;
        at += strspn(at, " ");
        if (length == 0 || (*at && *at != '@') || model->member_count == HALO_MOST_MEMBERS)
            return halo_fail(err, HALO_EINVAL,
                             "the model is \"%.100s\"; expected NAME or FORM@STRUCTURE",
                             expression);
        TRY(add_member(model, name, find, user, err));
        if (!*at)
            break;
    }
    const halo_definition *p = &model->members[0].def, *s = &model->members[1].def;
    bool product = model->member_count > 1;
    halo_format(model->expression, sizeof model->expression, "%s%s%s", p->name, product ? "@" : "",
                s->name);
    if (product && (p->structure_factor || !s->structure_factor))
        return halo_fail(err, HALO_EINVAL,
                         "the model is \"%s\"; expected a form factor before @, and a structure "
                         "factor after it",
                         model->expression);
    return HALO_OK;
}

static size_t add_parameter(halo_model *model, halo_parameter parameter) {
    model->parameters[model->parameter_count] = parameter;
    return model->parameter_count++;
}

static void list_parameters(halo_model *model) {
    const halo_definition *form = &model->members[0].def;
    add_parameter(model, (halo_parameter){"scale", "", 1, 0, INFINITY, KIND_PLAIN});
    add_parameter(model, (halo_parameter){"background", "1/cm", form->structure_factor ? 0 : 0.001,
                                          -INFINITY, INFINITY, KIND_PLAIN});
    for (size_t m = 0; m < model->member_count; m++) {
        halo_member *member = &model->members[m];
        member->first = model->parameter_count;
        for (size_t i = 0; i < member->def.parameter_count; i++)
            add_parameter(model, member->def.parameters[i]);
    }
    if (model->member_count > 1 && form->has_amplitude)
        model->beta_mode = add_parameter(
            model, (halo_parameter){"structure_factor_mode", "", 0, 0, 1, KIND_PLAIN});
    if (model->member_count > 1 && form->radius_modes > 0)
        model->radius_mode =
            add_parameter(model, (halo_parameter){"radius_effective_mode", "", 1, 0,
                                                  form->radius_modes, KIND_PLAIN});
}

/* A setting starts with its name, so this also compares a name with a setting. */
static int by_name(const void *a, const void *b) { return strcmp(a, b); }

static halo_status list_settings(halo_model *model, halo_error *err) {
    static const char *const suffixes[] = {"",         "_pd",        "_pd_n",      "_pd_nsigma",
                                           "_pd_type", "_pd_values", "_pd_weights"};
    model->settings = calloc(model->parameter_count * COUNT_OF(suffixes), sizeof *model->settings);
    if (!model->settings)
        return halo_fail_memory(err);
    for (size_t i = 0; i < model->parameter_count; i++) {
        const halo_parameter *p = &model->parameters[i];
        bool dispersed = p->kind == KIND_VOLUME || p->kind == KIND_ORIENTATION;
        for (size_t what = 0; what < (dispersed ? COUNT_OF(suffixes) : 1); what++) {
            halo_setting *setting = &model->settings[model->setting_count++];
            halo_format(setting->name, sizeof setting->name, "%s%s", p->name, suffixes[what]);
            setting->what = what;
            setting->parameter = i;
        }
    }
    qsort(model->settings, model->setting_count, sizeof *model->settings, by_name);
    for (size_t i = 1; i < model->setting_count; i++)
        if (by_name(&model->settings[i - 1], &model->settings[i]) == 0)
            return halo_fail(err, HALO_EINVAL, "%s has two parameters named %s", model->expression,
                             model->settings[i].name);
    return HALO_OK;
}

halo_status halo_model_new(const char *expression, halo_model_finder find, void *user,
                           const halo_model_options *options, halo_model **out, halo_error *err) {
    if (!(options->tolerance >= 1e-12 && options->tolerance <= 0.1))
        return halo_fail(err, HALO_EINVAL, "tolerance is %g; expected 1e-12 to 0.1",
                         options->tolerance);
    halo_model *model = calloc(1, sizeof *model);
    if (!model)
        return halo_fail_memory(err);
    model->options = *options;
    halo_status status = parse(model, expression, find, user, err);
    if (status == HALO_OK) {
        list_parameters(model);
        status = list_settings(model, err);
    }
    if (status == HALO_OK)
        *out = model;
    else
        halo_model_free(model);
    return status;
}

halo_status halo_model_place(halo_model *model, halo_device *dev, halo_error *err) {
    TRY(halo_device_require(dev, model->options.precision, err));
    TRY(halo_workspace_new(dev, &model->options, &model->work, err));
    model->dev = halo_device_retain(dev);
    return HALO_OK;
}

void halo_model_free(halo_model *model) {
    if (!model)
        return;
    halo_workspace_free(model->work);
    halo_device_release(model->dev);
    for (size_t m = 0; m < model->member_count; m++)
        free(model->members[m].physics);
    free(model->settings);
    free(model);
}

halo_status halo_model_setting(const halo_model *model, const char *name, const halo_setting **out,
                               halo_error *err) {
    *out = bsearch(name, model->settings, model->setting_count, sizeof **out, by_name);
    if (*out)
        return HALO_OK;
    const char *names[COUNT_OF(model->parameters) * (SET_WEIGHTS + 1)];
    size_t count = 0;
    for (size_t i = 0; i < model->setting_count; i++)
        if (model->settings[i].what == SET_VALUE || strcasestr(name, "_p"))
            names[count++] = model->settings[i].name;
    char what[sizeof model->expression + 16];
    halo_format(what, sizeof what, "%s parameter", model->expression);
    halo_fail_unknown(err, what, name, names, count);
    return HALO_EINVAL;
}
