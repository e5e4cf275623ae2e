/* ATSAS: curves with keys below their rows, the fits of its programs, and GNOM's output. */
#include <string.h>

#include "data/units.h"
#include "io/curves/formats.h"
#include "io/table/columns.h"
#include "io/table/doubts.h"

bool halo_atsas_recognise(const halo_input *source) {
    return strstr(source->bytes, "angular-unit") || strstr(source->bytes, "Sample description:");
}

static halo_status read_curve(halo_table *table, halo_error *err) {
    table->has_footer = true;
    TRY(halo_columns_interpret(table, err));
    const char *stated = halo_table_value(table, "angular-unit");
    double unit = halo_unit_size(stated, 1) ? halo_unit_size(stated, 1) : halo_unit_find(stated);
    if (*stated && !unit && !table->source->options.q_unit)
        return halo_fail(err, HALO_EINVAL,
                         "%s: angular-unit is \"%.60s\"; expected nanometer or angstrom, or the "
                         "option q_unit (--q-unit)",
                         table->source->name, stated);
    if (unit)
        table->set->unit[DATA_Q] = unit;
    return HALO_OK;
}

halo_status halo_atsas_read(const halo_input *source, halo_datasets *list, halo_error *err) {
    return halo_table_read(source, list, read_curve, err);
}

/* The line just above the rows has their names, or the results of the fit. */
static bool is_fit(const char *const lines[4]) {
    const char *line = lines[0];
    bool results = halo_line_holds(line, "Chi^2") || halo_line_holds(line, "(Chi)") ||
                   (halo_line_holds(line, "Dro:") && halo_line_holds(line, "Chi:")) ||
                   (halo_line_value(line, "T") && halo_line_value(line, "Rf"));
    bool names = halo_line_value(line, "sExp") && halo_line_holds(line, "iExp");
    return (results || names) && *lines[1] && strchr("0123456789.", *lines[1]);
}

bool halo_atsas_fit_recognise(const halo_input *source) { return halo_head_has(source, 2, is_fit); }

/* q I dI and then fitted curves, or q I and one. A title may tell of Chi^2 above plain q I dI. */
static halo_status read_fit(halo_table *table, halo_error *err) {
    size_t above = halo_table_locate(table, 0, is_fit);
    TRY(halo_table_find(table, above < table->line_count ? above + 1 : 0, false, err));
    int columns = halo_bits(table->run.used), last = 63 - __builtin_clzll(table->run.used);
    TRY(halo_columns_take(table, NULL, NULL, columns > 3 ? 3 : 2, err));
    const double *fit = table->cells[last];
    if (!fit || table->set->chosen)
        return HALO_OK;
    bool follows = halo_follows(table->set, fit, table->set->column[DATA_DI]);
    if (!follows && columns == 3 && above < table->line_count &&
        halo_line_holds(table->lines[above].text, "Chi^2")) {
        halo_table_take(table, last, DATA_DI);
        return HALO_OK;
    }
    if (!follows)
        halo_dataset_warn(table->set,
                          "%s: column %d is taken for a fitted curve, though it is far from I; the "
                          "option columns "
                          "(--columns) would read it",
                          table->source->name, last + 1);
    halo_drop_unmeasured(table, fit);
    return HALO_OK;
}

halo_status halo_atsas_fit_read(const halo_input *source, halo_datasets *list, halo_error *err) {
    return halo_table_read(source, list, read_fit, err);
}

static bool is_banner(const char *const lines[4]) {
    return halo_line_opens(lines[0] + strspn(lines[0], "#" HALO_PADDING), "G N O M") &&
           !halo_line_holds(lines[0], "GNOM");
}

static bool names_measurement(const char *const lines[4]) {
    return halo_line_opens(lines[0], "S J EXP ERROR");
}

bool halo_gnom_recognise(const halo_input *source) { return halo_head_has(source, 8, is_banner); }

/* Rows of two numbers come first, and extend the fit to q = 0. */
static halo_status read_gnom(halo_table *table, halo_error *err) {
    size_t names = halo_table_locate(table, 0, names_measurement);
    if (names == table->line_count)
        return halo_fail(
            err, HALO_EINVAL,
            "%s: GNOM's output has no measurement; expected a table under S, J EXP and ERROR",
            table->source->name);
    TRY(halo_table_find(table, halo_table_section(table, names, 5), true, err));
    return halo_columns_take(table, NULL, NULL, 3, err);
}

halo_status halo_gnom_read(const halo_input *source, halo_datasets *list, halo_error *err) {
    return halo_table_read(source, list, read_gnom, err);
}
