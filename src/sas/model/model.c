/* A model's parameters and settings, and their names. */
#include "sas/model/model.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "core/text.h"
#include "core/util.h"
#include "sas/model/expression.h"

const char *const halo_setting_suffixes[] = {"",         "_pd",        "_pd_n",      "_pd_nsigma",
                                             "_pd_type", "_pd_values", "_pd_weights"};

static const halo_parameter beam_parameters[] = {
    [BEAM_INITIAL] = {"up_frac_i", "", 0, 0, 1, .kind = KIND_MAGNETIC},
    [BEAM_FINAL] = {"up_frac_f", "", 0, 0, 1, .kind = KIND_MAGNETIC},
    [BEAM_THETA] = {"up_theta", "degrees", 90, -180, 180, .kind = KIND_MAGNETIC},
    [BEAM_PHI] = {"up_phi", "degrees", 0, -360, 360, .kind = KIND_MAGNETIC},
};

static const halo_parameter moment_parameters[] = {
    [MOMENT_M0] = {"M0", "1e-6/Ang^2", 0, -INFINITY, INFINITY, .kind = KIND_MAGNETIC},
    [MOMENT_THETA] = {"mtheta", "degrees", 0, -180, 180, .kind = KIND_MAGNETIC},
    [MOMENT_PHI] = {"mphi", "degrees", 0, -360, 360, .kind = KIND_MAGNETIC},
};

const char *halo_parameter_kind_name(const halo_parameter *p) {
    return p->kind == KIND_MAGNETIC ? "magnetic" : halo_parameter_kind_names[p->kind];
}

unsigned halo_model_term(const halo_model *model, size_t term) {
    unsigned components = 0;
    for (size_t c = 0; c < model->component_count; c++)
        components |= model->components[c].term == term ? 1U << c : 0;
    return components;
}

static halo_parameter plain(const char *name, double initial, double min, double max) {
    halo_parameter p = {.initial = initial, .min = min, .max = max, .kind = KIND_PLAIN};
    halo_format(p.name, sizeof p.name, "%s", name);
    return p;
}

static halo_parameter mode(const char *name, double initial, double last) {
    halo_parameter p = plain(name, initial, 0, last);
    p.whole = WHOLE_ROUND;
    return p;
}

static halo_status add_parameter(halo_model *model, const char *prefix, halo_parameter p,
                                 size_t *slot, halo_error *err) {
    halo_parameter *added = &model->parameters[ *slot = model->parameter_count++];
    if (strlen(prefix) + 1 + strlen(p.name) >= sizeof p.name && *prefix)
        return halo_fail(err, HALO_EINVAL,
                         "the name %s_%s is too long; expected at most %zu characters", prefix,
                         p.name, sizeof p.name - 1);
    *added = p;
    halo_format(added->name, sizeof added->name, "%s%s%s", prefix, *prefix ? "_" : "", p.name);
    return HALO_OK;
}

/* A term's scale is named by all its components: AB_scale, or rods_peak_scale. */
static halo_status add_scale(halo_model *model, halo_component *first, halo_error *err) {
    char prefix[2 * HALO_NAME_SIZE] = "";
    const halo_component *end = model->components + model->component_count;
    for (const halo_component *c = first; c < end && c->term == first->term; c++) {
        size_t used = strlen(prefix);
        bool parted = c > first && (c->name[1] || c[-1].name[1]);
        halo_format(prefix + used, sizeof prefix - used, "%s%s", parted ? "_" : "", c->name);
    }
    return add_parameter(model, prefix, plain("scale", 1, -INFINITY, INFINITY), &first->scale, err);
}

/* Leaves a slot that is already given, as that of a volfraction which serves two members. */
static halo_status add_table(halo_model *model, halo_member *member, halo_error *err) {
    for (size_t i = 0; i < member->def.parameter_count; i++) {
        size_t slot = member->slot[i];
        if (slot == 0)
            TRY(add_parameter(model, model->components[member->component].name,
                              member->def.parameters[i], &slot, err));
        member->slot[i] = (uint16_t)slot;
    }
    return HALO_OK;
}

static halo_status add_structure(halo_model *model, halo_component *c, halo_error *err) {
    halo_member *form = &model->members[c->form], *structure = form + 1;
    uint16_t *volfraction = &structure->slot[STRUCTURE_VOLFRACTION];
    for (size_t i = 0; i < form->def.parameter_count; i++)
        if (strcmp(form->def.parameters[i].name, "volfraction") == 0)
            *volfraction = form->slot[i];
    bool shared = *volfraction > 0;
    TRY(add_table(model, structure, err));
    c->volfraction = shared ? 0 : *volfraction;
    if (halo_definition_has_mean(&form->def))
        TRY(add_parameter(model, c->name, mode("structure_factor_mode", 0, MODE_LOCAL),
                          &c->structure_mode, err));
    if (form->def.radius_modes > 0)
        TRY(add_parameter(model, c->name, mode("radius_effective_mode", 1, form->def.radius_modes),
                          &c->radius_mode, err));
    return HALO_OK;
}

static halo_status add_moments(halo_model *model, halo_member *member, halo_error *err) {
    size_t slot;
    member->moments = model->parameter_count;
    for (uint64_t slds = halo_definition_slds(&member->def); slds; slds &= slds - 1)
        for (size_t k = 0; k < MOMENT_PARAMETERS; k++)
            TRY(add_parameter(model, model->parameters[member->slot[__builtin_ctzll(slds)]].name,
                              moment_parameters[k], &slot, err));
    return HALO_OK;
}

