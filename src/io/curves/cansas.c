/* canSAS 1D XML, versions 1.0 and 1.1: SASroot/SASentry/SASdata/Idata. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"
#include "core/util.h"
#include "data/units.h"
#include "io/curves/formats.h"
#include "io/text/head.h"
#include "io/text/numbers.h"
#include "io/text/xml.h"

enum { FIELDS = DATA_SLIT_WIDTH + 1, MOST_NOTES_COPIED = 100000 /* for each entry */ };

static const char *const field_names[FIELDS] = {
    [DATA_Q] = "Q",
    [DATA_I] = "I",
    [DATA_DI] = "Idev",
    [DATA_DQ] = "Qdev",
    [DATA_Q_MEAN] = "Qmean",
    [DATA_SHADOW] = "Shadowfactor",
    [DATA_SLIT_LENGTH] = "dQl",
    [DATA_SLIT_WIDTH] = "dQw",
};

typedef struct {
    double value[FIELDS];
    unsigned given; /* a bit for each field */
    uint32_t line;
} row;

typedef struct {
    const halo_input *source;
    halo_datasets *list;
    row *rows, open; /* those of this SASdata, and this Idata */
    size_t row_count, row_capacity;
    double unit[FIELDS], q_unit, i_unit; /* in this Idata; and the first in this SASdata */
    struct {
        char text[sizeof((halo_xml_element *)0)->unit];
        double unit;
    } last[FIELDS];      /* units seldom change from row to row */
    halo_dataset *entry; /* holds the notes of this SASentry */
    size_t entry_start;  /* its first set */
    bool refused;        /* for what the XML says, not for its form */
} reader;

bool halo_cansas_recognise(const halo_input *source) {
    size_t size = MIN(source->size, (size_t)HALO_HEAD_SIZE);
    const char *tag = memchr(source->bytes, '<', size);
    return tag && (strstr(tag, "<SASroot") || strstr(tag, ":SASroot"));
}

static bool is(const halo_xml_element *element, const char *name) {
    return strcasecmp(element->name, name) == 0;
}

static bool is_intensity(int field) { return field == DATA_I || field == DATA_DI; }

static halo_status read_field(reader *r, const halo_xml_element *element, halo_error *err) {
    int k = 0;
    while (k < FIELDS && !is(element, field_names[k]))
        k++;
    if (k == FIELDS || !*element->text)
        return HALO_OK;
    uint8_t marks = 0;
    const char *end = halo_number_scan(element->text, '.', &r->open.value[k], &marks);
    if (!end || *end)
        halo_number_read(element->text, strlen(element->text), false, &r->open.value[k], &marks);
    r->open.given |= 1u << k;
    if (k == DATA_SHADOW)
        return HALO_OK;
    if (strcmp(element->unit, r->last[k].text) != 0) {
        memcpy(r->last[k].text, element->unit, sizeof element->unit);
        r->last[k].unit =
            halo_unit_stated(element->unit, is_intensity(k) ? UNIT_OF_INTENSITY : UNIT_OF_AXIS);
    }
    r->unit[k] = fmax(r->last[k].unit, 0);
    r->refused = isnan(r->last[k].unit) && (is_intensity(k) || !r->source->options.q_unit);
    if (r->refused)
        return halo_fail(
            err, HALO_EINVAL, "%s:%u: the unit of %s is \"%s\"; expected one such as %s",
            r->source->name, element->line, field_names[k], element->unit,
            is_intensity(k) ? "1/cm or counts" : "1/A or 1/nm, or the option q_unit (--q-unit)");
    return HALO_OK;
}

/* Brings the values to the units of the first row, and fills in what this row leaves out. */
static halo_status end_row(reader *r, const halo_xml_element *element, halo_error *err) {
    row *open = &r->open;
    r->q_unit = r->q_unit ? r->q_unit : r->unit[DATA_Q];
    r->i_unit = r->i_unit ? r->i_unit : r->unit[DATA_I];
    for (int k = 0; k < FIELDS; k++) {
        double common = is_intensity(k) ? r->i_unit : r->q_unit;
        double own = r->unit[k] ? r->unit[k] : r->unit[is_intensity(k) ? DATA_I : DATA_Q];
        if (!(open->given >> k & 1))
            open->value[k] = k <= DATA_I        ? NAN
                             : k == DATA_Q_MEAN ? open->value[DATA_Q]
                                                : k == DATA_SHADOW;
        else if (k != DATA_SHADOW && own && common)
            open->value[k] *= common / own;
    }
    open->line = element->line;
    TRY(GROW(r->rows, r->row_capacity, r->row_count + 1, err));
    r->rows[r->row_count++] = *open;
    open->given = 0;
    memset(r->unit, 0, sizeof r->unit);
    return HALO_OK;
}

/* An entry's note of the Run that has that name. */
static void run_key(char key[static 160], const char *name) {
    halo_format(key, 160, "run.%s", name);
}

