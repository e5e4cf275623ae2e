/* NXcanSAS. Each SASdata group is read into arrays, and then cut into a data set for each frame. */
#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"
#include "core/util.h"
#include "data/units.h"
#include "io/curves/formats.h"
#include "io/curves/hdf5.h"

enum { SCALING = DATA_COLUMNS, ARRAYS };

typedef struct {
    char text[HALO_HDF5_PATH];
} words;

typedef struct {
    words path;
    halo_shape shape;
    size_t count;
    double *values, unit;
} array;

typedef struct {
    const halo_input *source;
    const halo_hdf5 *hdf5;
    halo_hdf5_file *file;
    halo_datasets *list;
    /* Of the group in hand: */
    const char *group;
    array column[ARRAYS];
    double factor;        /* of I and dI, beside the array SCALING */
    bool cartesian;       /* the two widths of 2D data are along x and y */
    size_t first, frames; /* its sets in the list */
} reader;

static words member(const char *group, const char *name) {
    words path;
    halo_format(path.text, sizeof path.text, "%s/%s", group, name);
    return path;
}

/* An attribute under its name or else its older one; empty if there is neither. */
static words attribute(const reader *r, const char *path, const char *name, const char *older) {
    words value;
    if (!r->hdf5->text(r->file, path, name, value.text, sizeof value.text) && older)
        r->hdf5->text(r->file, path, older, value.text, sizeof value.text);
    return value;
}

static bool is_class(const reader *r, const char *path, const char *class) {
    return strcmp(attribute(r, path, "canSAS_class", NULL).text, class) == 0 ||
           strcmp(attribute(r, path, "NX_class", NULL).text, class) == 0;
}

static bool has(const reader *r, const char *name) {
    return r->hdf5->has(r->file, member(r->group, name).text);
}

/* Takes the first name off a list such as "dQw, dQl". */
static bool next_name(const char **list, words *name) {
    *list += strspn(*list, ", ");
    size_t length = strcspn(*list, ",");
    halo_format(name->text, sizeof name->text, "%.*s", (int)length, *list);
    *list += length;
    return length > 0;
}

static halo_status read_array(const reader *r, const char *path, array *out, halo_error *err) {
    free(out->values);
    *out = (array){0};
    halo_format(out->path.text, sizeof out->path.text, "%s", path);
    TRY(r->hdf5->read(r->file, path, &out->shape, &out->values, err));
    return halo_shape_count(&out->shape, &out->count, err);
}

static halo_status read_column(reader *r, halo_column column, const char *name, halo_error *err) {
    if (!has(r, name))
        return halo_fail(err, HALO_EINVAL, "%s: %s has no %s", r->source->name, r->group, name);
    array *out = &r->column[column];
    TRY(read_array(r, member(r->group, name).text, out, err));
    bool intensity = column == DATA_I || column == DATA_DI;
    if (column == DATA_MASK || column == DATA_SHADOW)
        return HALO_OK;
    words stated = attribute(r, out->path.text, "units", "unit");
    double unit = halo_unit_stated(stated.text, intensity ? UNIT_OF_INTENSITY : UNIT_OF_AXIS);
    out->unit = fmax(unit, 0);
    if (isnan(unit) && (intensity || !r->source->options.q_unit))
        return halo_fail(err, HALO_EINVAL, "%s: the unit of %s is \"%.100s\"; expected %s",
                         r->source->name, out->path.text, stated.text,
                         intensity ? "one such as 1/cm or counts"
                                   : "an inverse length, or the option q_unit (--q-unit)");
    return HALO_OK;
}

/* A column that an attribute names, or else that has its usual name, if it is there. */
static halo_status read_optional(reader *r, halo_column column, const char *named,
                                 const char *usual, halo_error *err) {
    words name;
    bool promised = next_name(&named, &name);
    if (promised && has(r, name.text))
        return read_column(r, column, name.text, err);
    if (has(r, usual))
        return read_column(r, column, usual, err);
    if (promised)
        halo_dataset_warn(r->list->set[r->first], "%s: %s names %s, but does not hold it",
                          r->source->name, r->group, name.text);
    return HALO_OK;
}

/* The attribute names an array, or in some files is the number itself. */
static halo_status read_scaling(reader *r, halo_error *err) {
    words name = attribute(r, r->column[DATA_I].path.text, "scaling_factor", NULL);
    if (!*name.text || (!has(r, name.text) && halo_parse_number(name.text, &r->factor)))
        return HALO_OK;
    if (!has(r, name.text))
        return halo_fail(err, HALO_EINVAL,
                         "%s: %s names the scaling_factor %.100s, but does not hold it",
                         r->source->name, r->group, name.text);
    return read_array(r, member(r->group, name.text).text, &r->column[SCALING], err);
}

