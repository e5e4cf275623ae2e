/* Parameter sets: their defaults, and what each setting accepts. */
#include <math.h>
#include <string.h>

#include "core/text.h"
#include "sas/model/model.h"

size_t halo_pars_bytes(const halo_model *model) {
    return model->parameter_count * sizeof(double) +
           model->first_magnetic * sizeof(halo_dispersion);
}

halo_pars halo_pars_init(const halo_model *model, void *memory) {
    halo_pars pars = {memory, (halo_dispersion *)((double *)memory + model->parameter_count)};
    memcpy(pars.value, model->initial, model->parameter_count * sizeof *pars.value);
    for (size_t i = 0; i < model->first_magnetic; i++)
        pars.dispersion[i] = (halo_dispersion){.count = PD_UNSET, .nsigma = PD_UNSET};
    return pars;
}

void halo_pars_copy(const halo_model *model, halo_pars *to, const halo_pars *from) {
    memcpy(to->value, from->value, halo_pars_bytes(model));
}

void halo_pars_fix(halo_pars *pars, size_t slot, double value) {
    pars->value[slot] = value;
    pars->dispersion[slot] = (halo_dispersion){.count = PD_UNSET, .nsigma = PD_UNSET};
}

static const char *expected_of(const halo_setting *setting) {
    static const char *const expected[] = {
        [SET_VALUE] = "a finite number",
        [SET_WIDTH] = "a number >= 0",
        [SET_COUNT] = "a whole number from 0 to 1048576, or \"auto\"",
        [SET_NSIGMA] = "a number > 0",
        [SET_TYPE] = "the name of a distribution",
        [SET_VALUES] = "a list of finite numbers",
        [SET_WEIGHTS] = "a list of finite numbers >= 0",
    };
    return expected[setting->what];
}

static bool is_whole(double value, double most) {
    return value >= 0 && value <= most && value == floor(value);
}

static bool is_mode(const halo_model *model, size_t slot) {
    bool found = false;
    for (size_t c = 0; c < model->component_count; c++)
        found |=
            slot == model->components[c].structure_mode || slot == model->components[c].radius_mode;
    return found && slot > 0;
}

static halo_status check_value(const halo_model *model, size_t slot, double value,
                               halo_error *err) {
    const halo_parameter *p = &model->parameters[slot];
    if (is_mode(model, slot) && !is_whole(value, p->max))
        return halo_fail(err, HALO_EINVAL, "%s is %.15g; expected a whole number from 0 to %g",
                         p->name, value, p->max);
    if (value < 0 && p->min >= 0 && (p->kind == KIND_VOLUME || strcmp(p->units, "Ang") == 0))
        return halo_fail(err, HALO_EINVAL, "%s is %.15g; expected >= 0", p->name, value);
    return HALO_OK;
}

halo_status halo_pars_set_number(const halo_model *model, halo_pars *pars,
                                 const halo_setting *setting, double value, halo_error *err) {
    size_t slot = setting->parameter;
    bool finite = isfinite(value);
    if (setting->what == SET_VALUE && finite) {
        TRY(check_value(model, slot, value, err));
        pars->value[slot] = value;
    } else if (setting->what == SET_WIDTH && finite && value >= 0) {
        pars->dispersion[slot].width = value;
    } else if (setting->what == SET_COUNT && is_whole(value, PD_MOST_POINTS)) {
        pars->dispersion[slot].count = (int)value;
    } else if (setting->what == SET_NSIGMA && finite && value > 0) {
        pars->dispersion[slot].nsigma = value;
    } else {
        return halo_fail(err, HALO_EINVAL, "%s is %.15g; expected %s", setting->name,
                         halo_shown(value), expected_of(setting));
    }
    return HALO_OK;
}

halo_status halo_pars_set_text(halo_pars *pars, const halo_setting *setting, const char *text,
                               halo_error *err) {
    if (setting->what == SET_COUNT && strcmp(text, "auto") == 0) {
        pars->dispersion[setting->parameter].count = PD_UNSET;
        return HALO_OK;
    }
    if (setting->what != SET_TYPE)
        return halo_fail(err, HALO_EINVAL, "%s is \"%.100s\"; expected %s", setting->name, text,
                         expected_of(setting));
    int type;
    TRY(halo_choose(setting->name, text, halo_pd_type_names, &type, err));
    pars->dispersion[setting->parameter].type = (halo_pd_type)type;
    return HALO_OK;
}

halo_status halo_pars_set_list(halo_pars *pars, const halo_setting *setting, halo_list list,
                               halo_error *err) {
    if (setting->what != SET_VALUES && setting->what != SET_WEIGHTS)
        return halo_fail(err, HALO_EINVAL, "%s is a list; expected %s", setting->name,
                         expected_of(setting));
    for (size_t k = 0; k < list.count; k++)
        if (!isfinite(list.values[k]) || (setting->what == SET_WEIGHTS && list.values[k] < 0))
            return halo_fail(err, HALO_EINVAL, "%s[%zu] is %g; expected %s", setting->name, k + 1,
                             halo_shown(list.values[k]), expected_of(setting));
    halo_dispersion *d = &pars->dispersion[setting->parameter];
    *(setting->what == SET_VALUES ? &d->values : &d->weights) = list;
    return HALO_OK;
}
