/* A diffractometer's scans in 2θ: Rigaku's RAS and its text export, and Bruker's UXD. Each scan is
 * a header of keys, and then rows of an angle and counts. */
#include <string.h>

#include "core/text.h"
#include "core/util.h"
#include "data/units.h"
#include "io/curves/formats.h"
#include "io/table/columns.h"

/* The line end after the first rows of a text, or NULL if it has none. Counts the lines up to it.
 */
static char *end_of_rows(char *text, uint32_t *lines) {
    char *end = NULL;
    for (uint32_t count = *lines + 1; *text; count++) {
        const char *first = text + strspn(text, " \t\"");
        bool row = *first && strchr("0123456789+-.", *first);
        if (end && !row && !strchr("\r\n,", *first))
            break;
        text += strcspn(text, "\r\n");
        text += text[0] == '\r' && text[1] == '\n';
        end = row ? text : end;
        *lines = row ? count : *lines;
        text += *text != '\0';
    }
    return end;
}

/* A scan that states no wavelength has that of the one before. */
static halo_status read_scans(const halo_input *source, halo_datasets *list,
                              halo_status (*interpret)(halo_table *, halo_error *),
                              halo_error *err) {
    TRY(halo_text_check(source->name, source->bytes, source->size, err));
    halo_input scan = *source;
    uint32_t lines = 0;
    for (char *end; (end = end_of_rows(scan.bytes, &lines)); scan.lines_before = lines) {
        char *next = end + (*end != '\0');
        char after = *next;
        *next = '\0';
        scan.size = (size_t)(next - scan.bytes);
        TRY(halo_table_read(&scan, list, interpret, err));
        halo_dataset **set = &list->set[list->count - 1];
        if (list->count > 1 && !set[0]->wavelength)
            set[0]->wavelength = set[-1]->wavelength;
        *next = after;
        scan.bytes = next;
    }
    return HALO_OK;
}

static void take_wavelength(halo_table *table, const char *key, const char *unit_key) {
    double unit = halo_line_opens(halo_table_value(table, unit_key), "nm") ? HALO_NANOMETRE : 1;
    table->set->wavelength = unit * halo_line_number(halo_table_value(table, key), &key);
}

static bool is_rigaku(const char *const lines[4]) {
    return halo_line_opens(lines[0], "*RAS_") || halo_line_opens(lines[0], "*FILE_") ||
           halo_line_opens(lines[0], "*MEAS_") || halo_line_opens(lines[0], "*HW_");
}

bool halo_rigaku_recognise(const halo_input *source) { return halo_head_has(source, 8, is_rigaku); }

/* A third column is the factor by which an attenuator has cut the counts. */
static halo_status read_rigaku(halo_table *table, halo_error *err) {
    char name[32], unit[32], axis[80], title[128];
    halo_line_tidy(halo_table_value(table, "MEAS_SCAN_AXIS_X"), name, sizeof name);
    halo_line_tidy(halo_table_value(table, "MEAS_SCAN_UNIT_X"), unit, sizeof unit);
    halo_line_tidy(halo_table_value(table, "FILE_SAMPLE"), title, sizeof title);
    halo_format(axis, sizeof axis, "%s (%s)",
                !*name || halo_line_opens(name, "Theta/2") ? "2theta" : name, *unit ? unit : "deg");
    TRY(halo_table_find(table, 0, true, err));
    TRY(halo_columns_take(table, NULL, NULL, 2, err));
    halo_dataset *set = table->set;
    int third = halo_table_next(table, 0);
    for (size_t i = 0; !set->chosen && third < HALO_MOST_CELLS && i < set->count; i++)
        set->column[DATA_I][i] *= table->cells[third][i];
    take_wavelength(table, "HW_XG_WAVE_LENGTH_ALPHA1", "HW_XG_WAVE_LENGTH_UNIT");
    *set->header = '\0';
    set->angle = 0;
    TRY(halo_dataset_note(set, "title", title, NULL, err));
    return halo_columns_axis(table, axis, set->lines[0], err);
}

halo_status halo_rigaku_read(const halo_input *source, halo_datasets *list, halo_error *err) {
    return read_scans(source, list, read_rigaku, err);
}

static bool is_bruker(const char *const lines[4]) {
    return halo_line_opens(lines[0], "_WL1") || halo_line_opens(lines[0], "_2THETAC");
}

bool halo_bruker_recognise(const halo_input *source) {
    return halo_head_has(source, HALO_HEAD_SIZE, is_bruker);
}

static halo_status read_bruker(halo_table *table, halo_error *err) {
    char drive[32], title[128];
    halo_line_tidy(halo_table_value(table, "_DRIVE"), drive, sizeof drive);
    halo_line_tidy(halo_table_value(table, "_SAMPLE"), title, sizeof title);
    bool two_theta = !*drive || halo_line_holds(drive, "COUPLED") ||
                     halo_line_opens(drive, "2TH") || halo_line_opens(drive, "DETECTOR");
    char axis[48];
    halo_format(axis, sizeof axis, "%s (deg)", two_theta ? "2theta" : drive);
    TRY(halo_table_find(table, 0, true, err));
    TRY(halo_columns_take(table, NULL, NULL, 2, err));
    take_wavelength(table, "_WL1", "_WL_UNIT");
    *table->set->header = '\0';
    table->set->angle = 0;
    TRY(halo_dataset_note(table->set, "title", title, NULL, err));
    return halo_columns_axis(table, axis, table->set->lines[0], err);
}

halo_status halo_bruker_read(const halo_input *source, halo_datasets *list, halo_error *err) {
    return read_scans(source, list, read_bruker, err);
}