static halo_status read_intensity(reader *r, halo_error *err) {
    words signal = attribute(r, r->group, "signal", NULL);
    TRY(read_column(r, DATA_I, *signal.text ? signal.text : "I", err));
    TRY(read_scaling(r, err));
    words errors = attribute(r, r->column[DATA_I].path.text, "uncertainties", "uncertainty");
    if (!*errors.text)
        errors = attribute(r, r->group, "I_uncertainties", "I_uncertainty");
    TRY(read_optional(r, DATA_DI, errors.text, "Idev", err));
    TRY(read_optional(r, DATA_MASK, attribute(r, r->group, "mask", NULL).text,
                      has(r, "Mask") ? "Mask" : "mask", err));
    return read_optional(r, DATA_SHADOW, "", "ShadowFactor", err);
}

static halo_status read_curve_widths(reader *r, halo_error *err) {
    words list = attribute(r, r->column[DATA_Q].path.text, "resolutions", NULL), name,
          pinhole = {0};
    for (const char *at = list.text; next_name(&at, &name);)
        if (strcmp(name.text, "dQl") != 0 && strcmp(name.text, "dQw") != 0)
            pinhole = name;
    bool slit = has(r, "dQl") || has(r, "dQw");
    if (*pinhole.text || !slit)
        TRY(read_optional(r, DATA_DQ, pinhole.text, has(r, "dQ") ? "dQ" : "Qdev", err));
    if (!*pinhole.text || strstr(list.text, "dQl") || strstr(list.text, "dQw")) {
        TRY(read_optional(r, DATA_SLIT_LENGTH, strstr(list.text, "dQl") ? "dQl" : "", "dQl", err));
        TRY(read_optional(r, DATA_SLIT_WIDTH, strstr(list.text, "dQw") ? "dQw" : "", "dQw", err));
    }
    return read_optional(r, DATA_Q_MEAN, "", "Qmean", err);
}

/* Qx and Qy may each name their own width, or both in that order. */
static halo_status read_plane_widths(reader *r, halo_error *err) {
    words x = attribute(r, r->column[DATA_QX].path.text, "resolutions", NULL);
    words y = attribute(r, r->column[DATA_QY].path.text, "resolutions", NULL);
    const char *second = strchr(y.text, ',');
    TRY(read_optional(r, DATA_DQ, x.text, "Qxdev", err));
    TRY(read_optional(r, DATA_DQ_PERP, second ? second : y.text, "Qydev", err));
    r->cartesian = !strstr(x.text, "dQ_parallel");
    return HALO_OK;
}

/* A Q whose first axis holds the components of a vector becomes qx and qy. */
static halo_status split_vector(reader *r, halo_error *err) {
    array *q = &r->column[DATA_Q], *x = &r->column[DATA_QX], *y = &r->column[DATA_QY];
    *x = *q;
    q->values = NULL;
    x->shape = r->column[DATA_I].shape;
    x->count = r->column[DATA_I].count;
    *y = *x;
    if (!(y->values = calloc(y->count, sizeof *y->values)))
        return halo_fail_memory(err);
    memcpy(y->values, x->values + x->count, y->count * sizeof *y->values);
    return read_plane_widths(r, err);
}

static halo_status read_points(reader *r, halo_error *err) {
    const array *intensity = &r->column[DATA_I], *q = &r->column[DATA_Q];
    if (has(r, "Qx") && has(r, "Qy") && (intensity->shape.axes > 1 || !has(r, "Q"))) {
        TRY(read_column(r, DATA_QX, "Qx", err));
        TRY(read_column(r, DATA_QY, "Qy", err));
        return read_plane_widths(r, err);
    }
    TRY(read_column(r, DATA_Q, "Q", err));
    bool vector = q->shape.axes == intensity->shape.axes + 1 &&
                  (q->shape.size[0] == 2 || q->shape.size[0] == 3) &&
                  q->count == q->shape.size[0] * intensity->count;
    return vector ? split_vector(r, err) : read_curve_widths(r, err);
}

