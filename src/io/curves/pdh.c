/* Anton Paar PDH: a title, keywords, three lines of numbers, rows of q I dI, and an XML trailer. */
#include <math.h>
#include <string.h>

#include "core/text.h"
#include "core/util.h"
#include "data/units.h"
#include "io/curves/formats.h"
#include "io/table/columns.h"
#include "io/text/xml.h"

/* A title may open with SAXS too, but eight integers do not follow it. */
static bool is_header(const char *const lines[4]) {
    return halo_line_opens(lines[0], "SAXS") && halo_line_integers(lines[1]) == 8;
}

bool halo_pdh_recognise(const halo_input *source) { return halo_head_has(source, 8, is_header); }

static halo_status interpret(halo_table *table, halo_error *err) {
    const halo_line *lines = table->lines;
    size_t at = halo_table_locate(table, 0, is_header);
    TRY(halo_table_find(table, at + 4, false, err));
    halo_table_check_count(table, &lines[at + 1]);
    table->lines[at].text = ""; /* or it would stand in for an empty title */
    if (at > 0)
        TRY(halo_dataset_note(table->set, "title", lines[at - 1].text, NULL, err));
    TRY(halo_columns_assign(table, err));
    double *error = table->set->column[DATA_DI];
    for (size_t i = 0; error && i < table->set->count; i++)
        if (error[i] == -1) /* unknown */
            error[i] = 0;
    return HALO_OK;
}

typedef struct {
    halo_dataset *set;
    char value[128], unit[64], q_unit[64];
} trailer;

/* A <column> or <parameter> has children such as <value key="unit">n_m^-1</value>. */
static halo_status visit(void *context, const halo_xml_element *element, halo_error *err) {
    trailer *t = context;
    if (strcmp(element->name, "value") == 0) {
        if (strcmp(element->label, "value") == 0)
            halo_format(t->value, sizeof t->value, "%s", element->text);
        if (strcmp(element->label, "unit") == 0 && strcmp(element->text, "none") != 0) {
            size_t used = 0;
            for (const char *at = element->text; *at && used + 1 < sizeof t->unit; at++)
                if (*at != '_')
                    t->unit[used++] = *at;
            t->unit[used] = '\0';
        }
        return HALO_OK;
    }
    if (strcmp(element->name, "parameter") == 0)
        TRY(halo_dataset_note(t->set, element->label, t->value, t->unit, err));
    else if (strcmp(element->label, "X") == 0)
        memcpy(t->q_unit, t->unit, sizeof t->unit);
    else if (strcmp(element->label, "Y") == 0)
        t->set->unit[DATA_I] = fmax(halo_unit_stated(t->unit, UNIT_OF_INTENSITY), 0);
    *t->value = *t->unit = '\0';
    return HALO_OK;
}

halo_status halo_pdh_read(const halo_input *source, halo_datasets *list, halo_error *err) {
    halo_input rows = *source, xml = {.name = source->name};
    char *root = strstr(source->bytes, "<fileinfo");
    if (root && root > source->bytes) {
        xml.bytes = root;
        xml.size = source->size - (size_t)(root - source->bytes);
        rows.size -= xml.size;
        *root = '\0';
    }
    TRY(halo_table_read(&rows, list, interpret, err));
    trailer t = {.set = list->set[list->count - 1]};
    if (xml.bytes) {
        *xml.bytes = '<';
        halo_error ignored; /* all that matters is whether the unit of q was reached */
        if (halo_xml_walk(&xml, visit, &t, &ignored) == HALO_ENOMEM)
            return halo_fail_memory(err);
    }
    t.set->unit[DATA_Q] = *t.q_unit                ? halo_unit_find(t.q_unit)
                          : source->options.q_unit ? 0
                                                   : HALO_NANOMETRE;
    if (source->options.q_unit)
        return HALO_OK;
    if (!t.set->unit[DATA_Q])
        return halo_fail(err, HALO_EINVAL,
                         "%s: the unit of q is \"%s\"; expected one such as 1/nm, or give q_unit",
                         source->name, t.q_unit);
    if (!*t.q_unit)
        halo_dataset_warn(t.set,
                          "%s: no <fileinfo> that can be read gives the unit of q; it is taken to "
                          "be 1/nm, unless q_unit says otherwise",
                          source->name);
    return HALO_OK;
}