static halo_status end_data(reader *r, const halo_xml_element *element, halo_error *err) {
    halo_dataset *set;
    TRY(halo_datasets_add(r->list, &set, err));
    set->count = r->row_count;
    set->unit[DATA_Q] = r->q_unit;
    set->unit[DATA_I] = r->i_unit;
    if (!(set->lines = calloc(MAX(set->count, 1), sizeof *set->lines)))
        return halo_fail_memory(err);
    unsigned given = 1u << DATA_Q | 1u << DATA_I;
    for (size_t i = 0; i < set->count; i++) {
        given |= r->rows[i].given;
        set->lines[i] = r->rows[i].line;
    }
    for (int k = 0; k < FIELDS; k++) {
        if (!(given >> k & 1))
            continue;
        TRY(halo_dataset_column(set, k, err));
        for (size_t i = 0; i < set->count; i++)
            set->column[k][i] = r->rows[i].value[k];
    }
    if (set->count && !r->q_unit && !r->source->options.q_unit)
        halo_dataset_warn(set, "%s:%u: Q has no unit; it is taken to be 1/A", r->source->name,
                          set->lines[0]);
    r->row_count = 0;
    r->q_unit = r->i_unit = 0;
    char key[160];
    run_key(key, element->label);
    for (size_t i = 0; i < r->entry->note_count && set->note_count == 0; i++)
        if (strcmp(r->entry->notes[i].key, key) == 0)
            TRY(halo_dataset_note(set, "run", r->entry->notes[i].value, NULL, err));
    TRY(halo_dataset_note(set, "name", element->label, NULL, err));
    return halo_dataset_note(set, "time", element->timestamp, NULL, err);
}

/* The path below the entry, as "instrument.source.wavelength", with a name for a <term>. A term
 * that halo wrote has its whole key for a name. */
static void path_of(const halo_xml_element *element, char *key, size_t size) {
    bool own = is(element, "term") && strcmp(element->parent->label, "halo") == 0;
    if (*element->parent->name && !is(element->parent, "SASentry") && !own)
        path_of(element->parent, key, size);
    const char *name = element->name + (strncmp(element->name, "SAS", 3) == 0 ? 3 : 0);
    size_t used = strlen(key);
    halo_format(key + used, size - used, "%s%s", used ? "." : "",
                is(element, "term") && *element->label ? element->label : name);
}

static halo_status keep_note(reader *r, const halo_xml_element *element, halo_error *err) {
    static const char *const uniform[][2] = {{"Title", "title"},
                                             {"Run", "run"},
                                             {"sample.temperature", "temperature"},
                                             {"process.date", "time"}};
    char path[160] = "";
    if (is(element, "Run") && *element->label) {
        run_key(path, element->label);
        TRY(halo_dataset_note(r->entry, path, element->text, NULL, err));
        *path = '\0';
    }
    path_of(element, path, sizeof path);
    const char *key = path;
    for (size_t k = 0; k < COUNT_OF(uniform); k++)
        key = strcmp(path, uniform[k][0]) == 0 ? uniform[k][1] : key;
    return halo_dataset_note(r->entry, key, element->text, element->unit, err);
}

/* The notes of an entry, which mostly follow its data, go to each of its sets. */
static halo_status end_entry(reader *r, halo_error *err) {
    size_t sets = r->list->count - r->entry_start;
    size_t count = MIN(r->entry->note_count, MOST_NOTES_COPIED / MAX(sets, 1));
    for (; r->entry_start < r->list->count; r->entry_start++)
        for (const halo_note *note = r->entry->notes; count && note < r->entry->notes + count;
             note++)
            if (strncmp(note->key, "run.", 4) != 0)
                TRY(halo_dataset_note(r->list->set[r->entry_start], note->key, note->value, NULL,
                                      err));
    halo_dataset_free(r->entry);
    return (r->entry = calloc(1, sizeof *r->entry)) ? HALO_OK : halo_fail_memory(err);
}

static halo_status visit(void *context, const halo_xml_element *element, halo_error *err) {
    reader *r = context;
    const halo_xml_element *parent = element->parent;
    if (is(parent, "Idata") && is(parent->parent, "SASdata"))
        return read_field(r, element, err);
    if (is(element, "Idata") && is(parent, "SASdata"))
        return end_row(r, element, err);
    if (is(element, "SASdata"))
        return end_data(r, element, err);
    if (is(element, "SASentry"))
        return end_entry(r, err);
    return *element->text && !is(parent, "Tdata") ? keep_note(r, element, err) : HALO_OK;
}

/* XML that breaks after a whole data set loses only what follows. */
static halo_status read_all(reader *r, halo_error *err) {
    halo_error broken;
    halo_status status = halo_xml_walk(r->source, visit, r, &broken);
    if (status != HALO_OK && (status != HALO_EINVAL || r->refused || r->list->count == 0))
        return halo_fail(err, status, "%s", broken.message);
    for (size_t i = 0; status != HALO_OK && i < r->list->count; i++)
        halo_dataset_warn(r->list->set[i], "%s; what follows data set %zu is not read",
                          broken.message, r->list->count);
    return end_entry(r, err);
}

halo_status halo_cansas_read(const halo_input *source, halo_datasets *list, halo_error *err) {
    reader r = {.source = source, .list = list, .entry = calloc(1, sizeof *r.entry)};
    halo_status status = r.entry ? read_all(&r, err) : halo_fail_memory(err);
    halo_dataset_free(r.entry);
    free(r.rows);
    return status;
}