/* An array must have the last axes of I, and holds for every index of the others. */
static halo_status check_shapes(const reader *r, halo_error *err) {
    const halo_shape *whole = &r->column[DATA_I].shape;
    for (int k = 0; k < ARRAYS; k++) {
        const array *a = &r->column[k];
        bool planar = k == DATA_QX || k == DATA_QY, point = planar || k == DATA_Q;
        if (!a->values || (a->count == 1 && !point))
            continue;
        size_t axes = a->shape.axes, least = MIN(whole->axes, planar ? 2 : 1);
        if (axes < least || axes > whole->axes ||
            memcmp(a->shape.size, whole->size + whole->axes - axes, axes * sizeof(size_t)) != 0)
            return halo_fail(err, HALO_EINVAL,
                             "%s: %s has the shape (%s); expected that of I, (%s)", r->source->name,
                             a->path.text, halo_shape_say(&a->shape).text,
                             halo_shape_say(whole).text);
    }
    return HALO_OK;
}

static bool is_q_axis(const char *name) { return toupper((unsigned char)*name) == 'Q'; }

/* The leading axes of I that count frames: those that q lacks, or that I_axes names otherwise. */
static halo_status count_frames(reader *r, size_t *leading, halo_error *err) {
    const halo_shape *whole = &r->column[DATA_I].shape;
    bool planar = r->column[DATA_QX].values;
    size_t own = r->column[planar ? DATA_QX : DATA_Q].shape.axes, named = 0, others = 0;
    words list = attribute(r, r->group, "I_axes", "axes"), name;
    for (const char *at = list.text; next_name(&at, &name) && named < whole->axes; named++) {
        if (!is_q_axis(name.text) && others++ < named)
            return halo_fail(err, HALO_EINVAL, "%s: %s has the axes %s; expected those of Q last",
                             r->source->name, r->group, list.text);
    }
    *leading = MAX(whole->axes - own, others < named ? others : 0);
    if (planar && whole->axes > 2)
        *leading = whole->axes - 2;
    r->frames = 1;
    for (size_t k = 0; k < *leading; k++)
        r->frames *= whole->size[k];
    return HALO_OK;
}

static halo_status fill_frame(const reader *r, size_t frame, size_t leading, halo_dataset *set,
                              halo_error *err) {
    const halo_shape *whole = &r->column[DATA_I].shape;
    set->count = r->column[DATA_I].count / r->frames;
    if (r->column[DATA_QX].values && whole->axes - leading == 2 && whole->size[leading] > 1)
        memcpy(set->shape, whole->size + leading, sizeof set->shape);
    for (int k = 0; k < DATA_COLUMNS; k++) {
        const array *a = &r->column[k];
        if (!a->values)
            continue;
        TRY(halo_dataset_column(set, k, err));
        set->unit[k] = a->unit;
        for (size_t i = 0; i < set->count; i++)
            set->column[k][i] = a->values[(frame * set->count + i) % a->count];
    }
    const array *scaling = &r->column[SCALING];
    for (size_t i = 0; (scaling->values || r->factor != 1) && i < set->count; i++) {
        double factor = scaling->values ? scaling->values[(frame * set->count + i) % scaling->count]
                                        : r->factor;
        set->column[DATA_I][i] *= factor;
        if (set->column[DATA_DI])
            set->column[DATA_DI][i] *= fabs(factor);
    }
    const array *q = &r->column[r->column[DATA_Q].values ? DATA_Q : DATA_QX];
    if (!q->unit && !r->source->options.q_unit)
        halo_dataset_warn(set,
                          "%s: %s has no unit; it is taken to be 1/A, unless q_unit says otherwise",
                          r->source->name, q->path.text);
    if (r->cartesian)
        halo_dataset_turn_widths(set);
    return HALO_OK;
}

static words key_of(const char *path) {
    static const char *const common[][2] = {{"time", "time"},
                                            {"start_time", "time"},
                                            {"name", "sample"},
                                            {"temperature", "temperature"},
                                            {"definition", ""}};
    const char *name = strrchr(path, '/') + 1;
    bool own = strstr(path, "/sasnote/"); /* where halo writes each key as it is */
    for (size_t k = 0; k < COUNT_OF(common) && !own; k++)
        if (strcasecmp(name, common[k][0]) == 0)
            name = common[k][1];
    words key;
    halo_format(key.text, sizeof key.text, "%s", name);
    return key;
}

/* A single value is a note for every frame, and a list of one for each gives each its own. A fault
 * in the metadata stops nothing. */
