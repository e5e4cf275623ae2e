/* The data in a project or page of SasView 5 or 6: a JSON object with a key for each data set.
 * lua/halo/fit/sasview reads the pages, and finds their data by the note sasview_id. */
#include <math.h>
#include <string.h>

#include "core/text.h"
#include "core/util.h"
#include "data/units.h"
#include "io/curves/formats.h"
#include "io/text/json.h"

static const struct {
    const char *key;
    halo_column column;
} arrays[] = {{"x", DATA_Q},
              {"y", DATA_I},
              {"dy", DATA_DI},
              {"dx", DATA_DQ},
              {"dxl", DATA_SLIT_LENGTH},
              {"dxw", DATA_SLIT_WIDTH},
              {"qx_data", DATA_QX},
              {"qy_data", DATA_QY},
              {"data", DATA_I},
              {"err_data", DATA_DI},
              {"dqx_data", DATA_DQ},
              {"dqy_data", DATA_DQ_PERP},
              {"mask", DATA_MASK}};

bool halo_sasview_recognise(const halo_input *source) {
    const char *text = halo_past_mark(source->bytes);
    return text[strspn(text, " \t\r\n")] == '{' && strstr(text, "\"fit_data\"");
}

/* Under the first of two keys that has any. */
static const char *text_of(const json_t *data, const char *key, const char *other) {
    const char *text = json_string_value(json_object_get(data, key));
    return text && *text ? text : other ? text_of(data, other, NULL) : "";
}

static halo_status read_arrays(const char *path, const json_t *data, halo_dataset *set,
                               halo_error *err) {
    for (size_t k = 0; k < COUNT_OF(arrays); k++) {
        const json_t *list = json_object_get(json_object_get(data, arrays[k].key), "data");
        size_t count = json_array_size(list);
        if (count == 0)
            continue;
        if (set->count && count != set->count)
            return halo_fail(err, HALO_EINVAL, "%s: %s has %zu values; expected %zu", path,
                             arrays[k].key, count, set->count);
        set->count = count;
        TRY(halo_dataset_column(set, arrays[k].column, err));
        for (size_t i = 0; i < count; i++) {
            const json_t *value = json_array_get(list, i);
            set->column[arrays[k].column][i] =
                arrays[k].column == DATA_MASK
                    ? !json_is_true(value) && json_number_value(value) == 0
                : json_is_number(value) ? json_number_value(value)
                                        : NAN;
        }
    }
    return HALO_OK;
}

static halo_status read_set(const halo_input *source, const json_t *data, halo_dataset *set,
                            halo_error *err) {
    TRY(read_arrays(source->name, data, set, err));
    bool planar = set->column[DATA_QX], sesans = json_is_true(json_object_get(data, "isSesans"));
    const char *x = text_of(data, planar ? "Q_unit" : "x_unit", "_xunit");
    const char *y = text_of(data, planar ? "I_unit" : "y_unit", planar ? "_zunit" : "_yunit");
    double q_unit = halo_unit_stated(x, UNIT_OF_AXIS),
           unit = halo_unit_stated(y, UNIT_OF_INTENSITY);
    if (sesans)
        return halo_fail(err, HALO_EINVAL,
                         "%s: \"%.100s\" is SESANS, whose acceptance is not in the project; "
                         "expected its .ses file",
                         source->name, text_of(data, "name", NULL));
    if ((isnan(q_unit) && !source->options.q_unit) || isnan(unit))
        return halo_fail(err, HALO_EINVAL,
                         "%s: the units are \"%.40s\" and \"%.40s\"; expected such as 1/A and "
                         "1/cm, or the option q_unit (--q-unit)",
                         source->name, x, y);
    set->unit[planar ? DATA_QX : DATA_Q] = fmax(q_unit, 0);
    set->unit[DATA_I] = unit;
    return halo_dataset_note(set, "title", text_of(data, "name", "filename"), NULL, err);
}

static halo_status read_sets(const halo_input *source, json_t *root, halo_datasets *list,
                             halo_error *err) {
    for (void *at = json_object_iter(root); at; at = json_object_iter_next(root, at)) {
        const json_t *data =
            json_array_get(json_object_get(json_object_iter_value(at), "fit_data"), 0);
        halo_dataset *set;
        halo_error why;
        if (!data)
            continue;
        TRY(halo_datasets_add(list, &set, err));
        TRY(halo_dataset_note(set, "sasview_id", json_object_iter_key(at), NULL, err));
        halo_status status = read_set(source, data, set, &why);
        if (status == HALO_ENOMEM || (status != HALO_OK && !(set->fault = strdup(why.message))))
            return halo_fail_memory(err);
    }
    return HALO_OK;
}

halo_status halo_sasview_read(const halo_input *source, halo_datasets *list, halo_error *err) {
    json_t *root;
    halo_json_from_python(source->bytes);
    TRY(halo_json_parse(halo_past_mark(source->bytes), source->name, &root, err));
    halo_status status = read_sets(source, root, list, err);
    json_decref(root);
    return status;
}
