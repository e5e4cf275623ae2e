/* NIST 2D text: a pixel in each row, after a line that opens with "ASCII data". */
#include <math.h>
#include <string.h>

#include "core/util.h"
#include "io/columns.h"
#include "io/formats.h"
#include "io/head.h"

enum { QZ = DATA_COLUMNS }; /* is not kept */

/* A file may stop short of the last columns. The older has widths along x and y, and no dI. */
static const int newer[] = {DATA_QX, DATA_QY,      DATA_I,      DATA_DI,  QZ,
                            DATA_DQ, DATA_DQ_PERP, DATA_SHADOW, DATA_MASK};
static const int older[] = {DATA_QX, DATA_QY,      DATA_I,      QZ,
                            DATA_DQ, DATA_DQ_PERP, DATA_SHADOW, DATA_MASK};

static bool is_marker(const char *line) {
    line += *line == '#';
    return halo_line_opens(line, "ASCII data") ||
           (halo_line_opens(line, "Data columns") && halo_line_holds(line, "Qx"));
}

bool halo_nist_2d_recognise(const halo_source *source) {
    for (const char *line = halo_head_first(source); line; line = halo_head_next(source, line))
        if ((*line == '#' || *line >= 'A') && is_marker(line))
            return true;
    return false;
}

/* Projects the widths along x and y on q, and across it. */
static void turn_widths(halo_dataset *set) {
    double *along = set->column[DATA_DQ], *across = set->column[DATA_DQ_PERP];
    for (size_t i = 0; along && across && i < set->count; i++) {
        double qx = set->column[DATA_QX][i], qy = set->column[DATA_QY][i], q2 = qx * qx + qy * qy;
        double cos2 = q2 > 0 ? qx * qx / q2 : 1, sin2 = q2 > 0 ? qy * qy / q2 : 0;
        double x2 = along[i] * along[i], y2 = across[i] * across[i];
        along[i] = sqrt(x2 * cos2 + y2 * sin2);
        across[i] = sqrt(x2 * sin2 + y2 * cos2);
    }
}

/* Whether those of the usual names that the line has are in their usual order. */
static bool in_order(const char *names) {
    static const char *const words[] = {"Qx", "Qy", "I(Q", "err", "Qz", "Sigma"};
    for (size_t k = 0, last = 0; k < COUNT_OF(words); k++) {
        const char *found = strcasestr(names, words[k]);
        if (found && (size_t)(found - names) < last)
            return false;
        last = found ? (size_t)(found - names) : last;
    }
    return true;
}

static halo_status assign(halo_table *table, const halo_line *names, halo_error *err) {
    const halo_line *row = &table->lines[table->run.first];
    /* Columns go by place, since one may be empty. Double blanks may have become empty cells. */
    int first = halo_table_next(table, 0), step = halo_table_next(table, first + 1) - first;
    int count = (63 - __builtin_clzll(table->run.used) - first) / step + 1;
    bool named = names && halo_line_holds(names->text, "Qz"), regular = true;
    bool old = named ? !halo_line_holds(names->text, "err") : count == 7;
    for (int k = first; k < HALO_MOST_CELLS; k++)
        regular &= !table->cells[k] || (k - first) % step == 0;
    if (names && !in_order(names->text))
        return halo_fail(err, HALO_EINVAL,
                         "%s:%u: the columns are not in NIST's order; name them in a line just "
                         "above the rows, such as \"qy qx I dI\"",
                         table->source->name, names->number);
    if (row->separator == ',' && !table->run.marks && count > 4)
        return halo_fail(err, HALO_EINVAL,
                         "%s:%u: commas seem to mark both decimals and columns; separate the "
                         "columns by semicolons",
                         table->source->name, row->number);
    if (!regular || count < 3 || count > 9 || count == 5 || (count == 6 && !(named && old)))
        return halo_fail(err, HALO_EINVAL,
                         "%s:%u: the rows have %d columns%s; expected the 3, 4, 7, 8 or 9 of NIST "
                         "2D data, or a line of names such as \"qx qy I dI\" just above the rows",
                         table->source->name, row->number, halo_bits(table->run.used),
                         regular ? "" : " with uneven gaps");
    const int *layout = old ? older : newer;
    for (int k = 0; k < MIN(count, (int)(old ? COUNT_OF(older) : COUNT_OF(newer))); k++) {
        if (layout[k] == QZ)
            halo_table_drop(table, first + k * step);
        else
            halo_table_take(table, first + k * step, layout[k]);
    }
    halo_table_report_rest(table, row->number);
    if (old)
        turn_widths(table->set);
    return HALO_OK;
}

static halo_status interpret(halo_table *table, halo_error *err) {
    const halo_line *names = NULL;
    size_t from = 0;
    for (size_t i = 0; i < table->line_count; i++) {
        const halo_line *line = &table->lines[i];
        if (from && line->rowlike)
            break;
        if (is_marker(line->text)) {
            names = halo_line_holds(line->text, "Qx") ? line : names;
            from = i + 1;
        }
    }
    TRY(halo_table_find(table, from, false, err));
    halo_heading heading;
    halo_heading_find(table->lines + from, table->run.first - from, table->run.used, &heading);
    if (heading.aligned) /* someone has named the columns, which may not even be 2D */
        return halo_columns_assign(table, err);
    TRY(assign(table, names, err));
    if (names)
        table->set->unit[DATA_QX] = halo_heading_q_unit(names->text);
    return halo_table_keep_header(table, names, from ? &table->lines[from - 1] : NULL, err);
}

halo_status halo_nist_2d_read(const halo_source *source, halo_datasets *list, halo_error *err) {
    return halo_table_read(source, list, interpret, err);
}