static halo_status note_member(const char *path, void *state, halo_error *err) {
    const reader *r = state;
    words key = key_of(path), value;
    array list = {0};
    if (!*key.text)
        return HALO_OK;
    bool single = r->hdf5->text(r->file, path, NULL, value.text, sizeof value.text);
    bool each = !single && r->frames > 1 && read_array(r, path, &list, NULL) == HALO_OK &&
                list.count == r->frames;
    words unit = attribute(r, path, "units", "unit");
    halo_status status = HALO_OK;
    for (size_t i = 0; (single || each) && i < r->frames && status == HALO_OK; i++) {
        if (each)
            halo_format(value.text, sizeof value.text, "%.10g", halo_shown(list.values[i]));
        status =
            halo_dataset_note(r->list->set[r->first + i], key.text, value.text, unit.text, err);
    }
    free(list.values);
    return status;
}

static halo_status note_entry_member(const char *path, void *state, halo_error *err) {
    const reader *r = state;
    if (is_class(r, path, "SASsample") || is_class(r, path, "NXsample") ||
        is_class(r, path, "SASnote"))
        return r->hdf5->walk(r->file, path, false, note_member, state, err);
    return note_member(path, state, err);
}

/* A frame's own time comes first, and so counts in place of the entry's. */
static halo_status read_notes(reader *r, halo_error *err) {
    words axes = attribute(r, r->group, "I_axes", "axes"), name, entry = member(r->group, "");
    for (const char *at = axes.text; next_name(&at, &name);)
        if (!is_q_axis(name.text))
            TRY(note_member(member(r->group, name.text).text, r, err));
    TRY(note_member(member(r->group, has(r, "Time") ? "Time" : "time").text, r, err));
    entry.text[strrchr(r->group, '/') - r->group] = '\0';
    halo_status status = r->hdf5->walk(r->file, entry.text, false, note_entry_member, r, err);
    return status == HALO_ENOMEM ? status : HALO_OK;
}

static halo_status read_group(reader *r, halo_dataset *set, halo_error *err) {
    size_t leading;
    TRY(read_intensity(r, err));
    TRY(read_points(r, err));
    TRY(check_shapes(r, err));
    TRY(count_frames(r, &leading, err));
    if (r->first + r->frames > HALO_MOST_DATASETS)
        return halo_fail(err, HALO_ERANGE, "%s: %s has %zu frames; expected at most %d in a file",
                         r->source->name, r->group, r->frames, HALO_MOST_DATASETS);
    for (size_t frame = 0; frame < r->frames; frame++) {
        if (frame > 0)
            TRY(halo_datasets_add(r->list, &set, err));
        TRY(fill_frame(r, frame, leading, set, err));
    }
    return read_notes(r, err);
}

/* A group that cannot be read keeps its place among the sets, with the reason. */
static halo_status visit(const char *path, void *state, halo_error *err) {
    const reader *file = state;
    if (!is_class(file, path, "SASdata"))
        return HALO_OK;
    reader r = {file->source,
                file->hdf5,
                file->file,
                file->list,
                .group = path,
                .factor = 1,
                .first = file->list->count};
    halo_dataset *set;
    halo_error why;
    TRY(halo_datasets_add(r.list, &set, err));
    halo_status status = read_group(&r, set, &why);
    for (int k = 0; k < ARRAYS; k++)
        free(r.column[k].values);
    if (status == HALO_ENOMEM || (status != HALO_OK && !(set->fault = strdup(why.message))))
        return halo_fail_memory(err);
    return HALO_OK;
}

/* The signature may follow a user block of 512 bytes, or of twice that, and so on. */
bool halo_nxcansas_recognise(const halo_input *source) {
    for (size_t at = 0; at + 4 <= source->size; at = MAX(2 * at, 512))
        if (memcmp(source->bytes + at, "\x89HDF", 4) == 0)
            return true;
    return false;
}

halo_status halo_nxcansas_read(const halo_input *source, halo_datasets *list, halo_error *err) {
    reader r = {.source = source, .list = list};
    TRY(halo_hdf5_load(&r.hdf5, err));
    TRY(r.hdf5->open(source->bytes, source->size, source->name, &r.file, err));
    halo_status status = r.hdf5->walk(r.file, "", true, visit, &r, err);
    r.hdf5->close(r.file);
    TRY(status);
    if (list->count == 0)
        return halo_fail(err, HALO_EINVAL,
                         "%s: the HDF5 file has no group of the class SASdata; expected NXcanSAS",
                         source->name);
    return HALO_OK;
}