static halo_status add_magnetism(halo_model *model, size_t slds, halo_error *err) {
    model->first_magnetic = model->parameter_count;
    for (size_t k = 0; k < BEAM_PARAMETERS && slds > 0; k++)
        model->parameters[model->parameter_count++] = beam_parameters[k];
    for (size_t m = 0; m < model->member_count; m++)
        TRY(add_moments(model, &model->members[m], err));
    return HALO_OK;
}

static halo_status list_parameters(halo_model *model, halo_error *err) {
    size_t most = 2 + 3 * model->component_count, slds = 0;
    for (size_t m = 0; m < model->member_count; m++) {
        most += model->members[m].def.parameter_count;
        slds += (size_t)__builtin_popcountll(halo_definition_slds(&model->members[m].def));
    }
    most += BEAM_PARAMETERS + slds * MOMENT_PARAMETERS;
    if (!(model->parameters = calloc(most, sizeof *model->parameters)))
        return halo_fail_memory(err);
    bool only_structure = model->member_count == 1 && model->members[0].def.structure_factor;
    model->parameters[model->parameter_count++] = plain("scale", 1, 0, INFINITY);
    halo_parameter *background = &model->parameters[model->parameter_count++];
    *background = plain("background", only_structure ? 0 : 0.001, -INFINITY, INFINITY);
    halo_format(background->units, sizeof background->units, "1/cm");
    for (size_t k = 0; k < model->component_count; k++) {
        halo_component *c = &model->components[k];
        if (model->term_count > 1 && (k == 0 || c[-1].term != c->term))
            TRY(add_scale(model, c, err));
        TRY(add_table(model, &model->members[c->form], err));
        if (c->has_structure)
            TRY(add_structure(model, c, err));
    }
    return add_magnetism(model, slds, err);
}

/* A setting starts with its name, so this also compares a name with a setting. */
static int by_name(const void *a, const void *b) { return strcmp(a, b); }

static halo_status list_settings(halo_model *model, halo_error *err) {
    model->settings =
        calloc(model->parameter_count * COUNT_OF(halo_setting_suffixes), sizeof *model->settings);
    model->warned = calloc(model->parameter_count, sizeof *model->warned);
    model->initial = calloc(model->parameter_count, sizeof *model->initial);
    if (!model->settings || !model->warned || !model->initial)
        return halo_fail_memory(err);
    for (size_t i = 0; i < model->parameter_count; i++) {
        const halo_parameter *p = &model->parameters[i];
        model->initial[i] = p->initial;
        size_t count = halo_parameter_disperses(p) ? COUNT_OF(halo_setting_suffixes) : 1;
        for (size_t what = 0; what < count; what++) {
            halo_setting *setting = &model->settings[model->setting_count++];
            halo_format(setting->name, sizeof setting->name, "%s%s", p->name,
                        halo_setting_suffixes[what]);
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

static halo_status check_precision(const halo_model *model, halo_error *err) {
    for (size_t m = 0; m < model->member_count; m++)
        if (model->members[m].def.needs_f64 && model->options.precision != HALO_F64)
            return halo_fail(
                err, HALO_EINVAL,
                "precision is \"%s\", in which %s is not accurate; expected precision = \"f64\"",
                halo_dtype_names[model->result_type], model->members[m].def.name);
    return HALO_OK;
}

halo_status halo_model_new(const halo_model_recipe *recipe, const halo_model_options *options,
                           halo_model **out, halo_error *err) {
    if (!(options->tolerance >= 1e-12 && options->tolerance <= 0.1))
        return halo_fail(err, HALO_EINVAL, "tolerance is %g; expected 1e-12 to 0.1",
                         options->tolerance);
    halo_model *model = calloc(1, sizeof *model);
    if (!model)
        return halo_fail_memory(err);
    model->options = *options;
    model->result_type = options->precision;
    if (options->precision == HALO_F16)
        model->options.precision = HALO_F32;
    halo_status status = halo_expression_read(model, recipe, err);
    if (status == HALO_OK)
        status = check_precision(model, err);
    if (status == HALO_OK)
        status = list_parameters(model, err);
    if (status == HALO_OK)
        status = list_settings(model, err);
    if (status == HALO_OK)
        *out = model;
    else
        halo_model_free(model);
    return status;
}

void halo_model_free(halo_model *model) {
    if (!model)
        return;
    assert(!model->work);
    for (halo_member *m = model->members; m < model->members + model->member_count; m++) {
        free(m->physics);
        if (m->def.hosted.release)
            m->def.hosted.release(m->def.hosted.user);
    }
    free(model->expression);
    free(model->members);
    free(model->parameters);
    free(model->initial);
    free(model->settings);
    free(model->warned);
    free(model);
}

halo_status halo_model_setting(const halo_model *model, const char *name, const halo_setting **out,
                               halo_error *err) {
    *out = bsearch(name, model->settings, model->setting_count, sizeof **out, by_name);
    if (*out)
        return HALO_OK;
    const char **names = calloc(model->setting_count, sizeof *names);
    if (!names)
        return halo_fail_memory(err);
    size_t count = 0;
    bool magnetic = strcasestr(name, "_m") || strcasestr(name, "up") || strcasestr(name, "m0");
    for (const halo_setting *s = model->settings; s < model->settings + model->setting_count; s++)
        if (s->parameter >= model->first_magnetic ? magnetic
                                                  : s->what == SET_VALUE || strcasestr(name, "_p"))
            names[count++] = s->name;
    char what[128];
    halo_format(what, sizeof what, "%.100s parameter", model->expression);
    halo_fail_unknown(err, what, name, names, count);
    free(names);
    return HALO_EINVAL;
}
