/* BioXTAS RAW: a curve (.dat) or the three tables of an IFT (.ift), and JSON before them or after.
 */
#include <string.h>

#include "core/text.h"
#include "data/units.h"
#include "io/curves/formats.h"
#include "io/table/columns.h"

static const char *past_hashes(const char *line) { return line + strspn(line, "#" HALO_PADDING); }

static bool is_ift(const char *const lines[4]) { return halo_line_opens(lines[0], "# BIFT"); }
static bool is_header(const char *const lines[4]) {
    return halo_line_opens(lines[0], "### HEADER:");
}
static bool is_data(const char *const lines[4]) { return halo_line_opens(lines[0], "### DATA:"); }

static bool names_measurement(const char *const lines[4]) {
    return halo_line_opens(past_hashes(lines[0]), "Q I(Q) Error");
}

bool halo_raw_recognise(const halo_input *source) {
    const char *word = strstr(source->bytes, "HEADER:");
    while (word && word > source->bytes && !strchr("\r\n", word[-1]))
        word--;
    return (word && halo_line_opens(halo_past_mark(word), "### HEADER:")) ||
           halo_head_has(source, 1, is_ift);
}

/* The JSON may have the units of other things too. It is empty if the user never chose one. */
static double find_unit(const halo_table *table, size_t from, size_t to) {
    for (size_t i = from; i < to; i++) {
        const char *value = halo_line_value(table->lines[i].text, "unit");
        double unit = value ? halo_unit_opening(value) : 0;
        if (unit && unit <= HALO_NANOMETRE)
            return unit;
    }
    return 0;
}

static halo_status interpret(halo_table *table, halo_error *err) {
    size_t json = halo_table_locate(table, 0, is_header),
           end = halo_table_locate(table, json, is_data);
    double unit = find_unit(table, json, end);
    size_t from = end < table->line_count ? end : 0,
           names = halo_table_locate(table, from, names_measurement);
    if (halo_table_locate(table, 0, is_ift) == 0 && names < table->line_count) {
        from = halo_table_section(table, names, 4);
    } else if (json > 0 && end == table->line_count) {
        table->unfinished &= json == table->line_count;
        table->line_count = json;
    }
    TRY(halo_table_find(table, from, false, err));
    TRY(halo_columns_assign(table, err));
    if (unit)
        table->set->unit[DATA_Q] = unit;
    return HALO_OK;
}

halo_status halo_raw_read(const halo_input *source, halo_datasets *list, halo_error *err) {
    return halo_table_read(source, list, interpret, err);
}
